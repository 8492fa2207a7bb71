"""How well features predict labels that people assigned, by cross-validation."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from precompute.analysis.prediction import MOST_ANSWERS, classifier

FOLDS = 5


def count_components(counts: csr_array, dimensions: int) -> np.ndarray:
    return np.asarray(PCA(dimensions, svd_solver="arpack", random_state=0).fit_transform(counts))


def label_scores(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, exclusive: bool, seed: int
) -> np.ndarray:
    """(1 + labels, folds): the accuracy where each answer has one label, then each label's AUC.

    Blank where a label is too rare to be in every fold.
    """
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(labels[:, 0])))[
        :MOST_ANSWERS
    ]
    features, labels, weights = features[rows], labels[rows] > 0, weights[rows]
    scores = np.full((1 + labels.shape[1], FOLDS), np.nan)
    usable = np.flatnonzero(np.minimum(labels.sum(axis=0), (~labels).sum(axis=0)) >= FOLDS)
    tasks = (
        [(labels.argmax(axis=1), usable)]
        if exclusive
        else [(labels[:, j], np.array([j])) for j in usable]
    )
    for target, scored in tasks if len(usable) else ():
        # Labels too rare to stratify are spread over the folds as one group.
        strata = np.where(np.isin(target, usable), target, usable[0]) if exclusive else target
        for fold, (train, test) in enumerate(StratifiedKFold(FOLDS).split(features, strata)):
            scaler = StandardScaler().fit(features[train])
            model = classifier(scaler.transform(features[train]), target[train], weights[train])
            chances = model.predict_proba(scaler.transform(features[test]))
            if exclusive:
                scores[0, fold] = np.average(
                    model.classes_[chances.argmax(axis=1)] == target[test], weights=weights[test]
                )
            for j in scored:
                column = np.searchsorted(model.classes_, j) if exclusive else 1
                scores[1 + j, fold] = roc_auc_score(
                    labels[test, j], chances[:, column], sample_weight=weights[test]
                )
    return scores
