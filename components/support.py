"""Who supports, and whose reason each topic is."""

import numpy as np
import pandas as pd

from components import theme
from components.chart import Chart
from components.intervals import dots, picks, topics_height
from components.theme import axis, figure, hover, safe, side_marker, whiskers
from precompute.survey.respondents import SIDES


def support_chart(levels: pd.DataFrame, covariate: str, names: dict[str, str]) -> Chart:
    """The paper's plane: share opposing against share supporting."""
    solid = levels[~levels["small_base"]]
    shown = solid if len(solid) else levels
    low = max(0, min(shown["support_low"].min(), shown["oppose_low"].min()) - 0.06)
    high = min(1.03, max(shown["support_high"].max(), shown["oppose_high"].max()) + 0.1)
    labels = [theme.shorten(level, 24) for level in shown["level"]]
    points = {
        "x": list(shown["support"]),
        "y": list(shown["oppose"]),
        **theme.point_labels(shown["support"], shown["oppose"], labels, (300, 200)),
        "marker": {"size": 9, "color": theme.NEUTRAL},
        "error_x": whiskers(
            shown["support"], shown["support_low"], shown["support_high"], theme.NEUTRAL
        ),
        "error_y": whiskers(
            shown["oppose"], shown["oppose_low"], shown["oppose_high"], theme.NEUTRAL
        ),
        **hover(_about(row, names) for _, row in shown.iterrows()),
    }
    even = {
        "type": "line",
        "x0": low,
        "y0": low,
        "x1": high,
        "y1": high,
        "line": {"dash": "dash", "width": 1, "color": theme.NEUTRAL},
    }
    scale = {"range": [low, high], "tickformat": ".0%"}
    left_off = len(levels) - len(shown)
    return Chart(
        "support",
        f"Who is on which side, by {covariate}",
        f"Above the dashed line, {names['oppose']} outnumber {names['support']}."
        + f" Groups of under 30 people ({left_off}) are in the table only." * bool(left_off),
        "95% Wilson intervals.",
        figure(
            [points],
            xaxis=axis(names["support"], **scale),
            yaxis=axis(names["oppose"], **scale),
            shapes=[even],
            showlegend=False,
        ),
        levels,
        420,
    )


def _about(level: pd.Series, names: dict[str, str]) -> str:
    lines = [f"{level['level']} ({level['base']:,} people)"] + [
        f"{names[side]}: {level[side]:.0%} ({level[side + '_low']:.0%} to "
        f"{level[side + '_high']:.0%})"
        for side in SIDES
    ]
    return "<br>".join(map(safe, lines))


def support_rows_chart(levels: pd.DataFrame, covariate: str, names: dict[str, str]) -> Chart:
    """The same numbers with a row for each group, which an audience reads at a glance."""
    levels = levels.reset_index(drop=True)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": list(levels[side]),
            "y": list(levels.index),
            "name": safe(names[side]),
            "marker": {
                "color": theme.COLOURS[side],
                "pattern": {
                    "shape": "/" if side == "oppose" else "",
                    "solidity": 0.12,
                    "fgcolor": "#fff",
                    "bgcolor": theme.COLOURS[side],
                },
            },
            "error_x": whiskers(
                levels[side], levels[f"{side}_low"], levels[f"{side}_high"], theme.MUTED
            ),
            **hover(_about(row, names) for _, row in levels.iterrows()),
        }
        for side in SIDES
    ]
    labels = [
        f"{theme.shorten(level, 26)} ({base:,})"
        for level, base in levels[["level", "base"]].to_numpy()
    ]
    return Chart(
        "support-rows",
        f"Who is on which side, by {covariate}" if covariate else "Who is on which side",
        "The share of each group on each side, with the group's size in brackets. Thin "
        "lines show the margin of error.",
        "",
        figure(
            traces,
            xaxis=axis("Share of the group", tickformat=".0%", rangemode="tozero"),
            yaxis=theme.rows_axis(labels),
            bargap=0.35,
        ),
        levels,
        max(220, 90 + 52 * len(levels)),
    )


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
    labels = [
        theme.shorten(name, 34) + " ★" * bool(leans and stars) for name, leans in named.to_numpy()
    ]
    return Chart(
        "main-reasons" if main else "reasons",
        "For how many is it the main reason?" if main else "Whose reason is it?",
        "The share of each side whose answer is more about this topic than any other."
        if main
        else "How much of each side's average answer a topic makes up."
        + " ★ marks a clear difference." * tested,
        "95% intervals." + " Clear: Holm-adjusted p ≤ 0.05 and a ratio of 1.2 or more." * stars,
        figure(
            traces,
            xaxis=axis(
                "Share of the side" if main else "Share of the average answer",
                tickformat=".0%",
                rangemode="tozero",
            ),
            yaxis=theme.rows_axis(labels),
        ),
        reasons.drop(columns=["index", "family"]),
        topics_height(len(order)),
    )
