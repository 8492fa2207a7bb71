"""The tasks that take fitted topics and bring in the respondents: covariates, sides and weights."""

from dataclasses import replace

import numpy as np

from precompute.analysis.chance import shuffle_stance
from precompute.analysis.measures import ANSWERS, BACKGROUND, differences, measure_sides
from precompute.analysis.projection import principal_plane
from precompute.analysis.sample import COMBINED, Sample
from precompute.analysis.steadiness import MOST_STORED_ANSWERS, SHARE_STEPS
from precompute.files import Arrays
from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.shares import new_mixtures, shares, without_covariates
from precompute.models.stm.em import infer
from precompute.models.stm.engine import fit_covariates
from precompute.run.first_step import fit_topics, varied_start
from precompute.run.tasks import Inputs
from precompute.run.training import Training
from precompute.study.model import Model, without_tokens
from precompute.text.corpus import lengths

# As parts of the cost of fitting the topics.
INFERENCE_COST, COVARIATES_COST, SHUFFLES_COST = 0.15, 0.4, 0.3


def as_model(inputs: Inputs, family: str, fit: Fit, common: Fit) -> Model:
    """`common` has the same topics as `fit`, under one prior for everybody."""
    sample = inputs.samples[family]
    plane = principal_plane(fit.mixtures, sample.weights, sample.opposes & ~sample.opposes.all())
    others, nobody = inputs.others, np.zeros((0, fit.k))
    scored = others.rows[:0], nobody, nobody
    if family == COMBINED and len(others.rows):
        documents = Documents(others.terms)
        scored = others.rows, shares(common, documents), new_mixtures(fit, documents, others.design)
    own = shares(common, inputs.shared(_whole_answers, family))
    shown = without_tokens(fit, len(sample.words))
    return Model(shown, common, sample.rows, sample.words, own, plane, *scored)


def _whole_answers(inputs: Inputs, family: str) -> Documents:
    """Shares are read from all of an answer, as `score` reads a new one, whatever its pull."""
    terms, fitted = inputs.samples[family].terms, inputs.training(family).documents
    return fitted if fitted.counts is terms else Documents(terms)


def measure_clouds(sample: Sample, answers: Fit, background: Fit) -> Arrays:
    """(sides, measures) under each cloud's name. Without covariates there is no background."""
    clouds = {ANSWERS: answers.eta}
    if len(background.gamma) > 1:
        clouds[BACKGROUND] = sample.design @ background.gamma
    return {
        name: measure_sides(cloud, sample.weights, sample.opposes) for name, cloud in clouds.items()
    }


def complete_model(
    inputs: Inputs, threads: int, family: str, topics: Arrays, anchor_floor: float
) -> Arrays:
    """The arrays of the model that people read, and its measures."""
    sample, text = inputs.samples[family], inputs.training(family, text_only=True)
    first = _with_eta(text, topics)
    if inputs.joint:
        answers = _with_eta(text, fit_topics(text, threads, first.k, anchor_floor))
        fit = first
    else:
        answers, fit = first, _add_covariates(inputs, text, first, sample.design, threads)
    model = as_model(inputs, family, fit, _one_prior(first, sample))
    return model.arrays() | measure_clouds(sample, answers, fit)


def compared_rows(inputs: Inputs, family: str) -> tuple[np.ndarray, np.ndarray]:
    """The answers that refits are compared on: places in the sample, and among the others."""
    fitted = len(inputs.samples[family].rows)
    others = len(inputs.others.rows) if family == COMBINED else 0
    drawn = np.sort(inputs.rng("compared rows").permutation(fitted + others)[:MOST_STORED_ANSWERS])
    return drawn[drawn < fitted], drawn[drawn >= fitted] - fitted


def _compared_documents(inputs: Inputs, family: str) -> list[Documents]:
    groups = zip(
        (inputs.samples[family], inputs.others), compared_rows(inputs, family), strict=True
    )
    return [Documents(sample.take(places).terms) for sample, places in groups if len(places)]


