"""Plotly traces that several subjects share."""

from typing import Any

import pandas as pd

from components import theme
from components.axes import axis, rows_axis
from components.text import safe, shorten_apart
from components.theme import BAND, Figure, figure


def dots(
    table: pd.DataFrame,
    columns: tuple[str, str, str],
    labels: Any,
    style: str,
    name: str = "",
    **marker: Any,
) -> dict[str, Any]:
    """A dot and its interval for each row, at the height of the row's index."""
    value, low, high = (table[column].astype(float) for column in columns)
    marker = {"color": theme.NEUTRAL, "size": 9, **marker}
    texts = (
        safe(f"{label}: {v:{style}}" + (f" ({a:{style}} to {b:{style}})" if pd.notna(a) else ""))
        for label, v, a, b in zip(labels, value, low, high, strict=True)
    )
    return {
        "x": list(value),
        "y": list(table.index),
        "mode": "markers",
        "name": safe(name),
        "showlegend": bool(name),
        "marker": marker,
        "error_x": whiskers(value, low.fillna(value), high.fillna(value), marker["color"]),
        **hover(texts),
    }


def picks(param: str, values: Any) -> dict[str, Any]:
    """Makes a click on a trace's point put its value in the address."""
    return {"customdata": list(values), "meta": {"param": param}}


def curve(
    x: Any, table: pd.DataFrame, name: str = "", markers: bool = False
) -> list[dict[str, Any]]:
    texts = (
        f"{share:.1%} ({low:.1%} to {high:.1%})"
        for share, low, high in table[["share", "low", "high"]].to_numpy()
    )
    line = {
        "x": list(x),
        "y": list(table["share"]),
        "mode": "lines+markers" if markers else "lines",
        "line": {"color": theme.ACCENT, "width": 2.5},
        "name": safe(name),
        "showlegend": bool(name),
        **hover(texts),
    }
    return [
        band(
            x,
            table["low"].fillna(table["share"]),
            table["high"].fillna(table["share"]),
            "",
            theme.ACCENT_BAND,
        ),
        line,
    ]


def across_k(table: pd.DataFrame, column: str, name: str, style: str) -> dict[str, Any]:
    """A value at each K. A click on a point moves the slider there."""
    ks, values = list(table["k"]), list(table[column])
    texts = (f"K = {k}: {value:{style}}" for k, value in zip(ks, values, strict=True))
    return {"x": ks, "y": values, "name": safe(name), **picks("k", ks), **hover(texts)}


def heat_map(
    grid: pd.DataFrame,
    rows: list[str],
    columns: list[str],
    style: str,
    diverging: bool = False,
    column_ticks: list[str] | None = None,
) -> Figure:
    """`column_ticks` stand on the axis in place of the columns' names, which hovering gives."""
    values = grid.to_numpy(float)
    reach = max(abs(grid).max(axis=None), 1e-9)
    trace = {
        "type": "heatmap",
        "z": values.round(4).tolist(),
        "colorscale": theme.DIVERGING if diverging else theme.SEQUENTIAL,
        "zmin": -reach if diverging else 0,
        "zmax": reach,
        "xgap": 1,
        "ygap": 1,
        "colorbar": {"thickness": 10, "len": 0.6, "outlinewidth": 0, "tickformat": style},
        "hoverongaps": False,
        **hover(
            [
                safe(f"{row} × {column}: {v:{style}}")
                for column, v in zip(columns, line, strict=True)
            ]
            for row, line in zip(rows, values, strict=True)
        ),
    }
    across = axis(
        "",
        tickvals=list(range(len(columns))),
        ticktext=list(map(safe, shorten_apart(column_ticks or columns, 24))),
        showgrid=False,
        tickangle=-40 if len(columns) <= 12 else -90,  # slanted, a crowd's labels would touch
    )
    return figure(
        [trace],
        xaxis=across,
        yaxis=rows_axis(rows, 30) | {"showgrid": False},
        margin={"t": 10},
    )


def hover(texts: Any) -> dict[str, Any]:
    """Hover texts that are already safe. They never pass through a template."""
    return {"hovertext": list(texts), "hoverinfo": "text"}


def broken_line(table: pd.DataFrame, by: str, column: str) -> list[Any]:
    """A column's values for one trace that draws a line for each group: None lifts the pen."""
    values = table[column].to_numpy()
    groups = table.groupby(by).indices.values()
    return [value for rows in groups for value in (*values[rows].tolist(), None)]


def band(x: Any, low: Any, high: Any, name: str, colour: str = BAND) -> dict[str, Any]:
    """A shaded range. At a single x it is a thick bar."""
    x, single = list(x), len(x) == 1
    return {
        "x": x + x[::-1],
        "y": list(low) + list(high)[::-1],
        "mode": "lines",
        "fill": "toself",
        "fillcolor": colour,
        "line": {"width": 14 if single else 0, "color": colour},
        "name": name,
        "showlegend": bool(name),
        "hoverinfo": "skip",
    }


def whiskers(value: Any, low: Any, high: Any, colour: str) -> dict[str, Any]:
    spans = {"array": list(high - value), "arrayminus": list(value - low)}
    return {"type": "data", **spans, "color": colour, "thickness": 1.5, "width": 0}
