"""Newton's method for one block of documents: the mode of eta's posterior, and its curvature.

`words` counts a block's slots, `n` is K - 1, and `stride` is K rounded up to a whole tile.
"""

from typing import NamedTuple

import numpy as np

from precompute.models.stm.algebra import (
    TILE,
    add_multiple,
    add_products,
    clear,
    dot,
    dot_by_fours,
    factor,
    read_four,
    solve,
    spread_four,
    write_four,
    zero_four,
)
from precompute.models.stm.blocks import aligned, round_up
from precompute.models.stm.compiling import helper
from precompute.models.stm.lanes import (
    LANES,
    Lanes,
    Numbers,
    Rows,
    exceeds,
    exp,
    fill,
    larger,
    largest,
    log,
    magnitude,
    skip,
    smaller,
    sqrt,
)

# A Newton step's gain is twice the rise that it promises in the log posterior. The search ends
# after a step that gains less than this. Between EM steps a mode moves little, and the next step
# goes on from where this one stopped, so a rough search has the same fixed point as an exact one.
EXACT_GAIN, ROUGH_GAIN = 1e-6, 3.0
ROUNDING_GAIN = 1e-4  # under it, a step that seems to lose is only rounding
MOST_NEWTON_STEPS = 100
MOST_HALVINGS = 8
LONGEST_STEP = 2.0
WORDS_AT_ONCE = 32  # keeps the Hessian's operands in the processor's cache
VECTORS, MATRICES = 8, 5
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
    floor: Rows  # the least pivot of a Hessian that counts as positive definite
    hessian: Rows
    products: Rows  # the summed outer products of `share`
    factored: Rows
    inverse: Rows
    second: Rows  # running sum of the posterior's second moment about mu
    cross: Rows  # running sum of design times offset
    share: Rows  # each word's posterior over topics, times the root of its count
    ratio: Rows  # each word's count over its probability
    beta: Rows  # (words, stride)


def workspace(topics: int, columns: int, longest: int) -> np.ndarray:
    stride = round_up(topics, TILE)
    matrices = stride * (MATRICES * (stride + 1) + columns + WORDS_AT_ONCE + longest)
    return aligned(VECTORS * round_up(topics) + matrices + longest + 2 * LANES, LANES)


@helper
def divide_memory(memory: Rows, wide: int, stride: int, columns: int, longest: int) -> Work:
    """Share out a `workspace`, with zeros in all but the words' rows."""
    square = stride * (stride + 1)
    hessian = skip(memory, VECTORS * wide)
    cross = skip(hessian, MATRICES * square)
    share = skip(cross, columns * stride)
    ratio = skip(share, WORDS_AT_ONCE * stride)
    clear(memory, VECTORS * wide + MATRICES * square + (columns + WORDS_AT_ONCE) * stride)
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
        skip(hessian, 4 * square),
        cross,
        share,
        ratio,
        skip(ratio, longest),
    )


@helper
def _evaluate(
    work: Work, eta: Rows, count: Rows, precision: Numbers, words: int, n: int, stride: int
) -> Lanes:
    """The negative log posterior at eta. Also fills theta, offset, ratio, used and gradient."""
    theta, used, offset, ratio = work.theta, work.used, work.offset, work.ratio
    norm = theta[n] = fill(1.0)
    for k in range(n):
        theta[k] = exp(eta[k])
        norm += theta[k]
        offset[k] = eta[k] - work.mu[k]
    norm = 1.0 / norm
    for k in range(n + 1):
        theta[k] *= norm
    for w in range(words):
        ratio[w] = dot_by_fours(theta, skip(work.beta, w * stride), stride) + 1e-30
    value = length = fill(0.0)
    for w in range(words):
        value -= count[w] * log(ratio[w])
        length += count[w]
        ratio[w] = count[w] / ratio[w]
    for k in range(0, stride, TILE):
        sums = pulls = zero_four()
        for w in range(words):
            sums = add_multiple(sums, ratio[w], read_four(skip(work.beta, w * stride + k)))
        for j in range(n):
            pulls = add_multiple(pulls, offset[j], spread_four(precision, j * stride + k))
        write_four(skip(used, k), sums)
        write_four(skip(work.gradient, k), pulls)
    used[n] *= theta[n]
    for k in range(n):
        pull = work.gradient[k]  # the prior's, toward mu
        value += 0.5 * pull * offset[k]
        used[k] *= theta[k]
        work.gradient[k] = used[k] - length * theta[k] - pull
    return value


