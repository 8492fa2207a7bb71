"""A slide's chart from one of the dashboard's Plotly figures, for views that have no slide of their
own. Only what is drawn is taken: never hover text, which may hold an answer.
"""

import html
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from components.theme import COLOURS, Figure
from precompute.story.slide import Bars, Numbers, Plot, Series

MOST_POINTS = 500  # of one series
MOST_CELLS = 8
TOPIC_CODE = re.compile(r"^\d+[a-z]{1,2}\s+")  # before a name; it means nothing to an audience

Trace = dict[str, Any]


def can_redraw(figure: object) -> bool:
    if not isinstance(figure, dict) or not figure["data"]:
        return False
    kinds = {trace.get("type", "scatter") for trace in figure["data"]}
    return kinds <= {"scatter", "scattergl", "bar"} or kinds == {"heatmap"}


def redrawn(figure: Figure) -> Bars | Plot | None:
    """Labelled rows or columns become bars, and a heat map's strongest cells do too."""
    traces, layout = figure["data"], figure["layout"]
    across, up = layout.get("xaxis", {}), layout.get("yaxis", {})
    if traces[0].get("type") == "heatmap":
        return _strongest_cells(traces[0], _labels(up), _labels(across))
    # A figure with a legend may have unnamed traces too, which only decorate the named ones.
    traces = [t for t in traces if t.get("name") and t.get("showlegend", True)] or traces
    if not (traces := [trace for trace in traces if np.isfinite(_numbers(trace["y"])).any()]):
        return None
    if _labels(up):
        return _bars(traces, _labels(up), "y", "x", _is_percent(across))
    if _labels(across):
        return _bars(traces, _labels(across), "x", "y", _is_percent(up))
    step = math.ceil(max(len(trace["x"]) for trace in traces) / MOST_POINTS)
    return Plot(
        tuple(_points(trace, place, step) for place, trace in enumerate(traces)),
        x_title=_title(across),
        y_title=_title(up),
        x_percent=_is_percent(across),
        y_percent=_is_percent(up),
        numbered=across.get("showticklabels", True),
    )


def _numbers(values: Sequence[Any]) -> Numbers:
    return tuple(math.nan if value is None else float(value) for value in values)


def _plain(text: str) -> str:
    return html.unescape(str(text).replace("<br>", " "))


def _labels(axis: dict[str, Any]) -> list[str]:
    """The names of rows or columns that stand at 0, 1, 2 and so on, if that is what the axis is."""
    texts = list(axis.get("ticktext", ()))
    counts = list(axis.get("tickvals", ())) == list(range(len(texts)))
    return list(map(_plain, texts)) if counts else []


def _title(axis: dict[str, Any]) -> str:
    return _plain(axis.get("title", {}).get("text", ""))


def _is_percent(axis: dict[str, Any]) -> bool:
    return "%" in axis.get("tickformat", "")


def _tone(trace: Trace, place: int) -> str:
    """A side keeps its colour. A figure may have made that translucent."""
    if trace.get("fill"):
        return "line"
    colours = str([trace.get(part, {}).get("color") for part in ("marker", "line")])
    for side, colour in COLOURS.items():
        if colour in colours or "rgba({},{},{},".format(*bytes.fromhex(colour[1:])) in colours:
            return side
    return f"group{place % 8}"


def _points(trace: Trace, place: int, step: int) -> Series:
    """Every cloud is thinned by the same `step`, so that their sizes can still be compared."""
    x, y = _numbers(trace["x"]), _numbers(trace["y"])
    joined = "lines" in trace.get("mode", "lines")
    name, step = _plain(trace.get("name", "")), 1 if joined else step
    return Series(name, y[::step], _tone(trace, place), x=x[::step], joined=joined)


def _bars(traces: list[Trace], labels: list[str], rows: str, amounts: str, percent: bool) -> Bars:
    def series(trace: Trace, place: int) -> Series:
        at, error = np.round(_numbers(trace[rows])).astype(int), trace.get(f"error_{amounts}")
        value, low, high = np.full((3, len(labels)), np.nan)
        value[at] = _numbers(trace[amounts])
        name, tone = _plain(trace.get("name", "")), _tone(trace, place)
        if not error:
            return Series(name, _numbers(value), tone)
        low[at] = value[at] - _numbers(error.get("arrayminus", error["array"]))
        high[at] = value[at] + _numbers(error["array"])
        return Series(name, _numbers(value), tone, _numbers(low), _numbers(high))

    drawn = tuple(series(trace, place) for place, trace in enumerate(traces))
    return Bars(tuple(labels), drawn, percent=percent)


def _strongest_cells(trace: Trace, rows: list[str], columns: list[str]) -> Bars | None:
    values = np.array([_numbers(row) for row in trace["z"]])
    if values.shape[0] == values.shape[1] and np.allclose(values, values.T, equal_nan=True):
        values[np.tril_indices(len(values))] = np.nan  # each pair once
        columns = rows
    cells = sorted(np.argwhere(np.isfinite(values)), key=lambda cell: -abs(values[*cell]))
    cells = sorted(cells[:MOST_CELLS], key=lambda cell: -values[*cell])
    rows, columns = ([TOPIC_CODE.sub("", name) for name in names] for names in (rows, columns))
    labels = tuple(f"“{rows[row]}” with “{columns[column]}”" for row, column in cells)
    amounts = Series("", tuple(float(values[*cell]) for cell in cells))
    percent = _is_percent(trace.get("colorbar", {}))
    return Bars(labels, (amounts,), percent=percent) if cells else None
