"""From a table and settings to everything that a fit needs, or the reason why it cannot be done."""

from dataclasses import dataclass, field
from os import PathLike

import numpy as np
import pandas as pd

from precompute import limits
from precompute.accounting import Accounted, account
from precompute.errors import UserError, listed, quoted
from precompute.meaning import Report, quietly
from precompute.meaning.choice import choose_reading
from precompute.meaning.reading import EarlierReading, Meaning, read_meaning
from precompute.settings import Settings
from precompute.survey import covariates as cov
from precompute.survey.columns import Reading, read_column
from precompute.survey.design import Design, design_matrix, design_notices
from precompute.survey.formula import formula_columns, formula_design
from precompute.survey.respondents import SIDES
from precompute.survey.table import Table
from precompute.survey.time_and_labels import read_labels, read_time
from precompute.text.languages import NAMES
from precompute.withheld import Withheld

EXTREME_WEIGHT = 25  # times the median; raked weights are usually trimmed at about 5


@dataclass
class Prepared(Accounted):
    settings: Settings  # with `read` filled in
    covariates: pd.DataFrame
    design: Design
    notices: list[str]
    withheld: Withheld = field(default_factory=dict)
    stance_covariate: str | None = None
    codes: dict[str, pd.DataFrame] = field(default_factory=dict)  # the time and the labels
    readings: list[Reading] = field(default_factory=list)  # of each covariate, time and weight
    meaning: Meaning | None = None  # unless the answers are read by words
    frequency: np.ndarray | None = None  # of each word, where R counted them


def prepare(
    table: Table,
    settings: Settings,
    out: str | PathLike[str] | None = None,
    report: Report = quietly,
    threads: int | None = None,
    earlier: EarlierReading | None = None,
) -> Prepared:
    """Account for the rows, read their meaning if that is wanted, and refuse what cannot be fitted.

    Parameters
    ----------
    table : Table
        The survey, from `read_table`.
    settings : Settings
    out : path, optional
        The study's folder. A refit reads by words if the study there did.
    report : callable, optional
        Is told the stage and the fraction done of a download or of the encoding.
    threads : int, optional
        For the encoding; by default all cores.
    earlier : EarlierReading, optional
        An earlier study's answers and their meaning, which are then not encoded again.

    Returns
    -------
    Prepared
        Each row's status, the counts, the covariates and how each was read, and notices.
    """
    _read_covariates(table, settings)  # any mistake in them is told before the slow part
    settings, notices = choose_reading(table, settings, out, report)
    accounted, meaning = account(table, settings), None
    if settings.read == "meaning":
        complete(table, settings, accounted)  # and any other, before the slowest
        meaning = read_meaning(accounted.rows, settings, report, threads, earlier)
    prepared = complete(table, settings, accounted)
    prepared.meaning, prepared.notices = meaning, notices + prepared.notices
    return prepared


def complete(table: Table, settings: Settings, accounted: Accounted) -> Prepared:
    readings = _read_covariates(table, settings)
    covariates = pd.concat([table.cells[[]], *(reading.table for reading in readings)], axis=1)
    rows, kept = accounted.rows.copy(), accounted.kept
    _check_size(accounted, settings)
    rows["weight"] /= rows["weight"][kept].mean()
    design = plain = design_matrix(covariates, kept)
    if settings.formula:
        columns = [covariates[name] for name in _in_formula(table, settings)]
        design = formula_design(settings.formula, columns, plain, kept)
    notices = table.notices + design_notices(covariates, plain, kept)
    notices += _joined_questions(table, settings)
    if not any(code in NAMES for code in accounted.languages) and not settings.clean_text:
        notices.append("The language is not one that we stem, so every word is counted as written.")
    if settings.id and (repeats := rows["id"][kept & (rows["id"] != "")].duplicated().sum()):
        notices.append(
            f"{repeats:,} of the answers used repeat an earlier id; each counts as its own."
        )
    prepared = Prepared(
        rows,
        accounted.corpus,
        accounted.untrimmed,
        accounted.languages,
        settings,
        covariates,
        design,
        notices,
    )
    prepared.readings = readings
    if settings.weight:
        readings.append(read_column(table, settings.weight, settings, "weight"))
        notices += _extreme_weights(table, readings[-1], kept)
    if settings.time:
        readings.append(time := read_time(table, settings.time, settings))
        prepared.codes["time"] = time.table
        if cov.blanks(time.values)[kept].all():
            raise UserError(
                f"--time {settings.time!r} is blank for every answer used. Name another column."
            )
    if settings.label:
        prepared.codes["labels"] = labels = read_labels(table, settings)
        if not labels[kept].sum().sum():
            raise UserError(
                f"--label {settings.label[0]!r} labels no answer that is used. Name another column."
            )
    if settings.stance and settings.engine != "lda":
        opposes = (rows["stance"][kept] == "oppose").to_numpy()
        stance = table.column(settings.stance)
        prepared.stance_covariate = (
            stance if stance in covariates else cov.reveals(covariates[kept], opposes)
        )
    return prepared


