"""The one estimator: a coding's weighted means by group, along a curve, or on a model's terms.

Errors come from three places. The sampling of respondents is in the sandwich errors. A checked
codebook's coding error is in them too, through its outcomes. A topic's dependence on the fit, its
mean squared difference from the refits, widens the interval of a percentage but no test: a test
compares groups on the topic as it was fitted.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import scipy
from scipy.sparse import csc_array, csr_array

from precompute import limits
from precompute.analysis.effects import Estimate, Regression, wilson
from precompute.coding.types import Coding
from precompute.errors import UserError
from precompute.level import Z

CURVE_POINTS = 40
MOST_KNOTS = 5
RECENT_CODINGS = 2  # a page compares one coding, and its main reasons, by one group after another


@dataclass(frozen=True)
class Estimates:
    """Each group's percentage of each category. Tables are (levels, categories)."""

    levels: list[str]  # the groups that hold an answer
    value: np.ndarray
    low: np.ndarray  # the 95% interval, with the refits' spread
    high: np.ndarray
    checked: np.ndarray  # how many of the group's answers were checked for the category
    base: np.ndarray  # (levels,) answers
    effective: np.ndarray  # (levels,) as many equally weighted answers would be as precise
    regression: Regression

    @property
    def se(self) -> np.ndarray:
        """Without the refits' spread."""
        errors = self.regression.estimate(_picks(len(self.levels), self.regression)).se
        return np.where(self.effective[:, None] < 2, np.nan, errors)

    @property
    def small(self) -> np.ndarray:
        """The groups that are described, but too small to conclude anything from."""
        return np.asarray(self.effective < limits.THIN)

    def differences(self, reference: int) -> Estimate:
        """Each level minus the level at this index."""
        picks = _picks(len(self.levels), self.regression)
        return self.regression.estimate(picks - picks[reference])


def _picks(levels: int, regression: Regression) -> np.ndarray:
    """The contrasts that give each level's mean, since the controls come after the levels."""
    return np.eye(levels, len(regression.coefficients))


def estimate(
    coding: Coding, groups: pd.Series | None = None, controls: np.ndarray | None = None
) -> Estimates:
    """Percentages for everybody, or for each level of `groups`.

    `groups` is categorical, and blank where a row is to be left out. It has an entry for every row
    of the file, as `controls` has a row. With controls, a group's percentage is that of a member
    who is average in those respects.
    """
    if groups is None:
        names, level = np.array(["Everyone"]), np.zeros(len(coding.rows), int)
    else:
        names, level = groups.cat.categories.to_numpy(), groups.cat.codes.to_numpy()[coding.rows]
    used = coding.counted & (level >= 0)
    if not used.any():
        raise NoAnswers
    sizes = np.bincount(level[used])
    present, member_of = np.flatnonzero(sizes), (np.cumsum(sizes > 0) - 1)[level[used]]
    members = csr_array((np.ones(len(member_of)), member_of, np.arange(len(member_of) + 1)))
    regression = _regression(coding, used, members, controls)
    means = regression.value(picks := _picks(len(present), regression))
    weights = coding.weights[used]
    effective = (weights @ members) ** 2 / (weights**2 @ members)
    if coding.measure == "main" and controls is None:
        low, high = wilson(means, effective[:, None])
        below, above = means - low, high - means
    else:
        below = above = np.where(effective[:, None] < 2, np.nan, regression.estimate(picks).margin)
    refit_margin = Z * np.sqrt(_refit_variance(coding, used, members))
    checked = members.T @ coding.check.checked[used] if coding.check else np.zeros(means.shape)
    value = means.clip(0, 1)  # a corrected or adjusted mean can fall outside
    return Estimates(
        levels=list(names[present]),
        value=value,
        low=(value - np.hypot(below, refit_margin)).clip(0, 1),
        high=(value + np.hypot(above, refit_margin)).clip(0, 1),
        checked=checked.astype(int),
        base=sizes[present],
        effective=effective,
        regression=regression,
    )


class NoAnswers(UserError):
    def __init__(self) -> None:
        super().__init__("None of these respondents has an answer that can be counted.")


