"""Documents sorted by length and packed LANES to a block, the layout that the kernels read."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from precompute.models.stm.lanes import LANES, ROW_BYTES

WORK_TO_SHARE = 5_000  # a fit with less gains nothing from a second thread
MOST_CHUNKS = 16


def aligned(*shape: int) -> np.ndarray:
    """Float32 zeros that start on a multiple of the SIMD width."""
    size = math.prod(shape)
    spare = np.zeros(size + LANES, np.float32)
    start = -spare.ctypes.data % ROW_BYTES // 4
    return spare[start : start + size].reshape(shape)


def round_up(size: int, step: int = LANES) -> int:
    return -(-size // step) * step


@dataclass(frozen=True)
class Blocks:
    """A slot holds one distinct word of each of a block's documents, or a count of zero."""

    order: np.ndarray  # the document in each lane, block after block
    starts: np.ndarray  # (blocks + 1,) each block's first slot
    words: np.ndarray  # (slots, LANES)
    counts: np.ndarray  # (slots, LANES)

    @classmethod
    def of(cls, counts: csr_array) -> "Blocks":
        lengths = np.diff(counts.indptr)
        order = np.argsort(-lengths, kind="stable")
        starts = np.r_[0, np.cumsum(lengths[order[::LANES]], dtype=np.int64)]
        block, lane = np.divmod(np.argsort(order), LANES)
        first = starts[block] * LANES + lane - counts.indptr[:-1].astype(np.int64) * LANES
        places = np.repeat(first, lengths) + np.arange(counts.nnz) * LANES
        words, packed = np.zeros((starts[-1], LANES), np.int32), aligned(starts[-1], LANES)
        words.reshape(-1)[places] = counts.indices
        packed.reshape(-1)[places] = counts.data
        return cls(order, starts, words, packed)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def longest(self) -> int:
        return int(self.starts[1])

    def chunks(self, k: int) -> np.ndarray:
        """The edges of runs of blocks of about equal work, for threads to share out.

        They depend on the data and K alone. Their number doubles as the work quadruples.
        """
        work = k * (self.starts + k * np.arange(len(self.starts)))  # the words, and the matrices
        count = min(MOST_CHUNKS, 2 ** int(math.log(1 + work[-1] / WORK_TO_SHARE, 4)))
        cuts = np.searchsorted(work, np.linspace(0, work[-1], count + 1)[1:-1])
        return np.unique([0, *cuts, len(self)])

    def pack(self, values: np.ndarray) -> np.ndarray:
        """From (documents, columns) to (blocks, columns, LANES), with zeros in spare lanes."""
        columns = values.shape[1]
        padded = np.zeros((len(self) * LANES, columns), np.float32)
        padded[: len(values)] = values.take(self.order, axis=0)
        packed = aligned(len(self), columns, LANES)
        packed[:] = padded.reshape(len(self), LANES, columns).transpose(0, 2, 1)
        return packed

    def unpack(self, packed: np.ndarray) -> np.ndarray:
        values = np.empty((len(self.order), packed.shape[1]), np.float32)
        values[self.order] = packed.transpose(0, 2, 1).reshape(-1, packed.shape[1])[: len(values)]
        return values
