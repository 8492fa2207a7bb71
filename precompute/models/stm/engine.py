"""The native engine: a start, then EM."""

from dataclasses import replace

import numpy as np

from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.stm.em import first_guess, run_em
from precompute.models.stm.spectral import Start
from precompute.settings import Settings


def fit(
    documents: Documents,
    design: np.ndarray,
    k: int,
    start: Start | np.ndarray,
    settings: Settings,
    threads: int = 1,
) -> Fit:
    """Fit the topics, Gamma and Sigma at once, from a spectral start or from (K, words) topics."""
    if isinstance(start, Start):
        start = documents.profiles.topics(k, start, threads)
    return _run(documents, design, first_guess(start, design), settings, threads)


def fit_covariates(
    documents: Documents, design: np.ndarray, topics: Fit, settings: Settings, threads: int = 1
) -> Fit:
    """The second of two steps: hold the topics of a fit without covariates, and fit the rest."""
    gamma = np.zeros((design.shape[1], topics.k - 1))
    gamma[0] = topics.gamma[0]
    start = replace(topics, gamma=gamma)
    fitted = _run(documents, design, start, settings, threads, hold_topics=True)
    return replace(fitted, beta=topics.beta)


def _run(
    documents: Documents,
    design: np.ndarray,
    start: Fit,
    settings: Settings,
    threads: int,
    hold_topics: bool = False,
) -> Fit:
    return run_em(
        documents.blocks,
        design,
        start,
        max_steps=settings.max_steps,
        tolerance=settings.tolerance,
        sigma_prior=settings.sigma_prior,
        word_groups=documents.groups,
        hold_topics=hold_topics,
        threads=threads,
    )
