"""The four measures of ideology across K."""

from typing import Any

import pandas as pd

from components import theme
from components.axes import axis, k_axis, upright
from components.chart import Chart
from components.theme import figure
from components.traces import across_k, band
from precompute.explore.measures import WORDING

HEIGHT = 270


def _dots(splits: pd.DataFrame, column: str, colour: str) -> dict[str, Any]:
    """Each split as a faint dot. Dots on one path draw far quicker than as many markers."""
    x = [value for k in splits["k"] for value in (k - 0.04, k + 0.04, None)]
    y = [value for one in splits[column].round(6) for value in (one, one, None)]
    line = {"color": colour, "width": 3, "simplify": False}
    return {
        "x": x,
        "y": y,
        "mode": "lines",
        "line": line,
        "opacity": 0.4,
        "name": "Single fits",
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _line(curve: pd.DataFrame, column: str, name: str, line: dict[str, Any]) -> dict[str, Any]:
    mode = "lines" if curve[column].count() > 1 else "markers"
    return across_k(curve, column, name, ".3g") | {"mode": mode, "line": line}


def difference_chart(
    measure: str, curve: pd.DataFrame, splits: pd.DataFrame, k: int, names: dict[str, str]
) -> Chart:
    """Oppose minus support, in the model of both sides."""
    tested = curve.dropna(subset="chance_low")
    traces = []
    if len(tested):
        traces.append(
            band(tested["k"], tested["chance_low"], tested["chance_high"], "Range of chance")
        )
    name = "Mean of the fits (dots)" if len(splits) else "The one fit"
    traces += [
        _dots(splits, "difference", theme.NEUTRAL),
        _line(curve, "difference", name, {"color": theme.GREEN, "width": 2.5}),
    ]
    title, technical = WORDING[measure].question, WORDING[measure].name.capitalize()
    return Chart(
        measure,
        title,
        f"Above zero, {names['oppose']}; below it, {names['support']}.",
        f"{technical}.",
        figure(
            traces,
            xaxis=k_axis(curve["k"]),
            yaxis=axis("Difference", zeroline=True, rangemode="tozero", automargin=False),
            shapes=[upright(k)],
            showlegend=True,
        ),
        curve,
        HEIGHT,
    )


def separate_chart(
    measure: str,
    curve: pd.DataFrame,
    splits: pd.DataFrame,
    k: int,
    names: dict[str, str],
    best: dict[str, int | None],
) -> Chart:
    """Each side's value in its own model, with its best K marked."""
    traces = []
    for side in best:
        traces += [
            _dots(splits, side, theme.COLOURS[side]),
            _line(curve, side, names[side], theme.side_line(side)),
        ]
        mark = _line(curve[curve["k"] == best[side]], side, "Best K", theme.side_line(side))
        traces.append(mark | {"marker": theme.side_marker(side, size=12), "showlegend": False})
    title, technical = WORDING[measure].question, WORDING[measure].name.capitalize()
    return Chart(
        measure,
        title,
        "The higher line. A large mark is a side's best K.",
        f"{technical}.",
        figure(
            traces,
            xaxis=k_axis(curve["k"]),
            yaxis=axis(technical, automargin=False),
            shapes=[upright(k)],
        ),
        curve.drop(columns=["chance_low", "chance_high"]),
        HEIGHT,
    )


def background_chart(check: pd.DataFrame, k: int, names: dict[str, str]) -> Chart:
    traces = [
        _line(
            own,
            column,
            f"{names[str(side)]}, {what}",
            theme.side_line(str(side)) | {"width": width},
        )
        for column, what, width in (
            ("beyond_variance", "paper's test", 2.5),
            ("beyond_scatter", "like for like", 1),
        )
        for side, own in check.groupby("side", sort=False)
    ]
    return Chart(
        "background-check",
        "Does background capture how people differ?",
        "The share of pairs whose backgrounds lie further apart than Sigma's variance per "
        "dimension (the paper's test), or than two people of one background do (like for like).",
        "",
        figure(
            traces,
            xaxis=k_axis(check["k"]),
            yaxis=axis("Share of pairs", tickformat=".0%", range=[-0.03, 1.03]),
            shapes=[upright(k)],
        ),
        check,
        HEIGHT + 20,
    )
