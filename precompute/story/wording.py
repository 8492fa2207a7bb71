"""The phrases that many slides share, and rows of a result table as a series of bars."""

import re
import textwrap
from operator import itemgetter
from typing import Any

import pandas as pd

from precompute import limits
from precompute.coding import Coding
from precompute.coding.records import Record
from precompute.errors import listed
from precompute.prose.sentences import interval, percent
from precompute.story.slide import Series
from precompute.study.notes import Grouping
from precompute.study.reader import Study, remembered
from precompute.survey.covariates import MISSING

MOST_BARS = 8
LONGEST_NAME = 70  # characters, in a title
NUMBER_WORDS = "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"
BARE_CODE = re.compile(r"-?\d\d?")  # a level such as 6
COLUMN_CODE = re.compile(r"[^\W\d]{0,4}_?\d[\w.]*")  # a column such as P30 or Q4_1
MARGINS = "Thin lines show the margin of error."
DOUBT = "It includes doubt about what the reason covers, but the gap is more than chance."
READINGS = {
    "share": "How much of what {who} wrote is about {what}.",
    "main": "How many {who} give {what} as their main one.",
    "mentions": "How many {who} mention {what}.",
}
METHODS = {
    "share": "A topic model (the Structural Topic Model, with {k} topics) estimates how much of "
    "each answer is about each topic. A figure is the mean of that share.",
    "main": "A topic model (the Structural Topic Model, with {k} topics) estimates how much of "
    "each answer is about each topic. A figure counts the answers whose largest topic it is.",
    "mentions": "Answers were coded with the analyst's codebook, by a person or by a classifier "
    "taught by one. An answer can have several codes. Where a random sample was checked, a figure "
    "is corrected for the classifier's errors in that sample.",
}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_words(count: int) -> str:
    return NUMBER_WORDS[count] if count < len(NUMBER_WORDS) else f"{count:,}"


def figure(row: Any) -> str:
    """A row's percentage, and its interval in brackets."""
    span = interval(row["low"], row["high"])
    return percent(row["share"]) + (span and f" ({span})")


def named(name: str) -> str:
    """A reason's name as it stands in a title."""
    if len(name) > LONGEST_NAME:
        name = textwrap.wrap(name, LONGEST_NAME)[0].rstrip(" ,;") + "…"
    return f"“{name.strip('“”')}”"


def reading(coding: Coding, who: str, what: str = "each reason") -> str:
    return READINGS[coding.measure].format(who=who, what=what)


def phrase(coding: Coding, share: float) -> str:
    """Such as "28% of them mention it", where it is already clear who is meant."""
    return capital(coding.phrase(percent(share), "they" if coding.measure == "share" else "them"))


def rests_on(coding: Coding) -> str:
    """What a coding's figures rest on, for an audience. The notes have it in technical terms."""
    if coding.measure == "mentions":
        return coding.rests_on
    return "Reasons were found by computer, not checked by a person."


def weighting(study: Study) -> str:
    return "Weighted." if study.settings.weight else "Not weighted."


def footer(study: Study, base: str, coding: Coding | None = None, *more: str) -> str:
    parts = f"Base: {base}.", weighting(study), rests_on(coding) if coding else "", *more
    return " ".join(filter(None, parts))


def method(coding: Coding, *more: str) -> str:
    lines = [METHODS[coding.measure].format(k=coding.k), coding.rests_on, *more]
    return "\n".join(filter(None, lines))


def spelled_out(table: pd.DataFrame, label: str, column: str = "share") -> str:
    """Each row's figure with its interval, for the speaker's notes."""
    prefix = "" if column == "share" else f"{column}_"
    columns = (table[name].tolist() for name in (label, column, f"{prefix}low", f"{prefix}high"))
    lines = [
        f"{name}: {percent(value)} ({interval(low, high) or 'no interval'})"
        for name, value, low, high in zip(*columns, strict=True)
        if pd.notna(value)
    ]
    return "\n".join(["Figures, with 95% intervals:", *lines])


def series(name: str, table: pd.DataFrame, tone: str = "accent") -> Series:
    value, low, high = (tuple(map(float, table[part])) for part in ("share", "low", "high"))
    return Series(name, value, tone, low, high)


def large_groups(table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The rows of groups that are large enough to show a room, and a note on any others."""
    levels, small = table["level"].to_numpy(), table["small_base"].to_numpy()
    unknown = levels == MISSING
    names = list(dict.fromkeys(levels[small & ~unknown]))
    few = listed(names) if len(", ".join(names)) < 80 else f"{len(names)} groups"
    left_out = [
        *[f"{few} (under {limits.THIN} people)"] * bool(names),
        *["those who did not say"] * bool(unknown.any()),
    ]
    return table[~small & ~unknown], f"Not shown: {'; '.join(left_out)}." * bool(left_out)


def extremes(rows: list[Record], column: str) -> tuple[Record, Record]:
    """The rows with the lowest and the highest figure."""
    ordered = sorted((row for row in rows if pd.notna(row[column])), key=itemgetter(column))
    return ordered[0], ordered[-1]


def level_name(study: Study, by: str, level: str) -> str:
    """A level that is only a number is given with its column's name."""
    return f"{study.caption(by)} {level}" if BARE_CODE.fullmatch(level) else level


def group_labels(study: Study, by: str, table: pd.DataFrame) -> tuple[str, ...]:
    return tuple(
        f"{level_name(study, by, level)} ({base:,} people)"
        for level, base in zip(table["level"].tolist(), table["base"].tolist(), strict=True)
    )


def is_in_codes(study: Study, by: str) -> bool:
    """Whether an audience could not read a covariate: it is called "P30", or its levels 1 to 6.

    Once the user has reworded a column, its numbers are taken to be meant.
    """
    return by in study.covariates and _is_in_codes(study, by, study.notes.groups.get(by))


@remembered(256)
def _is_in_codes(study: Study, by: str, grouping: Grouping | None) -> bool:
    grouping = grouping or Grouping()
    if not grouping.name and COLUMN_CODE.fullmatch(study.caption(by)):
        return True
    levels = study.levels(by).cat.categories.drop(MISSING, errors="ignore")
    return grouping == Grouping() and all(map(BARE_CODE.fullmatch, levels))
