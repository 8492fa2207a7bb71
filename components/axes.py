"""Axes, and the heights that suit them."""

from html import unescape
from typing import Any

from components.text import safe, shorten_apart, width_of
from components.theme import ACCENT, FONT_SIZE, Figure


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": safe(title)}, **more}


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
    ticks = list(map(safe, shorten_apart(labels, width)))
    return {
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "range": [len(ticks) - 0.5, -0.5],
        "ticksuffix": " ",
        "ticklabelstandoff": 8,
    }


def with_room_for_rows(figure: Figure) -> Figure:
    """With a left margin that fits its rows' labels, which Plotly is slow to measure itself."""
    layout = figure["layout"]
    rows = layout.get("yaxis", {})
    if not rows.get("ticktext") or "title" in rows:
        return figure
    lines = (unescape(line) for label in rows["ticktext"] for line in label.split("<br>"))
    room = round(max(width_of(line, FONT_SIZE) for line in lines)) + LABEL_GAP
    margin = layout.get("margin", {}) | {"l": room}
    unmeasured = rows | {"automargin": False, "ticklabeloverflow": "allow"}
    return figure | {"layout": layout | {"yaxis": unmeasured, "margin": margin}}


ROW_PIXELS, LABEL_GAP = 26, 24
FULL_HEIGHT = "max(400px, min(100vh - 290px, 80vw))"  # of a chart that is alone on its page


def rows_height(rows: int) -> int:
    return max(280, 100 + ROW_PIXELS * rows)


def topics_height(topics: int) -> str:
    """The same at every usual K, since resizing a plot takes longer than redrawing it."""
    return f"max({90 + 18 * topics}px, 100vh - 290px)"
