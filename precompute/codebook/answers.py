"""The answers that a codebook covers, each under a key that outlives a refit."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

NOT_WORDING = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def wording(text: str) -> str:
    """The text without its case, spacing or punctuation."""
    unspaced = text.casefold().replace(" ", "")  # which spares the slow pattern most of its work
    return NOT_WORDING.sub("", unspaced) or text


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def hashed_wording(text: str) -> str:
    return _hashed(wording(text))


def _repeats(values: list[str]) -> list[int]:
    """For each value, how many before it are the same."""
    numbers = pd.Series(pd.factorize(np.array(values, object))[0])
    return numbers.groupby(numbers).cumcount().tolist()


class Key(NamedTuple):
    """What a saved step calls an answer. It holds no row number, so it survives sorting."""

    wording: str  # a hash
    repeat: int  # how many earlier answers have that wording
    respondent: str  # a hash of the id; blank in a survey without ids

    @classmethod
    def read(cls, text: str) -> "Key":
        wording, repeat, respondent = text.split(".")
        return cls(wording, int(repeat), respondent)


@dataclass(frozen=True, eq=False)
class Answers:
    """Every respondent who wrote something. An answer's number is its place in these arrays."""

    positions: np.ndarray  # in the survey file, from 0
    texts: list[str]
    sides: np.ndarray
    weights: np.ndarray
    ids: list[str] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def hashed_wordings(self) -> list[str]:
        return list(map(hashed_wording, self.texts))

    @cached_property
    def hashed_ids(self) -> list[str]:
        """Respondents who share an id are told apart by their order."""
        ids = self.ids or [""] * len(self)
        return [id_ and _hashed(f"{n} {id_}") for id_, n in zip(ids, _repeats(ids), strict=True)]

    @cached_property
    def keys(self) -> list[str]:
        """Each answer's `Key`, as text."""
        wordings = self.hashed_wordings
        return list(map("{}.{}.{}".format, wordings, _repeats(wordings), self.hashed_ids))

    @cached_property
    def by_respondent(self) -> dict[str, int]:
        return {id_: number for number, id_ in enumerate(self.hashed_ids) if id_}

    @cached_property
    def by_wording(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, hashed in enumerate(self.hashed_wordings):
            numbers[hashed].append(number)
        return dict(numbers)

    @cached_property
    def wordings(self) -> np.ndarray:
        """A number for each answer, shared by those that differ only in case or punctuation."""
        return pd.factorize(np.array(self.hashed_wordings, object))[0]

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

    def at(self, positions: np.ndarray) -> np.ndarray:
        """The answers at these positions in the file. Rows with no answer are passed over."""
        numbers = np.searchsorted(self.positions, positions).clip(max=len(self) - 1)
        return np.asarray(numbers[self.positions[numbers] == positions])
