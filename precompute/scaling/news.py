"""The news-sharing model (Ventura et al.), a multilevel overdispersed Poisson regression.

log E[shares_ij] = weight_q * (x_i - L_j)^2 + attention_q + reputation_j

q is the user's quantile of position. Each cell's rate also has a gamma-distributed factor of
mean one, which is the overdispersion. The three sets of effects are normal, with variances
estimated by EM. Errors are clustered by user, since some people share far more than others.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import rankdata

from precompute.scaling.counts import dense_blocks
from precompute.scaling.shared import NotConverged, cell_terms, estimate_dispersion

SETTLED = 1e-4
LONGEST_STEP = 1.0


@dataclass(frozen=True)
class Sharing:
    """Each effect is (estimate, standard error)."""

    quantile: np.ndarray  # each user's, from 0
    weight: np.ndarray
    attention: np.ndarray
    reputation: np.ndarray  # sums to zero
    dispersion: float


def audience_positions(counts: csr_array, users: np.ndarray) -> np.ndarray:
    """Each outlet's sharers' mean position and its standard error.

    A user counts by the log of their shares, so that one prolific account does not decide.
    """
    weights = counts.log1p()
    total, squares = weights.sum(axis=0), weights * weights
    mean = users @ weights / total
    scatter = users**2 @ squares - 2 * mean * (users @ squares) + mean**2 * squares.sum(axis=0)
    freedom = 1 - squares.sum(axis=0) / total**2
    variance = np.divide(
        scatter.clip(0), freedom, out=np.full(len(mean), np.nan), where=freedom > 1e-9
    )
    return np.array([mean, np.sqrt(variance) / total])


class Regression:
    """Parameters are laid out as (weights..., attentions..., reputations...)."""

    def __init__(
        self, counts: csr_array, users: np.ndarray, outlets: np.ndarray, quantiles: int
    ) -> None:
        self.counts, self.users, self.outlets = counts, users, outlets
        bands = (rankdata(users, "min") - 1) * quantiles // len(users)
        self.quantile = np.unique(bands, return_inverse=True)[1]
        self.q = q = self.quantile.max() + 1
        self.parts = slice(0, q), slice(q, 2 * q), slice(2 * q, 2 * q + len(outlets))
        totals = np.log(counts.sum(axis=0) / len(users))
        self.parameters = np.r_[np.zeros(q), np.full(q, totals.mean()), totals - totals.mean()]

    def distances(self, rows: slice) -> np.ndarray:
        return (self.users[rows, None] - self.outlets) ** 2

    def log_mean(self, rows: slice) -> np.ndarray:
        weight, attention, reputation = (self.parameters[part] for part in self.parts)
        own = self.quantile[rows, None]
        return np.asarray(weight[own] * self.distances(rows) + attention[own] + reputation)

    def derivatives(
        self, dispersion: float, clustered: bool
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The gradient, the information and, if asked, the outer products of the users' scores."""
        size, (weight, attention, reputation) = len(self.parameters), self.parts
        gradient, upper, meat = np.zeros(size), np.zeros((size, size)), np.zeros((size, size))
        diagonal = np.zeros(size)
        for rows, block in dense_blocks(self.counts):
            residual, curvature = cell_terms(block, self.log_mean(rows), dispersion)
            member, distance = np.eye(self.q)[self.quantile[rows]], self.distances(rows)
            by_user = (
                (residual * distance).sum(axis=1, keepdims=True),
                residual.sum(axis=1, keepdims=True),
            )
            scores = np.hstack([member * by_user[0], member * by_user[1], residual])
            gradient += scores.sum(axis=0)
            if clustered:
                meat += scores.T @ scores
            plain, once, twice = (
                member.T @ cells
                for cells in (curvature, curvature * distance, curvature * distance**2)
            )
            diagonal += np.r_[twice.sum(axis=1), plain.sum(axis=1), plain.sum(axis=0)]
            upper[weight, attention] += np.diag(once.sum(axis=1))
            upper[weight, reputation] += once
            upper[attention, reputation] += plain
        return gradient, upper + upper.T + np.diag(diagonal), meat


def fit_sharing(
    counts: csr_array, users: np.ndarray, outlets: np.ndarray, quantiles: int, max_steps: int
) -> Sharing:
    unit = users.std()  # fit on a standard scale, whatever the user's positions are measured in
    model = Regression(counts, users / unit, outlets / unit, quantiles)
    parameters, variances, dispersion = model.parameters, np.ones(3), 1.0
    for step in range(max_steps):
        prior = _prior(model.parts, variances)
        gradient, information, _ = model.derivatives(dispersion, clustered=False)
        covariance = np.linalg.inv(information + prior)
        move = covariance @ (gradient - prior @ parameters)
        parameters += move * LONGEST_STEP / max(np.abs(move).max(), LONGEST_STEP)
        if np.abs(move).max() < SETTLED and step > 3:
            break
        if np.abs(move).max() > 10 * SETTLED or step <= 3:
            dispersion = estimate_dispersion(counts, model.log_mean)
        variances = np.array(
            [_variance(parameters[part], covariance[part, part]) for part in model.parts]
        )
    else:
        raise NotConverged(f"it had not settled after {max_steps} steps")
    meat = model.derivatives(dispersion, clustered=True)[2]
    se = np.sqrt(
        ((covariance @ (meat + prior - _level(model.parts))) * covariance).sum(axis=1).clip(0)
    )
    weight, attention, reputation = (np.array([parameters[part], se[part]]) for part in model.parts)
    return Sharing(model.quantile, weight / unit**2, attention, reputation, dispersion)


def _level(parts: tuple[slice, ...]) -> np.ndarray:
    """Holds the reputations' sum at zero, which leaves the overall level to the attentions."""
    marks = np.zeros(parts[-1].stop)
    marks[parts[-1]] = 1
    return 1e3 * np.outer(marks, marks)


def _prior(parts: tuple[slice, ...], variances: np.ndarray) -> np.ndarray:
    """Each set of effects is drawn toward its own mean."""
    prior = _level(parts)
    for part, variance in zip(parts, variances, strict=True):
        size = part.stop - part.start
        prior[part, part] += (np.eye(size) - 1 / size) / variance
    return prior


def _variance(effects: np.ndarray, covariance: np.ndarray) -> float:
    """The EM update, with the weight of one effect of size 0.3 to keep it off zero."""
    squares = (
        ((effects - effects.mean()) ** 2).sum()
        + np.trace(covariance)
        - covariance.mean() * len(effects)
    )
    return float((squares + 0.09) / len(effects))
