"""Every fit, split and shuffle as a plain function of the study's inputs and a few numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import RLock
from typing import Any

import numpy as np
from cachetools import LRUCache

from precompute.analysis.chance import shuffle_stance
from precompute.analysis.measures import measure_fit
from precompute.analysis.projection import principal_plane
from precompute.analysis.sample import COMBINED, Sample
from precompute.models import engines
from precompute.models.documents import Documents
from precompute.models.fit import Arrays, Fit
from precompute.models.heldout import heldout_score, hide_words
from precompute.models.shares import shares, without_covariates
from precompute.models.stm.spectral import Start
from precompute.run.cache import digest
from precompute.settings import Settings
from precompute.study.model import Model
from precompute.text.corpus import lengths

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


def fit_cost(sample: Sample, k: int) -> float:
    answers, cells = len(sample.rows), sample.counts.nnz
    return float(1e6 + answers * k * (12 + k) + cells * k * (1 + k / 12))


def _documents(inputs: Inputs, family: str) -> Documents:
    return Documents(inputs.samples[family].counts)


def _split(inputs: Inputs, family: str, split: int) -> tuple[Documents, Any, Start]:
    rng = inputs.rng("split", family, split)
    parts = hide_words(inputs.samples[family].counts, rng)
    return Documents(parts.training), parts.hidden, Start.varied(rng)


def _shuffled_stances(inputs: Inputs) -> np.ndarray:
    sample = inputs.samples[COMBINED]
    return shuffle_stance(sample.opposes, lengths(sample.counts), inputs.rng("stance"))


def measure_sides(fit: Fit, sample: Sample) -> np.ndarray:
    """(sides, clouds, measures), blank for a side that the sample lacks."""
    return measure_fit(
        fit, sample.design, sample.weights, np.array([~sample.opposes, sample.opposes])
    )


def as_model(fit: Fit, sample: Sample, documents: Documents) -> Model:
    common = without_covariates(fit, sample.design, sample.weights)
    plane = principal_plane(fit.mixtures, sample.weights, sample.opposes & ~sample.opposes.all())
    nobody = sample.rows[:0], np.zeros((0, fit.k)), np.zeros((0, fit.k))
    return Model(fit, common, sample.rows, sample.words, shares(common, documents), plane, *nobody)


def fit_model(inputs: Inputs, threads: int, family: str, k: int, floor: float) -> Arrays:
    """The model that people read."""
    sample, documents = inputs.samples[family], inputs.shared(_documents, family)
    fit = inputs.fit(documents, sample.design, k, Start(floor), threads)
    return as_model(fit, sample, documents).arrays()


def fit_split(inputs: Inputs, threads: int, family: str, split: int, k: int) -> Arrays:
    sample = inputs.samples[family]
    training, hidden, start = inputs.shared(_split, family, split)
    fit = inputs.fit(training, sample.design, k, start, threads)
    score = heldout_score(fit.mixtures, fit.beta, hidden)
    return {"heldout": np.array(score), "measures": measure_sides(fit, sample)}


def _tested_fit(inputs: Inputs, k: int, design: np.ndarray | None = None, threads: int = 1) -> Fit:
    design = inputs.samples[COMBINED].design if design is None else design
    start = Start.varied(inputs.rng("tested start", k))
    return inputs.fit(inputs.shared(_documents, COMBINED), design, k, start, threads)


def fit_shuffle(inputs: Inputs, threads: int, shuffle: int, k: int) -> Arrays:
    """Oppose minus support after dealing the answers out at random.

    Shuffle 0 is the real data, and is also tested against shuffled stances.
    """
    sample = inputs.samples[COMBINED]
    if shuffle:
        order = inputs.rng("answers", shuffle).permutation(len(sample.rows))
        moved = sample.design[order], sample.weights[order], sample.opposes[order]
        sample = Sample(sample.rows, sample.words, sample.counts, *moved)
    if sample.design.shape[1] == 1 or inputs.settings.engine == "lda":
        fit = inputs.shared(_tested_fit, k)  # without covariates, every refit would be the same
    else:
        fit = _tested_fit(inputs, k, sample.design, threads)
    support, oppose = measure_sides(fit, sample)
    result = {"difference": oppose - support}
    if not shuffle:
        stances = inputs.shared(_shuffled_stances)
        support, oppose = (
            measure_fit(fit, sample.design, sample.weights, m) for m in (~stances, stances)
        )
        result["stance_shuffled"] = oppose - support
    return result


def predict_stance(inputs: Inputs, _: int, kind: str, mixtures: np.ndarray | None = None) -> Arrays:
    from precompute.analysis import prediction  # scikit-learn is slow to import

    sample = inputs.samples[COMBINED]
    known = sample.opposes, sample.weights, inputs.rng("prediction")
    if kind == "majority":
        return prediction.majority_accuracy(*known)
    if kind == "covariates":
        return prediction.accuracy_curve(sample.design[:, 1:], *known, sizes=1)
    return prediction.accuracy_curve(sample.counts if kind == "words" else mixtures, *known)


def find_segments(inputs: Inputs, _: int, mixtures: np.ndarray) -> Arrays:
    from precompute.analysis.segments import segment

    return {"segments": segment(mixtures, inputs.samples[COMBINED].weights, inputs.rng("segments"))}


def predict_labels(
    inputs: Inputs, _: int, shares: np.ndarray, labels: np.ndarray, exclusive: bool
) -> Arrays:
    """From the shares, and from as many principal components of the counts."""
    from precompute.analysis.labels import count_components, label_scores

    sample, seed = inputs.samples[COMBINED], inputs.settings.seed
    features = {"topics": shares, "pca": count_components(sample.counts, shares.shape[1])}
    return {
        name: label_scores(x, labels, sample.weights, exclusive, seed)
        for name, x in features.items()
    }
