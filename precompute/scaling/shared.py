"""What the fitted scaling models share: their start, their likelihood and their failure."""

from collections.abc import Callable

import numpy as np
import scipy  # its submodules load when first used
from scipy.sparse import csr_array, diags_array
from scipy.special import gammaln

from precompute.errors import UserError

DISPERSION_CELLS = 200_000


class NotConverged(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The fit did not converge: {cause}. No positions are given. Raise --max-steps, or "
            "leave out rows that have little in common with the rest."
        )


def first_dimension(counts: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The rows' and columns' scores in a correspondence analysis of the counts' square roots."""
    roots = counts.sqrt()
    rows, columns = (np.sqrt(roots.sum(axis=axis) / roots.sum()) for axis in (1, 0))
    scaled = diags_array(1 / rows) @ roots @ diags_array(1 / columns) / roots.sum()
    residual = scipy.sparse.linalg.LinearOperator(
        counts.shape,
        matvec=lambda v: scaled @ v.ravel() - rows * (columns @ v.ravel()),
        rmatvec=lambda v: scaled.T @ v.ravel() - columns * (rows @ v.ravel()),
    )
    left, _, right = scipy.sparse.linalg.svds(residual, k=1, rng=0)
    first, second = left[:, 0] / rows, right[0] / columns
    return (first - first.mean()) / (first.std() or 1), second


def cell_terms(
    counts: np.ndarray, log_mean: np.ndarray, dispersion: float
) -> tuple[np.ndarray, np.ndarray]:
    """The log likelihood's slope and curvature, where variance is mean + dispersion * mean^2."""
    mean = np.exp(np.minimum(log_mean, 40))
    if not dispersion:
        return counts - mean, mean
    damping = 1 / (1 + dispersion * mean)
    return (counts - mean) * damping, mean * (1 + dispersion * counts) * damping**2


def estimate_dispersion(counts: csr_array, log_mean: Callable[[slice], np.ndarray]) -> float:
    """By maximum likelihood, on evenly spaced rows where there are many."""
    rows = slice(None, None, 1 + counts.shape[0] * counts.shape[1] // DISPERSION_CELLS)
    observed, mean = counts[rows].toarray(), np.exp(np.minimum(log_mean(rows), 40))
    positive = observed[observed > 0]

    def loss(log_dispersion: float) -> float:
        size = np.exp(-log_dispersion)
        gammas = (gammaln(positive + size) - gammaln(size) + positive * log_dispersion).sum()
        return float(((observed + size) * np.log1p(mean / size)).sum() - gammas)

    return float(
        np.exp(scipy.optimize.minimize_scalar(loss, bounds=(-9, 5), options={"xatol": 1e-3}).x)
    )
