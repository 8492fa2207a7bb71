"""What a survey holds about each row, and the same read from another file, ready to compare."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.errors import UserError
from precompute.study.reader import Study
from precompute.survey.columns import read_column
from precompute.survey.qualtrics import platform_status
from precompute.survey.respondents import NO_WEIGHT, NOT_RESPONDENTS, answers
from precompute.survey.table import Table
from precompute.survey.time_and_labels import read_labels
from precompute.survey.values import keys

STATUS = "(finished, preview or spam)"


@dataclass
class Records:
    """A row for each row of a file. The frames hold text, under the columns' names."""

    answers: pd.DataFrame  # a column for each question
    background: pd.DataFrame
    ids: pd.Series  # blank where there is none
    weights: pd.DataFrame  # one column or none; only their ratios mean anything

    @classmethod
    def blank(cls, rows: int) -> "Records":
        index = pd.RangeIndex(rows)
        texts, background, weights = (pd.DataFrame(index=index) for _ in range(3))
        return cls(texts, background, pd.Series("", index, str), weights)

    def __len__(self) -> int:
        return len(self.ids)


def paired_records(questions: list[Study], table: Table) -> tuple[Records, Records]:
    """The survey's records and the file's, in the columns that both have."""
    old, new = Records.blank(len(questions[0].rows)), Records.blank(len(table))
    for study in questions:
        settings, rows = study.settings, study.rows
        if settings.text and all(map(table.has, settings.text)):
            as_exported = rows["unrepaired"].where(rows["unrepaired"] != "", rows["text"])
            old.answers[study.question_name] = as_exported
            new.answers[study.question_name] = answers(table, settings.text)
        if settings.stance and table.has(settings.stance):
            old.background[settings.stance] = keys(rows["stance_value"])
            new.background[settings.stance] = keys(table[settings.stance])
    first = questions[0]
    _add_background(first, table, old, new)
    if first.settings.id and table.has(first.settings.id):
        old.ids, new.ids = first.rows["id"], table[first.settings.id]
    return old, new


def _add_background(study: Study, table: Table, old: Records, new: Records) -> None:
    settings, rows = study.settings, study.rows
    by_platform = rows["status"].isin(set(NOT_RESPONDENTS) - {NO_WEIGHT})
    old.background[STATUS] = rows["status"].where(by_platform, "")
    new.background[STATUS] = platform_status(table, settings.keep_unfinished).astype(str)
    for name, stored, values in _read_again(study, table):
        old.background[name], new.background[name] = _as_text(stored), _as_text(values)
    if settings.label and all(map(table.has, settings.label)):
        name, labels = " + ".join(settings.label), read_labels(table, settings)
        old.background[name], new.background[name] = map(_listed, (study.table("labels"), labels))
    if settings.weight and table.has(settings.weight):
        old.weights[settings.weight] = rows["weight"]
        new.weights[settings.weight] = read_column(
            table, settings.weight, settings, "weight"
        ).values


def _read_again(study: Study, table: Table) -> list[tuple[str, pd.Series, pd.Series]]:
    """The name, the stored values and the file's values of each covariate, group and time."""
    settings = study.settings
    named = [*settings.covariate, *settings.group_by, *study.covariates]
    columns = [(name, "covariate") for name in dict.fromkeys(named) if table.has(name)]
    stored = {"covariate": study.covariates}
    if settings.time and table.has(settings.time):
        columns.append((settings.time, "time"))
        stored["time"] = study.table("time")
    pairs = []
    for name, role in columns:
        try:
            read = read_column(table, name, settings, "time" if role == "time" else "covariate")
        except UserError:  # a fit that still uses the column will say what is wrong with it
            continue
        shared = [one for one in read.table if one in stored[role]]
        pairs += [(str(one), stored[role][one], read.table[one]) for one in shared]
    return pairs


def _listed(labels: pd.DataFrame) -> pd.Series:
    """Each row's labels as one text."""
    blank = pd.Series("", labels.index, str)
    return sum((blank.mask(labels[name] == 1, f"{name}\n") for name in sorted(labels)), blank)


def _as_text(column: pd.Series) -> pd.Series:
    codes, values = pd.factorize(column)
    return keys(pd.Series(np.array([*map(str, values), ""], object)[codes], dtype=str))
