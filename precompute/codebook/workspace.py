"""A study's codebook, with the features and the coder that are slow to make again."""

import threading
from collections.abc import Iterable
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from precompute.cache import Cache, digest
from precompute.codebook.answers import Answers
from precompute.codebook.book import Codebook
from precompute.codebook.coded import Coded
from precompute.codebook.coder import VERSION, Coder
from precompute.codebook.journal import FILE, Journal
from precompute.errors import UserError
from precompute.sharing import unshared
from precompute.study.meaning import answer_vectors
from precompute.study.questions import survey_folder
from precompute.study.reader import Study, StudyOrPath

if TYPE_CHECKING:
    from precompute.codebook.describer import Describer

_opening = threading.Lock()


class Workspace:
    """Safe to share between threads. Saving a step never waits for the coder to learn."""

    def __init__(self, study: Study) -> None:
        study.check_topics()
        # A campaign's copies are not coded on their own: each follows its original.
        positions = np.flatnonzero(study.answered & ~study.copies)
        if not len(positions):
            raise UserError("The study holds no text of answers to code. Give --text to its fit.")
        texts = study.rows["text"].iloc[positions].tolist()
        self.study = study
        ids = study.lasting_ids.iloc[positions].tolist()
        sides, weights = study.stances[positions], study.weights[positions]
        self.answers = Answers(positions, texts, sides, weights, ids)
        self.journal = Journal(study.survey, journal_name(study.folder), self.answers)
        self.latest: Coded | None = None  # may be a few steps behind
        self._coder: Coder | None = None
        self._describer: Describer | None = None
        self._describing, self._learning = threading.Lock(), threading.RLock()

    @property
    def book(self) -> Codebook:
        return self.journal.read()

    @property
    def vectors(self) -> np.ndarray | None:
        """Each answer's meaning, or None in a study read by words."""
        vectors = answer_vectors(self.study)
        return None if vectors is None else vectors[self.answers.positions]

    @property
    def describer(self) -> "Describer":
        from precompute.codebook.describer import Describer  # scikit-learn is slow to import

        with self._describing:
            if self._describer is None:
                self._describer = Describer(self.answers.texts, self.vectors)
            return self._describer

    def coder(self, book: Codebook) -> Coder:
        """The latest one again, unless there is something new in the codebook to learn."""
        with self._learning:
            last = self._coder
            if last is None or last.lesson != book.lesson:
                draft = last.draft if last else None
                self._coder = last = Coder(book, self.describer.features, draft)
            return last

    def coded(self) -> Coded:
        """Up to date with every step: the same object until there is another."""
        with self._learning:
            book = self.book
            if self.latest is None or self.latest.book is not book:
                self.latest = Coded(book, self._probabilities(book))
            return self.latest

    def _probabilities(self, book: Codebook) -> np.ndarray:
        """The user's cache has the latest, so that a report or an export need not learn again."""
        if self.latest and self.latest.book.lesson == book.lesson:
            return self.latest.probabilities
        place = digest("codebook", self.study.folder.resolve())
        inputs = digest(VERSION, self._answers_digest, book.lesson)
        with closing(Cache()) as cache:
            if self.latest is None and (kept := cache.get(place)) and kept["inputs"] == inputs:
                return kept["probabilities"]
            probabilities = self.coder(book).probabilities
            cache.put(place, {"inputs": np.array(inputs), "probabilities": probabilities})
        return probabilities

    @cached_property
    def _answers_digest(self) -> str:
        return digest(self.answers.texts, self.study.manifest.settings)

    def numbers(self, positions: Iterable[int]) -> np.ndarray:
        """The distinct answers that stand for these positions in the file."""
        wanted, rows = np.fromiter(positions, int), len(self.study.rows)
        if len(outside := wanted[(wanted < 0) | (wanted >= rows)]):
            raise UserError(f"There is no position {outside[0]}. They run from 0 to {rows - 1:,}.")
        return np.unique(self.answers.at(self.study.originals[wanted]))


def workspace(study: StudyOrPath) -> Workspace:
    study = unshared(Study.of(study))
    with _opening:
        if Workspace not in study.memory:
            study.memory[Workspace] = Workspace(study)
    space: Workspace = study.memory[Workspace]
    return space


def journal_name(folder: Path) -> str:
    """What steps call the question in this folder."""
    return "" if survey_folder(folder) == folder else folder.absolute().name


def has_codebook(study: Study) -> bool:
    """Whether the study has at least one code."""
    may_have = study.ks and (study.survey / FILE).exists() and study.answered.any()
    return bool(may_have and workspace(study).book.codes)


def require_codes(book: Codebook) -> Codebook:
    if not book.codes:
        raise UserError(
            "The study has no codebook yet. Draft one with `stancetree code STUDY --from-topics K`."
        )
    return book
