"""Variational EM for the Structural Topic Model."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from precompute.models.fit import Fit
from precompute.models.stm.algebra import TILE
from precompute.models.stm.blocks import Blocks, aligned, round_up
from precompute.models.stm.estep import expect
from precompute.models.stm.mstep import SMALLEST_PROBABILITY, maximise
from precompute.models.stm.newton import workspace

STEADY_STEPS = 3
# EM moves the same way for many steps, so each step goes further by this part of the last one.
# The topics' first steps go without: they decide which topic gets which words.
TOPIC_MOMENTUM, GAMMA_MOMENTUM = 0.8, 0.5
PLAIN_STEPS = 6


class State:
    """A model in the kernels' layout, with the buffers that every step reuses."""

    def __init__(
        self,
        blocks: Blocks,
        design: np.ndarray,
        start: Fit,
        hold_topics: bool,
        groups: np.ndarray | None = None,
    ) -> None:
        topics, words = start.beta.shape
        n, columns = topics - 1, design.shape[1]
        self.blocks, self.chunks = blocks, blocks.chunks(topics)
        chunks = len(self.chunks) - 1
        self.means = design[:, 1:].mean(axis=0)
        centred = design[:, 1:] - self.means
        spread, self.rotation = np.linalg.eigh(centred.T @ centred)
        self.spread = np.r_[len(design), spread.clip(0)]
        self.design = blocks.pack(np.c_[design[:, 0], centred @ self.rotation])
        intercept, slopes = start.gamma[0], start.gamma[1:]
        rotated = np.vstack([intercept + self.means @ slopes, self.rotation.T @ slopes])
        self.gammas = np.array([_in_tiles(rotated)] * 2)  # EM's own, and the one ahead
        self.betas = aligned(2, words, round_up(topics))  # likewise
        self.betas[:, :, :topics] = start.beta.T.clip(SMALLEST_PROBABILITY)
        self.groups = np.array([] if groups is None else groups, int)
        self.group_sums = aligned(self.groups.max(initial=0) + 1, round_up(topics))
        self.sigma = np.array(start.sigma, float, order="C")
        self.precision = _in_tiles(np.linalg.inv(self.sigma))
        self.log_determinant = np.linalg.slogdet(self.sigma)[1]
        self.eta = blocks.pack(start.eta)
        self.used = aligned(len(blocks), topics, self.eta.shape[2])
        self.word_sums = aligned(chunks, 0 if hold_topics else words, round_up(topics))
        self.second = np.zeros((chunks, n, n))
        self.cross = np.zeros((chunks, columns, n))
        self.bounds = np.zeros(chunks)
        self.spare_memory: list[np.ndarray] = []

    def expect(self, first: int, last: int, exact: bool) -> None:
        """The E-step for these chunks. Chunks share no output, so threads may run them at once."""
        blocks = self.blocks
        try:
            memory = self.spare_memory.pop()
        except IndexError:
            memory = workspace(len(self.sigma) + 1, len(self.spread), blocks.longest)
        expect(
            first,
            last,
            self.chunks,
            blocks.starts,
            blocks.words,
            blocks.counts,
            self.design,
            self.betas[1],
            self.gammas[1],
            self.sigma,
            self.precision,
            exact,
            self.eta,
            self.used,
            self.word_sums,
            self.second,
            self.cross,
            self.bounds,
            memory,
        )
        self.spare_memory.append(memory)

    def expect_all(self, pool: ThreadPoolExecutor, threads: int, exact: bool) -> float:
        """The E-step's bound. This thread works too, since waking another takes a while."""
        chunks = len(self.bounds)
        at_once = chunks if threads == 1 else 1  # after each call, a thread may wait for the GIL
        waiting = iter(range(0, chunks, at_once))

        def work() -> None:
            for chunk in waiting:
                self.expect(chunk, chunk + at_once, exact)

        others = [pool.submit(work) for _ in range(min(threads, chunks) - 1)]
        work()
        for other in others:
            other.result()
        return float(self.bounds.sum() - len(self.blocks.order) * self.log_determinant / 2)

    def maximise(self, sigma_prior: float, momenta: tuple[float, float]) -> None:
        self.log_determinant = maximise(
            self.word_sums,
            self.second,
            self.cross,
            self.eta,
            self.spread,
            self.groups,
            self.group_sums,
            float(sigma_prior),
            momenta,
            self.betas,
            self.gammas,
            self.sigma,
            self.precision,
        )

    def result(self, bound: float, steps: int, converged: bool) -> Fit:
        n = len(self.sigma)
        beta = self.betas[0, :, : n + 1].T.astype(float, order="C")
        coefficients = self.gammas[0, :, :n]
        slopes = self.rotation @ coefficients[1:]
        gamma = np.vstack([coefficients[0] - self.means @ slopes, slopes])
        beta /= beta.sum(axis=1, keepdims=True)
        eta = self.blocks.unpack(self.eta)
        return Fit(beta, gamma, self.sigma, eta, bound, steps, converged)


def _in_tiles(matrix: np.ndarray) -> np.ndarray:
    """A matrix of K - 1 columns, with zeros after them to a whole tile past K."""
    padded = np.zeros((len(matrix), round_up(matrix.shape[1] + 1, TILE)), np.float32)
    padded[:, : matrix.shape[1]] = matrix
    return padded


def first_guess(beta: np.ndarray, design: np.ndarray) -> Fit:
    """Sigma starts at I. R's 20 I gives each short answer to one topic, and so overfits."""
    (documents, columns), n = design.shape, len(beta) - 1
    return Fit(beta, np.zeros((columns, n)), np.eye(n), np.zeros((documents, n), np.float32))


def run_em(
    blocks: Blocks,
    design: np.ndarray,
    start: Fit,
    *,
    max_steps: int,
    tolerance: float,
    sigma_prior: float,
    word_groups: np.ndarray | None = None,
    hold_topics: bool = False,
    exact: bool = False,
    threads: int = 1,
) -> Fit:
    """Step until the bound's relative change, up or down, stays under `tolerance` three times.

    That is the change in a plain step, and a step with momentum m goes as far as 1 / (1 - m) of
    those. The design's first column is the intercept. The result does not depend on `threads`.
    `exact` takes R's steps, with every mode found exactly and no momentum. Either way, EM has the
    same fixed points.
    """
    state = State(blocks, design, start, hold_topics, word_groups)
    bound, steady, steps = -np.inf, 0, 0
    with ThreadPoolExecutor(threads) as pool:
        while steps < max_steps and steady < STEADY_STEPS:
            previous, bound = bound, state.expect_all(pool, threads, exact)
            if not np.isfinite(bound):
                raise FloatingPointError(f"The fit at K={start.k} broke down in step {steps + 1}.")
            plain = exact or (steps < PLAIN_STEPS and not hold_topics)
            momentum = 0.0 if plain else GAMMA_MOMENTUM if hold_topics else TOPIC_MOMENTUM
            change = (1 - momentum) * abs(bound - previous)
            steady = steady + 1 if change < tolerance * abs(bound) else 0
            state.maximise(sigma_prior, (0.0, 0.0) if plain else (TOPIC_MOMENTUM, GAMMA_MOMENTUM))
            steps += 1
    return state.result(bound, steps, steady == STEADY_STEPS)


def infer(blocks: Blocks, design: np.ndarray, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """Under a fitted model, each document's eta and its expected words from each topic.

    A document's result does not depend on the others beside it.
    """
    state = State(blocks, design, replace(fit, eta=design @ fit.gamma), hold_topics=True)
    state.expect(0, len(state.bounds), exact=True)
    return blocks.unpack(state.eta), blocks.unpack(state.used)
