"""A design from a formula with splines and interactions.

formulaic runs a formula's terms as Python. So it never sees the user's text: it gets a copy
rebuilt from a fixed list of tokens, in which every column has a made-up name.
"""

import math
import re
from typing import Any

import numpy as np
import pandas as pd

from precompute import limits
from precompute.errors import UserError
from precompute.survey.covariates import as_number, kind
from precompute.survey.design import Design, model_levels, standardised

TOKEN = re.compile(
    r"\s*(?:`(?P<quoted>[^`]+)`|(?P<name>[^\W\d][\w.]*)|(?P<sign>\d\d?(?!\d)|\*(?!\s*\*)|[~+\-:(),=]))"
)
FUNCTIONS = {"s", "bs", "cr", "poly", "log", "C"}
MOST_CROSSINGS = 12
ARGUMENTS = {"df", "degree"}
HELP = "A formula joins columns with + : and *, and may use s(), bs(), cr(), poly(), log() and C()."


def _checked(formula: str) -> tuple[str, list[str]]:
    """The formula with v0, v1... for its columns, and those columns."""
    text, place, parts, names = formula.strip(), 0, [], []
    while place < len(text):
        if not (token := TOKEN.match(text, place)):
            raise UserError(f"--formula cannot have {text[place:].strip()[:20]!r}. {HELP}")
        place, name = token.end(), token["quoted"] or token["name"]
        following = text[place:].lstrip()[:1]
        if name and following in ("(", "="):
            if name not in (FUNCTIONS if following == "(" else ARGUMENTS):
                raise UserError(f"--formula cannot use {name + following!r}. {HELP}")
            parts.append(name)
        elif name:
            if name not in names:
                names.append(name)
            parts.append(f"v{names.index(name)}_")
        else:
            parts.append(token["sign"])
    if "~" in parts[1:] or not names:
        raise UserError(f"--formula needs columns after the ~ and nothing before it. {HELP}")
    if parts.count("*") > MOST_CROSSINGS:  # each can double the number of terms
        raise UserError(f"--formula has more than {MOST_CROSSINGS} of *, which is the limit.")
    return re.sub(r" (?=\()", "", " ".join(parts)).removeprefix("~"), names


def formula_columns(formula: str) -> list[str]:
    return _checked(formula)[1]


def formula_design(
    formula: str, columns: list[pd.Series], rest: Design, fitted: np.ndarray
) -> Design:
    """`columns` are those that the formula names; `rest` is the design of all the covariates.

    The formula's terms replace the plain terms of its columns.
    """
    import formulaic  # slow to import

    data = {f"v{i}_": _filled(column, fitted) for i, column in enumerate(columns)}
    context = {
        "s": lambda x, df=None: formulaic.transforms.TRANSFORMS["bs"](
            x, df=df or min(10, max(3, x.nunique() - 1)), _state={}
        )
    }
    try:
        parsed = formulaic.Formula(f"{_checked(formula)[0]} + 1")
        _check_width(parsed, data)
        with np.errstate(all="ignore"):
            matrix = formulaic.model_matrix(
                parsed,
                pd.DataFrame(data),
                context=context,
                na_action="ignore",
            )
    except UserError:
        raise
    except (formulaic.errors.FormulaicError, SyntaxError, ValueError, TypeError) as error:
        raise UserError(
            f"--formula {formula!r} cannot be built. Splines and log() need numbers. {HELP}"
        ) from error
    _check_terms(matrix.shape[1])
    if not np.isfinite(matrix.to_numpy(float)).all():
        raise UserError(
            f"--formula {formula!r} has no value for some rows. Is there a log() of zero?"
        )
    replaced = {str(column.name) for column in columns if kind(column) == "category"}
    plain = {str(column.name) for column in columns}
    terms = [
        (term, source, values)
        for term, source, values in zip(rest.terms, rest.sources, rest.matrix.T, strict=True)
        if source not in replaced and term not in plain  # flags for missing numbers stay
    ]
    for term, values in matrix.astype(float).items():
        if values[fitted].nunique() > 1:
            source = str(columns[int(re.findall(r"v(\d+)_", term)[0])].name)
            name = re.sub(
                r"\[[^\]]*\]|v(\d+)_",
                lambda match: str(columns[int(match[1])].name) if match[1] else match[0],
                term,
            )
            name = re.sub(r"\[T\.(.*?)\]", r": \1", name.replace("]:", "] × "))
            terms.append(
                (
                    name,
                    source,
                    values if values.between(0, 1).all() else standardised(values, fitted),
                )
            )
    return Design.of(terms)


def _check_terms(count: int) -> None:
    limits.check("terms in the formula", count, limits.DESIGN_COLUMNS, "Use fewer interactions.")


def _check_width(terms: Any, data: dict[str, pd.Series]) -> None:
    """Count the columns that the terms will take, at the least, before any is built."""

    def width(factor: str) -> int:
        columns = [data[name] for name in re.findall(r"v\d+_", factor)]
        if factor.startswith(("s(", "bs(", "cr(", "poly(")):
            return max(map(int, re.findall(r"\b\d+\b", factor)), default=3)
        coded = factor.startswith("C(")
        return math.prod(max(c.nunique() - 1, 1) for c in columns if coded or kind(c) == "category")

    _check_terms(sum(math.prod(width(str(factor)) for factor in term.factors) for term in terms))


def _filled(column: pd.Series, fitted: np.ndarray) -> pd.Series:
    if kind(column) == "category":
        return column.cat.set_categories(model_levels(column), ordered=False)
    amount = as_number(column)
    return amount.fillna(amount[fitted].median())
