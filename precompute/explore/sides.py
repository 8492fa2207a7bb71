"""Which side gives each reason, and how common it is overall."""

import numpy as np
import pandas as pd

from precompute.coding import Coding
from precompute.coding.comparison import compare, compare_sides
from precompute.sharing import without_small_groups
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import NEITHER, SIDES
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
