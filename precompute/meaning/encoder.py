"""The sentence encoder: from passages to vectors, on ONNX Runtime."""

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from precompute.meaning import model

WIDTH = 384
LONGEST = 128  # pieces of a passage, as in the model's training
BATCH = 192  # pieces: enough to fill the matrix products, few enough to stay in the CPU's cache


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole batches run side by side instead
        # The fused form of addition and normalisation is three times slower than the two apart.
        options.add_session_config_entry(
            "optimization.disable_specified_optimizers", "SkipLayerNormFusion"
        )
        self.session = onnxruntime.InferenceSession(
            folder / model.GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self.pieces = np.load(folder / model.PIECES, mmap_mode="r")
        self.positions = np.load(folder / model.POSITIONS)
        tokenizer: Any = Tokenizer.from_file(str(folder / model.TOKENIZER))
        # tokenizers 1 has a step that 0.23, which the extra `translate` needs, lacks.
        self.tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    def encode(self, texts: Sequence[str], threads: int = 1) -> np.ndarray:
        """Unit vectors, (texts, WIDTH). Texts of one length share a batch, so none is padded."""
        ids = [self._ids(text) for text in texts]
        lengths = np.array([len(one) for one in ids])
        vectors = np.zeros((len(texts), WIDTH), np.float32)

        def run(batch: np.ndarray) -> None:
            embedded = self.pieces[[ids[i] for i in batch]] + self.positions[: lengths[batch[0]]]
            vectors[batch] = self.session.run(None, {"embedded": embedded})[0].mean(axis=1)

        batches: list[np.ndarray] = []
        for length in np.unique(lengths)[::-1]:
            same = np.flatnonzero(lengths == length)
            batches += np.array_split(same, -(-len(same) * length // BATCH))
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(run, batches))
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _ids(self, text: str) -> list[int]:
        *ids, end = self.tokenizer.encode(text).ids
        return [*ids[: LONGEST - 1], end]


def load() -> Encoder:
    """The encoder of a model that is installed or has been downloaded. This never downloads."""
    if not model.is_ready():
        raise model.Unavailable(
            "This needs the language model, which is not on this computer.",
            "Fit any survey by meaning to download it.",
        )
    if not model.is_installed():
        model.install()
    return _load(model.home())


@cache
def _load(folder: Path) -> Encoder:
    try:
        return Encoder(folder)
    except ImportError as error:
        raise model.Unavailable(
            f"ONNX Runtime, which runs the language model, does not load here ({error}).",
            "Install stancetree again.",
        ) from error
    except Exception as error:  # ONNX Runtime and tokenizers raise plain exceptions
        shutil.rmtree(folder, ignore_errors=True)
        raise model.Unavailable(
            f"The language model in {str(folder)!r} was damaged, and has been deleted.",
            "Try again, which makes it anew.",
        ) from error
