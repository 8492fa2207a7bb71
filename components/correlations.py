"""Topic correlations, as a network and as a heat map."""

from typing import Any

import numpy as np
import pandas as pd

from components import theme
from components.axes import rows_axis, topics_height
from components.chart import Chart
from components.text import safe
from components.theme import figure
from components.traces import heat_map, hover, picks

STRENGTHS = (0.01, 0.1, 1.0), (0.1, 0.25, 2.5), (0.25, 1.01, 5.0)  # from, to, and the line's width
COLUMNS = {"name": "Topic", "other_name": "With", "correlation": "Correlation"}


def correlation_charts(pairs: pd.DataFrame, topics: pd.DataFrame, selected: str) -> list[Chart]:
    codes, names = list(topics["topic"]), list(topics["topic"] + "  " + topics["name"])
    grid = pairs.pivot(index="topic", columns="other", values="correlation").loc[codes, codes]
    grid = grid.mask(np.eye(len(codes), dtype=bool))
    named = dict(zip(codes, topics["name"], strict=True))
    table = pairs.assign(name=pairs["topic"].map(named), other_name=pairs["other"].map(named))
    table, height = table[table["topic"] != table["other"]], topics_height(len(codes))
    technical = "Correlations of topic mixtures."
    reading = (
        "Green pairs come together, and purple ones apart. More of one topic leaves less room "
        "for the others, so most pairs are faintly purple."
    )
    heat = Chart(
        "correlations",
        "Every pair of topics",
        reading,
        technical,
        heat_map(grid, names, names, "+.2f", True, codes),
        table,
        height,
        COLUMNS,
    )
    reading = "A line joins topics that the same people tend to use. The thicker, the more so."
    return [
        Chart(
            "network",
            "Which topics go together?",
            reading,
            "Correlations over 0.01, 0.1 and 0.25.",
            _network(grid.to_numpy(), topics, selected),
            table,
            height,
            COLUMNS,
        ),
        heat,
    ]


def _network(correlations: np.ndarray, topics: pd.DataFrame, selected: str) -> theme.Figure:
    """Topics stand on an arc in tree order, so that every name has a line of its own."""
    y = np.arange(len(topics))
    links = []
    for low, high, width in STRENGTHS:
        path: dict[str, list[Any]] = {"x": [], "y": []}
        turn = np.linspace(0, np.pi, 16)
        for i, j in zip(
            *np.nonzero(np.triu((correlations > low) & (correlations <= high))), strict=True
        ):
            path["x"] += [*(np.sin(turn) * ((j - i) / len(y)) ** 0.7).round(3), None]
            path["y"] += [*((i + j) / 2 - np.cos(turn) * (j - i) / 2).round(3), None]
        links.append(
            path
            | {
                "mode": "lines",
                "line": {
                    "color": theme.translucent(theme.GREEN, 0.55),
                    "width": width,
                    "shape": "spline",
                },
                "hoverinfo": "skip",
            }
        )
    colours = [theme.ACCENT if code == selected else theme.NEUTRAL for code in topics["topic"]]
    marker = {
        "size": list(6 + 36 * np.sqrt(topics["prevalence"])),
        "color": colours,
        "opacity": 1,
        "line": {"width": 0},
    }
    nodes = {
        "x": [0] * len(y),
        "y": y.tolist(),
        "mode": "markers",
        "marker": marker,
        **hover(map(safe, topics["name"])),
        **picks("topic", topics["topic"]),
    }
    return figure(
        [*links, nodes],
        xaxis={"visible": False, "range": [-0.08, 1.02]},
        yaxis=rows_axis(list(topics["name"]), 30) | {"showgrid": False},
        showlegend=False,
        margin={"t": 10, "b": 10},
    )
