"""Drawing the dashboard's pages without a browser."""

import re
from html import unescape

import plotly.graph_objects as go

from components.markup import components_in, to_html
from dashboard.library import Library
from dashboard.pages import route
from dashboard.view import Site, View

VARIANTS = "tab", "cloud", "model", "span", "family", "figure", "adjust", "scale", "among"


def render(study, address, read_only=False):
    """The view, with its charts, and the page's content."""
    view = View(Site(Library(None, study.folder), read_only), address)
    return view, route(view)[0].render(view)


def draw(study, address, read_only=False):
    """The view, and the page as HTML. Of controls and grids, `controls` tells more."""
    view, content = render(study, address, read_only)
    return view, to_html(content)


def controls(study, address, kind, read_only=False):
    """The page's Dash components of one kind, such as "Select" or "AgGrid"."""
    content = render(study, address, read_only)[1]
    return [one for one in components_in(content) if type(one).__name__ == kind]


def choices(study, address):
    return [
        (row.id["parameter"], option["value"])
        for row in controls(study, address, "SegmentedControl")
        if isinstance(row.id, dict) and row.id.get("parameter") in VARIANTS
        for option in row.data
    ]


def text_of(study, address, read_only=False):
    return unescape(re.sub(r"<[^>]*>", " ", draw(study, address, read_only)[1]))


def addresses(study, query=""):
    """Every page, each choice that it offers, and each choice within those."""
    for page in route(draw(study, "/")[0])[1]:
        base = f"/{page.slug}?{query}"
        first = dict.fromkeys(choices(study, base))
        yield base
        for name, value in first:
            yield (address := f"{base}&{name}={value}")
            further = dict.fromkeys(choices(study, address))
            yield from (
                f"{address}&{other}={option}"
                for other, option in further
                if (other, option) not in first
            )


def draw_everything(study, query=""):
    """Every chart by its id, after Plotly has checked it."""
    slides = [f"/present?{query}&slide={number}" for number in range(1, 10) if not study.is_scaling]
    charts = {}
    for address in [*addresses(study, query), *slides]:
        charts |= draw(study, address)[0].charts
    for chart in charts.values():
        if isinstance(chart.figure, dict):
            go.Figure(chart.figure)
    return charts
