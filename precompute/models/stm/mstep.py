"""The M-step: topics, the Pooled regression and the covariance, from the E-step's sums.

The design is centred and rotated so that its columns are orthogonal (`spread` holds their sums
of squares, the intercept's first). The ridge prior does not change under a rotation, so every
topic's regression is then a loop over columns.
"""

import numpy as np

from precompute.models.stm.algebra import clear
from precompute.models.stm.compiling import helper, kernel
from precompute.models.stm.lanes import LANES, Rows, as_rows, exp, fill, larger, log, smaller, total

SMALLEST_PROBABILITY = 1e-20  # so that a word which leaves a topic can come back
LARGEST_TREND = 4.0  # momentum follows no change in a word's probability past this factor


@helper
def _normalise(rows: Rows, first: int, end: int, step: int) -> None:
    """Scale these rows so that each lane sums to one."""
    norm = lost = fill(0.0)
    for place in range(first, end, step):
        # Kahan's sum: an error in the norm would enter the bound once for every word.
        term = rows[place] - lost
        grown = norm + term
        norm, lost = grown, (grown - norm) - term
    norm = larger(norm, 1e-30)
    for place in range(first, end, step):
        rows[place] = larger(rows[place] / norm, SMALLEST_PROBABILITY)


@helper
def _balance_groups(counts: np.ndarray, groups: np.ndarray, scratch: np.ndarray) -> None:
    """Rescale expected counts, so that all topics give each group of words the same probability."""
    tiles, rows, used = counts.shape[1] // LANES, as_rows(counts), as_rows(scratch)
    clear(used, len(scratch) * tiles)
    for word in range(len(counts)):
        for t in range(tiles):
            used[groups[word] * tiles + t] += rows[word * tiles + t]
    for group in range(len(scratch)):
        whole = 0.0
        for t in range(tiles):
            whole += total(used[group * tiles + t])
        for t in range(tiles):
            used[group * tiles + t] = whole / larger(used[group * tiles + t], 1e-12)
    for word in range(len(counts)):
        for t in range(tiles):
            rows[word * tiles + t] *= used[groups[word] * tiles + t]


@helper
def _update_topics(
    word_sums: np.ndarray,
    groups: np.ndarray,
    scratch: np.ndarray,
    momentum: float,
    beta: np.ndarray,
    ahead: np.ndarray,
) -> None:
    chunks, words, wide = word_sums.shape
    tiles, sums, old, new = wide // LANES, as_rows(word_sums), as_rows(beta), as_rows(ahead)
    size = words * tiles
    for place in range(size):
        weight = sums[place]
        for chunk in range(1, chunks):
            weight += sums[chunk * size + place]
        new[place] *= weight
    if len(groups):
        _balance_groups(ahead, groups, scratch)
    for t in range(tiles):
        _normalise(new, t, size, tiles)
    for place in range(size):
        trend = new[place] / larger(old[place], SMALLEST_PROBABILITY)
        old[place] = new[place]
        new[place] *= exp(momentum * log(smaller(larger(trend, 1 / LARGEST_TREND), LARGEST_TREND)))
    for t in range(tiles):
        _normalise(new, t, size, tiles)


@helper
def _pooled(spread: np.ndarray, xy: np.ndarray, yy: float, slopes: np.ndarray) -> None:
    """Variational ridge regression with half-Cauchy priors on both scales, as R's stm has it."""
    rows, columns = spread[0], len(spread)
    noise, rate, shrink = 1.0, 1.0, float(columns)
    for _ in range(1000):
        error, size, change = yy + 1 / noise, 0.0, 0.0
        for c in range(1, columns):
            variance = 1 / (noise * spread[c] + shrink)
            slope = noise * variance * xy[c]
            error += spread[c] * (slope * slope + variance) - 2 * slope * xy[c]
            size += slope * slope + variance
            change += abs(slope - slopes[c])
            slopes[c] = slope
        if change < 1e-5:
            break
        noise = (1 + rows) / (error + 2 * rate)
        rate = 1 / (noise + 1)
        shrink = columns / (4 / (shrink + 1) + size)


