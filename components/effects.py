"""Topic prevalence by a covariate: level means, contrasts, curves, the crosstab and trends."""

from typing import Any

import pandas as pd

from components import theme
from components.axes import axis, rows_axis, rows_height, topics_height, upright
from components.chart import Chart
from components.text import marked, safe, shorten
from components.theme import figure
from components.traces import curve, dots, heat_map, hover, picks

CLEAR = (
    "★ marks a clear difference: Holm-adjusted p ≤ 0.05, and one share at least 1.2 times the "
    "other."
)
SHARE = "Share of the average answer"


def _level_names(levels: pd.DataFrame) -> list[str]:
    names = [
        f"{shorten(level, 26)} ({base:,})" for level, base in levels[["level", "base"]].to_numpy()
    ]
    return marked(names, levels["small_base"], "†")


def means_chart(levels: pd.DataFrame, by: str) -> Chart:
    """One topic's rows of the effects table."""
    levels = levels.reset_index(drop=True)
    labels = marked(_level_names(levels), levels["clear"], "★")
    return Chart(
        "level-means",
        f"“{levels['name'][0]}”, by {by}",
        "How much of each group's average answer it makes up. ★: clearly unlike "
        f"“{levels['reference'][0]}”, the largest group. †: under 30 answers.",
        "95% intervals, sandwich errors.",
        figure(
            [dots(levels, ("share", "low", "high"), levels["level"], ".1%", color=theme.ACCENT)],
            xaxis=axis(SHARE, tickformat=".0%", rangemode="tozero"),
            yaxis=rows_axis(labels),
            margin={"t": 10},
        ),
        levels,
        rows_height(len(levels)),
    )


def contrast_chart(topics: pd.DataFrame) -> Chart:
    """One level's rows of the effects table."""
    topics = topics.sort_values("difference").reset_index(drop=True)
    labels = marked((shorten(name, 32) for name in topics["name"]), topics["clear"], "★")
    trace = dots(
        topics, ("difference", "difference_low", "difference_high"), topics["name"], "+.1%"
    ) | picks("topic", topics["topic"])
    return Chart(
        "contrasts",
        f"“{topics['level'][0]}” against “{topics['reference'][0]}”",
        f"To the right, the first group says it more. {CLEAR}",
        "",
        figure(
            [trace],
            xaxis=axis("Difference in share", tickformat="+.0%", zeroline=True),
            yaxis=rows_axis(labels),
            margin={"t": 10},
        ),
        topics,
        topics_height(len(topics)),
    )


def curve_chart(points: pd.DataFrame, by: str) -> Chart:
    return Chart(
        "effect-curve",
        f"“{points['name'].iloc[0]}”, along {by}",
        "A smooth curve with its 95% band. Answers that lack this value are left out.",
        "Natural cubic spline.",
        figure(
            curve(points["value"], points),
            xaxis=axis(by),
            yaxis=axis(SHARE, tickformat=".0%", rangemode="tozero"),
            margin={"t": 10},
        ),
        points,
        320,
    )


def coefficient_chart(terms: pd.DataFrame) -> Chart:
    terms = terms[1:].reset_index(drop=True)  # the intercept is no effect
    return Chart(
        "coefficients",
        f"“{terms['name'][0]}”, by the terms of the formula",
        "Each term's coefficient with the others held equal; numbers are in standard deviations.",
        "Least squares on shares, 95% intervals.",
        figure(
            [dots(terms, ("estimate", "low", "high"), terms["term"], "+.1%")],
            xaxis=axis("Change in share", tickformat="+.0%", zeroline=True),
            yaxis=rows_axis(list(terms["term"]), 48),
            margin={"t": 10},
        ),
        terms,
        rows_height(len(terms)),
    )


def crosstab_chart(effects: pd.DataFrame, by: str) -> Chart:
    levels, topics = effects.drop_duplicates("level"), effects.drop_duplicates("topic")
    grid = effects.pivot(index="topic", columns="level", values="main").loc[
        topics["topic"], levels["level"]
    ]
    drawn = heat_map(grid, list(topics["name"]), _level_names(levels), ".0%")
    if grid.size <= 400:
        drawn["data"][0] |= {
            "texttemplate": "%{z:.0%}",
            "showscale": False,
            "textfont": {"color": theme.INK, "size": 13},
            "zmax": 2.2 * grid.max(axis=None),
        }
    drawn["layout"]["xaxis"] |= {
        "side": "top",
        "tickangle": 0 if len(levels) <= 7 else -40,
        "ticktext": [safe(name).replace(" (", "<br>(") for name in _level_names(levels)],
    }
    return Chart(
        "crosstab",
        f"Main reasons, by {by}",
        "Each column sums to 100%: the share of a group whose answer is mostly about each "
        "topic. †: a small base, under 30 answers.",
        "",
        drawn,
        effects[["topic", "name", "level", "main", "main_low", "main_high", "base", "small_base"]],
        topics_height(len(topics) + 2),
    )


def trend_chart(
    series: pd.DataFrame, others: pd.DataFrame, events: list[tuple[Any, str]], time: str
) -> Chart:
    """One topic's or theme's rows of the trends table, over those of the other topics."""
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
        | picks("topic", own["topic"])
        for _, own in others.groupby("topic")
    ]
    moments = across([when for when, _ in events])
    notes = [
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
    return Chart(
        "trend",
        f"“{series['name'].iloc[0]}” over time",
        "Its share of all words in each period, with a 95% band. Grey lines are the other topics.",
        "",
        figure(
            [*faint, *curve(across(series["start"]), series, markers=True)],
            xaxis=axis(time, **ticks),
            yaxis=axis("Share of words", tickformat=".0%", rangemode="tozero"),
            shapes=[upright(x, theme.NEUTRAL, "dash") for x in moments],
            annotations=notes,
            margin={"t": 10},
        ),
        series.drop(columns="start"),
        "max(380px, 100vh - 340px)",
    )
