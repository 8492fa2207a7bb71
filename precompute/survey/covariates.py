"""Covariates as categories, numbers or dates, and the design matrix that they make."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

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


@dataclass(frozen=True)
class Design:
    matrix: np.ndarray  # (rows, columns); the first column is the intercept
    terms: list[str]  # a name for each column
    sources: list[str]  # the covariate behind each column

    @classmethod
    def of(cls, columns: list[tuple[str, str, np.ndarray]]) -> "Design":
        terms, sources, values = zip(*columns, strict=True)
        return cls(np.column_stack(values).astype(float), list(terms), list(sources))


def standardised(values: pd.Series, fitted: np.ndarray) -> np.ndarray:
    """So that the ridge prior treats age in years and income in cents alike."""
    return np.asarray((values - values[fitted].mean()) / values[fitted].std())


def design_matrix(covariates: pd.DataFrame, fitted: np.ndarray) -> Design:
    """A row for every respondent. Levels, medians and scales come from the `fitted` ones."""
    columns: list[tuple[str, str, np.ndarray]] = [("(Intercept)", "", np.ones(len(covariates)))]
    for name in covariates:
        column = covariates[name]
        _check_levels(column[fitted])
        if kind(column) == "category":
            present = column[fitted].cat.remove_unused_categories().cat.categories
            columns += [(f"{name}: {v}", name, (column == v).to_numpy()) for v in present[1:]]
            continue
        amount = as_number(column)
        filled = amount.fillna(amount[fitted].median())
        if amount[fitted].nunique() > 1:
            columns.append((name, name, standardised(filled, fitted)))
        if amount[fitted].isna().nunique() > 1:
            columns.append((f"{name}: {MISSING}", name, amount.isna().to_numpy()))
    limits.check("covariate levels", len(columns), limits.DESIGN_COLUMNS, "Use fewer covariates.")
    return Design.of(columns)


def looks_like_id(column: pd.Series) -> bool:
    known = column[~blanks(column)]
    if kind(column) == "category":
        return len(known) >= limits.FEWEST_ANSWERS and known.nunique() > 0.8 * len(known)
    if kind(column) == "date" or len(known) < limits.THIN or not known.is_unique:
        return False
    return bool((known % 1 == 0).all() and known.max() - known.min() < 3 * len(known))


def _check_levels(column: pd.Series) -> None:
    if looks_like_id(column):
        raise UserError(
            f"The covariate {column.name!r} differs for nearly every answer, like an id. "
            "Remove it from the covariates."
        )
    if kind(column) == "category":
        what = f"levels of the covariate {column.name!r}"
        limits.check(what, column.nunique(), limits.LEVELS, "Group them, or leave it out.")


def design_notices(covariates: pd.DataFrame, design: Design, fitted: np.ndarray) -> list[str]:
    """What the user should know before fitting. None of it stops the fit."""
    notices = []
    for name in covariates:
        column = covariates[name][fitted]
        if name not in design.sources:
            notices.append(f"The covariate {name!r} has only one value, so it has no effect.")
        elif count := int(blanks(column).sum()):
            handling = (
                f"they form the level {MISSING!r}"
                if kind(column) == "category"
                else "they get the median, and a flag"
            )
            notices.append(
                f"The covariate {name!r} is blank in {count:,} of the answers used; {handling}."
            )
    return notices + [
        f"The covariates {quoted(names)} carry the same information, in whole or in part. "
        "The topics are not harmed, but their effects cannot be told apart."
        for names in _redundant(design, fitted)
    ]


def _redundant(design: Design, fitted: np.ndarray) -> list[list[str]]:
    """Sets of covariates that are linearly dependent, other than by being blank together."""
    used = [i for i, term in enumerate(design.terms) if i and not term.endswith(MISSING)]
    if len(used) < 2:
        return []
    centred = design.matrix[fitted][:, used]
    centred -= centred.mean(axis=0)
    triangle, order = scipy.linalg.qr(centred.T @ centred, mode="r", pivoting=True)
    size = np.abs(triangle.diagonal())
    rank = int((size > 1e-10 * size[0]).sum())
    recipes = np.linalg.solve(triangle[:rank, :rank], triangle[:rank, rank:]).T
    found = {
        tuple(sorted({design.sources[used[i]] for i in [extra, *order[:rank][abs(recipe) > 1e-6]]}))
        for extra, recipe in zip(order[rank:], recipes, strict=True)
    }
    return [list(names) for names in sorted(found)]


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