def _in_formula(table: Table, settings: Settings) -> list[str]:
    return list(map(table.column, formula_columns(settings.formula))) if settings.formula else []


def _read_covariates(table: Table, settings: Settings) -> list[Reading]:
    in_formula = _in_formula(table, settings)
    names = dict.fromkeys([*map(table.column, settings.covariate), *in_formula])
    if settings.id and (name := table.column(settings.id)) in names:
        raise UserError(f"{name!r} is the id, so it cannot be a covariate. Remove it from them.")
    readings = [read_column(table, name, settings) for name in names]
    for reading in readings:
        if reading.kind == "ticks" and reading.name in in_formula:
            raise UserError(
                f"{reading.name!r} holds several ticks in a cell, so it cannot be in --formula. "
                "Make it a plain covariate, or read it as a category."
            )
    return readings


def _joined_questions(table: Table, settings: Settings) -> list[str]:
    """Several columns of answers are for sides that were asked apart, so few fill in two."""
    names = list(dict.fromkeys(map(table.column, settings.text)))
    filled = (table.cells[names] != "").sum(axis=1)
    several, anyone = (filled > 1).sum(), (filled > 0).sum()
    if 2 * several <= anyone:
        return []
    return [
        f"{several:,} of the {anyone:,} people who answered filled in "
        f"{'both' if len(names) == 2 else 'more than one of'} {quoted(names)}, and each one's "
        "answers were joined. If these are different questions, name each with --question "
        "instead, so that it gets its own topics."
    ]


def _extreme_weights(table: Table, weights: Reading, kept: np.ndarray) -> list[str]:
    used = weights.values[kept]
    extreme = used[used > EXTREME_WEIGHT * used.median()].sort_values(ascending=False)
    if extreme.empty:
        return []
    row = extreme.index[0]
    others = f" {len(extreme) - 1:,} more are extreme too." if len(extreme) > 1 else ""
    return [
        f"The weight {table[weights.name][row]!r} in row {row + 1:,} is "
        f"{used[row] / used.median():,.0f} times the median, so that one answer counts for "
        f"{used[row] / used.sum():.0%} of all.{others} If it is a slip or a code, correct it or "
        "mark it as missing."
    ]


def _check_size(accounted: Accounted, settings: Settings) -> None:
    rows, kept, words = accounted.rows, accounted.kept, len(accounted.corpus.stems)
    reasons = listed(f"{n:,} {why}" for why, n in rows["status"][~kept].value_counts().items())
    by_words = settings.read != "meaning"
    if by_words and not words and len(rows) >= limits.FEWEST_ANSWERS:
        raise UserError(
            f"No word is left: none occurs in two usable answers ({reasons}). "
            "Check that --text is the column of open-ended answers."
        )
    if kept.sum() < limits.FEWEST_ANSWERS:
        raise UserError(
            f"Only {kept.sum()} of {len(rows):,} answers can be used (left out: {reasons}), and a "
            f"fit needs at least {limits.FEWEST_ANSWERS}. Add answers, or check --text and "
            "the stance."
        )
    for side in SIDES if settings.stance else ():
        if not (rows["stance"][kept] == side).any():
            own = rows["status"][rows["stance"] == side].value_counts()
            raise UserError(
                f"None of the {own.sum():,} {settings.side_names[side]} has an answer that can be "
                f"used ({listed(f'{n:,} {why}' for why, n in own.items())}). If that side was "
                "asked in its own column, add that column to --text."
            )
    sizes = [(words, "distinct words")] * by_words + [(int(kept.sum()), "usable answers")]
    for size, what in sizes:
        if settings.k[-1] >= size:
            remedy = f"Set --k to 2-{size - 1} at most." if size > 3 else "Add more answers."
            raise UserError(f"--k {settings.k[-1]} is too many topics for {size} {what}. {remedy}")
