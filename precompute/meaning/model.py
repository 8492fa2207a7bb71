"""Getting the language model onto this computer, from its publisher's hub or from a folder.

Only the model travels. It is checked, converted once, and kept among Hugging Face's own caches.
"""

import errno
import hashlib
import io
import json
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from huggingface_hub import constants

from precompute.errors import UserError, listed
from precompute.files import write_atomically
from precompute.meaning import Report, quietly

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"
DOWNLOAD_MB, CONVERTED_MB = 480, 225
# Hashes of what the files mean, not of their bytes, so that a copy saved by another library passes.
VOCABULARY_HASH = "a8204f3f7921309277236c4a150be0fcebbbcc7412ad17c831bb1d1ff91fbb55"
WEIGHTS_HASH = "721c4f0ace605086c774122ee5ccb015f00c254681c7684c4f7e928810963319"
VERSION = 1  # of the converted files and the cached vectors: raise it when a vector would change

GRAPH, PIECES, POSITIONS = "layers.onnx", "pieces.npy", "positions.npy"
CONVERTED = TOKENIZER, PIECES, POSITIONS, GRAPH

DOWNLOAD_QUESTION = (
    f"Reading by meaning needs a language model. Download it from huggingface.co now? It is "
    f"{DOWNLOAD_MB} MB, and is fetched only once. Your answers never leave this computer."
)
ELSEWHERE = f"give --encoder a folder with {WEIGHTS} and {TOKENIZER} from huggingface.co/{NAME}"


class Unavailable(UserError):
    """The model cannot be had just now."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.remedy = cause, remedy


def home() -> Path:
    """Where the converted model is kept. HF_HOME moves it."""
    return Path(constants.HF_ASSETS_CACHE) / "stancetree" / f"encoder-{VERSION}"


def is_installed() -> bool:
    return all((home() / name).is_file() for name in CONVERTED)


def named_folder(encoder: str | None) -> Path | None:
    name = encoder or os.environ.get("STANCETREE_ENCODER")
    return Path(name).expanduser() if name else None


def is_ready(encoder: str | None = None) -> bool:
    """Whether reading by meaning can start without a download."""
    return is_installed() or bool(named_folder(encoder)) or _downloaded() is not None


def install(encoder: str | None = None, report: Report = quietly) -> None:
    """Make the model ready. The folder `encoder` is checked even if the model already is."""
    if is_installed() and not encoder:
        return
    folder = named_folder(encoder)
    weights = _read_folder(folder) if folder else None
    if is_installed():
        return
    try:
        home().mkdir(parents=True, exist_ok=True)
        with FileLock(home() / ".lock"):
            if is_installed():
                return
            if not folder or not weights:
                folder = _downloaded() or _download(report)
                weights = _read_download(folder)
            report("Preparing the language model", 0)
            _convert(weights, folder / TOKENIZER)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise _disk_full() from error
        raise Unavailable(
            f"The language model cannot be kept in {str(home())!r}: {error.strerror or error}.",
            "Set HF_HOME to a folder that you can write to.",
        ) from error


def _disk_full() -> Unavailable:
    return Unavailable(
        f"The disk is full: the language model needs {DOWNLOAD_MB + CONVERTED_MB} MB in "
        f"{constants.HF_HOME!r}.",
        "Free some space and try again, or set HF_HOME to a folder on another disk.",
    )


def _downloaded() -> Path | None:
    """The hub's cached folder, if this or another program has already fetched both files."""
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(NAME, one, revision=REVISION) for one in (TOKENIZER, WEIGHTS)]
    return Path(paths[0]).parent if isinstance(paths[0], str) and all(paths) else None


def _reporting_bar(report: Report) -> type:
    """A tqdm class for the hub's client that draws nothing, and reports instead.

    The client makes a bar for each file, or two at once, so the furthest of them is reported.
    """
    from tqdm import tqdm

    furthest = 0.0

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            nonlocal furthest
            furthest = max(furthest, min(self.n / (DOWNLOAD_MB * 1e6), 1))
            report("Downloading the language model", furthest)

    return Bar


def _download(report: Report) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    if shutil.disk_usage(home()).free < (DOWNLOAD_MB + CONVERTED_MB) * 1e6:
        raise _disk_full()
    report("Downloading the language model", 0)
    cause = f"The language model could not be downloaded from {constants.ENDPOINT}."
    try:
        # One request first: where there is no network, the client would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(NAME, WEIGHTS, revision=REVISION), token=False)
        cause = "The download of the language model broke off."
        bar = _reporting_bar(report)
        for name in TOKENIZER, WEIGHTS:
            path = hf_hub_download(NAME, name, revision=REVISION, token=False, tqdm_class=bar)
    except Exception as error:  # the client's transports each raise their own kinds
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EACCES):
            raise
        raise Unavailable(cause, f"Check your connection and try again, or {ELSEWHERE}.") from error
    return Path(path).parent


def _read_download(folder: Path) -> dict[str, np.ndarray]:
    try:
        return _read_folder(folder)
    except UserError as error:
        for path in folder / TOKENIZER, folder / WEIGHTS:
            path.resolve().unlink(missing_ok=True)  # the hub's cache links to its files
            path.unlink(missing_ok=True)
        raise Unavailable(
            "The download of the language model was damaged, and has been deleted.",
            f"Try again, perhaps from another network, or {ELSEWHERE}.",
        ) from error


def _read_folder(folder: Path) -> dict[str, np.ndarray]:
    """The weights, if the folder holds the right model, whole."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    def refusal(problem: str) -> UserError:
        return UserError(
            f"The language model's folder {str(folder)!r} {problem}. Please {ELSEWHERE}."
        )

    if not folder.is_dir():
        raise refusal("does not exist")
    if missing := [name for name in (WEIGHTS, TOKENIZER) if not (folder / name).is_file()]:
        raise refusal(f"lacks {listed(missing)}")
    try:
        vocabulary = json.loads((folder / TOKENIZER).read_bytes())["model"]["vocab"]
        weights = load_file(folder / WEIGHTS)
    except (SafetensorError, ValueError) as error:
        raise refusal("holds a file that is damaged or cut short") from error
    except (KeyError, TypeError) as error:
        raise refusal("holds another model") from error
    if _hash_vocabulary(vocabulary) != VOCABULARY_HASH or _hash_weights(weights) != WEIGHTS_HASH:
        raise refusal("holds another model, or an altered copy")
    return weights


def _hash_vocabulary(vocabulary: Any) -> str:
    return hashlib.sha256(json.dumps([entry[:1] for entry in vocabulary]).encode()).hexdigest()


def _hash_weights(weights: dict[str, np.ndarray]) -> str:
    hashed = hashlib.sha256()
    for name in sorted(weights):
        if name.endswith(("weight", "bias")) and not name.startswith("pooler"):
            hashed.update(weights[name].data)
    return hashed.hexdigest()


def _convert(weights: dict[str, np.ndarray], tokenizer: Path) -> None:
    from precompute.meaning.graph import encoder_graph

    pieces, positions, types = (
        weights[f"embeddings.{kind}_embeddings.weight"]
        for kind in ("word", "position", "token_type")
    )
    plain = json.loads(tokenizer.read_bytes()) | {"padding": None, "truncation": None}
    write_atomically(home() / TOKENIZER, lambda to: to.write_text(json.dumps(plain), "ascii"))
    write_atomically(home() / PIECES, lambda to: np.save(to, pieces.astype(np.float16)))
    write_atomically(home() / POSITIONS, lambda to: np.save(to, positions + types[0]))
    write_atomically(home() / GRAPH, lambda to: to.write_bytes(encoder_graph(weights)))
