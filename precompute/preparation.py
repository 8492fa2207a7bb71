"""From a table and settings to everything that a fit needs, or the reason why it cannot be done."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from precompute import limits
from precompute.accounting import Accounted, account
from precompute.errors import UserError, listed
from precompute.settings import Settings
from precompute.survey import covariates as cov
from precompute.survey.codes import read_labels, read_time
from precompute.survey.design import Design, design_matrix, design_notices
from precompute.survey.formula import formula_columns, formula_design
from precompute.survey.respondents import SIDES
from precompute.survey.table import Table
from precompute.text.languages import NAMES


@dataclass
class Prepared(Accounted):
    covariates: pd.DataFrame
    design: Design
    notices: list[str]
    # Why an analysis is not done, by its name.
    withheld: dict[str, str] = field(default_factory=dict)
    stance_covariate: str | None = None
    codes: dict[str, pd.DataFrame] = field(default_factory=dict)  # the time and the labels
    frequency: np.ndarray | None = None  # of each word, where R counted them


def prepare(table: Table, settings: Settings) -> Prepared:
    """Account for the rows, and refuse what cannot be fitted."""
    for name in settings.covariate:  # before the slow part
        table.column(name)
    return complete(table, settings, account(table, settings))


def complete(table: Table, settings: Settings, found: Accounted) -> Prepared:
    coded = set(map(table.column, settings.categorical))
    in_formula = (
        list(map(table.column, formula_columns(settings.formula))) if settings.formula else []
    )
    names = dict.fromkeys([*map(table.column, settings.covariate), *in_formula])
    if settings.id and (name := table.column(settings.id)) in names:
        raise UserError(f"{name!r} is the id, so it cannot be a covariate. Remove it from them.")
    covariates = pd.DataFrame(
        {name: cov.read_covariate(table, name, name in coded) for name in names}, table.cells.index
    )
    rows, kept = found.rows.copy(), found.kept
    _check_size(found, settings)
    rows["weight"] /= rows["weight"][kept].mean()
    design = design_matrix(covariates, kept)
    notices = table.notices + design_notices(covariates, design, kept)
    if settings.formula:
        design = formula_design(
            settings.formula, [covariates[name] for name in in_formula], design, kept
        )
    if not any(code in NAMES for code in found.languages) and not settings.clean_text:
        notices.append("The language is not one that we stem, so every word is counted as written.")
    if settings.id and (repeats := rows["id"][kept & (rows["id"] != "")].duplicated().sum()):
        notices.append(
            f"{repeats:,} of the answers used repeat an earlier id; each counts as its own."
        )
    prepared = Prepared(
        rows, found.corpus, found.untrimmed, found.languages, covariates, design, notices
    )
    if settings.time:
        prepared.codes["time"] = time = read_time(table, settings.time)
        if cov.blanks(time.iloc[:, 0])[kept].all():
            raise UserError(
                f"--time {settings.time!r} is blank for every answer used. Name another column."
            )
    if settings.label:
        prepared.codes["labels"] = labels = read_labels(table, settings.label)
        if not labels[kept].sum().sum():
            raise UserError(
                f"--label {settings.label[0]!r} labels no answer that is used. Name another column."
            )
    if settings.stance and settings.engine != "lda":
        opposes = (rows["stance"][kept] == "oppose").to_numpy()
        stance = table.column(settings.stance)
        prepared.stance_covariate = (
            stance if stance in names else cov.reveals(covariates[kept], opposes)
        )
    return prepared


def _check_size(found: Accounted, settings: Settings) -> None:
    rows, kept, words = found.rows, found.kept, len(found.corpus.stems)
    reasons = listed(f"{n:,} {why}" for why, n in rows["status"][~kept].value_counts().items())
    if not words and len(rows) >= limits.FEWEST_ANSWERS:
        raise UserError(
            f"No word is left: none occurs in two usable answers ({reasons}). "
            "Check that --text names the open-ended answers."
        )
    if kept.sum() < limits.FEWEST_ANSWERS:
        raise UserError(
            f"Only {kept.sum()} of {len(rows):,} answers can be used (left out: {reasons}), and a "
            f"fit needs at least {limits.FEWEST_ANSWERS}. Add answers, or check --text and "
            "the stance."
        )
    for side in SIDES if settings.stance else ():
        if not (rows["stance"][kept] == side).any():
            raise UserError(
                f"No usable answer is on the side --{side}. If that side was asked in its own "
                "column, add that column with another --text."
            )
    for size, what in (words, "distinct words"), (int(kept.sum()), "usable answers"):
        if settings.k[-1] >= size:
            remedy = f"Use --k 2-{size - 1} at most." if size > 3 else "Add more answers."
            raise UserError(f"--k {settings.k[-1]} is too many topics for {size} {what}. {remedy}")
