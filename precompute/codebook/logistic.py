"""Many ridge logistic regressions on the same answers, solved together."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

PENALTY = 0.008  # on the features' coefficients
INTERCEPT_PENALTY = 2.0
SLOPE_PENALTY = 8.0  # holds the slope on a prior logit near 1 until the answers say otherwise
ITERATIONS = 70


@dataclass(frozen=True)
class Solution:
    """logit = intercept + slope * prior logit + similarities @ amounts, for each regression."""

    amounts: np.ndarray  # (answers, regressions)
    intercept: np.ndarray
    slope: np.ndarray


def solve(
    similarities: np.ndarray, outcomes: np.ndarray, weights: np.ndarray, prior: np.ndarray
) -> Solution:
    """Accelerated gradient descent in the dual, where a step is one product of matrices.

    There are far fewer taught answers than features, so that is the smaller problem. The last
    three arguments are (answers, regressions); a weight of 0 leaves an answer out of a regression.
    """
    outcomes, weights, prior = (np.asarray(a, np.float32) for a in (outcomes, weights, prior))
    typical = similarities.mean(axis=0)
    kernel = similarities - typical - typical[:, None] + typical.mean()
    # Each regression is centred on its own answers, so that one left out has no part in it at all.
    parts = weights / weights.sum(axis=0).clip(1)
    centre = (parts * prior).sum(axis=0)
    spread = prior - centre
    # The logistic loss never curves by more than 1/4, which bounds each kind of step.
    amount_step = 1 / (_largest_eigenvalue(kernel) / 4 + PENALTY)
    intercept_step = 1 / (weights.sum(axis=0) / 4 + INTERCEPT_PENALTY)
    slope_step = 0.5 / ((weights * spread**2).sum(axis=0) / 4 + SLOPE_PENALTY)
    now = ahead = np.zeros((len(kernel) + 2, outcomes.shape[1]), np.float32)
    for iteration in range(ITERATIONS):
        amounts, intercept, tilt = ahead[:-2], ahead[-2], ahead[-1]
        learnt = kernel @ (amounts - parts * amounts.sum(axis=0))
        learnt += intercept - (parts * learnt).sum(axis=0)
        errors = weights * (expit(prior + tilt * spread + learnt) - outcomes)
        moved = np.vstack(
            [
                amounts - amount_step * (errors + PENALTY * amounts),
                intercept - intercept_step * (errors.sum(axis=0) + INTERCEPT_PENALTY * intercept),
                tilt - slope_step * ((errors * spread).sum(axis=0) + SLOPE_PENALTY * tilt),
            ]
        )
        now, ahead = moved, moved + iteration / (iteration + 3) * (moved - now)
    amounts, intercept, tilt = now[:-2] - parts * now[:-2].sum(axis=0), now[-2], now[-1]
    usual = (parts * (similarities @ amounts)).sum(axis=0)
    return Solution(amounts, intercept - tilt * centre - usual, 1 + tilt)


def _largest_eigenvalue(kernel: np.ndarray) -> float:
    vector = np.random.default_rng(0).normal(size=len(kernel)).astype(np.float32)
    length = 0.0
    for _ in range(12):
        vector = kernel @ vector
        length = float(np.linalg.norm(vector))
        vector /= max(length, 1e-12)
    return 1.05 * length
