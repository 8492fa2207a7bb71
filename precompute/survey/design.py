"""The design matrix that the covariates make, and what to tell the user about it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from precompute import limits
from precompute.errors import UserError, quoted
from precompute.survey.covariates import MISSING, as_number, blanks, kind, looks_like_id


@dataclass(frozen=True)
class Design:
    matrix: np.ndarray  # (rows, columns); the first column is the intercept
    terms: list[str]  # a name for each column
    sources: list[str]  # the covariate behind each column

    @classmethod
    def of(cls, columns: list[tuple[str, str, np.ndarray]]) -> "Design":
        terms, sources, values = zip(*columns, strict=True)
        return cls(np.array(values, float).T.copy(), list(terms), list(sources))


def standardised(values: pd.Series, fitted: np.ndarray) -> np.ndarray:
    """So that the ridge prior treats age in years and income in cents alike."""
    return np.asarray((values - values[fitted].mean()) / values[fitted].std())


def model_levels(column: pd.Series) -> list[str]:
    """The levels in use, the reference level first.

    Those with no order of their own are sorted, so that the order of the rows cannot change a fit.
    """
    present = list(column.cat.remove_unused_categories().cat.categories)
    return (
        present
        if column.cat.ordered
        else sorted(present, key=lambda v: (v == MISSING, v.casefold()))
    )


def design_matrix(covariates: pd.DataFrame, fitted: np.ndarray) -> Design:
    """A row for every respondent. Levels, medians and scales come from the `fitted` ones."""
    columns: list[tuple[str, str, np.ndarray]] = [("(Intercept)", "", np.ones(len(covariates)))]
    for name in covariates:
        column = covariates[name]
        _check_levels(column[fitted])
        limits.check(
            "covariate levels", len(columns), limits.DESIGN_COLUMNS, "Use fewer covariates."
        )
        if kind(column) == "category":
            present = model_levels(column[fitted])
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
    matrix = design.matrix[fitted]
    products = matrix.T @ matrix  # its first row, the intercept's, holds the columns' sums
    centred = products - np.outer(products[0], products[0]) / len(matrix)
    triangle, order = scipy.linalg.qr(centred[np.ix_(used, used)], mode="r", pivoting=True)
    size = np.abs(triangle.diagonal())
    rank = int((size > 1e-10 * size[0]).sum())
    recipes = np.linalg.solve(triangle[:rank, :rank], triangle[:rank, rank:]).T
    dependent = {
        tuple(sorted({design.sources[used[i]] for i in [extra, *order[:rank][abs(recipe) > 1e-6]]}))
        for extra, recipe in zip(order[rank:], recipes, strict=True)
    }
    return [list(names) for names in sorted(dependent)]
