"""The tasks that fit a model: to all the answers, to a split, or to a shuffle."""

from typing import Any

import numpy as np

from precompute.analysis.chance import shuffle_stance
from precompute.analysis.measures import measure_fit
from precompute.analysis.projection import principal_plane
from precompute.analysis.sample import COMBINED, Sample
from precompute.models.documents import Documents
from precompute.models.fit import Arrays, Fit
from precompute.models.heldout import heldout_score, hide_words
from precompute.models.shares import shares, without_covariates
from precompute.models.stm.spectral import Start
from precompute.run.tasks import Inputs
from precompute.study.model import Model
from precompute.text.corpus import lengths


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
