"""Segments: groups of respondents whose mixtures are alike."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import BayesianGaussianMixture
from threadpoolctl import threadpool_limits

MOST_SEGMENTS = 8
MOST_ANSWERS = 3000

warnings.filterwarnings(
    "ignore", category=ConvergenceWarning, module=r"sklearn\.(mixture|cluster|base)"
)


def segment(mixtures: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each answer's segment, from 1 for the largest. The model leaves unneeded segments empty."""
    points = np.sqrt(mixtures)  # evens out the spread of large and small topics
    model = BayesianGaussianMixture(
        n_components=min(MOST_SEGMENTS, max(1, len(points) // 30)),
        covariance_type="spherical",
        weight_concentration_prior=0.01,
        tol=1e-4 * min(len(points), MOST_ANSWERS),  # its bound is a sum over answers
        random_state=int(rng.integers(2**32)),
    )
    with threadpool_limits(1, "openmp"):  # every K is a task, and tasks already share the cores
        component = model.fit(points[rng.permutation(len(points))[:MOST_ANSWERS]]).predict(points)
    return (
        np.argsort(np.argsort(-np.bincount(component, weights), kind="stable"))[component] + 1
    ).astype(np.int8)