@helper
def _factor_hessian(
    work: Work, count: Rows, precision: Numbers, words: int, n: int, stride: int
) -> None:
    """The Hessian is a positive definite part, less the covariance of the words' topics.

    Away from the mode, that covariance can outweigh the rest, and is scaled down until it does not.
    """
    theta, length = work.theta, fill(0.0)
    for w in range(words):
        length += count[w]
    for i in range(n + 1):
        for j in range(i & -TILE, n, TILE):
            write_four(skip(work.products, i * stride + j), zero_four())
    for first in range(0, words, WORDS_AT_ONCE):
        some = min(WORDS_AT_ONCE, words - first)
        for w in range(some):
            scale = work.ratio[first + w] / sqrt(larger(count[first + w], 1e-6))
            beta, share = skip(work.beta, (first + w) * stride), skip(work.share, w * stride)
            for k in range(0, n, TILE):
                for i in range(k, k + TILE):
                    share[i] = scale * theta[i] * beta[i]
        add_products(work.products, work.share, some, n, stride, False)
    damping = fill(0.0)
    while True:
        kept = 1.0 - damping
        for i in range(n):
            row, expected = skip(work.hessian, i * stride), length * theta[i]
            for j in range(i & -TILE, n, TILE):
                prior, thetas = spread_four(precision, i * stride + j), read_four(skip(theta, j))
                products = read_four(skip(work.products, i * stride + j))
                part = add_multiple(prior, 0.0 - expected, thetas)
                write_four(skip(row, j), add_multiple(part, kept, products))
            row[i] += expected - kept * work.used[i]
        failed = factor(work.hessian, work.factored, work.floor, n, stride) * exceeds(1.0, damping)
        if largest(failed) == 0:
            break
        damping = smaller(damping + failed * (3.0 * damping + LEAST_DAMPING), 1.0)


@helper
def find_mode(
    work: Work,
    eta: Rows,
    count: Rows,
    precision: Numbers,
    words: int,
    n: int,
    stride: int,
    exact: bool,
) -> Lanes:
    """Move eta to the mode, leave the Hessian factored, and return the value there.

    Unless `exact`, a factor is reused as long as each step halves the gain.
    """
    value, gain, size = fill(np.inf), fill(0.0), fill(0.0)
    clear(work.step, n)
    last_gain = np.inf
    for newton_step in range(MOST_NEWTON_STEPS):
        for _ in range(MOST_HALVINGS):
            for k in range(n):
                work.trial[k] = eta[k] + size * work.step[k]
            reached = _evaluate(work, work.trial, count, precision, words, n, stride)
            worse = exceeds(reached, value + 1e-6 * magnitude(value)) * exceeds(gain, ROUNDING_GAIN)
            if largest(worse) == 0:
                break
            size *= 1.0 - 0.6 * worse
        value = reached
        for k in range(n):
            eta[k] = work.trial[k]
        if last_gain < (EXACT_GAIN if exact else ROUGH_GAIN):
            break
        fresh = exact or newton_step == 0
        while True:
            if fresh:
                _factor_hessian(work, count, precision, words, n, stride)
            for k in range(n):
                work.step[k] = work.gradient[k]
            solve(work.factored, work.step, n, stride)
            gain = dot(work.step, work.gradient, n)
            if fresh or largest(gain) < 0.5 * last_gain:
                break
            fresh = True
        last_gain = largest(gain)
        size = fill(LONGEST_STEP)
        for k in range(n):
            size = larger(size, magnitude(work.step[k]))
        size = LONGEST_STEP / size
    return value
