"""Cells as text: when two spellings are one value, and which words mean "no answer"."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")
FULL_STOP = re.compile(r"[^\W\d]{2}\.")
NO_ANSWER = re.compile(
    r"(\(?-?\d+[.):]? )?"  # a label may repeat its code, as in "-9. Refused"
    r"([-–—.?]+|#?n[/.]?a\.?|<na>|nan|nat|null|\\n|missing.*|unknown|refus.*|declined.*|skip.*|dk"
    r"|no (answer|response|data)|not (applicable|asked|answered|ascertained|stated|sure)|inap\w*"
    r"|(i )?(don.?t|do not) know.*|(i.d |i would |i )?(prefer|rather) not.*|unsure"
    r"|k\.? ?a\.?|keine angabe|weiss nicht|nsp|(je )?ne sai[st] pas|ns/nc|no sabe.*"
    r"|#(div/0!|value!|ref!|null!|num!|name\?))"
)


def key(text: str) -> str:
    """Equal for values that differ only in case, spacing, quote style, or a trailing . or .0."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())
    if number := WHOLE_NUMBER.fullmatch(text):
        return number[1]
    return text[:-1] if FULL_STOP.fullmatch(text[-3:]) else text


def squeezed(name: str) -> str:
    """Equal for "Start Date", "start_date" and "StartDate"."""
    return re.sub(r"[\s_]", "", key(name))


def is_no_answer(text: str) -> bool:
    """Whether this is blank or a phrase such as "Refused". Among words, those are still words."""
    return not text or bool(NO_ANSWER.fullmatch(key(text)))


def as_text(value: Any) -> str:
    """A typed cell as it would be saved in a CSV file."""
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def keys(column: pd.Series) -> pd.Series:
    places, distinct = pd.factorize(column)
    keyed = pd.array(list(map(key, distinct.tolist())), dtype="str")
    return pd.Series(keyed.take(places), column.index, name=column.name)


def commonest_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """For each of these values, the commonest spelling of its level."""
    spellings: dict[str, str] = {}
    ranked = sorted(counts, key=lambda value: (-counts[value], value))
    return {value: spellings.setdefault(key(value), value) for value in ranked}


def levels(column: pd.Series) -> pd.Series:
    """Each value in the commonest spelling of its level."""
    places, distinct = pd.factorize(column)
    spelt = commonest_spellings(dict(zip(distinct, np.bincount(places), strict=True)))
    return pd.Series(distinct.map(spelt).take(places), column.index, str, column.name)


class UnclearCell(Exception):
    """A value that cannot be read, or can be read in two ways. `Table.naming_cells` locates it."""

    def __init__(self, value: str, complaint: str, *ways: str) -> None:
        self.value, self.complaint, self.ways = value, complaint, ways
