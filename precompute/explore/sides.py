"""Which side gives each reason, and how common it is overall."""

import numpy as np
import pandas as pd

from precompute.coding import Coding
from precompute.coding.comparison import compare, compare_sides
from precompute.coding.topics import topic_coding
from precompute.sharing import unshared, without_small_groups
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import NEITHER, NEITHER_SIDE, NO_REASON, NON_ANSWER, SIDES
from precompute.withheld import Analysis

EVERYONE = "Everyone"


@remembered(1)
def stances(study: Study) -> pd.Series:
    """Each row's stance as a category. Blank for those who gave none."""
    levels = pd.Categorical(study.stances, [*SIDES, NEITHER])
    return pd.Series(levels).where(study.rows["stance_value"] != "")


@remembered(16)
def sides(study: Study, coding: Coding) -> pd.DataFrame:
    """A row for each category and `side`, those on neither among them."""
    tested = not study.why_not(Analysis.SIDE_DIFFERENCES)
    return without_small_groups(study, compare_sides(coding, stances(study), tested))


@remembered(16)
def prevalence(study: Study, coding: Coding) -> pd.DataFrame:
    """A row for each category: its percentage among everyone whose answer counts."""
    everyone = pd.Categorical.from_codes(np.zeros(len(study.rows), int), pd.Index([EVERYONE]))
    table = compare(coding, pd.Series(everyone))
    unused = ["reference", "difference", "difference_low", "difference_high", "p", "clear"]
    return without_small_groups(study, table.drop(columns=unused))


def groups_with_answers(study: Study, coding: Coding) -> list[str]:
    """The stances that have an answer to count."""
    return list(sides(study, coding)["side"].unique())


def mixed_answers(study: Study, k: int) -> float:
    """The part of the answers in which no topic has more than half."""
    topics = topic_coding(unshared(study), k)
    largest = topics.values[topics.counted].max(axis=1)
    return float(np.average(largest <= 0.5, weights=topics.weights[topics.counted]))


@remembered(1)
def without_reason(study: Study) -> tuple[float, int]:
    """The weighted part of those who wrote something that gave no reason, and how many wrote.

    Answers on neither side are not screened for this, so they are in neither figure.
    """
    status = study.rows["status"]
    wrote = study.answered & (status != NEITHER_SIDE).to_numpy() & ~study.copies
    none = status.isin([NON_ANSWER, NO_REASON]).to_numpy()[wrote]
    return float(np.average(none, weights=study.weights[wrote])) if wrote.any() else 0.0, len(none)
