"""Drawing the dashboard's pages without a browser."""

import re
from html import unescape

import plotly.graph_objects as go

from components.markup import to_html
from dashboard.library import Library
from dashboard.pages import route
from dashboard.view import Site, View

CHOICES = re.compile(
    r"data-go=\"\{&#34;(tab|cloud|model|span|family|figure|adjust|scale|among)&#34;: &#34;(\w+)"
)


def draw(study, address, read_only=False):
    """The view, with its charts, and the page as HTML."""
    view = View(Site(Library(None, study.folder), read_only), address)
    return view, to_html(route(view)[0].render(view))


def text_of(study, address, read_only=False):
    return unescape(re.sub(r"<[^>]*>", " ", draw(study, address, read_only)[1]))


def addresses(study, query=""):
    """Every page, each choice that it offers, and each choice within those."""
    for page in route(draw(study, "/")[0])[1]:
        base = f"/{page.slug}?{query}"
        first = dict.fromkeys(CHOICES.findall(draw(study, base)[1]))
        yield base
        for name, value in first:
            yield (address := f"{base}&{name}={value}")
            further = dict.fromkeys(CHOICES.findall(draw(study, address)[1]))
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