@helper
def _invert(matrix: np.ndarray) -> float:
    """Invert a positive definite matrix in place, and return the log of its determinant."""
    log_determinant = 0.0
    for p in range(len(matrix)):
        pivot = matrix[p, p]
        log_determinant += np.log(pivot)
        matrix[p, p] = 1.0
        for j in range(len(matrix)):
            matrix[p, j] /= pivot
        for i in range(len(matrix)):
            if i != p:
                multiple, matrix[i, p] = matrix[i, p], 0.0
                for j in range(len(matrix)):
                    matrix[i, j] -= multiple * matrix[p, j]
    return log_determinant


@helper
def _update_prior(
    second: np.ndarray,
    cross: np.ndarray,
    spread: np.ndarray,
    etas: np.ndarray,
    sigma_prior: float,
    coefficients: np.ndarray,
    sigma: np.ndarray,
    precision: np.ndarray,
) -> float:
    """Overwrite coefficients, sigma and precision, and return sigma's log determinant."""
    n, columns = len(sigma), len(spread)
    documents = spread[0]
    moved, xy, slopes = np.empty((n, columns)), np.empty(columns), np.empty(columns)
    for k in range(n):
        for c in range(columns):
            xy[c], slopes[c] = cross[c, k] + spread[c] * coefficients[c, k], 0.0
        squares = 0.0
        for block in range(len(etas)):
            eta = as_rows(etas)[block * n + k]
            squares += total(eta * eta)
        slopes[0] = xy[0] / documents
        _pooled(spread, xy, max(squares - xy[0] * slopes[0], 0.0), slopes)
        for c in range(columns):
            moved[k, c], coefficients[c, k] = slopes[c] - coefficients[c, k], slopes[c]
    inverse = np.empty((n, n))
    for k in range(n):
        for j in range(k + 1):
            value = second[k, j]
            for c in range(columns):
                value += moved[k, c] * (spread[c] * moved[j, c] - cross[c, j])
                value -= moved[j, c] * cross[c, k]
            value *= (1.0 if j == k else 1 - sigma_prior) / documents
            sigma[k, j] = sigma[j, k] = inverse[k, j] = inverse[j, k] = value
    log_determinant = _invert(inverse)
    for k in range(n):
        for j in range(n):
            precision[k, j] = inverse[k, j]
    return log_determinant


@helper
def _add(sums: np.ndarray, more: np.ndarray) -> None:
    """A loop, which numba compiles sooner than it does `sums += more`."""
    for i in range(len(sums)):
        for j in range(sums.shape[1]):
            sums[i, j] += more[i, j]


@kernel
def maximise(
    word_sums: np.ndarray,
    second: np.ndarray,
    cross: np.ndarray,
    etas: np.ndarray,
    spread: np.ndarray,
    groups: np.ndarray,
    scratch: np.ndarray,
    sigma_prior: float,
    momenta: tuple[float, float],
    betas: np.ndarray,
    gammas: np.ndarray,
    sigma: np.ndarray,
    precision: np.ndarray,
) -> float:
    """Overwrite the last four arguments, from `expect`'s sums, and return sigma's log determinant.

    `betas` and `gammas` each hold two: EM's own, and the one ahead that the E-step takes. That one
    runs on by its momentum times the last change, in log beta or in gamma.
    `groups` has each word's, or is empty, and `scratch` has a row for each group.
    """
    if word_sums.size:
        _update_topics(word_sums, groups, scratch, momenta[0], betas[0], betas[1])
    own, ahead = gammas[0], gammas[1]
    for chunk in range(1, len(second)):
        _add(second[0], second[chunk])
        _add(cross[0], cross[chunk])
    log_determinant = _update_prior(
        second[0], cross[0], spread, etas, sigma_prior, ahead, sigma, precision
    )
    for c in range(len(own)):
        for k in range(len(sigma)):
            change, own[c, k] = ahead[c, k] - own[c, k], ahead[c, k]
            ahead[c, k] += momenta[1] * change
    return log_determinant
