"""The E-step: each document's most probable eta by Newton's method, and the sums the M-step needs.

`words` counts a block's slots, `n` is K - 1, and `stride` is K rounded up to a whole tile.
"""

import numpy as np

from precompute.models.stm.algebra import (
    TILE,
    add_multiple,
    add_products,
    clear,
    inverse_root,
    read_four,
    spread_four,
    write_four,
    zero_four,
)
from precompute.models.stm.compiling import helper, kernel
from precompute.models.stm.lanes import (
    LANES,
    Numbers,
    Rows,
    as_floats,
    as_numbers,
    as_rows,
    fill,
    log,
    skip,
    total,
    transpose,
)
from precompute.models.stm.newton import Work, divide_memory, find_mode


@helper
def _gather_beta(
    work: Work, beta: Rows, word: Numbers, words: int, tiles: int, stride: int
) -> None:
    """Turn each word's row of beta into lanes, in order: a slot may spill into the next."""
    for w in range(words):
        for t in range(tiles):
            target = skip(work.beta, w * stride + t * LANES)
            for lane in range(LANES):
                target[lane] = beta[word[w * LANES + lane] * tiles + t]
            transpose(target, target)


@helper
def _scatter_words(work: Work, word_sums: Rows, word: Numbers, words: int, tiles: int) -> None:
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
    chunks: np.ndarray,
    starts: np.ndarray,
    word: np.ndarray,
    counts: np.ndarray,
    design: np.ndarray,
    beta: np.ndarray,
    coefficients: np.ndarray,
    sigma: np.ndarray,
    precision: np.ndarray,
    exact: bool,
    etas: np.ndarray,
    used: np.ndarray,
    word_sums: np.ndarray,
    second: np.ndarray,
    cross: np.ndarray,
    bounds: np.ndarray,
    memory: np.ndarray,
) -> None:
    """Update `etas` and `used` for chunks first..last, and give each of those its own sums.

    chunks: each one's first block, and then the number of blocks.
    design: (blocks, columns, LANES); its first column is 1 for a document, 0 for a spare lane.
    beta: (vocabulary, K rounded up to LANES).
    coefficients: (columns, stride). precision: (n, stride). Both are zero past column n.
    word_sums, (chunks, *beta.shape): times beta, each word's expected count from each topic.
    It has no rows where the topics are held.
    second, (chunks, n, n): the summed posterior covariance plus the outer products of eta - mu.
    cross, (chunks, columns, n): the design's transpose times eta - mu.
    bounds, (chunks,): their parts of the bound.
    """
    n, (columns, stride), wide = len(sigma), coefficients.shape, beta.shape[1]
    for chunk in range(first, last):
        work = divide_memory(as_rows(memory), wide, stride, columns, starts[1])
        own_sums = as_rows(word_sums[chunk])
        clear(own_sums, word_sums[chunk].size // LANES)
        for k in range(n):
            work.floor[k] = fill(0.02 / sigma[k, k])  # the prior alone gives 1 / sigma or more
        bounds[chunk] = 0.0
        for block in range(chunks[chunk], chunks[chunk + 1]):
            start, words = starts[block], starts[block + 1] - starts[block]
            x, eta = skip(as_rows(design), block * columns), skip(as_rows(etas), block * n)
            count, block_words = skip(as_rows(counts), start), skip(as_numbers(word), start * LANES)
            _gather_beta(work, as_rows(beta), block_words, words, wide // LANES, stride)
            for k in range(0, n, TILE):
                mu = zero_four()
                for c in range(columns):
                    gamma = spread_four(as_numbers(coefficients), c * stride + k)
                    mu = add_multiple(mu, x[c], gamma)
                write_four(skip(work.mu, k), mu)
            value = find_mode(work, eta, count, as_numbers(precision), words, n, stride, exact)
            inverse_root(work.factored, work.inverse, x[0], n, stride)
            offset = skip(work.inverse, n * stride)  # one more vector, after the inverse's rows
            for k in range(n):
                value -= 0.5 * log(work.factored[k * stride + k])
                offset[k] = work.offset[k]
            bounds[chunk] -= total(value * x[0])
            add_products(work.second, work.inverse, n + 1, n, stride, True)
            for k in range(0, n, TILE):
                offsets = read_four(skip(offset, k))
                for c in range(columns):
                    sums = skip(work.cross, c * stride + k)
                    write_four(sums, add_multiple(read_four(sums), x[c], offsets))
            for k in range(n + 1):
                as_rows(used)[block * (n + 1) + k] = work.used[k]
            if word_sums.size:
                _scatter_words(work, own_sums, block_words, words, wide // LANES)
        for k in range(n):
            for j in range(k + 1):
                second[chunk, k, j] = second[chunk, j, k] = total(work.second[j * stride + k])
            for c in range(columns):
                cross[chunk, c, k] = total(work.cross[c * stride + k])
