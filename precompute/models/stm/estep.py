"""The E-step: each document's most probable eta by Newton's method, and the sums the M-step needs.

`words` counts a block's slots, `n` is K - 1, and `stride` is K rounded up to a whole tile.
"""

from typing import Any, NamedTuple

import numpy as np

from precompute.models.stm.algebra import TILE, add_products, clear, dot, factor, invert, solve
from precompute.models.stm.blocks import aligned, round_up
from precompute.models.stm.lanes import (
    LANES,
    Lanes,
    Rows,
    as_floats,
    as_rows,
    exceeds,
    exp,
    fill,
    helper,
    kernel,
    larger,
    largest,
    log,
    magnitude,
    skip,
    smaller,
    sqrt,
    total,
    transpose,
)

MOST_NEWTON_STEPS = 100
MOST_HALVINGS = 8
LONGEST_STEP = 2.0
WORDS_AT_ONCE = 32  # keeps the Hessian's operands in the processor's cache
VECTORS, MATRICES = 8, 4
LEAST_DAMPING = 0.02


class Work(NamedTuple):
    """Scratch rows for one block."""

    mu: Rows
    theta: Rows
    used: Rows  # expected words from each topic
    gradient: Rows
    step: Rows
    trial: Rows
    offset: Rows  # eta - mu
    floor: Rows
    hessian: Rows
    doubt: Rows  # its negative
    inverse: Rows
    second: Rows  # running sum of the posterior's second moment about mu
    cross: Rows  # running sum of design times offset
    share: Rows
    ratio: Rows  # each word's count over its probability
    beta: Rows  # (words, stride)


def workspace(topics: int, columns: int, longest: int) -> np.ndarray:
    stride = round_up(topics, TILE)
    matrices = stride * (MATRICES * (stride + 1) + columns + WORDS_AT_ONCE + longest)
    return aligned(VECTORS * round_up(topics) + matrices + longest + 2 * LANES, LANES)


@helper
def _divide(memory: Rows, wide: int, stride: int, columns: int, longest: int) -> Work:
    square = stride * (stride + 1)
    hessian = skip(memory, VECTORS * wide)
    cross = skip(hessian, MATRICES * square)
    share = skip(cross, columns * stride)
    ratio = skip(share, WORDS_AT_ONCE * stride)
    return Work(
        memory,
        skip(memory, wide),
        skip(memory, 2 * wide),
        skip(memory, 3 * wide),
        skip(memory, 4 * wide),
        skip(memory, 5 * wide),
        skip(memory, 6 * wide),
        skip(memory, 7 * wide),
        hessian,
        skip(hessian, square),
        skip(hessian, 2 * square),
        skip(hessian, 3 * square),
        cross,
        share,
        ratio,
        skip(ratio, longest),
    )


@helper
def _evaluate(
    work: Work, eta: Rows, count: Rows, precision: Any, words: int, n: int, stride: int
) -> Lanes:
    """The negative log posterior at eta. Also fills theta, ratio, used and gradient."""
    theta, used, offset = work.theta, work.used, work.offset
    norm = theta[n] = fill(1.0)
    for k in range(n):
        theta[k] = exp(eta[k])
        norm += theta[k]
        offset[k] = eta[k] - work.mu[k]
    norm = 1.0 / norm
    for k in range(n + 1):
        theta[k] *= norm
        used[k] = fill(0.0)
    value = length = fill(0.0)
    for w in range(words):
        beta = skip(work.beta, w * stride)
        probability = dot(theta, beta, n + 1) + 1e-30
        value -= count[w] * log(probability)
        length += count[w]
        work.ratio[w] = ratio = count[w] / probability
        for k in range(n + 1):
            used[k] += ratio * beta[k]
    used[n] *= theta[n]
    for k in range(n):
        pull = fill(0.0)
        for j in range(n):
            pull += precision[k * n + j] * offset[j]
        value += 0.5 * pull * offset[k]
        used[k] *= theta[k]
        work.gradient[k] = used[k] - length * theta[k] - pull
    return value


@helper
def _factor_hessian(
    work: Work, count: Rows, precision: Any, words: int, n: int, stride: int
) -> None:
    """The Hessian is a positive definite part, less the doubt about each word's topic.

    Away from the mode, doubt can outweigh the rest. Then it is scaled down until it does not.
    """
    theta, length = work.theta, fill(0.0)
    for w in range(words):
        length += count[w]
    for i in range(n):
        row = skip(work.doubt, i * stride)
        clear(row, stride)
        row[i] = 0.0 - work.used[i]
    for first in range(0, words, WORDS_AT_ONCE):
        some = min(WORDS_AT_ONCE, words - first)
        for w in range(some):
            scale = work.ratio[first + w] / sqrt(larger(count[first + w], 1e-6))
            beta, share = skip(work.beta, (first + w) * stride), skip(work.share, w * stride)
            for k in range(n):
                share[k] = scale * theta[k] * beta[k]
        add_products(work.doubt, work.share, some, n, stride, False)
    damping = fill(0.0)
    while True:
        kept = 1.0 - damping
        for i in range(n):
            row, doubt = skip(work.hessian, i * stride), skip(work.doubt, i * stride)
            expected = length * theta[i]
            for j in range(i + 1):
                row[j] = precision[i * n + j] - expected * theta[j] + kept * doubt[j]
            row[i] += expected
        failed = factor(work.hessian, work.floor, n, stride) * exceeds(1.0, damping)
        if largest(failed) == 0:
            break
        damping = smaller(damping + failed * (3.0 * damping + LEAST_DAMPING), 1.0)


