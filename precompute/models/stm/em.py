"""Variational EM for the Structural Topic Model."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from precompute.models.fit import Fit
from precompute.models.stm.blocks import Blocks, aligned, round_up
from precompute.models.stm.estep import expect, workspace
from precompute.models.stm.mstep import SMALLEST_PROBABILITY, update_prior, update_topics

CALM_STEPS = 3
NEWTON_TOLERANCE = 1e-4
PATIENCE = 0.5


class State:
    """A model in the kernels' layout, with the buffers that every step reuses."""

    def __init__(self, blocks: Blocks, design: np.ndarray, start: Fit) -> None:
        topics, words = start.beta.shape
        n, columns = topics - 1, design.shape[1]
        self.blocks, self.chunks = blocks, blocks.chunks(topics)
        self.means = design[:, 1:].mean(axis=0)
        centred = design[:, 1:] - self.means
        spread, self.rotation = np.linalg.eigh(centred.T @ centred)
        self.spread = np.r_[len(design), spread.clip(0)]
        self.design = blocks.pack(np.c_[design[:, 0], centred @ self.rotation])
        intercept, slopes = start.gamma[0], start.gamma[1:]
        rotated = np.vstack([intercept + self.means @ slopes, self.rotation.T @ slopes])
        self.coefficients = np.ascontiguousarray(rotated.T, np.float32)
        self.beta = aligned(words, round_up(topics))
        self.beta[:, :topics] = start.beta.T.clip(SMALLEST_PROBABILITY)
        self.sigma = np.array(start.sigma, float, order="C")
        self.precision = np.linalg.inv(self.sigma).astype(np.float32).ravel()
        self.log_determinant = np.linalg.slogdet(self.sigma)[1]
        self.eta = blocks.pack(start.eta)
        self.used = aligned(len(blocks), topics, self.eta.shape[2])
        self.word_sums = aligned(len(self.chunks), *self.beta.shape)
        self.second = np.zeros((len(self.chunks), n, n))
        self.cross = np.zeros((len(self.chunks), columns, n))
        self.spare_memory: list[np.ndarray] = []

    def expect(self, chunk: int, tolerance: float, patience: float) -> float:
        """The E-step for one chunk. Chunks share no output, so threads may run them at once."""
        blocks = self.blocks
        try:
            memory = self.spare_memory.pop()
        except IndexError:
            memory = workspace(len(self.sigma) + 1, len(self.spread), blocks.longest)
        bound: float = expect(
            *self.chunks[chunk],
            blocks.starts,
            blocks.words.ravel(),
            blocks.counts,
            self.design,
            self.beta,
            self.coefficients,
            self.sigma,
            self.precision,
            tolerance,
            patience,
            self.eta,
            self.used,
            self.word_sums[chunk],
            self.second[chunk],
            self.cross[chunk],
            memory,
        )
        self.spare_memory.append(memory)
        return bound

    def expect_all(self, pool: ThreadPoolExecutor, threads: int) -> float:
        """The E-step's bound. This thread works too, since waking another takes a while."""
        parts = [0.0] * len(self.chunks)
        waiting = iter(range(len(parts)))

        def work() -> None:
            for chunk in waiting:
                parts[chunk] = self.expect(chunk, NEWTON_TOLERANCE, PATIENCE)

        others = [pool.submit(work) for _ in range(min(threads, len(parts)) - 1)]
        work()
        for other in others:
            other.result()
        return float(sum(parts) - len(self.blocks.order) * self.log_determinant / 2)

    def maximise(self, sigma_prior: float, hold_topics: bool) -> None:
        if not hold_topics:
            update_topics(self.word_sums, self.beta)
        self.log_determinant = update_prior(
            self.second.sum(axis=0),
            self.cross.sum(axis=0),
            self.spread,
            self.eta,
            float(sigma_prior),
            self.coefficients,
            self.sigma,
            self.precision,
        )

    def result(self, bound: float, steps: int, converged: bool) -> Fit:
        beta = self.beta[:, : len(self.sigma) + 1].T.astype(float, order="C")
        slopes = self.rotation @ self.coefficients.T[1:]
        gamma = np.vstack([self.coefficients.T[0] - self.means @ slopes, slopes])
        beta /= beta.sum(axis=1, keepdims=True)
        eta = self.blocks.unpack(self.eta)
        return Fit(beta, gamma, self.sigma, eta, bound, steps, converged)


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
    hold_topics: bool = False,
    threads: int = 1,
) -> Fit:
    """Step until the bound's relative change, up or down, stays under `tolerance` three times.

    The design's first column is the intercept. The result does not depend on `threads`.
    """
    state = State(blocks, design, start)
    bound, calm, steps = -np.inf, 0, 0
    with ThreadPoolExecutor(threads) as pool:
        while steps < max_steps and calm < CALM_STEPS:
            previous, bound = bound, state.expect_all(pool, threads)
            if not np.isfinite(bound):
                raise FloatingPointError(f"The fit at K={start.k} broke down in step {steps + 1}.")
            calm = calm + 1 if abs(bound - previous) < tolerance * abs(bound) else 0
            state.maximise(sigma_prior, hold_topics)
            steps += 1
    return state.result(bound, steps, calm == CALM_STEPS)


def infer(blocks: Blocks, design: np.ndarray, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """Under a fitted model, each document's eta and its expected words from each topic.

    A document's result does not depend on the others beside it.
    """
    state = State(blocks, design, replace(fit, eta=design @ fit.gamma))
    for chunk in range(len(state.chunks)):
        state.expect(chunk, tolerance=1e-7, patience=0.0)
    return blocks.unpack(state.eta), blocks.unpack(state.used)
