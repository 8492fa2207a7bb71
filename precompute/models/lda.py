"""Latent Dirichlet allocation, by scikit-learn. It has mixtures, but no covariates."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation

from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.stm.spectral import Start
from precompute.settings import Settings

CHECK_EVERY = 5
SETTLED = 1e-3  # the change in perplexity between checks, as a part of the vocabulary's size


def fit(
    documents: Documents,
    design: np.ndarray,
    k: int,
    start: Start,
    settings: Settings,
    threads: int = 1,
) -> Fit:
    model = LatentDirichletAllocation(
        k,
        max_iter=settings.max_steps,
        evaluate_every=CHECK_EVERY,
        perp_tol=SETTLED * documents.counts.shape[1],
        random_state=(settings.seed if start.seed is None else start.seed) % 2**32,
    )
    logs = np.log(model.fit_transform(documents.counts))
    eta, words_per_topic = logs[:, :-1] - logs[:, -1:], model.components_.sum(axis=1)
    return Fit(
        model.components_ / words_per_topic[:, None],
        np.zeros((0, k - 1)),
        np.atleast_2d(np.cov(eta, rowvar=False)),
        eta,
        steps=model.n_iter_,
        converged=model.n_iter_ < settings.max_steps,
        words_per_topic=words_per_topic,
    )


def mixtures(fitted: Fit, counts: csr_array) -> np.ndarray:
    model = LatentDirichletAllocation(fitted.k)
    model.components_ = fitted.beta * fitted.words_per_topic[:, None]
    model.exp_dirichlet_component_ = np.exp(
        digamma(model.components_) - digamma(fitted.words_per_topic)[:, None]
    )
    model.doc_topic_prior_, model.n_features_in_ = 1 / fitted.k, counts.shape[1]
    return np.asarray(model.transform(counts))
