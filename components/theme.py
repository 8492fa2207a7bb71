"""The one Plotly template. assets/theme.css has the same colours, and the dark theme."""

import html
import textwrap
from typing import Any

import numpy as np

Figure = dict[str, Any]  # plain data, which is many times quicker to build than graph objects

COLOURS = {"support": "#2f7ed1", "oppose": "#dc4f38", "neither": "#868c96"}
SYMBOLS = {"support": "circle", "oppose": "diamond", "neither": "square"}
DASHES = {"support": "solid", "oppose": "dash", "neither": "dot"}
NEUTRAL, ACCENT, INK, MUTED, GRID = "#74808f", "#b07a12", "#1d2229", "#5a626e", "#e8e6e1"
BAND = "rgba(134,140,150,0.22)"
ACCENT_BAND = "rgba(176,122,18,0.16)"
GROUP_COLOURS = (
    "#17806d",
    "#b07a12",
    "#865ebe",
    "#74808f",
    "#c2589b",
    "#6f8f1f",
    "#8c6d55",
    "#2aa3a3",
)
GROUP_SYMBOLS = "circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down"
SEQUENTIAL = [[0, "rgba(23,128,109,0.04)"], [1, "rgba(23,128,109,1)"]]
DIVERGING = [[0, "rgba(134,94,190,1)"], [0.5, "rgba(134,140,150,0.05)"], [1, "rgba(23,128,109,1)"]]
PLACES = {
    "top right": (1, 1),
    "bottom left": (-1, -1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
}
FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif'

_AXIS = {
    "gridcolor": GRID,
    "zeroline": False,
    "zerolinecolor": NEUTRAL,
    "automargin": True,
    "ticks": "",
    "ticklabelstandoff": 4,
    "title": {"standoff": 10, "font": {"size": 12}},
}
TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "size": 12, "color": MUTED},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 60, "r": 20, "t": 34, "b": 48},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
        },
        "hoverlabel": {
            "bgcolor": INK,
            "bordercolor": INK,
            "align": "left",
            "font": {"color": "#fff", "family": FONT},
        },
        "hovermode": "closest",
        "dragmode": False,
        "colorway": [NEUTRAL],
    }
}
CONFIG = {"displayModeBar": False, "showSendToCloud": False, "responsive": True, "showTips": False}


def figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    return {"data": traces, "layout": {"template": TEMPLATE, **layout}}


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": safe(title)}, **more}


def safe(text: str) -> str:
    """Plotly reads its strings as markup, and makes live links of some."""
    return html.escape(text, quote=False)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip(" ,") + "…"


def wrapped(text: str, width: int = 56, lines: int = 5) -> str:
    return "<br>".join(map(safe, textwrap.wrap(shorten(text, width * lines), width)))


def translucent(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def side_marker(side: str, **more: Any) -> dict[str, Any]:
    """Sides differ in shape as well as colour."""
    return {"color": COLOURS.get(side, NEUTRAL), "symbol": SYMBOLS.get(side, "circle"), **more}


def side_line(side: str) -> dict[str, Any]:
    return {"color": COLOURS.get(side, NEUTRAL), "dash": DASHES.get(side, "solid"), "width": 2}


def hover(texts: Any) -> dict[str, Any]:
    """Hover texts that are already safe. They never pass through a template."""
    return {"hovertext": list(texts), "hoverinfo": "text"}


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


def upright(x: Any, colour: str = ACCENT, dash: str = "solid") -> dict[str, Any]:
    """A line across the plot, such as the one at the present K."""
    line = {"color": colour, "width": 1.5, "dash": dash}
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": line,
        "layer": "below",
    }


def k_axis(ks: Any) -> dict[str, Any]:
    ks = sorted(set(ks))
    pad = max(0.5, (ks[-1] - ks[0]) / 40)
    ticks = ks[:: 1 + (len(ks) - 1) // 12]
    return axis(
        "Number of topics (K)", tickvals=ticks, range=[ks[0] - pad, ks[-1] + pad], showgrid=False
    )


def rows_axis(labels: list[str], width: int = 38) -> dict[str, Any]:
    """Labelled rows at 0, 1, 2... from the top. Numbers keep equal labels apart."""
    ticks = [safe(shorten(label, width)) for label in labels]
    return {
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "range": [len(ticks) - 0.5, -0.5],
        "ticksuffix": " ",
        "ticklabelstandoff": 8,
    }


def larger(chart: Any) -> Figure:
    """The same figure in type that a room can read."""
    layout = chart["layout"] | {"font": {"size": 20}}
    for name in "xaxis", "yaxis":
        layout[name] = layout[name] | {
            "title": layout[name].get("title", {}) | {"font": {"size": 18}}
        }
    return {"data": chart["data"], "layout": layout}


def point_labels(
    x: Any, y: Any, texts: list[str], size: tuple[int, int] = (480, 260)
) -> dict[str, Any]:
    """Put each label, in order, on a side of its point that is free; drop it where none is.

    `size` is about how many pixels the points span. Points past the last text get no label.
    """
    across, up = (
        (v - v.min()) / (np.ptp(v) or 1) * span
        for v, span in zip(np.array([x, y], float), size, strict=True)
    )
    taken = [(a, b, 10.0, 10.0) for a, b in zip(across[: len(texts)], up, strict=False)]
    shown, places = [], []
    for a, b, text in zip(across, up, texts, strict=False):
        width = 6.2 * len(text)
        boxes = {
            name: (a + dx * (width / 2 + 8), b + dy * 14, width, 14.0)
            for name, (dx, dy) in PLACES.items()
        }
        free = [
            name
            for name, box in boxes.items()
            if -70 < box[0] - width / 2 < size[0] + 70 - width
            and not any(_overlap(box, other) for other in taken)
        ]
        shown.append(safe(text) if free else "")
        places.append(free[0] if free else "top center")
        taken += [boxes[name] for name in free[:1]]
    return {
        "mode": "markers+text",
        "text": shown,
        "textposition": places,
        "textfont": {"size": 11},
        "cliponaxis": False,
    }


def _overlap(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return all(2 * abs(one[i] - other[i]) < one[i + 2] + other[i + 2] for i in (0, 1))
