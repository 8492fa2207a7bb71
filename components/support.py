"""Who is on which side."""

import pandas as pd

from components import theme
from components.axes import axis, rows_axis
from components.chart import Chart
from components.effects import interval_columns
from components.point_labels import point_labels
from components.tables import Column, Columns
from components.text import marked, safe, shorten_apart
from components.theme import figure
from components.traces import hover, whiskers
from precompute import limits
from precompute.prose.sentences import percent
from precompute.survey.respondents import SIDES

WEIGHTED = "Percentages are weighted; counts of people are not."


def _columns(names: dict[str, str]) -> Columns:
    columns: dict[str, Column | str] = {"level": "Group", "base": "People"}
    for side in SIDES:
        columns[side] = Column(names[side], percent)
        columns |= interval_columns(f"{side}_low", f"{side}_high")
    return columns


def support_chart(
    levels: pd.DataFrame, covariate: str, names: dict[str, str], weighted: bool = False
) -> Chart:
    """The paper's plane: share opposing against share supporting."""
    solid = levels[~levels["small_base"]]
    shown = solid if len(solid) else levels.dropna(subset="support")
    low = max(0, min(shown["support_low"].min(), shown["oppose_low"].min()) - 0.06)
    high = min(1.03, max(shown["support_high"].max(), shown["oppose_high"].max()) + 0.1)
    labels = shorten_apart(shown["level"], 24)
    points = {
        "x": list(shown["support"]),
        "y": list(shown["oppose"]),
        **point_labels(shown["support"], shown["oppose"], labels, (300, 200)),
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
        + (
            f" Groups of under {limits.THIN} people ({left_off}) are in the table only."
            if left_off
            else ""
        ),
        f"95% intervals. {WEIGHTED if weighted else ''}",
        figure(
            [points],
            xaxis=axis(names["support"], **scale),
            yaxis=axis(names["oppose"], **scale),
            shapes=[even],
            showlegend=False,
        ),
        levels,
        420,
        _columns(names),
    )


def _about(level: pd.Series, names: dict[str, str]) -> str:
    if pd.isna(level["support"]):
        return safe(f"{level['level']}: too few people to show")
    lines = [f"{level['level']} ({level['base']:,} people)"] + [
        f"{names[side]}: {level[side]:.0%} ({level[side + '_low']:.0%} to "
        f"{level[side + '_high']:.0%})"
        for side in SIDES
    ]
    return "<br>".join(map(safe, lines))


def support_rows_chart(
    levels: pd.DataFrame, covariate: str, names: dict[str, str], weighted: bool = False
) -> Chart:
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
    sized = zip(shorten_apart(levels["level"], 26), levels["base"], strict=True)
    labels = marked((f"{name} ({base:,})" for name, base in sized), levels["small_base"], "†")
    small = f" † marks a group of under {limits.THIN}." if levels["small_base"].any() else ""
    return Chart(
        "support-rows",
        f"Who is on which side, by {covariate}" if covariate else "Who is on which side",
        "The share of each group on each side, with the group's size in brackets. Thin "
        f"lines show the margin of error.{small}",
        WEIGHTED if weighted else "",
        figure(
            traces,
            xaxis=axis("Share of the group", tickformat=".0%", rangemode="tozero"),
            yaxis=rows_axis(labels),
            bargap=0.35,
        ),
        levels,
        max(220, 90 + 44 * len(levels)),
        _columns(names),
    )
