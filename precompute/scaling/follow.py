"""The spatial following model (Barbera 2015).

P(i follows j) = expit(popularity_j + interest_i - weight * (position_i - position_j)^2)

Users' positions and interest are normal, and are integrated out on a grid. A user's likelihood
there depends on just two sums over whom they follow, so no users-by-accounts matrix is needed.
The accounts' parameters are fitted in the equivalent form a_j + b_j * position_i.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax, logit, logsumexp

from precompute.scaling.shared import NotConverged, first_dimension

POSITIONS, INTERESTS = np.linspace(-4, 4, 81), np.linspace(-4.5, 4.5, 31)  # in standard deviations
LOG_PRIOR = log_softmax(-(POSITIONS[:, None] ** 2 + INTERESTS**2) / 2)
PRECISION = 1 / 100  # of a weak prior on every parameter
USERS_AT_ONCE = 2000


@dataclass(frozen=True)
class Following:
    """For users and for accounts: (position, its standard error, interest or popularity)."""

    users: np.ndarray
    accounts: np.ndarray
    weight: float


class Grid:
    """The posterior over the grid at parameters (a..., b..., log weight, log sd of interest)."""

    def __init__(self, follows: csr_array, parameters: np.ndarray) -> None:
        self.follows, self.parameters = follows, parameters
        self.a, self.b = parameters[:-2].reshape(2, -1)
        self.weight, self.spread = np.exp(parameters[-2:])
        self.sizes, self.size_of = np.unique(follows.sum(axis=1), return_inverse=True)
        self.common = self.spread * INTERESTS - self.weight * POSITIONS[:, None] ** 2
        odds = (
            np.exp(self.common.clip(-80, 80))[:, :, None]
            * np.exp((self.a + POSITIONS[:, None] * self.b).clip(-80, 80))[:, None]
        )
        self.chance = odds / (1 + odds)  # (positions, interests, accounts)
        joint = self.sizes[:, None, None] * self.common - np.log1p(odds).sum(axis=2) + LOG_PRIOR
        by_size = logsumexp(joint, axis=2)
        self.interest_given = np.exp(joint - by_size[:, :, None])  # (sizes, positions, interests)
        logs = by_size[self.size_of] + (follows @ self.b)[:, None] * POSITIONS
        top = logs.max(axis=1, keepdims=True)
        self.posterior = np.exp(logs - top)  # (users, positions)
        sums = self.posterior.sum(axis=1, keepdims=True)
        self.posterior /= sums
        self.log_likelihood = float((top + np.log(sums)).sum() + (follows @ self.a).sum())
        # How each node's log odds change with the last two parameters.
        self.slopes = np.stack(
            np.broadcast_arrays(-self.weight * POSITIONS[:, None] ** 2, self.spread * INTERESTS)
        )

    def gradient(self) -> np.ndarray:
        users = len(self.size_of)
        by_size = csr_array((np.ones(users), (self.size_of, np.arange(users)))) @ self.posterior
        mass = by_size[:, :, None] * self.interest_given
        expected = np.einsum("pi,pij->pj", mass.sum(axis=0), self.chance)
        surplus = np.tensordot(self.sizes, mass, 1) - mass.sum(axis=0) * self.chance.sum(axis=2)
        return np.r_[
            self.follows.sum(axis=0) - expected.sum(axis=0),
            self.posterior @ POSITIONS @ self.follows - POSITIONS @ expected,
            (self.slopes * surplus).sum(axis=(1, 2)),
        ]

    def information(self) -> np.ndarray:
        """The sum of the outer products of the users' scores."""
        total = PRECISION * np.eye(len(self.parameters))
        for group, size in enumerate(self.sizes):
            given, members = self.interest_given[group], np.flatnonzero(self.size_of == group)
            expected = np.einsum("pi,pij->pj", given, self.chance)
            last_two = (self.slopes * given * (size - self.chance.sum(axis=2))).sum(axis=2).T
            for users in np.array_split(members, 1 + len(members) // USERS_AT_ONCE):
                posterior, own = self.posterior[users], self.follows[users].toarray()
                moment = posterior * POSITIONS
                parts = (
                    own - posterior @ expected,
                    own * moment.sum(axis=1)[:, None] - moment @ expected,
                )
                scores = np.hstack([*parts, posterior @ last_two])
                total += scores.T @ scores
        return total


def fit_following(follows: csr_array, max_steps: int) -> Following:
    users, accounts = follows.shape
    followers = follows.sum(axis=0)
    rate = (followers + 0.5) / (users + 1)
    start = np.r_[
        logit(rate), first_dimension(follows)[0] @ follows / followers, np.log([0.3, 0.5])
    ]
    # Steps are taken in units of about one standard error.
    unit = 1 / np.sqrt(np.r_[np.tile(users * rate * (1 - rate), 2), 2 * users, 2 * users] + 1)

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        grid = Grid(follows, parameters := start + unit * steps)
        penalty = PRECISION * parameters
        return penalty @ parameters / 2 - grid.log_likelihood, unit * (penalty - grid.gradient())

    options = {"maxiter": max_steps, "gtol": 0.01, "ftol": 0, "maxcor": 40}
    best = minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options)
    if not np.abs(best.jac).max() < 0.05:
        raise NotConverged(f"it had not settled after {best.nit} steps")
    grid = Grid(follows, start + unit * best.x)
    covariance = cho_solve(
        cho_factor(grid.information(), overwrite_a=True), np.eye(len(start)), overwrite_b=True
    )
    if covariance[-2, -2] > 1:
        raise NotConverged("distance makes no measurable difference to who follows whom")
    place, b = grid.b / (2 * grid.weight), np.arange(accounts, 2 * accounts)
    variance = (
        covariance[b, b] / (2 * grid.weight) ** 2
        + place**2 * covariance[-2, -2]
        - place * covariance[b, -2] / grid.weight
    )
    mean = grid.posterior @ POSITIONS
    spread = grid.posterior @ POSITIONS**2 - mean**2 + (POSITIONS[1] - POSITIONS[0]) ** 2 / 12
    interest = (grid.posterior * (grid.interest_given @ INTERESTS)[grid.size_of]).sum(
        axis=1
    ) * grid.spread
    return Following(
        np.array([mean, np.sqrt(spread), interest]),
        np.array([place, np.sqrt(variance), grid.a + grid.weight * place**2]),
        float(grid.weight),
    )
