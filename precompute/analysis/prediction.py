"""How well features predict the stance: logistic regression over random 2:1 splits."""

from typing import Any

import numpy as np
import sklearn
from scipy.sparse import issparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MaxAbsScaler

from precompute.files import Arrays

SPLITS = 20
SIZES = 8
MOST_ANSWERS = 15_000  # more would move an accuracy by less than half a point
MOST_NEWTON_STEPS = 50
SETTLED_STEP = 0.01  # Newton's error after a step is about the step squared


def train_and_test(answers: int, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    orders = (rng.permutation(answers)[:MOST_ANSWERS] for _ in range(SPLITS))
    return [(order[len(order) // 3 :], order[: len(order) // 3]) for order in orders]


def classifier(features: Any, labels: np.ndarray, weights: np.ndarray) -> LogisticRegression:
    solver = (
        "lbfgs"
        if issparse(features) or features.shape[1] * labels.max() > 100
        else "newton-cholesky"
    )
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        return LogisticRegression(solver=solver, max_iter=1000).fit(features, labels, weights)


def logistic_coefficients(features: Any, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The intercept and then the slopes that `classifier` finds for two classes.

    A study needs thousands of small dense ones, where scikit-learn's overhead is most of the time.
    """
    if issparse(features):
        model = classifier(features, labels, weights)
        return np.asarray(np.r_[model.intercept_, model.coef_[0]])
    design = np.vstack([np.ones(len(features)), features.T])
    coefficients, ridge = np.zeros(len(design)), np.diag(np.arange(len(design)) > 0)
    for _ in range(MOST_NEWTON_STEPS):
        chance = expit(coefficients @ design)
        slope = design @ (weights * (labels - chance)) - ridge @ coefficients
        curvature = (design * (weights * chance * (1 - chance))) @ design.T + ridge
        coefficients += (step := np.linalg.solve(curvature, slope))
        if np.abs(step).max() < SETTLED_STEP:
            break
    return coefficients


def _scaled(features: Any, train: np.ndarray) -> Any:
    """Counts by their largest value in training, and other features to standard scores."""
    if issparse(features):
        return MaxAbsScaler().fit(features[train]).transform(features)
    known = features[train]
    return (features - known.mean(axis=0)) / np.where((sd := known.std(axis=0)) > 1e-12, sd, np.inf)


def majority_accuracy(opposes: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> Arrays:
    scores = [
        np.average(
            opposes[test] == (np.average(opposes[train], weights=weights[train]) > 0.5),
            weights=weights[test],
        )
        for train, test in train_and_test(len(opposes), rng)
    ]
    return {"sizes": np.zeros(1, int), "accuracy": np.array(scores)[:, None]}


def accuracy_curve(
    features: Any,
    opposes: np.ndarray,
    weights: np.ndarray,
    rng: np.random.Generator,
    sizes: int = SIZES,
) -> Arrays:
    """Accuracy, (splits, sizes), with the best few features and with all of them.

    Features are ranked inside each training split, by coefficient times mean value; `effect` is
    that product's mean over the splits, positive toward opposition.
    """
    count = features.shape[1]
    kept = np.unique(np.geomspace(count, 1, sizes).round().astype(int))
    accuracy, effects = np.zeros((SPLITS, len(kept))), np.zeros((SPLITS, count))
    for split, (train, test) in enumerate(train_and_test(len(opposes), rng)):
        scaled, outcomes = _scaled(features, train), (opposes[train], weights[train])
        known, unseen = scaled[train], scaled[test]
        with_all = logistic_coefficients(known, *outcomes)
        values = known if issparse(features) else features[train]  # standardised means are zero
        effects[split] = with_all[1:] * (weights[train] @ values) / weights[train].sum()
        order = np.argsort(-np.abs(effects[split]), kind="stable")
        for place, size in enumerate(kept):
            best = np.sort(order[:size])
            fitted = with_all if size == count else logistic_coefficients(known[:, best], *outcomes)
            guesses = unseen[:, best] @ fitted[1:] + fitted[0] > 0
            accuracy[split, place] = np.average(guesses == opposes[test], weights=weights[test])
    return {"sizes": kept, "accuracy": accuracy, "effect": effects.mean(axis=0)}
