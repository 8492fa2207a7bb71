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
) -> pd.DataFrame:
    """A row for each category and level: its percentage, and its difference from the largest level.

    p is adjusted for all the comparisons in the table. Where the groups are the stance, `sides`
    names the two sides' levels: the larger of them is the reference, and each other level's
    comparisons are adjusted apart, so that the undecided do not change which side a reason is on.
    """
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
    if coding.measure == "share":
        people = estimate(coding.main_reasons(), groups)
        main = {"main": people.value, "main_low": people.low, "main_high": people.high}
    return long_table(
        coding,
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
    table = compare(coding, stances, tested=tested, sides=SIDES).rename(columns={"level": "side"})
    between = table[table["side"].isin(SIDES) & (table["side"] != table["reference"])]
    higher = between["side"].where(between["difference"] > 0, between["reference"])
    verdicts = between.assign(leans=higher.where(between["clear"], "")).set_index("category")
    verdicts = verdicts.reindex(table["category"])
    return table.assign(
        p=np.where(table["side"].isin(SIDES), verdicts["p"], table["p"]),
        leans=verdicts["leans"].fillna("").to_numpy(),
    ).drop(columns=["reference", "difference", "difference_low", "difference_high", "clear"])
