"""A result table as people read it: headings in words, percentages, and no long decimals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from components.markup import Content, tag
from components.widgets import table
from precompute.prose.sentences import percent

MOST_ROWS = 200
SIDES = {"support": "Supporters", "oppose": "Opponents", "neither": "Neither side"}
GROUPS = {"combined": "Both sides", "all": "Everyone"}


def plain(value: Any) -> str:
    """Any cell, with a number cut to the digits that a reader can use."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    if isinstance(value, float | np.floating):
        size = abs(float(value))
        digits = 0 if size >= 100 or size.is_integer() else 2 if size >= 1 else 3
        return f"{value:z,.{digits}f}"
    return str(value)


def points(difference: float) -> str:
    """A difference between two shares, in percentage points."""
    return f"{100 * difference:+z.1f} points"


def p_value(p: float) -> str:
    return "under 0.001" if p < 0.001 else f"{p:.3f}"


@dataclass(frozen=True)
class Column:
    heading: str
    show: Callable[[Any], str] = plain


Columns = Mapping[str, Column | str]  # by the table's own names; a string is a heading

# For a table whose chart does not say how to show it. A name that is not here is spelled out.
COMMON: Columns = {
    "k": "Number of topics",
    "topic": "Topic",
    "other": "With",
    "family": "Fitted to",
    "base": "Answers",
    "sd": "Standard deviation",
    "se": "Standard error",
    "small_base": "Few answers",
    "prevalence": Column("Share of what was written", percent),
    "share": Column("Share", percent),
    "main": Column("Main reason for", percent),
    "part": Column("Part", percent),
    "oppose_share": Column("From the opposing side", percent),
    "p": Column("p-value", p_value),
}


def readable(
    frame: pd.DataFrame, columns: Columns | None = None, names: Mapping[str, str] | None = None
) -> tuple[list[str], list[list[str]]]:
    """The headings and the rows, as text. With `columns`, only those, and in that order.

    `names` gives the study's own words for the sides.
    """
    chosen = columns or {
        name: COMMON.get(name, str(name).replace("_", " ").capitalize()) for name in frame.columns
    }
    shown = {
        name: Column(one) if isinstance(one, str) else one
        for name, one in chosen.items()
        if name in frame
    }
    sides = SIDES | GROUPS | dict(names or {})

    def cells(name: str, column: Column) -> list[str]:
        words = sides if name in ("side", "family", "leans") else {}
        return [
            "" if pd.isna(value) else words.get(value) or column.show(value)
            for value in frame[name].astype(object)
        ]

    rows = zip(*(cells(name, column) for name, column in shown.items()), strict=True)
    return [column.heading for column in shown.values()], list(map(list, rows))


def frame_table(
    label: str,
    frame: pd.DataFrame,
    columns: Columns | None = None,
    names: Mapping[str, str] | None = None,
) -> Content:
    """Any result table, or the top of a long one."""
    headings, rows = readable(frame.head(MOST_ROWS), columns, names)
    kinds = (frame[name].dtype.kind for name in columns or frame.columns if name in frame)
    numeric = [place for place, kind in enumerate(kinds) if kind in "fiu"]
    rest = len(frame) > MOST_ROWS and tag(
        "p", f"The first {MOST_ROWS} of {len(frame):,} rows. The CSV has all.", class_="small"
    )
    return tag("div", table(label, headings, rows, numeric, "scrolls"), rest)
