"""Translating answers into English with a Hugging Face model that runs on this computer.

Only the model is downloaded. No answer is sent anywhere.
"""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import regex

from precompute.errors import UserError
from precompute.text.languages import NAMES

BATCH = 16
LONGEST_PIECE = 400  # characters; the models are trained on sentences
PIECE = regex.compile(
    rf"\S.{{0,{LONGEST_PIECE}}}(?:[.!?](?=\s)|$)|\S.{{0,{LONGEST_PIECE}}}(?=\s)|\S{{1,{LONGEST_PIECE}}}",
    regex.DOTALL,
)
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


def translate(texts: list[str], code: str, name: str) -> list[str]:
    tokenizer, model = _load(name)
    # T5 models are told their task in words; a model of one language pair needs no telling.
    prefix = (
        f"translate {NAMES.get(code, 'this')} to English: "
        if "t5" in model.config.model_type
        else ""
    )
    pieces = [PIECE.findall(text) for text in texts]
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

    found = dict(zip(ordered, english(), strict=True))
    return [" ".join(found[piece] for piece in parts) for parts in pieces]
