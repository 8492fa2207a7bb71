"""Whose reason each category is: as a chart of all sides, and as one group's ranking."""

import numpy as np
import pandas as pd

from components.axes import axis, topics_height
from components.chart import Chart
from components.effects import CLEAR, category_axis, category_picks, interval_columns
from components.markup import Content, tag
from components.tables import Column, p_value
from components.theme import figure, side_marker
from components.traces import dots
from components.widgets import go
from precompute.coding import Coding
from precompute.coding.records import Record
from precompute.prose.sentences import interval, percent


def reasons_chart(
    reasons: pd.DataFrame, coding: Coding, names: dict[str, str], tested: bool, footing: str
) -> Chart:
    """`reasons` has a row for each category and side. A coding of main reasons shows `main`."""
    measure, main = coding.measure, coding.measure == "main"
    value, low, high = ("main", "main_low", "main_high") if main else ("share", "low", "high")
    wide = reasons.pivot(index="category", columns="side", values=value)
    order = (wide["oppose"] - wide["support"]).sort_values().index
    named = reasons.drop_duplicates("category").set_index("category").loc[order]
    clicks = category_picks(coding, named.reset_index())
    traces = []
    for side, shift in zip(names, (-0.16, 0.16, 0), strict=True):
        if len(own := reasons[reasons["side"] == side]):
            own = own.set_index("category").loc[order].set_axis(np.arange(len(order)) + shift)
            name = f"{names[side]} ({own['base'].iloc[0]:,})"
            marker = side_marker(side)
            traces.append(
                dots(own, (value, low, high), own["name"], ".1%", name, **marker) | clicks
            )
    stars = tested and not main
    readings = {
        "share": "How much of what each side wrote is about it.",
        "main": "How many on each side have it as the largest topic of their answer, even where "
        "that is under half of the answer.",
        "mentions": "How many on each side mention it.",
    }
    return Chart(
        "main-reasons" if main else "reasons",
        "For how many is it the main reason?" if main else "Whose reason is it?",
        f"{readings[measure]} {CLEAR}" if stars else readings[measure],
        f"Lines are 95% intervals. {footing}",
        figure(
            traces,
            xaxis=axis(coding.axis_title, tickformat=".0%", rangemode="tozero"),
            yaxis=category_axis(named["name"], (named["leans"] != "") & stars),
        ),
        reasons.drop(columns=["index", "family"], errors="ignore"),
        topics_height(len(order)),
        {
            "name": "Reason",
            "side": "Side",
            value: Column(coding.axis_title, percent),
            **interval_columns(low, high),
            "base": "Answers",
            **({"leans": "Belongs to", "p": Column("p-value", p_value)} if stars else {}),
        },
    )


def ranking(rows: list[Record], side: str, widest: float) -> Content:
    """One group's categories as bars, on a scale that ends at `widest`.

    Each row has a `note` to show beneath its name, the address `link` that opens it, and
    whether it is `rough`.
    """

    def along(share: float) -> str:
        return f"{100 * share / widest:.1f}%"

    def item(row: Record) -> Content:
        share, low, high = (float(row[name]) for name in ("share", "low", "high"))
        span = interval(low, high)
        whisker = span and tag("u", style=f"left:{along(low)};width:{along(high - low)}")
        return tag(
            "li",
            tag(
                "span",
                go(row["name"], **row["link"]),
                row["rough"] and tag("em", "rough"),
            ),
            tag("b", percent(share)),
            tag("span", tag("i", style=f"width:{along(share)}"), whisker, class_="track"),
            tag("small", span),
            row["note"] and tag("p", row["note"]),
        )

    return tag("ol", map(item, rows), class_=f"ranking {side}")
