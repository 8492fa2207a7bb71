"""A coding's percentages by stance, by any covariate, or by the terms of the model's formula."""

import numpy as np
import pandas as pd

from precompute import limits
from precompute.analysis.effects import holm
from precompute.coding import Coding
from precompute.coding.comparison import compare
from precompute.coding.estimator import curve, long_table, regress
from precompute.errors import UserError, nearest
from precompute.explore.questions import code_groups, code_variables
from precompute.explore.sides import stances
from precompute.sharing import without_small_groups
from precompute.study.reader import Study, remembered
from precompute.survey.covariates import as_number, kind
from precompute.survey.design import design_matrix
from precompute.survey.respondents import NEITHER
from precompute.withheld import Analysis

STANCE = "(stance)"
NEITHER_NAME = "Neither side"


def variables(study: Study) -> dict[str, str]:
    """What a percentage can be compared by, with a caption for each."""
    stance = {STANCE: "side"} if study.sided else {}
    return stance | {name: study.caption(name) for name in study.covariates}


def all_variables(study: Study) -> dict[str, str]:
    """Those, and the codes of the survey's other questions."""
    return variables(study) | code_variables(study)


def side_names(study: Study) -> dict[str, str]:
    """The name of each stance, those on neither side among them."""
    names = study.settings.side_names
    taken = NEITHER_NAME in names.values()
    return names | {NEITHER: f"{NEITHER_NAME} (others)" if taken else NEITHER_NAME}


def groups_of(study: Study, by: str) -> pd.Series:
    """Each row's group by one of `all_variables`. Blank where it is in none."""
    if by == STANCE and study.sided:
        return stances(study).cat.rename_categories(side_names(study))
    if by in study.covariates:
        return study.levels(by)
    if (groups := code_groups(study, by)) is not None:
        return groups
    near = nearest(by, all_variables(study))
    raise UserError(f"The study has no covariate {by!r}. The nearest are {near}.")


def groups_version(study: Study, by: str) -> object:
    """Something hashable that changes whenever `groups_of` does, to key a cache on."""
    if by == STANCE:
        return tuple(side_names(study).values())
    if by in study.covariates:
        return study.notes.groups.get(by)
    return groups_of(study, by).cat.codes.to_numpy().tobytes()


def level_of(study: Study, by: str) -> pd.Series:
    """Each fitted answer's group."""
    levels = groups_of(study, by).iloc[study.kept].reset_index(drop=True)
    return levels.cat.remove_unused_categories()


def held_equal(study: Study, by: str) -> list[str]:
    """The covariates that an adjusted figure holds equal. A column added as a group is not one."""
    return [name for name in study.covariates if name not in (by, *study.manifest.groups)]


@remembered(4)
def _controls(study: Study, by: str) -> np.ndarray:
    others = study.covariates[held_equal(study, by)]
    return design_matrix(others, study.respondents).matrix[:, 1:]


def untested(study: Study, by: str) -> str | None:
    """Why differences by this variable get no test, if they do not."""
    about_sides = by in (STANCE, study.manifest.stance_covariate)
    return study.why_not(Analysis.SIDE_DIFFERENCES) if about_sides else None


def effects(
    study: Study,
    coding: Coding,
    by: str,
    adjusted: bool = False,
    among: str = "",
    with_main: bool = True,
) -> pd.DataFrame:
    """A row for each category and level: its percentage, and its difference from the largest level.

    `by` is one of `all_variables`. `adjusted` holds the other covariates equal. `among` keeps
    to one stance: "support", "oppose" or "neither". `with_main` is as for `compare`.
    """
    return _effects(study, coding, by, adjusted, among, with_main, groups_version(study, by))


@remembered(32)
def _effects(
    study: Study,
    coding: Coding,
    by: str,
    adjusted: bool,
    among: str,
    with_main: bool,
    version: object,
) -> pd.DataFrame:
    _check_shares(study)
    table = compare(
        coding,
        _groups_among(study, by, among, version),
        _controls(study, by) if adjusted else None,
        tested=not untested(study, by),
        sides=study.settings.side_names.values() if by == STANCE and not among else (),
        with_main=with_main,
    )
    table.insert(len(coding.table.columns), "covariate", by)
    table["adjusted"], table["among"] = adjusted, among
    return without_small_groups(study, table)


@remembered(32)
def _groups_among(study: Study, by: str, among: str, version: object) -> pd.Series:
    return groups_of(study, by).where(_among(study, among))


def _check_shares(study: Study) -> None:
    if reason := study.why_not(Analysis.SHARES):
        raise UserError(reason)


def _among(study: Study, side: str) -> np.ndarray:
    if side and not (study.sided and side in side_names(study)):
        raise UserError(
            f"The study has no side {side!r}. One with a stance has 'support', 'oppose' and "
            "'neither'."
        )
    return (stances(study) == side).to_numpy() if side else study.respondents


def has_curve(study: Study, by: str) -> bool:
    if by not in study.covariates or kind(column := study.covariates[by]) == "category":
        return False
    return column.iloc[study.kept].nunique() > 2


def curves(
    study: Study, coding: Coding, by: str, adjusted: bool = False, among: str = ""
) -> pd.DataFrame:
    """Each category's percentage along a number or date. Answers that lack it stay out."""
    _check_shares(study)
    column = study.covariates[by]
    x = as_number(column).where(_among(study, among)).to_numpy(float)
    table = curve(coding, x, _controls(study, by) if adjusted else None)
    answers = np.isfinite(x[coding.rows[coding.counted]]).sum()
    table = without_small_groups(study, table.assign(answers=answers)).drop(columns="answers")
    if kind(column) == "date":
        table["value"] = pd.to_datetime(table["value"], unit="D").dt.round("min").astype(str)
    return table.assign(covariate=by, adjusted=adjusted, among=among)


def coefficients(study: Study, coding: Coding) -> pd.DataFrame:
    """The categories regressed on the model's own design, with p adjusted across them.

    A term that rests on few answers is not tested, and one that rests on one has no interval.
    """
    design = study.arrays("design")
    regression, terms = regress(coding, design["matrix"]), np.eye(len(design["terms"]))
    fitted = regression.estimate(terms)
    answers = regression.answers_behind(terms).round()[:, None]
    tested = (answers >= limits.THIN) & (not study.manifest.stance_covariate)
    margin = np.where(answers < 2, np.nan, fitted.margin)
    table = long_table(
        coding,
        term=design["terms"][:, None],
        estimate=fitted.value,
        se=np.where(answers < 2, np.nan, fitted.se),
        low=fitted.value - margin,
        high=fitted.value + margin,
        p=np.array([holm(p) for p in np.where(tested, fitted.p, np.nan)]),
        answers=answers.astype(int),
        small_base=answers < limits.THIN,
    )
    return without_small_groups(study, table)
