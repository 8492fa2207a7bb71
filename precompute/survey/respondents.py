"""One record for each row of the file: its id, answer, side and weight."""

import re

import numpy as np
import pandas as pd

from precompute.errors import UserError, nearest
from precompute.settings import Settings
from precompute.survey.columns import read_column
from precompute.survey.qualtrics import PREVIEW, SPAM, UNFINISHED, platform_status
from precompute.survey.table import Table
from precompute.survey.values import key, levels

SIDES = "support", "oppose"
NEITHER = "neither"
KEPT = "kept"
NEITHER_SIDE = "neither side"
NON_ANSWER = "non-answer"
NO_REASON = "no reason given"
NO_WEIGHT = "no weight"
NOT_RESPONDENTS = PREVIEW, SPAM, UNFINISHED, NO_WEIGHT
RANGE = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*\.\.\s*(-?\d+(?:\.\d+)?)\s*")  # as 60..100


def respondents(table: Table, settings: Settings) -> pd.DataFrame:
    """`status` is blank unless there is already a reason to leave the row out."""
    rows = pd.DataFrame({"row": np.arange(1, len(table) + 1)})
    rows["id"] = table[settings.id] if settings.id else rows["row"].astype(str)
    rows["text"] = answers(table, settings.text) if settings.text else ""
    rows["cut"] = np.any([_was_cut(table[name]) for name in settings.text], axis=0)
    rows["stance"] = _stances(table, settings)
    rows["stance_value"] = levels(table[settings.stance]) if settings.stance else ""
    rows["weight"] = _weights(table, settings.weight, settings) if settings.weight else 1.0
    status = platform_status(table, settings.keep_unfinished)
    status[(status == "") & ~(rows["weight"] > 0)] = NO_WEIGHT
    rows["status"] = pd.Series(status, dtype=str)
    return rows


def answers(table: Table, columns: tuple[str, ...]) -> pd.Series:
    first, *others = (table[name] for name in dict.fromkeys(map(table.column, columns)))
    for other in others:
        first = (first + "\n" + other).str.strip()
    text = first.str.replace(r"(_x000D_|\r)\n?", "\n", regex=True)
    accented = ~text.str.isascii()
    return text.mask(accented, text[accented].str.normalize("NFC"))


def _was_cut(column: pd.Series) -> np.ndarray:
    """Answers piled up at the greatest length were cut there; one less is a trimmed space."""
    lengths = column.drop_duplicates().str.len()
    longest = lengths.max()
    piled, below = (lengths >= longest - 1).sum(), lengths.between(longest - 11, longest - 2).sum()
    cut = longest >= 50 and piled >= max(3, below)
    return np.asarray(cut & (column.str.len() >= longest - 1))


def _stances(table: Table, settings: Settings) -> np.ndarray:
    stance = np.full(len(table), NEITHER, object)
    if not settings.stance:
        return stance
    name = table.column(settings.stance)
    for side, values in zip(SIDES, (settings.support, settings.oppose), strict=True):
        for value in values:
            chosen = rows_with_stance(table, name, value, settings)
            if not chosen.any():
                near = nearest(value, [v for v in table[name].value_counts().index[:500] if v])
                raise UserError(
                    f"No row of {name!r} has the value {value!r}. The nearest are {near}."
                )
            if not np.isin(stance[chosen], [NEITHER, side]).all():
                raise UserError(
                    f"{value!r} counts as both support and oppose. Give it to one side."
                )
            stance[chosen] = side
    return stance


def rows_with_stance(table: Table, name: str, value: str, settings: Settings) -> pd.Series:
    """Which rows have this label, or else this code, or else a number in this range."""
    for column in table[name], table.codes.get(name, table[name]):
        if same := [cell for cell in column.unique() if key(cell) == key(value)]:
            return column.isin(same)
    if span := RANGE.fullmatch(value):
        scores = read_column(table, name, settings, "score").values
        return scores.between(*sorted(map(float, span.groups())))
    return pd.Series(False, table.cells.index)


def _weights(table: Table, name: str, settings: Settings) -> pd.Series:
    weights = read_column(table, name, settings, "weight").values
    table.refuse(name, weights < 0, "is negative. Correct it, or blank it to leave the row out.")
    return weights
