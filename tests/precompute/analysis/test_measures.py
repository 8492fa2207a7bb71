import numpy as np
import pytest

from precompute.analysis.measures import background_check, centred, differences, measure_sides
from precompute.analysis.subset_sums import subset_sums


def of(cloud, weights=None):
    """The measures of a cloud that is given in centred coordinates."""
    weights = np.ones(len(cloud)) if weights is None else weights
    return measure_sides(cloud[:, :-1] - cloud[:, -1:], weights, np.zeros(len(cloud), bool))[0]


def test_a_round_cloud():
    """The corners of a simplex have covariance (I - 1/K) / (K - 1)."""
    shift = np.array([3.0, -1, -1, -1, 0])
    expected = [np.sqrt(12 / 4), 1 / 4, 1, 0, 1 / 4]
    assert of(np.eye(5) - 1 / 5 + shift) == pytest.approx(expected)


def test_a_cloud_on_a_line():
    """Two of the six pairs move together and four against each other."""
    cloud = np.outer([-1.0, 0, 1], [1, 1, -1, -1])
    assert of(cloud) == pytest.approx([0, 2 / 3, 1 / 3, 2 / 6, 4 / 6])


def test_two_topics_have_no_shape():
    assert np.isnan(of(centred(np.array([[0.0], [1], [3]])))).tolist() == [
        False,
        False,
        True,
        True,
        True,
    ]


def test_no_topic_is_the_reference():
    logs = np.random.default_rng(0).normal(size=(50, 4)) * [1, 2, 3, 4]
    one, other = (centred(order[:, :-1] - order[:, -1:]) for order in (logs, logs[:, ::-1]))
    assert of(one) == pytest.approx(of(other))


def test_weights_and_many_groups_agree_with_numpy():
    rng = np.random.default_rng(1)
    cloud = centred(rng.normal(size=(90, 3)))
    weights = rng.uniform(0.2, 3, 90)
    members = rng.random((7, 90)) < 0.5
    gaps = differences(cloud[:, :-1] - cloud[:, -1:], weights, members)
    for group, gap in zip(members, gaps, strict=True):
        covariance = np.cov(cloud[group], rowvar=False, aweights=weights[group])
        oppose, support = of(cloud[group], weights[group]), of(cloud[~group], weights[~group])
        assert oppose[1] == pytest.approx(np.sqrt(np.trace(covariance)) / 3)
        assert gap == pytest.approx(oppose - support, abs=2e-6)


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (32, 64), (203, 70)])
def test_subset_sums_are_a_matrix_product(rows, columns):
    rng = np.random.default_rng(0)
    members, values = rng.random((9, rows)) < 0.5, rng.normal(size=(rows, columns))
    assert subset_sums(members, values) == pytest.approx(members @ values, abs=1e-4)


def test_the_background_check_on_two_groups():
    """Sigma is 2 on the one log ratio, so 1 in centred coordinates; the groups lie 1.2 apart."""
    check = background_check(
        np.repeat([[0], [1.2 * np.sqrt(2)]], 2, axis=0), np.array([[2.0]]), np.ones(4)
    )
    assert (
        check["variance_per_dimension"],
        check["beyond_variance"],
        check["beyond_scatter"],
    ) == pytest.approx((1, 4 / 6, 0))