def score_refit(inputs: Inputs, _: int, family: str, refit: Arrays) -> Arrays:
    """The compared answers' shares under a split's fit, as `SHARE_STEPS` parts of the whole."""
    common = _one_prior(Fit.from_arrays(refit), inputs.samples[family])
    scored = [shares(common, part) for part in inputs.shared(_compared_documents, family)]
    return {"shares": np.rint(SHARE_STEPS * np.concatenate(scored)).astype(np.uint8)}


def measure_refit(inputs: Inputs, threads: int, family: str, refit: Arrays, number: int) -> Arrays:
    """One side's measures under a split's fit."""
    sample, text = inputs.samples[family], inputs.training(family, text_only=True)
    if inputs.joint:
        fit = Fit.from_arrays(refit)
        return measure_clouds(sample, text.fit(fit.k, varied_start(text, fit.k, number), 1), fit)
    first = _with_eta(text, refit)
    return measure_clouds(
        sample, first, _add_covariates(inputs, text, first, sample.design, threads)
    )


def compare_sides(
    inputs: Inputs, threads: int, cloud: str, topics: Arrays, number: int, tested: bool
) -> Arrays:
    """One varied fit's measures and, if `tested`, its differences under each shuffled stance."""
    sample = inputs.samples[COMBINED]
    first = _with_eta(inputs.training(COMBINED, text_only=True), topics)
    points = first.eta
    if cloud == BACKGROUND:
        points = _background(inputs, first, number, sample.design, threads)
    result = {"sides": measure_sides(points, sample.weights, sample.opposes)}
    if tested:
        stances = (inputs.original or inputs).shared(_shuffled_stances)
        result["stance_shuffled"] = differences(points, sample.weights, stances).astype(np.float32)
    return result


def shuffle_answers(
    inputs: Inputs, threads: int, topics: Arrays, number: int, shuffles: range
) -> Arrays:
    """Oppose minus support in the background cloud, with the answers dealt out at random."""
    sample, results = inputs.samples[COMBINED], []
    first = _with_eta(inputs.training(COMBINED, text_only=True), topics)
    for shuffle in shuffles:
        order = inputs.rng("answers", shuffle).permutation(len(sample.rows))
        points = _background(inputs, first, number, sample.design[order], threads)
        support, oppose = measure_sides(points, sample.weights[order], sample.opposes[order])
        results.append(oppose - support)
    return {"differences": np.array(results)}


def _shuffled_stances(inputs: Inputs) -> np.ndarray:
    sample = inputs.samples[COMBINED]
    return shuffle_stance(sample.opposes, lengths(sample.terms), inputs.rng("stance"))


def _one_prior(fit: Fit, sample: Sample) -> Fit:
    if len(fit.gamma) > 1:
        return without_covariates(fit, sample.design, sample.weights)
    return replace(fit, eta=fit.eta[:0])


def _with_eta(text: Training, topics: Arrays) -> Fit:
    fit = Fit.from_arrays(topics)
    if len(fit.eta):
        return fit
    if fit.is_lda:
        logs = np.log(new_mixtures(fit, text.documents, text.design))
        return replace(fit, eta=logs[:, :-1] - logs[:, -1:])
    return replace(fit, eta=infer(text.documents.blocks, text.design, fit)[0])


def _add_covariates(
    inputs: Inputs, text: Training, first: Fit, design: np.ndarray, threads: int
) -> Fit:
    if not inputs.has_covariates:
        return first
    second = fit_covariates(text.documents, design, first, inputs.settings, threads)
    return replace(
        second, steps=first.steps + second.steps, converged=first.converged and second.converged
    )


def _background(
    inputs: Inputs, first: Fit, number: int, design: np.ndarray, threads: int
) -> np.ndarray:
    """Mu under a varied fit. With --joint, the topics are fitted again from the same start."""
    text = inputs.training(COMBINED, text_only=True)
    if inputs.joint:
        fit = text.fit(first.k, varied_start(text, first.k, number), threads, design)
    else:
        fit = _add_covariates(inputs, text, first, design, threads)
    return np.asarray(design @ fit.gamma)
