"""A category's percentage over time, with the user's events."""

from typing import Any

import pandas as pd

from components import theme
from components.axes import axis, upright
from components.chart import Chart
from components.effects import category_picks, interval_columns
from components.tables import Column
from components.text import safe, shorten
from components.theme import figure
from components.traces import curve, hover
from precompute import limits
from precompute.coding import Coding
from precompute.prose.sentences import percent


def trend_chart(
    trends: pd.DataFrame,
    coding: Coding,
    category: str,
    events: list[tuple[Any, str]],
    time: str,
    undated: int,
    footing: str,
) -> Chart:
    """The category with this id, over faint lines for the others."""
    series = trends[trends["category"] == category]
    named = series["start"].map(type).eq(str).all()  # waves, which have an order but no distance
    places = {period: place for place, period in enumerate(series["period"])}

    def across(values: Any) -> list[Any]:
        return [
            places[value] if named else str(value) if isinstance(value, pd.Timestamp) else value
            for value in values
        ]

    faint = [
        {
            "x": across(own["start"]),
            "y": list(own["share"]),
            "mode": "lines",
            "line": {"color": theme.BAND, "width": 1.5},
            "showlegend": False,
        }
        | hover([safe(own["name"].iloc[0])] * len(own))
        | category_picks(coding, own)
        for _, own in trends[trends["category"] != category].groupby("category")
    ]
    band, line = curve(across(series["start"]), series, markers=True)
    line["marker"] = {
        "size": 8,
        "symbol": ["circle-open" if small else "circle" for small in series["small_base"]],
    }
    line["hovertext"] = [
        f"{safe(period)}: {text}, {answers:,} answers"
        for period, text, answers in zip(
            series["period"], line["hovertext"], series["answers"], strict=True
        )
    ]
    events = [(when, what) for when, what in events if not named or when in places]
    moments = across([when for when, _ in events])
    labels = [
        {
            "x": x,
            "y": 1 - 0.06 * (i % 3),
            "yref": "paper",
            "text": safe(shorten(what, 40)),
            "showarrow": False,
            "xanchor": "left",
        }
        for i, (x, (_, what)) in enumerate(zip(moments, events, strict=True))
    ]
    ticks = (
        {"tickvals": list(places.values()), "ticktext": list(map(safe, places))} if named else {}
    )
    measured = "Share of all words" if coding.measure == "share" else coding.axis_title
    reading = [
        "Its share of all words" if coding.measure == "share" else "How many mention it",
        f" in each period, with a 95% band. Grey lines are the other {coding.kind}.",
        f" Hollow dots rest on under {limits.THIN} answers." if series["small_base"].any() else "",
        f" Answers with no {time} ({undated:,}) are left out." if undated else "",
    ]
    return Chart(
        "trend",
        f"“{series['name'].iloc[0]}” over time",
        "".join(reading),
        footing,
        figure(
            [*faint, band, line],
            xaxis=axis(time, **ticks),
            yaxis=axis(measured, tickformat=".0%", rangemode="tozero"),
            shapes=[upright(x, theme.NEUTRAL, "dash") for x in moments],
            annotations=labels,
            margin={"t": 10},
        ),
        series.drop(columns="start"),
        "max(380px, 100vh - 360px)",
        {
            "period": "Period",
            "share": Column(measured, percent),
            **interval_columns(),
            "answers": "Answers",
        },
    )
