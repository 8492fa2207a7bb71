"""A task is a plain function of the study's inputs and a few values, so it can run anywhere."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import Any

from cachetools import LRUCache

from precompute.analysis.sample import COMBINED, Sample
from precompute.cache import digest
from precompute.files import Arrays
from precompute.meaning.reading import Meaning
from precompute.run.training import TaskInput, Training
from precompute.settings import Settings

MOST_COUNTS_KEPT = 3_000_000  # over all the draws that stay in memory


class Inputs(TaskInput):
    """Everything about the respondents. It travels to a worker once."""

    def __init__(
        self,
        samples: dict[str, Sample],
        settings: Settings,
        others: Sample | None = None,
        meaning: Meaning | None = None,
        original: "Inputs | None" = None,
    ) -> None:
        """`samples` has one for each family. `others` are on neither side: scored, not fitted.

        `original` has the study's own tokens, where these have another draw of them.
        """
        super().__init__(settings)
        self.samples, self.meaning, self.original = samples, meaning, original
        self.others = others or samples[COMBINED].take(samples[COMBINED].rows[:0])
        self.has_covariates = samples[COMBINED].design.shape[1] > 1 and settings.engine != "lda"
        self.joint = settings.joint and self.has_covariates
        self._trainings: dict[tuple[str, bool], Training] = {}  # each made when first needed
        room = MOST_COUNTS_KEPT // (1 + samples[COMBINED].terms.nnz)
        self._redrawn: LRUCache[int, Inputs] = LRUCache(max(1, room))
        self._redrawing, self._preparing = Lock(), Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Inputs, (self.samples, self.settings, self.others, self.meaning)

    def redrawn(self, draw: int) -> "Inputs":
        """The same respondents with another draw of the meaning tokens.

        The tokens come from random partitions, so they are part of a fit's luck, as its start is.
        """
        if self.meaning is None:
            return self
        with self._redrawing:
            if draw not in self._redrawn:
                kept = self.samples[COMBINED].rows
                tokens = self.meaning.other_tokens(kept, self.rng("tokens", draw))
                samples = {
                    family: replace(sample, tokens=tokens[sample.rows])
                    for family, sample in self.samples.items()
                }
                others = replace(self.others, tokens=tokens[self.others.rows])
                self._redrawn[draw] = Inputs(samples, self.settings, others, original=self)
            return self._redrawn[draw]

    def training(self, family: str, text_only: bool = False) -> Training:
        """It holds the covariates only under --joint, and even then not if `text_only`."""
        joint = self.joint and not text_only
        with self._preparing:
            if (family, joint) not in self._trainings:
                sample = self.samples[family]
                self._trainings[family, joint] = Training.of(sample, self.settings, joint)
            return self._trainings[family, joint]

    @cached_property
    def digest(self) -> str:
        respondents = [
            part
            for sample in (self.samples[COMBINED], self.others)  # the sides are drawn from these
            for part in (sample.rows, sample.words, sample.design, sample.weights, sample.opposes)
        ]
        others = self.others.terms.data, self.others.terms.indices, self.others.terms.indptr
        return digest(self.training(COMBINED).digest, *respondents, *others)


@dataclass(frozen=True)
class Task:
    function: Callable[..., Arrays]  # of what it reads, a number of threads, and `args`
    args: tuple[Any, ...]
    cost: float  # roughly proportional to its time
    token_draw: int | None = field(default=None, kw_only=True)  # None for the study's own tokens

    def reads(self, inputs: Inputs) -> Inputs | Training:
        return inputs

    def key(self, inputs: Inputs) -> str:
        return digest(
            self.reads(inputs).digest, self.function.__name__, self.token_draw, *self.args
        )

    def __call__(self, inputs: Inputs, threads: int) -> Arrays:
        if self.token_draw is not None:
            inputs = inputs.redrawn(self.token_draw)
        return self.function(self.reads(inputs), threads, *self.args)


@dataclass(frozen=True)
class TopicTask(Task):
    """A task that fits topics. It reads one family's `Training` and nothing else."""

    family: str = COMBINED
    text_only: bool = False

    def reads(self, inputs: Inputs) -> Training:
        return inputs.training(self.family, self.text_only)
