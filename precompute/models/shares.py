"""Shares: the expected part of an answer's words that come from each topic.

With few words to an answer, a mixture is mostly its covariates' prediction. Shares are inferred
under one prior for everybody, so they reflect the text alone.
"""

from dataclasses import replace

import numpy as np

from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.stm.em import infer


def without_covariates(fit: Fit, design: np.ndarray, weights: np.ndarray) -> Fit:
    """The same topics, under the mean of mu and Sigma plus the covariance of mu."""
    mu = design @ fit.gamma
    mean = np.average(mu, axis=0, weights=weights)
    spread = np.cov(mu, rowvar=False, aweights=weights, ddof=0)
    return replace(fit, gamma=mean[None], sigma=fit.sigma + spread, eta=fit.eta[:0])


def shares(common: Fit, documents: Documents) -> np.ndarray:
    """(answers, K), NaN for an answer with no known word. `common` has no covariates."""
    _, words = infer(documents.blocks, np.ones((documents.counts.shape[0], 1)), common)
    with np.errstate(invalid="ignore"):
        return np.asarray(words / words.sum(axis=1, keepdims=True))
