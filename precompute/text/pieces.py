"""Splitting many texts into words, at the cost of splitting only their distinct pieces.

A piece is what stands between spaces, such as "tax,". Seven million words are some 200,000 pieces.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def split_by_piece(
    texts: Sequence[str], split: Callable[[str], list[str]]
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct words and, for every word of every text in turn, its number and its text's.

    `split` gives the words of one piece.
    """
    by_text = pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))
    pieces = by_text.flatten().dictionary_encode()
    by_piece = pa.array(list(map(split, pieces.dictionary.to_pylist())), pa.list_(pa.string()))
    words = by_piece.flatten().dictionary_encode()
    numbers = pa.ListArray.from_arrays(by_piece.offsets, words.indices).take(pieces.indices)
    sizes = np.diff(numbers.offsets.to_numpy()[by_text.offsets.to_numpy()])
    text_of = np.repeat(np.arange(len(texts), dtype=np.int32), sizes)
    return words.dictionary.to_pylist(), numbers.flatten().to_numpy(), text_of
