"""Whose reason each topic is."""

import numpy as np
import pandas as pd

from components.axes import axis, rows_axis, topics_height
from components.chart import Chart
from components.effects import CLEAR
from components.text import marked, shorten
from components.theme import figure, side_marker
from components.traces import dots, picks


def reasons_chart(reasons: pd.DataFrame, names: dict[str, str], main: bool, tested: bool) -> Chart:
    """`reasons` has a row for each topic and side."""
    value, low, high = ("main", "main_low", "main_high") if main else ("share", "low", "high")
    wide = reasons.pivot(index="topic", columns="side", values=value)
    order = (wide["oppose"] - wide["support"]).sort_values().index
    traces = []
    for side, shift in zip(names, (-0.16, 0.16, 0), strict=True):
        if len(own := reasons[reasons["side"] == side]):
            own = own.set_index("topic").loc[order].set_axis(np.arange(len(order)) + shift)
            name = f"{names[side]} ({own['base'].iloc[0]:,})"
            traces.append(
                dots(own, (value, low, high), own["name"], ".1%", name, **side_marker(side))
                | picks("topic", order)
            )
            named = own[["name", "leans"]]
    stars = tested and not main
    starred = (named["leans"] != "") & stars
    labels = marked((shorten(name, 34) for name in named["name"]), starred, "★")
    if main:
        id, title = "main-reasons", "For how many is it the main reason?"
        reading = "The share of each side whose answer is more about this topic than any other."
    else:
        id, title = "reasons", "Whose reason is it?"
        reading = "How much of each side's average answer a topic makes up."
    return Chart(
        id,
        title,
        f"{reading} {CLEAR}" if stars else reading,
        "95% intervals.",
        figure(
            traces,
            xaxis=axis(
                "Share of the side" if main else "Share of the average answer",
                tickformat=".0%",
                rangemode="tozero",
            ),
            yaxis=rows_axis(labels),
        ),
        reasons.drop(columns=["index", "family"]),
        topics_height(len(order)),
    )
