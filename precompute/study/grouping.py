"""A covariate's groups in the user's words: renamed, merged, ordered, hidden or banded."""

from itertools import pairwise

import numpy as np
import pandas as pd

from precompute.study.notes import Grouping
from precompute.survey.covariates import MISSING, groups, kind


def regroup(column: pd.Series, grouping: Grouping) -> pd.Series:
    """The column as categories, blank where the user has hidden a level."""
    banded = bool(grouping.cuts) and kind(column) == "number"
    levels = _bands(column, grouping.cuts) if banded else groups(column)
    if not grouping.levels:
        return levels
    known = list(levels.cat.categories)
    names = {old: new for old, new in grouping.levels if old in known}
    names |= {old: old for old in known if old not in names}
    shown = pd.CategoricalDtype(list(dict.fromkeys(filter(None, names.values()))))
    places = shown.categories.get_indexer(pd.Index([names[old] for old in known]))
    codes = np.append(places, -1)[levels.cat.codes]
    return pd.Series(pd.Categorical.from_codes(codes, dtype=shown), column.index)


def _bands(column: pd.Series, cuts: tuple[float, ...]) -> pd.Series:
    """Each cut is the lowest value of a band."""
    edges = sorted(set(cuts))
    whole = bool((column.dropna() % 1 == 0).all()) and all(edge % 1 == 0 for edge in edges)

    def between(low: float, high: float) -> str:
        if not whole:
            return f"{low:.10g} to under {high:.10g}"
        return f"{low:.10g}" if high - 1 == low else f"{low:.10g} to {high - 1:.10g}"

    names = [
        f"Under {edges[0]:.10g}",
        *(between(low, high) for low, high in pairwise(edges)),
        f"{edges[-1]:.10g} and over",
        MISSING,
    ]
    codes = np.where(column.isna(), len(names) - 1, np.searchsorted(edges, column, "right"))
    bands = pd.Categorical.from_codes(codes, pd.Index(names)).remove_unused_categories()
    return pd.Series(bands, column.index)
