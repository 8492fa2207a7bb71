"""What a user types in, picks from or presses: Mantine components in the dashboard's style.

A control's `id` says what it does. `address_id` keeps its value in the address, `action_id` hands
it to an action (dashboard/actions.py), and any other id is for a callback of the page's own.
Both work on any Mantine component that has a `value`, `checked` or `n_clicks`.
"""

import json
from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc

from components.markup import Content, as_children, tag

TYPING_PAUSE = 200  # milliseconds, after which a search begins


class _AlwaysTrue:
    """Dash counts a component without children as false, so `control and ...` would drop it."""

    def __bool__(self) -> bool:
        return True


class SegmentedControl(_AlwaysTrue, dmc.SegmentedControl): ...


class Select(_AlwaysTrue, dmc.Select): ...


class TextInput(_AlwaysTrue, dmc.TextInput): ...


class Checkbox(_AlwaysTrue, dmc.Checkbox): ...


def address_id(parameter: str, /, **also: Any) -> dict[str, Any]:
    """`also` sets other parameters along with it; None removes one."""
    return {"parameter": parameter, "also": json.dumps(also), "copy": 0}


def action_id(action: str, /, **arguments: Any) -> dict[str, Any]:
    """The action gets the arguments, and the control's `value` if it has one."""
    return {"action": action, "arguments": json.dumps(arguments, default=int), "copy": 0}


def act(
    label: Content, action: str, arguments: dict[str, Any] | None = None, /, **attributes: Any
) -> Content:
    """A button for an action. With `data_confirm`, it asks that question first."""
    attributes["class_"] = f"{attributes.get('class_', 'button')} control"
    return tag("button", label, id=action_id(action, **arguments or {}), **attributes)


def choice(
    label: str,
    parameter: str | dict[str, Any],
    options: Mapping[str, str],
    chosen: str,
    **also: Any,
) -> Content:
    """A row of options, for a parameter of the address or for an `action_id`."""
    return SegmentedControl(
        id=address_id(parameter, **also) if isinstance(parameter, str) else parameter,
        data=_data(options),
        value=chosen,
        size="xs",
        withItemsBorders=False,
        className="choice control",
        **{"aria-label": label},
    )


def select(
    label: str, options: Mapping[str, str], chosen: str, wide: bool = False, **properties: Any
) -> Content:
    """A menu, `wide` if its options are sentences. The properties are `dmc.Select`'s."""
    return Select(
        label=label,
        data=_data(options),
        value=chosen if chosen in options else None,
        className=f"field menu control{' wide' * wide}",
        **{"searchable": len(options) > 12, "allowDeselect": False, **properties},
    )


def text_field(label: str, value: str, hide_label: bool = False, **properties: Any) -> Content:
    """A line of text. The properties are `dmc.TextInput`'s, among them the `id`.

    The address follows it as it is typed; anything else gets it on Enter or on leaving it.
    """
    native = {"maxLength": properties.pop("maxlength", 200)}
    native |= {key: properties.pop(key) for key in ("type", "title", "list") if key in properties}
    if isinstance(properties.get("size"), int):
        properties["w"] = f"{properties.pop('size') + 4}ch"
    if "w" in properties:
        properties["styles"] = {"wrapper": {"width": properties.pop("w")}}
    follows = isinstance(properties["id"], dict) and "parameter" in properties["id"]
    defaults = {
        "debounce": TYPING_PAUSE if follows else True,
        # A page that was asked for before this edit must not put the old text back.
        "persistence": not follows,
        "className": "field control",
        "persistence_type": "memory",
        "aria-label" if hide_label else "label": label,
    }
    return TextInput(value=value, inputProps=native, **defaults | properties)


def checkbox(label: Content, checked: bool, **properties: Any) -> Content:
    """An action gets True or False as its `value`."""
    text = as_children(label)[0]
    return Checkbox(label=text, checked=checked, size="xs", className="control", **properties)


def _data(options: Mapping[str, str]) -> Any:
    return [{"value": value, "label": label} for value, label in options.items()]
