"""Rank-abundance curves."""

from typing import Any

import pandas as pd

from components import theme
from components.axes import axis
from components.chart import Chart
from components.text import safe
from components.theme import figure
from components.traces import broken_line

FIXED = {"automargin": False}  # the ticks' width is known, and measuring it takes a second pass


def _bundle(
    table: pd.DataFrame, by: str, value: str, chosen: str, names: tuple[str, str]
) -> list[dict[str, Any]]:
    """Faint lines by rank, and the chosen one in colour."""
    own, others = table[table[by] == chosen], table[table[by] != chosen]
    return [
        {
            "x": broken_line(others, by, "rank"),
            "y": broken_line(others, by, value),
            "mode": "lines",
            "line": {"color": "rgba(134,140,150,0.5)", "width": 1},
            "name": names[1],
            "hoverinfo": "skip",
        },
        {
            "x": list(own["rank"]),
            "y": list(own[value]),
            "mode": "lines",
            "line": {"color": theme.ACCENT, "width": 3},
            "name": safe(names[0]),
            "hoverinfo": "x+y",
        },
    ]


def topic_abundance_chart(table: pd.DataFrame, topic: pd.Series) -> Chart:
    return Chart(
        "topic-abundance",
        "How many words carry a topic?",
        "A steep line is a topic of a few words; a flat one spreads over many.",
        "Rank-abundance of words.",
        figure(
            _bundle(table, "topic", "probability", topic["topic"], (topic["name"], "Other topics")),
            xaxis=axis("Rank of the word", type="log", dtick=1, **FIXED),
            yaxis=axis("Probability", type="log", range=[-5, 0], dtick=1, tickformat="~%", **FIXED),
            margin={"l": 72},
        ),
        table,
        420,
    )


def document_abundance_chart(table: pd.DataFrame) -> Chart:
    return Chart(
        "document-abundance",
        "How many topics carry an answer?",
        "An answer's largest share, its second largest, and so on.",
        "Rank-abundance of topics.",
        figure(
            _bundle(table, "answer", "share", "mean", ("Mean of all answers", "A few at random")),
            xaxis=axis("Rank of the topic", tickformat="d", **FIXED),
            yaxis=axis("Share", tickformat=".0%", **FIXED),
        ),
        table,
        420,
    )
