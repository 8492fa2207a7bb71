"""Splitting many texts into words, at the cost of splitting only their distinct pieces.

A piece is what stands between spaces, such as "tax,". Few of them are distinct.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

CHARACTERS_AT_ONCE = 4_000_000


def split_by_piece(
    texts: Sequence[str], split: Callable[[str], list[str]]
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct words and, for every word of every text in turn, its number and its text's.

    `split` gives the words of one piece.
    """
    numbers = defaultdict[str, int](count().__next__)
    numbered = cache(lambda piece: [numbers[word] for word in split(piece)])
    word_of, sizes = [], []
    for some in np.array_split(
        np.array(texts, object), 1 + sum(map(len, texts)) // CHARACTERS_AT_ONCE
    ):
        by_text = pc.ascii_split_whitespace(pa.array(some, pa.large_string()))
        pieces = by_text.flatten().dictionary_encode()
        distinct = pa.array(map(numbered, pieces.dictionary.to_pylist()), pa.list_(pa.int32()))
        by_piece = distinct.take(pieces.indices)
        word_of.append(by_piece.flatten().to_numpy())
        sizes.append(np.diff(by_piece.offsets.to_numpy()[by_text.offsets.to_numpy()]))
    text_of = np.repeat(np.arange(len(texts), dtype=np.int32), np.concatenate(sizes))
    return list(numbers), np.concatenate(word_of), text_of
