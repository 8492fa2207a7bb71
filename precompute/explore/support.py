"""Who is on which side, overall and within each group."""

import pandas as pd

from precompute.analysis.support import support_by_level
from precompute.explore.sides import EVERYONE
from precompute.sharing import without_small_groups
from precompute.study.reader import Study, remembered

MOST_TELLING_LEVELS = 8


def support(study: Study, covariate: str = "") -> pd.DataFrame:
    """A row for each level of the covariate or, without one, a row for everyone."""
    return _support(study, covariate, study.notes.groups.get(covariate))


@remembered(64)
def _support(study: Study, covariate: str, grouping: object) -> pd.DataFrame:
    asked = study.respondents & (study.rows["stance_value"] != "").to_numpy()
    everyone = pd.Series(EVERYONE, study.rows.index, "category")
    levels = study.levels(covariate) if covariate else everyone
    table = support_by_level(levels[asked], study.stances[asked], study.weights[asked])
    table.insert(0, "covariate", covariate)
    return without_small_groups(study, table)


def support_table(study: Study) -> pd.DataFrame:
    """Everyone, and then each covariate's levels."""
    return pd.concat([support(study, name) for name in ["", *study.covariates]], ignore_index=True)


def telling_covariate(study: Study) -> str:
    """The covariate of few groups whose groups differ most in support, or a blank if none is."""
    return _telling_covariate(study, tuple(study.notes.groups.items()))


@remembered(1)
def _telling_covariate(study: Study, groupings: object) -> str:
    table = support_table(study)
    table = table[table["covariate"] != study.manifest.stance_covariate]
    gaps = table["base"] * (table["support"] - table["support"].iloc[0]) ** 2
    grouped = gaps.groupby(table["covariate"], sort=False)
    return str(grouped.sum()[grouped.size() <= MOST_TELLING_LEVELS].idxmax())
