"""Read-only content as escaped HTML, which Dash can draw as a single component.

A tree or a list of quotes has thousands of elements. As one string it is drawn many times sooner
than as a Dash component each, it may hold SVG, and the offline report can use it as it is.
`tag` builds such a string, and becomes an ordinary `dash.html` element once it holds a control.
assets/markup.js is the browser's half.
"""

import json
from collections.abc import Iterator
from functools import cache
from html import escape
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from dash import html
from dash.development.base_component import Component
from markupsafe import Markup

Content: TypeAlias = Any  # text, markup, a Dash component, or a nested list of them

NOTHING, SINGLE = (type(None), bool, np.bool_), (int, float, np.number, Component)
VOID = {"input", "br", "hr", "meta"}
REACT_NAMES = {"class": "className", "tabindex": "tabIndex", "colspan": "colSpan", "for": "htmlFor"}


class Static(Component):
    """The Dash component that draws a string of markup, with no element around it."""

    _namespace, _type = "components", "Static"
    _prop_names, _valid_wildcard_attributes = ["markup"], []
    markup: str


def tag(name: str, /, *children: Content, **attributes: Any) -> Content:
    """An element. Children and values are escaped unless they are markup already.

    `data_k` becomes data-k and `class_` class. None and False leave an attribute or a child out.
    """
    parts = _flattened(children)
    if isinstance(attributes.get("id"), dict) or any(map(_has_control, parts)):
        properties = {
            REACT_NAMES.get(key, key): _property(key, value) for key, value in _given(attributes)
        }
        return getattr(html, name.capitalize())(as_children(parts), **properties)
    return _element(name, "".join(map(_html, parts)), attributes)


def embed(*content: Content, **properties: Any) -> Component:
    """A `dash.html.Div` around any content. It does not count clicks, which would redraw it."""
    return html.Div(as_children(content), disable_n_clicks=True, **properties)


def as_children(content: Content) -> list[Any]:
    """Any content, as the `children` of a Dash component or the output of a callback."""
    children: list[Any] = []
    for are_components, group in groupby(_flattened(content), _is_component):
        run = list(group)
        if not are_components and any(isinstance(part, Markup) for part in run):
            run = [Static(markup="".join(map(_html, run)))]
        children += run
    return children


def to_html(content: Content) -> str:
    """Any content as static HTML, for a file. Controls leave only their children."""
    return "".join(map(_html, _flattened(content)))


def components_in(content: Content) -> Iterator[Component]:
    """Every Dash component in the content, each before its children."""
    for part in filter(_is_component, _flattened(content)):
        yield part
        yield from components_in(getattr(part, "children", None))


def _flattened(content: Content) -> list[Any]:
    parts: list[Any] = []
    for part in content if isinstance(content, (list, tuple)) else [content]:
        if isinstance(part, str):
            if part:
                parts.append(part)
        elif isinstance(part, NOTHING):
            continue
        elif isinstance(part, (list, tuple)) or not isinstance(part, SINGLE):
            parts += _flattened(list(part))
        else:
            parts.append(part)
    return parts


def _is_component(part: Any) -> bool:
    return not isinstance(part, str) and isinstance(part, Component)


def _has_control(part: Any) -> bool:
    """Whether flattening it to a string would cut it off from a callback."""
    return _is_component(part) and any(
        one._namespace not in ("components", html.Div._namespace)
        or isinstance(getattr(one, "id", None), dict)
        or hasattr(one, "n_clicks")
        for one in components_in(part)
    )


def _html(part: Any) -> str:
    if isinstance(part, Markup):
        return part
    if not _is_component(part):
        return escape(str(part))
    if isinstance(part, Static):
        return part.markup
    properties = part.to_plotly_json()["props"]
    inner = to_html(properties.pop("children", None))
    if part._namespace not in ("components", html.Div._namespace):
        return inner
    if style := properties.get("style"):
        properties["style"] = ";".join(f"{name}:{value}" for name, value in style.items())
    properties |= {"class": properties.pop("className", None), "disable_n_clicks": None}
    given = {key: value for key, value in properties.items() if value not in (None, False)}
    return _element("div" if part._namespace == "components" else part._type.lower(), inner, given)


@cache
def _attribute_name(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def _given(attributes: dict[str, Any]) -> list[tuple[str, Any]]:
    return [
        (_attribute_name(key), value)
        for key, value in attributes.items()
        if value is not None and value is not False
    ]


def _element(name: str, inner: str, attributes: dict[str, Any]) -> Markup:
    text = "".join([f' {key}="{_escaped(value)}"' for key, value in _given(attributes)])
    return Markup(f"<{name}{text}>" if name in VOID else f"<{name}{text}>{inner}</{name}>")


def _escaped(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1f}".removesuffix(".0")
    return escape(value if type(value) is str else _value(value))


def _value(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, default=int)
    return "" if value is True else str(value)


def _property(key: str, value: Any) -> Any:
    """An HTML attribute's value, as React takes it."""
    if key == "style" and isinstance(value, str):
        rules = (rule.partition(":") for rule in value.split(";") if rule)
        return {name.strip(): setting.strip() for name, _, setting in rules}
    return _value(value) if key.startswith("data-") else value
