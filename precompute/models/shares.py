"""Shares: the expected part of an answer's words that come from each topic.

With few words to an answer, a mixture is mostly its covariates' prediction. Shares are inferred
under one prior for everybody, so they reflect the text alone. LDA's shares are its mixtures.
"""

from dataclasses import replace

import numpy as np

from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.stm.em import infer
from precompute.text.corpus import lengths


def without_covariates(fit: Fit, design: np.ndarray, weights: np.ndarray) -> Fit:
    """The same topics, under the mean of mu and Sigma plus the covariance of mu."""
    if fit.is_lda:
        return replace(fit, eta=fit.eta[:0])
    mu = design @ fit.gamma
    mean = np.average(mu, axis=0, weights=weights)
    spread = np.cov(mu, rowvar=False, aweights=weights, ddof=0)
    return replace(fit, gamma=mean[None], sigma=fit.sigma + spread, eta=fit.eta[:0])


def shares(common: Fit, documents: Documents) -> np.ndarray:
    """(answers, K), NaN for an answer with no known word. `common` has no covariates."""
    ones = np.ones((documents.counts.shape[0], 1))
    words = (
        new_mixtures(common, documents, ones)
        if common.is_lda
        else infer(documents.blocks, ones, common)[1]
    )
    words[lengths(documents.counts) == 0] = np.nan
    return np.asarray(words / words.sum(axis=1, keepdims=True))


def new_mixtures(fit: Fit, documents: Documents, design: np.ndarray) -> np.ndarray:
    """The mixtures of answers that the model was not fitted to, given their covariates."""
    if fit.is_lda:
        from precompute.models import lda  # scikit-learn is slow to import

        return lda.mixtures(fit, documents.counts)
    return replace(fit, eta=infer(documents.blocks, design, fit)[0]).mixtures
