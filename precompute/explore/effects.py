"""Topic prevalence by stance, by any covariate, or by the terms of the model's formula."""

import numpy as np
import pandas as pd

from precompute.analysis.effects import Regression, by_level, holm, smooth_curve
from precompute.errors import UserError, nearest
from precompute.study.reader import Study, remembered
from precompute.survey.covariates import as_number, groups, kind
from precompute.survey.design import design_matrix

STANCE = "(stance)"


def variables(study: Study) -> dict[str, str]:
    """What prevalence can be compared by, with a caption for each."""
    stance = {STANCE: "side"} if study.sided else {}
    return stance | {name: study.caption(name) for name in study.covariates}


def _column(study: Study, by: str) -> pd.Series:
    if reason := study.manifest.withheld.get("shares"):
        raise UserError(reason)
    if by not in variables(study):
        raise UserError(
            f"The study has no covariate {by!r}. The nearest are {nearest(by, variables(study))}."
        )
    if by != STANCE:
        return study.covariates[by].iloc[study.kept].reset_index(drop=True)
    names = list(study.settings.side_names.values())
    return pd.Series(pd.Categorical.from_codes(study.opposes.astype(int), pd.Index(names)))


@remembered(16)
def level_of(study: Study, by: str) -> pd.Series:
    """Each fitted answer's group."""
    return groups(_column(study, by))


@remembered(4)
def _controls(study: Study, by: str) -> np.ndarray:
    others = study.covariates.drop(columns=by, errors="ignore").iloc[study.kept]
    return design_matrix(others, np.ones(len(others), bool)).matrix[:, 1:]


def untested(study: Study, by: str) -> str | None:
    """Why differences by this variable get no test, if they do not."""
    return (
        study.manifest.withheld.get("leans")
        if by in (STANCE, study.manifest.stance_covariate)
        else None
    )


@remembered(32)
def _effects(study: Study, k: int, by: str, adjusted: bool) -> pd.DataFrame:
    levels, shares = level_of(study, by), study.model(k).shares.astype(float)
    table = by_level(
        shares, levels, study.weights[study.kept], _controls(study, by) if adjusted else None
    )
    return table.assign(p=np.nan, clear=False) if untested(study, by) else table


def effects(study: Study, k: int, by: str, adjusted: bool = False) -> pd.DataFrame:
    """For each level and topic: its mean share, its contrast, and its rate as main reason.

    `by` is a covariate or "(stance)". `adjusted` holds the other covariates equal.
    """
    return study.named(_effects(study, k, by, adjusted).assign(k=k, covariate=by))


def has_curve(study: Study, by: str) -> bool:
    return (
        by != STANCE and kind(column := _column(study, by)) != "category" and column.nunique() > 2
    )


def curves(study: Study, k: int, by: str, adjusted: bool = False) -> pd.DataFrame:
    """Each topic's share along a number or date. Answers that lack it stay out."""
    column = _column(study, by)
    known = column.notna().to_numpy()
    controls = _controls(study, by)[known] if adjusted else None
    shares, weights = study.model(k).shares[known].astype(float), study.weights[study.kept][known]
    table = smooth_curve(shares, as_number(column)[known].to_numpy(), weights, controls)
    if kind(column) == "date":
        table["value"] = pd.to_datetime(table["value"], unit="D").dt.round("min").astype(str)
    return study.named(table.assign(k=k, covariate=by))


def coefficients(study: Study, k: int) -> pd.DataFrame:
    """Shares regressed on the model's own design, with p adjusted across topics."""
    design = study.arrays("design")
    regression = Regression(
        design["matrix"][study.kept], study.model(k).shares.astype(float), study.weights[study.kept]
    )
    found = regression.estimate(np.eye(len(design["terms"])))
    p = (
        np.full(found.p.shape, np.nan)
        if study.manifest.stance_covariate
        else np.array(list(map(holm, found.p)))
    )
    columns = {
        "estimate": found.value,
        "se": found.se,
        "low": found.value - found.margin,
        "high": found.value + found.margin,
        "p": p,
    }
    index = pd.MultiIndex.from_product([design["terms"], range(k)], names=["term", "index"])
    table = pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index)
    return study.named(table.reset_index().assign(k=k))
