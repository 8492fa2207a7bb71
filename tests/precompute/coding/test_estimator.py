from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from precompute import UserError
from precompute.coding import Check, Coding, Refits
from precompute.coding.comparison import compare, compare_sides
from precompute.coding.estimator import curve, estimate, regress
from precompute.coding.types import largest


def coding(shares, weights=None):
    return Coding.of_shares(shares, np.ones(len(shares)) if weights is None else weights)


def groups(values):
    return pd.Series(values, dtype="category")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_group_means_and_errors_are_those_of_a_plain_sandwich(rng):
    shares, weights = rng.dirichlet(np.ones(3), 200), rng.uniform(0.3, 2, 200)
    levels = groups(rng.choice(["a", "b", "c", None], 200))
    means = estimate(coding(shares, weights), levels)
    for place, level in enumerate(means.levels):
        own = (levels == level).to_numpy()
        part = weights[own] / weights[own].sum()
        residuals = (shares[own] - part @ shares[own]) / (1 - part[:, None])
        assert means.value[place] == pytest.approx(part @ shares[own])
        assert means.se[place] == pytest.approx(np.sqrt(part**2 @ residuals**2))
        assert means.base[place] == own.sum()
    assert means.differences(0).se[1] == pytest.approx(np.hypot(*means.se[:2]))
    dense = estimate(coding(shares, weights), levels, controls=np.ones((200, 1)))
    assert dense.se == pytest.approx(means.se)


def test_main_reasons_get_wilsons_interval():
    shares = np.where(np.arange(40)[:, None] < 9, [0.4, 0.3, 0.3], [0.1, 0.2, 0.7])
    main = estimate(coding(shares).main_reasons())
    assert (main.value[0, 0], main.low[0, 0], main.high[0, 0]) == pytest.approx(
        (0.225, *binomtest(9, 40).proportion_ci(method="wilson"))
    )


def test_twenty_topics_against_a_random_covariate_are_adjusted_and_intervals_cover(rng):
    significant, covered = 0, []
    for _ in range(100):
        topics = coding(rng.dirichlet(np.ones(20), 300), rng.uniform(0.3, 2, 300))
        table = compare(topics, groups(rng.integers(2, size=300)))
        significant += (table["p"] <= 0.05).any()
        covered += list((table["low"] < 0.05) & (table["high"] > 0.05))
    assert significant <= 10
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(
    ("ratio", "size", "clear"), [(1.3, 500, True), (1.1, 500, False), (3, 12, False)]
)
def test_clear_needs_significance_size_and_a_base(rng, ratio, size, clear):
    share = np.r_[np.full(600, 0.2), np.full(size, 0.2 * ratio)] + rng.normal(0, 0.01, 600 + size)
    table = compare(coding(np.c_[share, 1 - share]), groups(["a"] * 600 + ["b"] * size))
    assert table.set_index(["level", "name"])["clear"]["b", "0"] == clear


def test_adjustment_removes_a_confounder_and_a_curve_follows_a_bend(rng):
    x = rng.uniform(-1, 1, 2000)
    topics = coding((0.2 + 0.3 * x**2 + rng.normal(0, 0.02, 2000))[:, None])
    levels = groups(x**2 + rng.normal(0, 0.2, 2000) > 0.4)
    assert compare(topics, levels)["clear"].any()
    assert not compare(topics, levels, x[:, None] ** 2)["clear"].any()
    line = curve(topics, x)
    assert list(line["share"]) == pytest.approx(list(0.2 + 0.3 * line["value"] ** 2), abs=0.02)


def test_the_undecided_do_not_decide_which_side_a_reason_is_on(rng):
    stances = groups(np.repeat(["support", "oppose", "neither"], [100, 80, 400]))
    share = np.repeat([0.2, 0.4, 0.9], [100, 80, 400]) + rng.normal(0, 0.02, 580)
    table = compare_sides(coding(np.c_[share, 1 - share]), stances)
    assert table.groupby("name")["leans"].unique().map(list).tolist() == [["oppose"], ["support"]]
    assert set(table["side"]) == {"support", "oppose", "neither"}


def test_refits_widen_a_percentages_interval_and_leave_tests_alone(rng):
    shares, levels = (
        rng.dirichlet(np.ones(2), 400),
        groups(np.repeat(["a", "b", "c"], [200, 150, 50])),
    )
    shift = np.where(np.arange(350) < 200, 0.1, 0)[:, None] * [1, -1]
    values = np.array([shares[:350] + shift, shares[:350] - shift])
    refitted = replace(coding(shares), refits=Refits(np.arange(350), values, largest(values)))
    plain, wide = (compare(one, levels).query("name == '0'") for one in (coding(shares), refitted))
    spread = np.array([0.1, 0, 0.1 * 200 / 350])  # the refits miss c, which gets everybody's
    assert list(wide["high"] - wide["share"]) == pytest.approx(
        np.hypot(plain["high"] - plain["share"], 1.96 * spread), abs=1e-4
    )
    assert (wide["main_high"] - plain["main_high"]).iloc[0] > 0.1
    assert wide["p"].equals(plain["p"])


def test_a_check_without_errors_still_leaves_room_for_one():
    nothing, checked = np.zeros((1000, 1)), np.arange(1000)[:, None] % 20 == 0
    check = Check(nothing, np.full((1000, 1), 0.95 / 0.05**2), checked)
    codes = replace(coding(nothing), measure="mentions", check=check)
    means = estimate(codes, groups(np.repeat(["large", "small"], [800, 200])))
    assert list(means.checked[:, 0]) == [40, 10]
    assert means.se[:, 0] == pytest.approx(np.sqrt(0.95) / np.array([40, 10]))


def test_answers_that_do_not_count_are_in_no_figure(rng):
    shares = np.r_[rng.dirichlet(np.ones(2), 50), np.tile([1.0, 0], (500, 1))]
    once = replace(coding(shares), counted=np.arange(550) <= 50)
    assert estimate(once).value[0] == pytest.approx(shares[:51].mean(axis=0))
    with pytest.raises(UserError, match="None of these respondents"):
        estimate(once, groups([None] * 51 + ["copies"] * 499))


def test_a_term_rests_on_about_its_smallest_group(rng):
    design = np.c_[np.ones(500), np.arange(500) < 1, np.arange(500) >= 460]
    regression = regress(coding(rng.dirichlet(np.ones(2), 500)), design)
    assert regression.answers_behind(np.eye(3))[1:] == pytest.approx([1, 40], rel=0.2)
