"""A chart with its title, how to read it, and the table behind it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component
from markupsafe import Markup
from plotly.io.json import to_json_plotly

from components.axes import with_room_for_rows
from components.markup import Content, as_children, tag
from components.tables import Columns, frame_table
from components.theme import CONFIG, Figure
from components.widgets import go


class Plot(Component):
    """An element that assets/plots.js fills with the Plotly figure in its `data-figure`."""

    _namespace, _type = "components", "Plot"
    _prop_names = ["id", "className", "style"]  # noqa: RUF012
    _valid_wildcard_attributes = ["data-"]  # noqa: RUF012


@dataclass
class Chart:
    id: str
    title: str
    reading: str  # how to read it, in plain words
    technical: str  # the small print: its technical name, and what its numbers rest on
    figure: Figure | Markup  # for Plotly, or an SVG
    table: pd.DataFrame
    height: int | str = 360  # pixels, or a CSS length
    columns: Columns | None = None  # how people read the table; its CSV has every column


def drawing(chart: Chart) -> Content:
    """assets/plots.js draws the figures that are Plotly's."""
    if isinstance(chart.figure, Markup):
        return tag("div", chart.figure, class_="drawing")
    height = f"{chart.height}px" if isinstance(chart.height, int) else chart.height
    figure = {"data-figure": to_json_plotly(with_room_for_rows(chart.figure) | {"config": CONFIG})}
    properties: dict[str, Any] = {"className": "plot", "style": {"height": height}, **figure}
    return Plot(id=f"{chart.id}-plot", **properties)


def heading(chart: Chart) -> Markup:
    technical = chart.technical and tag("span", chart.technical, class_="technical")
    return tag(
        "header", tag("h2", chart.title), tag("p", chart.reading, " ", technical, class_="reading")
    )


def card(
    chart: Chart, as_table: bool = False, *below: Any, names: Mapping[str, str] | None = None
) -> Component:
    """`names` gives the study's own words for the sides, for the table."""
    saves = (
        tag(
            "button",
            kind.upper(),
            class_="link",
            data_save=kind,
            aria_label=f"Download {kind.upper()}: {chart.title}",
        )
        for kind in (("csv",) if as_table else ("svg", "png", "csv"))
    )
    tools = tag(
        "div",
        go("Chart" if as_table else "Table", table=None if as_table else chart.id),
        saves,
        class_="tools control",
    )
    head = tag("div", heading(chart), tools, class_="chart-head")
    body = (
        tag("div", frame_table(chart.title, chart.table, chart.columns, names), class_="as-table")
        if as_table
        else drawing(chart)
    )
    parts = [head, body, any(below) and tag("div", below)]
    return html.Section(
        as_children(parts), id=chart.id, className="card chart", disable_n_clicks=True
    )


def static_card(chart: Chart) -> Markup:
    """For the report, where no server makes the table on demand."""
    data = tag(
        "details",
        tag("summary", "Table"),
        frame_table(chart.title, chart.table, chart.columns),
        class_="control",
    )
    return tag("section", heading(chart), drawing(chart), data, id=chart.id, class_="card chart")
