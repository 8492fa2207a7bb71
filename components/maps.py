"""Answers as points: the principal plane, its density, and the plane of two topics."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from components import theme
from components.axes import FULL_HEIGHT, axis
from components.chart import Chart
from components.tables import Column
from components.text import safe, shorten
from components.theme import figure, side_marker
from components.traces import hover
from precompute.prose.sentences import percent

CROWD = 800  # points, beyond which assets/plots.js draws them the quick way
# A group is switched off in the address, so that the server knows what a lasso holds.
LEGEND = {
    "traceorder": "reversed",
    "itemsizing": "constant",
    "itemclick": False,
    "itemdoubleclick": False,
}
POINT_COLUMNS = {"row": "Row", "side": "Side", "x": "Across", "y": "Up"}


def _dots(points: pd.DataFrame, name: str, marker: dict[str, Any], crowd: int) -> dict[str, Any]:
    return {
        "x": points["x"].round(4).tolist(),
        "y": points["y"].round(4).tolist(),
        "mode": "markers",
        "name": safe(name),
        "marker": {**marker, "opacity": 0.55, "size": 5 if crowd > CROWD else 8},
        "meta": {"crowd": crowd > CROWD},
        **hover(points["hover"]),
    }


def _by_side(points: pd.DataFrame, names: dict[str, str]) -> list[dict[str, Any]]:
    return [
        _dots(own, name, side_marker(side), len(points))
        for side, name in reversed(names.items())
        if len(own := points[points["side"] == side])
    ]


def _lasso(polygon: np.ndarray | None) -> list[dict[str, Any]]:
    if polygon is None:
        return []
    path = "M" + "L".join(f"{x},{y}" for x, y in polygon) + "Z"
    return [
        {"type": "path", "path": path, "line": {"color": theme.ACCENT, "width": 2, "dash": "dot"}}
    ]


def _principal_axes(
    explained: np.ndarray, poles: list[tuple[str, str]], places: pd.DataFrame
) -> dict[str, Any]:
    def span(values: pd.Series) -> list[float]:
        low, high = values.min(), values.max()
        return [low - 0.03 * (high - low), high + 0.03 * (high - low)]

    return {
        f"{name}axis": axis(
            f"← {shorten(low, 28)}     ·     {shorten(high, 28)} →" if share > 1e-9 else "",
            showticklabels=False,
            showgrid=False,
            range=span(places[name]) if share > 1e-9 else [-1, 1],
        )
        for name, share, (low, high) in zip("xy", explained, poles, strict=True)
    }


def _explained(explained: np.ndarray) -> str:
    return (
        f"PCA of topic mixtures; the axes hold {explained[0]:.0%} and {explained[1]:.0%} of the "
        "variance."
    )


def _thinned(points: pd.DataFrame, table: pd.DataFrame) -> str:
    some = len(points) < len(table)
    return f" It draws a random {len(points):,} of {len(table):,}." if some else ""


def map_chart(
    points: pd.DataFrame,
    table: pd.DataFrame,
    explained: np.ndarray,
    poles: list[tuple[str, str]],
    names: dict[str, str],
    polygon: np.ndarray | None,
) -> Chart:
    """`points` are those to draw, and `table` all of them."""
    return Chart(
        "map",
        "Do the sides separate?" if "support" in names else "Which answers are alike?",
        "Each point is an answer; close points mix topics alike. Hover to read one, or draw "
        f"around several.{_thinned(points, table)}",
        _explained(explained),
        figure(
            _by_side(points, names),
            **_principal_axes(explained, poles, table),
            dragmode="lasso",
            shapes=_lasso(polygon),
            legend=LEGEND,
        ),
        table,
        FULL_HEIGHT,
        POINT_COLUMNS,
    )


def density_chart(
    grid: pd.DataFrame, explained: np.ndarray, poles: list[tuple[str, str]], names: dict[str, str]
) -> Chart:
    """`grid` has every cell for each side, by x and then by y."""
    x, y = grid["x"].unique(), grid["y"].unique()
    traces = [
        {
            "type": "contour",
            "x": x.tolist(),
            "y": y.tolist(),
            "z": np.sqrt(shares / shares.max()).to_numpy().reshape(len(x), -1).T.round(3).tolist(),
            "name": safe(names[str(side)]),
            "showlegend": True,
            "showscale": False,
            "autocontour": False,
            "contours": {"coloring": "none", "start": 0.2, "end": 0.9, "size": 0.14},
            "line": theme.side_line(str(side)) | {"width": 1.5, "smoothing": 1},
            "hoverinfo": "skip",
        }
        for side, shares in grid.groupby("side")["share"]
    ]
    return Chart(
        "density",
        "Where each side's answers gather",
        "Like a relief map: the innermost rings hold the most answers.",
        _explained(explained),
        figure(traces[::-1], **_principal_axes(explained, poles, grid)),
        grid,
        FULL_HEIGHT,
        POINT_COLUMNS | {"share": Column("Share of the side in this cell", "{:.2%}".format)},
    )


def plane_chart(
    points: pd.DataFrame,
    table: pd.DataFrame,
    topics: tuple[str, str],
    boundary: tuple[float, float, float] | None,
    examples: pd.DataFrame,
    names: dict[str, str],
    polygon: np.ndarray | None,
) -> Chart:
    """`examples` are the points of the two topics' top responses."""
    traces, right, top = _by_side(points, names), 1.06 * table["x"].max(), 1.06 * table["y"].max()
    if boundary and any(boundary[:2]):
        a, b, c = boundary
        ends = (
            [(x, -(a * x + c) / b) for x in (0, 1)]
            if abs(b) > abs(a)
            else [(-(b * y + c) / a, y) for y in (0, 1)]
        )
        x, y = zip(*ends, strict=True)
        line = {"color": theme.NEUTRAL, "dash": "dash", "width": 2}
        traces.insert(
            0,
            {
                "x": x,
                "y": y,
                "mode": "lines",
                "line": line,
                "name": "Best dividing line",
                "hoverinfo": "skip",
            },
        )
    ring = {"symbol": "circle-open", "color": theme.ACCENT, "size": 15, "line": {"width": 2.5}}
    traces.insert(0, _dots(examples, "Top answer", {}, 0) | {"marker": ring})
    return Chart(
        "plane",
        "Two topics against each other",
        "Each point is an answer, placed by how much it mixes in each topic. Draw around "
        f"points to read them.{_thinned(points, table)}",
        "Topic mixtures" + (", with a logistic regression's boundary." if boundary else "."),
        figure(
            traces,
            xaxis=axis(shorten(topics[0], 70), tickformat=".0%", range=[0, right]),
            yaxis=axis(shorten(topics[1], 50), tickformat=".0%", range=[0, top]),
            dragmode="lasso",
            shapes=_lasso(polygon),
            legend=LEGEND,
        ),
        table,
        FULL_HEIGHT,
        POINT_COLUMNS | {"x": Column(topics[0], percent), "y": Column(topics[1], percent)},
    )


def segments_chart(
    points: pd.DataFrame,
    segments: pd.DataFrame,
    explained: np.ndarray,
    poles: list[tuple[str, str]],
) -> Chart:
    traces = [
        _dots(
            points[points["segment"] == number],
            f"Segment {number}",
            {"color": colour, "symbol": symbol},
            len(points),
        )
        for number, colour, symbol in zip(
            segments["segment"], theme.GROUP_COLOURS, cycle(theme.GROUP_SYMBOLS[:4]), strict=False
        )
    ]
    return Chart(
        "segments",
        "Groups that mix their reasons alike",
        "The same map, coloured by segment. Segments describe this sample; they are not "
        "tested against chance.",
        "Bayesian Gaussian mixture over the topic mixtures.",
        figure(
            traces,
            **_principal_axes(explained, poles, points),
            showlegend=True,
            legend=LEGEND | {"traceorder": "normal"},
        ),
        segments,
        FULL_HEIGHT,
        {
            "segment": "Segment",
            "answers": "Answers",
            "size": Column("Share of answers", percent),
            "topics": "Its largest topics",
        },
    )
