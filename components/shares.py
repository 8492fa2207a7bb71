"""Shares by topic: of a word's uses, or of one answer."""

import pandas as pd

from components.axes import axis, rows_axis
from components.chart import Chart
from components.tables import Column, Columns
from components.theme import figure
from components.traces import hover, picks
from precompute.prose.sentences import percent


def shares_chart(id: str, title: str, reading: str, table: pd.DataFrame, column: str) -> Chart:
    """A bar for each topic."""
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": list(table[column]),
        "y": list(range(len(table))),
        **picks("topic", table["topic"]),
        **hover(f"{share:.1%}" for share in table[column]),
    }
    drawn = figure(
        [trace],
        xaxis=axis("", tickformat=".0%"),
        yaxis=rows_axis(list(table["name"])),
        margin={"t": 10},
        bargap=0.35,
    )
    columns: Columns = {"topic": "Topic", "name": "Name", column: Column("Share", percent)}
    return Chart(id, title, reading, "", drawn, table, 80 + 30 * max(len(table), 3), columns)
