"""Groups compared on a coding: the table behind effects, sides, trends and findings."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from precompute.analysis.effects import holm, is_clear
from precompute.coding.estimator import estimate, long_table
from precompute.coding.types import Coding
from precompute.survey.respondents import SIDES


def compare(
    coding: Coding,
    groups: pd.Series,
    controls: np.ndarray | None = None,
    tested: bool = True,
    sides: Collection[str] = (),
    with_main: bool = True,
) -> pd.DataFrame:
    """A row for each category and level: its percentage, and its difference from the largest level.

    p is adjusted for all the comparisons in the table. Where the groups are the stance, `sides`
    names the two sides' levels: the larger of them is the reference, and each other level's
    comparisons are adjusted apart, so that the undecided do not change which side a reason is on.
    `with_main` adds, to shares, the percentage whose main reason it is.
    """
    return long_table(coding, **_compared(coding, groups, controls, tested, sides, with_main))


def _compared(
    coding: Coding,
    groups: pd.Series,
    controls: np.ndarray | None,
    tested: bool,
    sides: Collection[str],
    with_main: bool,
) -> dict[str, np.ndarray]:
    """The columns of `compare`, as arrays that broadcast to (levels, categories)."""
    means = estimate(coding, groups, controls)
    eligible = np.isin(means.levels, list(sides)) if sides else True
    reference = int(np.argmax(means.effective * eligible))
    gaps = means.differences(reference)
    testable = tested & ~means.small & ~means.small[reference]
    testable[reference] = False
    p = np.where(testable[:, None], gaps.p, np.nan)
    p = np.array([holm(level) for level in p]) if sides else holm(p)
    unsure = np.isnan(means.value) | (means.effective[:, None] < 2)
    margin = np.where(unsure, np.nan, gaps.margin)
    main = {}
    if with_main and coding.measure == "share":
        people = estimate(coding.main_reasons(), groups)
        main = {"main": people.value, "main_low": people.low, "main_high": people.high}
    return dict(
        level=np.array(means.levels, object)[:, None],
        share=means.value,
        low=means.low,
        high=means.high,
        reference=np.array(means.levels[reference], object),
        difference=gaps.value,
        difference_low=gaps.value - margin,
        difference_high=gaps.value + margin,
        p=p,
        clear=is_clear(p, means.value, means.value[reference]),
        **main,
        base=means.base[:, None],
        small_base=means.small[:, None],
        **({"checked": means.checked} if coding.measure == "mentions" else {}),
    )


def compare_sides(coding: Coding, stances: pd.Series, tested: bool = True) -> pd.DataFrame:
    """A row for each category and stance, with the side that the category `leans` to, if any.

    On the two sides' rows, p tests one side against the other. On the row of those on neither side,
    it tests them against the larger side.
    """
    columns = _compared(coding, stances, None, tested, SIDES, with_main=True)
    columns = {"side": columns.pop("level"), **columns}
    side, reference = columns["side"][:, 0], columns.pop("reference")
    difference, clear = columns.pop("difference"), columns.pop("clear")
    del columns["difference_low"], columns["difference_high"]
    on_a_side, leans = np.isin(side, SIDES), np.array("", object)
    for other in np.flatnonzero(on_a_side & (side != reference)):  # if both sides have answers
        columns["p"][on_a_side] = columns["p"][other]
        leans = np.where(clear[other], np.where(difference[other] > 0, side[other], reference), "")
    return long_table(coding, **columns, leans=leans)
