"""Data drawn from the scaling models themselves, with the parameters that made it."""

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit
from scipy.stats import zscore


def _by_rows(draw, rows):
    """A few rows at a time, so that making the data takes no more memory than fitting it."""
    parts = np.array_split(np.arange(rows), 1 + rows // 2000)
    return csr_array(vstack([csr_array(draw(part).astype(float)) for part in parts]))


def texts(count, words, seed):
    rng = np.random.default_rng(seed)
    positions = zscore(rng.normal(size=count), ddof=1)
    frequency, weights = rng.normal(1, 0.8, words), rng.normal(0, 0.5, words)
    log_means = rng.normal(0, 0.4, (count, 1)) + frequency + np.outer(positions, weights)
    return csr_array(rng.poisson(np.exp(log_means)).astype(float)), positions


def follows(users, accounts, seed):
    rng = np.random.default_rng(seed)
    truth = {"users": rng.normal(size=users), "accounts": rng.normal(size=accounts), "weight": 0.7}
    truth["popularity"], interest = rng.normal(-0.3, 0.7, accounts), rng.normal(0, 0.6, users)

    def draw(rows):
        distance = (truth["users"][rows, None] - truth["accounts"]) ** 2
        return rng.random(distance.shape) < expit(
            truth["popularity"] + interest[rows, None] - truth["weight"] * distance
        )

    return _by_rows(draw, users), truth


def shares(users, outlets, seed, weights=(-0.6, -0.4, -0.2, -0.5, -0.8)):
    rng = np.random.default_rng(seed)
    reputation = rng.normal(0, 0.7, outlets)
    truth = {
        "users": zscore(rng.normal(size=users), ddof=1),
        "outlets": rng.normal(size=outlets),
        "weight": np.array(weights),
        "attention": rng.normal(2, 0.3, 5),
        "reputation": reputation - reputation.mean(),
        "dispersion": 0.5,
    }
    quantile = np.argsort(np.argsort(truth["users"])) * 5 // users

    def draw(rows):
        distance, own = (truth["users"][rows, None] - truth["outlets"]) ** 2, quantile[rows, None]
        mean = np.exp(
            truth["weight"][own] * distance + truth["attention"][own] + truth["reputation"]
        )
        return rng.poisson(
            mean * rng.gamma(1 / truth["dispersion"], truth["dispersion"], mean.shape)
        )

    return _by_rows(draw, users), truth
