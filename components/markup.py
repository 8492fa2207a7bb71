"""Escaped markup, for what Dash has no component for (SVG, native inputs) or would draw slowly."""

import json
from typing import Any

from dash import html
from dash.development.base_component import Component
from markupsafe import Markup, escape

VOID = {"input", "br", "hr", "meta"}


def tag(name: str, /, *children: Any, **attributes: Any) -> Markup:
    """An element. Children and values are escaped unless they are markup already.

    `data_k` becomes data-k and `class_` class. None and False leave an attribute out.
    """
    parts = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_value(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    inner = "".join(map(to_html, children))
    return Markup(f"<{name}{parts}>" if name in VOID else f"<{name}{parts}>{inner}</{name}>")


def _value(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, default=int)
    if isinstance(value, float):
        return f"{value:.1f}".removesuffix(".0")
    return "" if value is True else str(value)


def embed(*markup: Any, **attributes: Any) -> Component:
    """Markup inside a Dash layout. assets/markup.js draws it.

    Nothing else is a Span, so React never reuses one that still holds markup for other content.
    """
    properties: dict[str, Any] = {"data-markup": to_html(markup), **attributes}
    return html.Span(**properties)


def to_html(content: Any) -> str:
    """Markup, text, Dash components or lists of them, as static HTML."""
    if isinstance(content, str | int | float) and not isinstance(content, bool):
        return str(escape(content))
    if not isinstance(content, Component):
        return "".join(map(to_html, content or ()))
    properties = content.to_plotly_json()["props"]
    if style := properties.get("style"):
        properties["style"] = ";".join(f"{name}:{value}" for name, value in style.items())
    children = Markup(properties.pop("data-markup", "")) or properties.pop("children", None)
    properties["class"] = properties.pop("className", None)
    return str(tag(type(content).__name__.lower(), children, **properties))
