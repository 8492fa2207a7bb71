"""Covariates once they are read: categories, numbers or dates."""

import numpy as np
import pandas as pd

from precompute import limits

MISSING = "(missing)"
FEW_VALUES = 11  # a number with no more than this is a scale, and is shown value by value


def kind(column: pd.Series) -> str:
    return {"M": "date", "f": "number"}.get(column.dtype.kind, "category")


def as_number(column: pd.Series) -> pd.Series:
    """Dates as days."""
    return (column - pd.Timestamp(0)) / pd.Timedelta(days=1) if kind(column) == "date" else column


def blanks(column: pd.Series) -> pd.Series:
    return column == MISSING if kind(column) == "category" else column.isna()


def groups(column: pd.Series) -> pd.Series:
    """Any covariate as categories: a number or date with many values is cut into fifths."""
    if kind(column) == "category":
        return column.cat.remove_unused_categories()
    known = column.dropna()
    show = (lambda v: f"{v:%Y-%m-%d}") if kind(column) == "date" else (lambda v: f"{v:.6g}")
    few = known.nunique() <= FEW_VALUES
    bins = known if few else (known.rank(method="min") - 1) * 5 // len(known)
    ends = known.groupby(bins).agg(["min", "max"]).map(show)
    names = [low if low == high else f"{low} to {high}" for low, high in ends.to_numpy()]
    named = bins.map(dict(zip(ends.index, names, strict=True))).astype(object).reindex(column.index)
    order = pd.CategoricalDtype(list(dict.fromkeys([*names, MISSING])))
    return named.fillna(MISSING).astype(order).cat.remove_unused_categories()


def looks_like_id(column: pd.Series) -> bool:
    known = column[~blanks(column)]
    if kind(column) == "category":
        return len(known) >= limits.FEWEST_ANSWERS and known.nunique() > 0.8 * len(known)
    if kind(column) == "date" or len(known) < limits.THIN or not known.is_unique:
        return False
    return bool((known % 1 == 0).all() and known.max() - known.min() < 3 * len(known))


def reveals(covariates: pd.DataFrame, opposes: np.ndarray) -> str | None:
    """A covariate that is the stance under any name: each of its few values is on one side."""
    for name in covariates:
        values = covariates[name]
        sides = (
            pd.Series(opposes, values.index).groupby(values, observed=True, dropna=False).nunique()
        )
        if len(sides) <= min(FEW_VALUES, len(values) / 3) and sides.max() == 1:
            return str(name)
    return None
