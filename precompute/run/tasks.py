"""A task is a plain function of the study's inputs and a few numbers, so it can run anywhere."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import RLock
from typing import Any

import numpy as np
from cachetools import LRUCache

from precompute.analysis.sample import COMBINED, Sample
from precompute.cache import digest
from precompute.models import engines
from precompute.models.documents import Documents
from precompute.models.fit import Arrays, Fit
from precompute.models.stm.spectral import Start
from precompute.settings import Settings

MODEL_SETTINGS = {"seed", "max_steps", "tolerance", "sigma_prior", "engine"}


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """Random numbers for one purpose, whatever else is drawn and in whatever order."""
    return np.random.default_rng([seed, int(digest(*purpose)[:16], 16)])


class Inputs:
    """What all of a study's tasks read. It travels to a worker once."""

    def __init__(self, samples: dict[str, Sample], settings: Settings) -> None:
        self.samples, self.settings = samples, settings
        self._shared: LRUCache[Any, Any] = LRUCache(4)
        self._sharing = RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Inputs, (self.samples, self.settings)

    @cached_property
    def digest(self) -> str:
        sample = self.samples[COMBINED]  # the others are drawn from it
        counts = sample.counts.data, sample.counts.indices, sample.counts.indptr
        respondents = sample.rows, sample.design, sample.weights, sample.opposes
        settings = self.settings.model_dump_json(include=MODEL_SETTINGS)
        return digest(engines.VERSION, settings, *counts, *respondents)

    def rng(self, *purpose: str | int) -> np.random.Generator:
        return stream(self.settings.seed, *purpose)

    def shared(self, make: Callable[..., Any], *args: Any) -> Any:
        """`make(self, *args)`, kept for the neighbouring tasks that need it too."""
        with self._sharing:
            if (make, args) not in self._shared:
                self._shared[make, args] = make(self, *args)
            return self._shared[make, args]

    def fit(
        self, documents: Documents, design: np.ndarray, k: int, start: Start, threads: int
    ) -> Fit:
        return engines.engine(self.settings.engine)(
            documents, design, k, start, self.settings, threads
        )


@dataclass(frozen=True)
class Task:
    function: Callable[..., Arrays]  # of the inputs, a number of threads, and `args`
    args: tuple[Any, ...]
    cost: float  # roughly proportional to its time

    def key(self, inputs: Inputs) -> str:
        return digest(inputs.digest, self.function.__name__, *self.args)

    def __call__(self, inputs: Inputs, threads: int) -> Arrays:
        return self.function(inputs, threads, *self.args)
