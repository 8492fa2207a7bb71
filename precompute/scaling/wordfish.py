"""Wordfish (Slapin and Proksch 2008): log E[count] = alpha_i + psi_j + beta_j * position_i.

With overdispersion, the same model places the users of the news-sharing model.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from precompute.errors import UserError
from precompute.scaling.counts import dense_blocks
from precompute.scaling.shared import NotConverged, cell_terms, estimate_dispersion, first_dimension

WEIGHT_PRECISION = 1 / 9  # a word's weight has the prior N(0, 3^2), as in quanteda
SETTLED = 1e-6
LONGEST_STEP = 1.0
REFIT_STEPS = 4  # from a fit to the same texts, resampled
DISPERSION_STEPS = 5, 10, 20  # at which the overdispersion is estimated anew


@dataclass(frozen=True)
class Wordfish:
    positions: np.ndarray  # mean 0, standard deviation 1
    se: np.ndarray
    weights: np.ndarray  # beta
    weight_se: np.ndarray
    frequency: np.ndarray  # psi
    length: np.ndarray  # alpha


def _newton(
    counts: csr_array, own: np.ndarray, other: np.ndarray, precision: float, dispersion: float
) -> np.ndarray:
    """Step every row's (intercept, slope), given the columns'. Returns the slopes' variances."""
    powers = np.vander(other[1], 3, increasing=True)
    terms = np.array([powers[:, 0], other[1], other[0]])
    gradient, hessian = np.empty((counts.shape[0], 2)), np.empty((counts.shape[0], 3))
    for rows, block in dense_blocks(counts):
        log_mean = np.c_[own[:, rows].T, np.ones(len(block))] @ terms
        residual, curvature = cell_terms(block, log_mean, dispersion)
        gradient[rows], hessian[rows] = residual @ powers[:, :2], curvature @ powers
    (first, second), (a, b, c) = gradient.T, hessian.T
    second, c = second - precision * own[1], c + precision
    determinant = np.maximum(a * c - b * b, 1e-300)
    step = np.array([c * first - b * second, a * second - b * first]) / determinant
    reach = np.maximum(
        *(np.abs(step[0] + step[1] * end) for end in (other[1].min(), other[1].max()))
    )
    own += step * LONGEST_STEP / np.maximum(reach, LONGEST_STEP)
    return np.asarray(a / determinant)


def _step(
    counts: csr_array, by_word: csr_array, texts: np.ndarray, words: np.ndarray, dispersion: float
) -> tuple[np.ndarray, np.ndarray]:
    """Move the words' and then the texts' (intercept, slope). Returns their slopes' variances."""
    word_variance = _newton(by_word, words, texts, WEIGHT_PRECISION, dispersion)
    variance = _newton(counts, texts, words, 1.0, dispersion)
    mean, sd = texts[1].mean(), texts[1].std(ddof=1)
    if not sd > 1e-9:
        raise NotConverged("the texts do not differ in their words")
    texts[1] = (texts[1] - mean) / sd
    words[0], words[1] = words[0] + mean * words[1], words[1] * sd
    shift = words[1].mean()  # the counts cannot tell this shift; the prior wants it to be zero
    words[1], texts[0] = words[1] - shift, texts[0] + shift * texts[1]
    return variance, word_variance


def refitted_positions(fit: Wordfish, counts: csr_array) -> np.ndarray:
    """The positions for counts that are near those of the fit."""
    texts, words = np.array([fit.length, fit.positions]), np.array([fit.frequency, fit.weights])
    by_word = csr_array(counts.T)
    for _ in range(REFIT_STEPS):
        _step(counts, by_word, texts, words, 0.0)
    return np.asarray(texts[1])


def wordfish(counts: csr_array, max_steps: int, overdispersed: bool = False) -> Wordfish:
    """Alternating Newton steps. Every row and column must have a count."""
    if min(counts.shape) < 3:
        raise UserError(
            "Scaling needs at least three texts or users, and three words or outlets that "
            "they share."
        )
    by_word, totals = csr_array(counts.T), counts.sum(axis=0)
    texts = np.array([np.log(counts.sum(axis=1) / totals.sum()), first_dimension(counts)[0]])
    words, dispersion = np.array([np.log(totals), np.zeros(len(totals))]), float(overdispersed)
    estimates, settled = (DISPERSION_STEPS, 100 * SETTLED) if overdispersed else ((), SETTLED)
    for step in range(max_steps):
        before = np.r_[texts[1], words[1]]
        if step in estimates:
            dispersion = estimate_dispersion(
                counts,
                lambda rows: texts[0, rows, None] + words[0] + texts[1, rows, None] * words[1],
            )
        variance, word_variance = _step(counts, by_word, texts, words, dispersion)
        moved = np.abs(np.r_[texts[1], words[1]] - before).max()
        if moved < settled and step > max(estimates, default=0):
            return Wordfish(
                texts[1], np.sqrt(variance), words[1], np.sqrt(word_variance), words[0], texts[0]
            )
    raise NotConverged(f"it had not settled after {max_steps} steps")
