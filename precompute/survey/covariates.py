"""Covariates as categories, numbers or dates."""

import re

import numpy as np
import pandas as pd

from precompute import limits
from precompute.errors import UserError, quoted
from precompute.survey.table import Table
from precompute.survey.values import NO_NUMBER, dates, keys, levels, numbers

MISSING = "(missing)"
DATE_NAME = re.compile(r"date|datum|fecha|timestamp", re.I)  # then 45844 is a spreadsheet's day
FEW_VALUES = 11  # a number with no more than this is a scale, and is shown value by value


def read_covariate(table: Table, wanted: str, categorical: bool = False) -> pd.Series:
    """A categorical, float or datetime column."""
    name = table.column(wanted)
    column = table[name]
    if not categorical:
        if (when := dates(column)) is not None:
            return when.rename(name)
        amounts, words = numbers(column, table.decimal_comma)
        if name in table.codes and amounts.nunique() > len(words):  # only a scale's ends are named
            refused = keys(column).str.fullmatch(NO_NUMBER.pattern)
            return numbers(table.codes[name])[0].mask(refused)
        if amounts.notna().any() and not words:
            serial = DATE_NAME.search(name) and amounts.dropna().between(15_000, 80_000).all()
            return pd.to_datetime(amounts, unit="D", origin="1899-12-30") if serial else amounts
        if amounts.nunique() > max(FEW_VALUES, 3 * len(words)):
            raise UserError(
                f"{name!r} holds numbers, but also {quoted(words, 3)}. Correct or blank those "
                f"cells, or add --categorical {name!r} if its values are codes."
            )
    values = levels(column).replace("", MISSING)
    order = sorted(values.unique(), key=_natural)
    if name in table.codes:
        first = numbers(table.codes[name])[0].groupby(values).min().fillna(np.inf)
        order.sort(key=first.__getitem__)
    return values.astype(pd.CategoricalDtype(order))


def _natural(level: str) -> tuple[bool, bool, list[str]]:
    """Under 18, then 18-29 before 100+, and the missing last."""
    parts = [
        part.rjust(12) if part.isdigit() else part for part in re.split(r"(\d+)", level.casefold())
    ]
    return level == MISSING, not parts[0].startswith(("<", "under ", "less than ")), parts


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
