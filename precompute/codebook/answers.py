"""The answers that a codebook covers, each under a key that outlives a refit."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import regex

NOT_WORDING = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def wording(text: str) -> str:
    """The text without its case, spacing or punctuation."""
    return NOT_WORDING.sub("", text.casefold()) or text


@dataclass(frozen=True, eq=False)
class Answers:
    """Every respondent who wrote something. An answer's number is its place in these arrays."""

    positions: np.ndarray  # in the survey file, from 0
    texts: list[str]
    sides: np.ndarray
    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def keys(self) -> list[str]:
        """A hash of the wording, and which repeat of that wording the answer is.

        It holds neither row nor id, so it survives sorting, added rows and corrected columns.
        """
        repeats: Counter[str] = Counter()
        keys = []
        for text in self.texts:
            digest = hashlib.sha256(wording(text).encode(errors="replace")).hexdigest()[:14]
            keys.append(f"{digest}.{repeats[digest]}")
            repeats[digest] += 1
        return keys

    @cached_property
    def wordings(self) -> np.ndarray:
        """A number for each answer, shared by those that differ only in case or punctuation."""
        return pd.factorize(np.array([key.partition(".")[0] for key in self.keys]))[0]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array(list(map(len, self.texts)))

    @cached_property
    def lots(self) -> np.ndarray:
        """A fixed random number from 0 to 1 for each wording, taken from its hash."""
        return np.array([int(key[:8], 16) for key in self.keys]) / 16**8

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    def numbers(self, keys: Iterable[str]) -> np.ndarray:
        """The answers with these keys. Keys that the file no longer has are passed over."""
        return np.array([self.number_of[key] for key in keys if key in self.number_of], int)

    def keys_of(self, numbers: Iterable[int]) -> list[str]:
        return [self.keys[number] for number in numbers]

    def at(self, positions: Iterable[int]) -> np.ndarray:
        """The answers at these positions in the file. Rows with no answer are passed over."""
        numbers = pd.Index(self.positions).get_indexer(pd.Index(list(positions), dtype=int))
        return np.asarray(numbers[numbers >= 0])
