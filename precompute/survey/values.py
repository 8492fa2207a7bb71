"""What a cell's text means: a level, a number or a date."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from precompute.errors import UserError

# Among numbers or dates these stand for a missing one. Among words they are words.
NO_NUMBER = re.compile(
    r"|[-–—.?]+|#?n/?a|nan|null|none|nil|missing|unknown|refus.*|no answer"
    r"|not (applicable|asked|sure)"
    r"|(i )?(don.?t|do not) know.*|dk|prefer not.*|skipped|k\.? ?a\.?|keine angabe|weiss nicht"
    r"|#(div/0!|value!|ref!|null!|num!)"
)
UNITS = re.compile(r"[\s$€£¥%'’]|\b(usd|eur|gbp|chf|cad)\b")
WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")
FULL_STOP = re.compile(r"[^\W\d]{2}\.")
DAY_MONTH = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)\b.*")
OTHER_DATE = re.compile(
    r"\d{4}[-/]\d\d?([-/]\d\d?([ t].*)?)?"
    r"|(\d\d?[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"[a-z]*\.?[ -](\d\d?,? )?\d{4}\b.*"
)


def key(text: str) -> str:
    """Equal for values that differ only in case, spacing, quote style, or a trailing . or .0."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())
    if number := WHOLE_NUMBER.fullmatch(text):
        return number[1]
    return text[:-1] if FULL_STOP.fullmatch(text[-3:]) else text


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
    return column.map({value: key(value) for value in column.unique()})


def levels(column: pd.Series) -> pd.Series:
    """Each value in the commonest spelling of its level."""
    spellings: dict[str, str] = {}
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return column.map({value: spellings.setdefault(key(value), value) for value in counts.index})


def numbers(column: pd.Series, decimal_comma: bool = False) -> tuple[pd.Series, list[str]]:
    """The column's numbers, and the values that are neither a number nor missing."""
    distinct = {v: UNITS.sub("", key(v)).replace("−", "-") for v in _filled(column)}
    comma = _comma_is_decimal(list(distinct.values()), decimal_comma)
    grouped = (
        r"-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?" if comma else r"-?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?"
    )
    plain = [
        (text.replace("." if comma else ",", "") if re.fullmatch(grouped, text) else text)
        for text in distinct.values()
    ]
    texts = pd.Series([text.replace(",", ".") if comma else text for text in plain], list(distinct))
    parsed = pd.to_numeric(texts, errors="coerce").astype(float).replace([np.inf, -np.inf], np.nan)
    return column.map(parsed).astype(float), list(parsed.index[parsed.isna()])


def _filled(column: pd.Series) -> list[str]:
    return [value for value in column.unique() if not NO_NUMBER.fullmatch(key(value))]


def _comma_is_decimal(texts: list[str], by_default: bool) -> bool:
    def some(pattern: str) -> bool:
        return any(map(re.compile(pattern).fullmatch, texts))

    if some(r"-?[\d.]*,(\d\d?|\d{4,})|-?(0|\d{4,}|\d+\.\d{3}),\d+|-?\d+(\.\d{3}){2,}"):
        return True
    return by_default and not some(r"-?[\d,]*\.(\d\d?|\d{4,})|-?0\.\d+|-?\d+(,\d{3}){2,}")


def dates(column: pd.Series) -> pd.Series | None:
    """The column's dates, or None where it holds something else."""
    filled = _filled(column)
    parts = [DAY_MONTH.fullmatch(value) for value in filled]
    if not filled or not all(
        part or OTHER_DATE.fullmatch(key(value)) for part, value in zip(parts, filled, strict=True)
    ):
        return None
    numeric = [part for part in parts if part]
    day_first = any(int(part[1]) > 12 or part[2] == "." for part in numeric)
    month_first = any(int(part[3]) > 12 for part in numeric)
    if day_first == month_first and (unclear := [p[0] for p in numeric if p[1] != p[3]]):
        raise UserError(
            f"In {column.name!r}, {unclear[0]!r} could be day/month or month/day. "
            "Save the dates as year-month-day."
        )
    parsed = pd.Series(pd.NaT, filled, dtype="datetime64[us, UTC]")
    for chosen in np.array([part is None for part in parts]), np.array(list(map(bool, parts))):
        texts = parsed.index[chosen]
        first = day_first and bool(len(texts)) and bool(DAY_MONTH.fullmatch(texts[0]))
        parsed[chosen] = pd.to_datetime(
            texts, format="mixed", dayfirst=first, errors="coerce", utc=True
        )
    if parsed.isna().mean() > 0.5:
        return None
    if parsed.isna().any():
        raise UserError(
            f"In {column.name!r}, {parsed.isna().idxmax()!r} is not a date. Correct it."
        )
    return parsed.dt.tz_localize(None).reindex(column).set_axis(column.index)