def curve(coding: Coding, x: np.ndarray, controls: np.ndarray | None = None) -> pd.DataFrame:
    """Each category's percentage along `x`, as a natural cubic spline with knots at its quantiles.

    `x` has a number for every row of the file, or NaN to leave it out.
    """
    used = coding.counted & ~np.isnan(x[coding.rows])
    x = x[coding.rows][used]
    if len(np.unique(x)) < 2:
        raise NoAnswers
    count = int(np.clip(min(len(np.unique(x)), len(x) // 50), 2, MOST_KNOTS))
    knots = np.unique(np.quantile(x, np.linspace(0, 1, count)))
    basis = scipy.interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    grid = np.linspace(x.min(), x.max(), CURVE_POINTS)
    regression = _regression(coding, used, basis(x), controls)
    picks = np.pad(basis(grid), ((0, 0), (0, len(regression.coefficients) - len(knots))))
    line = regression.estimate(picks)
    everyone = csr_array(np.ones((len(x), 1)))
    margin = np.hypot(line.margin, Z * np.sqrt(_refit_variance(coding, used, everyone)))
    share = line.value.clip(0, 1)
    low, high = (share - margin).clip(0), (share + margin).clip(max=1)
    return long_table(coding, value=grid[:, None], share=share, low=low, high=high)


def regress(coding: Coding, design: np.ndarray) -> Regression:
    """On a design with a row for every row of the file."""
    return _regression(coding, coding.counted, design[coding.rows[coding.counted]], None)


def long_table(coding: Coding, **columns: object) -> pd.DataFrame:
    """A row for each category and level, from values that broadcast to (levels, categories)."""
    arrays = np.broadcast_arrays(*map(np.asarray, columns.values()), np.empty((1, 1)))
    levels, categories = len(arrays[0]), len(coding.categories)
    table = {name: column.to_numpy().repeat(levels) for name, column in coding.table.items()}
    for name, values in zip(columns, arrays, strict=False):
        table[name] = np.broadcast_to(values, (levels, categories)).T.ravel()
    return pd.DataFrame(table)


def _regression(
    coding: Coding, used: np.ndarray, design: np.ndarray | csr_array, controls: np.ndarray | None
) -> Regression:
    weights = coding.weights[used]
    if controls is not None and controls.shape[1]:
        own = controls.take(coding.rows[used], axis=0)
        own -= weights @ own / weights.sum()
        dense = design.toarray() if isinstance(design, csr_array) else design
        design = np.hstack([dense, own])
    miss = coding.check.miss[used] if coding.check else None
    outcomes = _rows_where(used[coding.counted], _counted_outcomes(coding))
    return Regression(design, outcomes, weights, miss)


def _rows_where(kept: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values if kept.all() else values.compress(kept, axis=0)


@lru_cache(RECENT_CODINGS)
def _counted_outcomes(coding: Coding) -> np.ndarray:
    return _rows_where(coding.counted, coding.outcomes).astype(float, copy=False)


@lru_cache(RECENT_CODINGS)
def _refit_shifts(coding: Coding) -> np.ndarray:
    """(answers, refits, categories): how far each refit's value is from the coding's."""
    assert coding.refits
    shifts = coding.refits.values - coding.values[coding.refits.answers].astype(np.float32)
    return np.ascontiguousarray(shifts.swapaxes(0, 1), float)


def _refit_variance(coding: Coding, used: np.ndarray, members: csr_array) -> np.ndarray | float:
    """(levels, categories): the mean squared difference between a percentage and its refits'.

    Refits of a large study hold only a sample. A group that it misses gets everybody's spread.
    """
    if not coding.refits:
        return 0.0
    answers, shifts = coding.refits.answers, _refit_shifts(coding)
    flat, weights, inside = shifts.reshape(len(answers), -1), coding.weights[answers], used[answers]
    level = members.indices[(np.cumsum(used) - 1)[answers[inside]]]
    firsts, levels = np.r_[0, np.cumsum(inside)], members.shape[1]
    own = csc_array((weights[inside], level, firsts), (levels, len(answers)))
    totals = np.bincount(level, weights[inside], levels)
    means = own @ flat / np.maximum(totals, 1e-300)[:, None]
    if not totals.all():
        means[totals == 0] = weights @ flat / weights.sum()
    return np.asarray((means.reshape(levels, *shifts.shape[1:]) ** 2).mean(axis=1))
