"""What topics are fitted to: a family's text, and nothing else about its respondents.

Tasks that fit topics receive a `Training` and are cached by it. So a change of covariates, stance
or weights neither moves a topic nor costs a refit.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from threading import RLock
from typing import Any

import numpy as np
from cachetools import LRUCache
from scipy.sparse import csr_array

from precompute.analysis.sample import Sample
from precompute.cache import digest
from precompute.meaning.languages import term_groups
from precompute.meaning.start import WardStart
from precompute.models import engines
from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.stm.spectral import Start
from precompute.settings import Settings

MODEL_SETTINGS = {"seed", "max_steps", "tolerance", "sigma_prior", "engine"}
TASKS_VERSION = 1  # part of every cache key: raise it when a change in run/ moves a task's numbers

StartAtK = Callable[[int], Start | np.ndarray]


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """Random numbers for one purpose, whatever else is drawn and in whatever order."""
    name = "".join(map(repr, purpose)).encode()
    return np.random.default_rng([seed, int(hashlib.sha256(name).hexdigest()[:16], 16)])


class TaskInput:
    """What a task reads. Its `digest` stands for it in the cache."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._shared: LRUCache[Any, Any] = LRUCache(2)
        self._sharing = RLock()

    def rng(self, *purpose: str | int) -> np.random.Generator:
        return stream(self.settings.seed, *purpose)

    def shared(self, make: Callable[..., Any], *args: Any) -> Any:
        """`make(self, *args)`, kept for the neighbouring tasks that need it too."""
        with self._sharing:
            if (make, args) not in self._shared:
                self._shared[make, args] = make(self, *args)
            return self._shared[make, args]


@dataclass(eq=False)
class Training(TaskInput):
    terms: csr_array  # the words, and then any meaning tokens
    words: int  # how many of the columns are words
    groups: np.ndarray | None  # each term's language, where no topic may favour one
    pull: np.ndarray  # what each answer's terms are scaled by in a fit
    design: np.ndarray  # the intercept alone, except in a joint fit
    settings: Settings

    def __post_init__(self) -> None:
        super().__init__(self.settings)
        scaled = csr_array(self.terms * self.pull[:, None]) if (self.pull < 1).any() else self.terms
        self.documents = Documents(scaled, self.groups)

    @classmethod
    def of(cls, sample: Sample, settings: Settings, joint: bool) -> "Training":
        ones, words = np.ones(len(sample.rows)), len(sample.words)
        languages = None if sample.languages is None else sample.languages[sample.words]
        groups = term_groups(languages, sample.terms.shape[1] - words)
        pull = ones if sample.pull is None else sample.pull
        design = sample.design if joint else ones[:, None]
        return cls(sample.terms, words, groups, pull, design, settings)

    @cached_property
    def digest(self) -> str:
        terms = self.terms.shape, self.terms.data, self.terms.indices, self.terms.indptr
        versions = engines.VERSION, TASKS_VERSION
        settings = self.settings.model_dump_json(include=MODEL_SETTINGS)
        return digest(versions, settings, self.words, self.groups, self.pull, self.design, *terms)

    def of_rows(self, rows: np.ndarray) -> "Training":
        terms = csr_array(self.terms[rows])
        return replace(self, terms=terms, pull=self.pull[rows], design=self.design[rows])

    @cached_property
    def _ward(self) -> WardStart | None:
        """With meaning tokens, the start is a Ward tree. LDA makes its own from a seed."""
        by_meaning = self.terms.shape[1] > self.words and self.settings.engine == "native"
        return WardStart(self.documents.counts, self.words) if by_meaning else None

    def standard_start(self, anchor_floor: float) -> StartAtK:
        """The start of the models that people read."""
        return self._ward.topics if self._ward else lambda _: Start(anchor_floor)

    def varied_start(self, rng: np.random.Generator) -> StartAtK:
        """A random start, so that a spread over fits includes the luck of the start."""
        if self._ward:
            return self._ward.varied(rng).topics
        start = Start.varied(rng)
        return lambda _: start

    def fit(self, k: int, start: StartAtK, threads: int, design: np.ndarray | None = None) -> Fit:
        design = self.design if design is None else design
        engine = engines.engine(self.settings.engine)
        return engine(self.documents, design, k, start(k), self.settings, threads)
