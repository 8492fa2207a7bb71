"""Every answer's codes: a person's where there is a decision, and otherwise the machine's."""

from functools import cached_property

import numpy as np

from precompute.codebook.book import TAUGHT, Codebook
from precompute.codebook.coder import likely
from precompute.codebook.correction import Corrected, Evidence, correct


class Coded:
    """Matrices are (answers, codes)."""

    def __init__(self, book: Codebook, probabilities: np.ndarray) -> None:
        self.book, self.probabilities = book, probabilities
        # An answer that nobody has read follows one with the same words that somebody has.
        wordings, read = book.answers.wordings, np.flatnonzero(book.read)
        reader = np.full(len(wordings), -1)
        reader[wordings[read]] = read
        twin = np.where(
            book.read | (reader[wordings] < 0), np.arange(len(reader)), reader[wordings]
        )
        values = np.where((book.source >= TAUGHT)[twin], book.applies[twin], probabilities)
        self.values: np.ndarray = np.where(book.decided, book.applies, values)
        # A person's list stands as it is, even when a code is added after it.
        given = np.where(book.read[twin, None], book.applies[twin], likely(self.values))
        self.members: np.ndarray = np.where(book.decided, book.applies, given)

    @property
    def by_person(self) -> np.ndarray:
        """The answers whose every code came from a person."""
        listed = self.members.any(axis=1) & ~(self.members & ~self.book.decided).any(axis=1)
        return np.asarray(self.book.read | listed | self.book.decided.all(axis=1))

    @property
    def uncovered(self) -> np.ndarray:
        """The answers that have no code."""
        return np.asarray(~self.members.any(axis=1))

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.of(self.book, self.probabilities, self.values)

    @cached_property
    def corrected(self) -> Corrected:
        return correct(self.book, self.evidence)
