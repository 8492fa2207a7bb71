"""Translating answers into English with a Hugging Face model that runs on this computer.

Only the model is downloaded. No answer is sent anywhere.
"""

import json
import textwrap
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from typing import Any

import numpy as np

from precompute.cache import Cache, digest
from precompute.errors import UserError
from precompute.text.languages import NAMES
from precompute.text.sentences import sentences

BATCH = 16
LONGEST_PIECE = 400  # characters, of a sentence that runs on
OWN_MODEL = {"fr", "es", "de", "it", "nl", "da", "sv", "ru", "tr"}


def can_translate() -> bool:
    return all(map(find_spec, ("transformers", "torch")))


def default_model(code: str) -> str:
    source = code if code in OWN_MODEL else "ROMANCE" if code == "pt" else "mul"
    return f"Helsinki-NLP/opus-mt-{source}-en"


def _load(name: str) -> tuple[Any, Any]:
    if not can_translate():
        raise UserError(
            "--translate needs the extra `translate`: run `uv run --extra translate app.py`."
        )
    import transformers

    transformers.logging.set_verbosity_error()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        return tokenizer, transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise UserError(
            f"The translation model {name!r} could not be loaded. Check its name and your "
            "connection, or give --translation-model a folder that holds it."
        ) from error


def to_english(texts: list[str], code: str, model: str | None = None) -> list[str]:
    """Translate texts of one language. Results are cached, since they take longer than the fits."""
    if code == "en":
        return texts
    model = model or default_model(code)
    key = digest("translation by sentence", model, code, texts)
    with closing(Cache()) as cache:
        if (stored := cache.get(key)) is None:
            english = json.dumps(_translate(texts, code, model))
            cache.put(key, stored := {"text": np.array(english.encode())})
    return list(json.loads(stored["text"].item()))


def _pieces(text: str) -> list[str]:
    """One sentence at a time: given several, the models tend to drop some."""
    return [part for one in sentences(text) for part in textwrap.wrap(one, LONGEST_PIECE)]


def _translate(texts: list[str], code: str, name: str) -> list[str]:
    tokenizer, model = _load(name)
    # T5 models are told their task in words; a model of one language pair needs no telling.
    prefix = (
        f"translate {NAMES.get(code, 'this')} to English: "
        if "t5" in model.config.model_type
        else ""
    )
    pieces = [_pieces(text) for text in texts]
    ordered = sorted(
        {piece for parts in pieces for piece in parts}, key=lambda piece: (len(piece), piece)
    )

    def english() -> Iterator[str]:
        for first in range(0, len(ordered), BATCH):
            batch = [prefix + piece for piece in ordered[first : first + BATCH]]
            tokens = tokenizer(batch, return_tensors="pt", padding=True, truncation=True)
            longest = 2 * tokens["input_ids"].shape[1] + 10
            made = model.generate(**tokens, num_beams=1, do_sample=False, max_new_tokens=longest)
            yield from tokenizer.batch_decode(made, skip_special_tokens=True)

    translated = dict(zip(ordered, english(), strict=True))
    return [" ".join(translated[piece] for piece in parts) for parts in pieces]