@helper
def _find_mode(
    work: Work,
    eta: Rows,
    count: Rows,
    precision: Any,
    words: int,
    n: int,
    stride: int,
    tolerance: float,
    patience: float,
) -> Lanes:
    """Move eta to the mode, leave the Hessian there factored, and return the value there.

    A factor is reused as long as each step cuts the expected gain to `patience` times the last.
    """
    value, gain, size = fill(np.inf), fill(0.0), fill(0.0)
    clear(work.step, n)
    last_gain = 0.0
    for newton_step in range(MOST_NEWTON_STEPS):
        for _ in range(MOST_HALVINGS):
            for k in range(n):
                work.trial[k] = eta[k] + size * work.step[k]
            reached = _evaluate(work, work.trial, count, precision, words, n, stride)
            worse = exceeds(reached, value + 1e-6 * magnitude(value)) * exceeds(gain, tolerance)
            if largest(worse) == 0:
                break
            size *= 1.0 - 0.6 * worse
        value = reached
        for k in range(n):
            eta[k] = work.trial[k]
        fresh = newton_step in (0, MOST_NEWTON_STEPS - 1)
        while True:
            if fresh:
                _factor_hessian(work, count, precision, words, n, stride)
            for k in range(n):
                work.step[k] = work.gradient[k]
            solve(work.hessian, work.step, n, stride)
            gain = dot(work.step, work.gradient, n)
            if fresh or tolerance <= largest(gain) < patience * last_gain:
                break
            fresh = True
        last_gain = largest(gain)
        if last_gain < tolerance:
            for k in range(n):
                eta[k] += work.step[k]
            return value - 0.5 * gain
        size = fill(LONGEST_STEP)
        for k in range(n):
            size = larger(size, magnitude(work.step[k]))
        size = LONGEST_STEP / size
    return value


@helper
def _gather_beta(work: Work, beta: Rows, word: Any, words: int, tiles: int, stride: int) -> None:
    """Turn each word's row of beta into lanes, in order: a slot may spill into the next."""
    for w in range(words):
        for t in range(tiles):
            target = skip(work.beta, w * stride + t * LANES)
            for lane in range(LANES):
                target[lane] = beta[word[w * LANES + lane] * tiles + t]
            transpose(target, target)


@helper
def _scatter_words(work: Work, word_sums: Rows, word: Any, words: int, tiles: int) -> None:
    ratio, theta = as_floats(work.ratio), work.share
    for t in range(tiles):
        transpose(skip(work.theta, t * LANES), theta)
        for w in range(words):
            for lane in range(LANES):
                slot = w * LANES + lane
                word_sums[word[slot] * tiles + t] += ratio[slot] * theta[lane]


@kernel
def expect(
    first: int,
    last: int,
    starts: np.ndarray,
    word: np.ndarray,
    counts: np.ndarray,
    design: np.ndarray,
    beta: np.ndarray,
    coefficients: np.ndarray,
    sigma: np.ndarray,
    precision: np.ndarray,
    tolerance: float,
    patience: float,
    etas: np.ndarray,
    used: np.ndarray,
    word_sums: np.ndarray,
    second: np.ndarray,
    cross: np.ndarray,
    memory: np.ndarray,
) -> float:
    """Update `etas` and `used` for blocks first..last, and return their part of the bound.

    design: (blocks, columns, LANES); its first column is 1 for a document, 0 for a spare lane.
    beta: (vocabulary, K rounded up to LANES). coefficients: (n, columns). precision: (n * n,).
    word_sums, shaped like beta: times beta, each word's expected count from each topic.
    second, (n, n): the summed posterior covariance plus the outer products of eta - mu.
    cross, (columns, n): the design's transpose times eta - mu.
    """
    n, columns = coefficients.shape
    wide, stride = beta.shape[1], (n + TILE) // TILE * TILE
    work = _divide(as_rows(memory), wide, stride, columns, starts[1])
    clear(work.hessian, stride * (MATRICES * (stride + 1) + columns + WORDS_AT_ONCE))
    clear(as_rows(word_sums), word_sums.size // LANES)
    for k in range(n):
        work.floor[k] = fill(0.02 / sigma[k, k])  # the prior alone gives 1 / sigma or more
    bound = 0.0
    for block in range(first, last):
        start, words = starts[block], starts[block + 1] - starts[block]
        x, eta = skip(as_rows(design), block * columns), skip(as_rows(etas), block * n)
        count, block_words = skip(as_rows(counts), start), word[start * LANES :]
        _gather_beta(work, as_rows(beta), block_words, words, wide // LANES, stride)
        for k in range(n):
            mu = fill(0.0)
            for c in range(columns):
                mu += coefficients[k, c] * x[c]
            work.mu[k] = mu
        value = _find_mode(work, eta, count, precision, words, n, stride, tolerance, patience)
        offset = skip(work.inverse, n * stride)  # one more vector, after the inverse's rows
        for k in range(n):
            value -= log(work.hessian[k * stride + k])
            offset[k] = eta[k] - work.mu[k]
        bound -= total(value * x[0])
        invert(work.hessian, work.inverse, x[0], n, stride)
        add_products(work.second, work.inverse, n + 1, n, stride, True)
        for c in range(columns):
            for k in range(n):
                work.cross[c * stride + k] += x[c] * offset[k]
        for k in range(n + 1):
            as_rows(used)[block * (n + 1) + k] = work.used[k]
        _scatter_words(work, as_rows(word_sums), block_words, words, wide // LANES)
    for k in range(n):
        for j in range(k + 1):
            second[k, j] = second[j, k] = total(work.second[k * stride + j])
        for c in range(columns):
            cross[c, k] = total(work.cross[c * stride + k])
    return bound
