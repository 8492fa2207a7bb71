import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import binomtest
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from precompute.analysis import tree
from precompute.analysis.effects import holm, proportion
from precompute.analysis.periods import periods
from precompute.analysis.prediction import accuracy_curve, logistic_coefficients
from precompute.analysis.projection import principal_plane
from precompute.analysis.quality import heldout_curve, quality_scores
from precompute.analysis.words import mean_tfidf
from precompute.models.fit import Fit
from tests.made_up import planted_counts


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.sets(st.integers(2, 30), min_size=2, max_size=5), st.integers(0, 10**6))
def test_parents_are_nearest_and_links_never_cross(ks, seed):
    rng = np.random.default_rng(seed)
    betas = [rng.dirichlet(np.ones(8), k) for k in sorted(ks)]
    level = tree.first_level(rng.random(len(betas[0])))
    for above, beta in itertools.pairwise(betas):
        upper, level = level, tree.next_level(beta, above, level, rng.random(len(beta)))
        distances = np.linalg.norm(beta[:, None] - above, axis=2)
        assert sorted(level.places) == list(range(len(beta)))
        assert distances[range(len(beta)), level.parents] == pytest.approx(distances.min(axis=1))
        assert level.closeness == pytest.approx(1 / distances.min(axis=1))
        assert (np.diff(upper.places[level.parents][np.argsort(level.places)]) >= 0).all()


def test_codes_go_on_after_z():
    assert [tree.code(60, place) for place in (0, 5, 25, 26, 27, 52)] == [
        "60a",
        "60f",
        "60z",
        "60aa",
        "60ab",
        "60ba",
    ]


def test_word_flows_follow_the_words():
    def fit(beta):
        n = len(beta) - 1
        return Fit(np.array(beta, float), np.zeros((1, n)), np.eye(n), np.zeros((1, n)))

    above = fit([[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]])
    below = fit([[1, 0, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 0, 1]])
    flows = tree.word_flows(csr_array(np.array([[1.0, 3, 1, 1]])), np.ones(1), below, above)
    assert flows == pytest.approx(np.array([[1, 0], [0.75, 0.25], [0, 1]]))


def test_holm_and_wilson_match_known_values():
    assert holm(np.array([0.04, np.nan, 0.01, 0.03])) == pytest.approx(
        [0.06, np.nan, 0.03, 0.06], nan_ok=True
    )
    share, low, high = proportion((np.arange(40) < 9)[:, None], np.full(40, 2.0))
    assert (share[0], low[0], high[0]) == pytest.approx(
        (0.225, *binomtest(9, 40).proportion_ci(method="wilson"))
    )


def test_tfidf_and_pca_match_scikit_learn():
    counts, *_ = planted_counts(80)
    assert mean_tfidf(counts, np.ones(80)) == pytest.approx(
        np.ravel(TfidfTransformer().fit_transform(counts).mean(axis=0))
    )
    mixtures = np.random.default_rng(0).dirichlet([1, 2, 3, 4], 80)
    plane = principal_plane(mixtures, np.ones(80), mixtures[:, 0] > 0.1)
    assert abs(plane(mixtures)) == pytest.approx(abs(PCA(2).fit_transform(mixtures)))


def test_features_are_ranked_inside_each_training_split():
    """Ranked on all the data, the best few of 150 noise features would seem to predict."""
    rng = np.random.default_rng(0)
    noise, opposes = rng.random((90, 150)), rng.random(90) < 0.5
    assert accuracy_curve(noise, opposes, np.ones(90), rng)["accuracy"].mean(axis=0).max() < 0.6
    noise[:, 7] += 2 * opposes
    assert accuracy_curve(noise, opposes, np.ones(90), rng)["accuracy"][:, 0].mean() == 1


@pytest.mark.parametrize("noise", [2, 0], ids=["overlapping", "separable"])
def test_the_quick_logistic_regression_matches_scikit_learn(noise):
    rng = np.random.default_rng(0)
    features, weights = rng.normal(size=(2000, 6)), rng.lognormal(size=2000)
    labels = features @ [3, -1, 0, 0, 0, 0] + noise * rng.normal(size=2000) > 2
    model = LogisticRegression(tol=1e-10, solver="newton-cholesky").fit(features, labels, weights)
    assert logistic_coefficients(features, labels, weights) == pytest.approx(
        np.r_[model.intercept_, model.coef_[0]], abs=1e-3
    )


def test_near_best_uses_paired_errors():
    luck = np.linspace(-1, 1, 10)[:, None]
    scores = luck + np.c_[np.full(10, -0.1), np.zeros(10), np.tile([0.1, -0.12], 5)]
    curve = heldout_curve(scores, (2, 3, 4))
    assert (list(curve["best"]), list(curve["near_best"])) == (
        [False, True, False],
        [False, True, True],
    )


def test_the_quality_score_is_positive_toward_the_top_right():
    topics = pd.DataFrame(
        [
            (family, k, k + lift, lift - k)
            for family, lift in (("a", 0), ("b", 0.5))
            for k in range(2, 8)
        ],
        columns=["family", "k", "exclusivity", "coherence"],
    )
    assert np.sign(quality_scores(topics).groupby("family")["score"].mean()).to_dict() == {
        "a": -1,
        "b": 1,
    }


@pytest.mark.parametrize(
    ("time", "first", "count"),
    [
        (pd.date_range("2024-01-01", "2024-12-31"), "2024-01", 12),
        (pd.date_range("1800", "1913", freq="YS"), "1800", 23),
        (np.arange(1800.0, 1914), "1800", 23),
        (np.arange(1.0, 4), "1", 3),
    ],
)
def test_periods_suit_the_span(time, first, count):
    names = periods(pd.Series(time))[0].cat.categories
    assert (names[0], len(names)) == (first, count)
