"""A task is a plain function of the study's inputs and a few values, so it can run anywhere."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from precompute.analysis.sample import COMBINED, Sample
from precompute.cache import digest
from precompute.models.fit import Arrays
from precompute.run.training import TaskInput, Training
from precompute.settings import Settings


class Inputs(TaskInput):
    """Everything about the respondents. It travels to a worker once."""

    def __init__(
        self, samples: dict[str, Sample], settings: Settings, others: Sample | None = None
    ) -> None:
        """`samples` has one for each family. `others` are on neither side: scored, not fitted."""
        super().__init__(settings)
        self.samples = samples
        self.others = others or samples[COMBINED].take(samples[COMBINED].rows[:0])
        self.has_covariates = samples[COMBINED].design.shape[1] > 1 and settings.engine != "lda"
        self.joint = settings.joint and self.has_covariates
        self._trainings = {
            (family, joint): Training.of(sample, settings, joint)
            for family, sample in samples.items()
            for joint in {False, self.joint}
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Inputs, (self.samples, self.settings, self.others)

    def training(self, family: str, text_only: bool = False) -> Training:
        """It holds the covariates only under --joint, and even then not if `text_only`."""
        return self._trainings[family, self.joint and not text_only]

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

    def reads(self, inputs: Inputs) -> Inputs | Training:
        return inputs

    def key(self, inputs: Inputs) -> str:
        return digest(self.reads(inputs).digest, self.function.__name__, *self.args)

    def __call__(self, inputs: Inputs, threads: int) -> Arrays:
        return self.function(self.reads(inputs), threads, *self.args)


@dataclass(frozen=True)
class TopicTask(Task):
    """A task that fits topics. It reads one family's `Training` and nothing else."""

    family: str = COMBINED
    text_only: bool = False

    def reads(self, inputs: Inputs) -> Training:
        return inputs.training(self.family, self.text_only)
