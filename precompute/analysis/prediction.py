"""How well features predict the stance: logistic regression over random 2:1 splits."""

from typing import Any

import numpy as np
import sklearn
from scipy.sparse import issparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from precompute.models.fit import Arrays

SPLITS = 20
SIZES = 8
MOST_ANSWERS = 15_000  # more would move an accuracy by less than half a point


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
        scaler = (MaxAbsScaler if issparse(features) else StandardScaler)()
        known, unseen = scaler.fit_transform(features[train]), scaler.transform(features[test])
        model = classifier(known, opposes[train], weights[train])
        values = known if issparse(features) else features[train]  # standardised means are zero
        effects[split] = model.coef_[0] * (weights[train] @ values) / weights[train].sum()
        order = np.argsort(-np.abs(effects[split]), kind="stable")
        for place, size in enumerate(kept):
            best = np.sort(order[:size])
            used = (
                model
                if size == count
                else classifier(known[:, best], opposes[train], weights[train])
            )
            guesses = unseen[:, best] @ used.coef_[0] + used.intercept_[0] > 0
            accuracy[split, place] = np.average(guesses == opposes[test], weights=weights[test])
    return {"sizes": kept, "accuracy": accuracy, "effect": effects.mean(axis=0)}
