"""Controls that edit an uploaded file's draft, and the actions that most of them call."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from components.controls import act, action_id, checkbox, select, text_field
from components.markup import Content
from components.text import shorten
from dashboard import drafts, readiness
from dashboard.actions import action
from dashboard.view import View
from precompute.accounting import Accounted
from precompute.errors import UserError
from precompute.settings import Settings
from precompute.survey.proposal import Column
from precompute.survey.respondents import SIDES
from precompute.survey.table import caption


@action
def set_option(view: View, field: str, value: Any) -> None:
    drafts.change(view.entry, field, value)


@action
def list_option(view: View, field: str, value: str, on: bool = True, size: int = 0) -> None:
    """Puts a value in an option's list, or takes it out. `size` only makes a control's id new."""
    if value := (value or "").strip():
        with drafts.editing(view.entry) as draft:
            draft.options[field] = drafts.toggled(draft.options[field], value, on)


class Form:
    """A draft as one drawing of the page sees it."""

    def __init__(self, view: View) -> None:
        self.view, self.entry = view, view.entry
        self.options = drafts.options_of(self.entry)
        self.confirmed = self.entry.draft.confirmed
        self.table, self.columns = drafts.table_of(self.entry)
        self.model = self.options.get("model", "")
        self.questions = drafts.questions_of(self.options)
        self.side_names = {side: self.value(f"{side}_name") for side in SIDES}

    @cached_property
    def counted(self) -> Accounted | None:
        """None while the draft has a mistake, which the review explains."""
        try:
            return readiness.counted(self.entry)
        except UserError:
            return None

    def value(self, field: str) -> Any:
        default = Settings.model_fields[field].default if field in Settings.model_fields else None
        return self.options.get(field, default)

    def sides(self, stance: str) -> drafts.Sides:
        return drafts.sides_of(self.options, self.table, stance)

    def caption(self, name: str) -> str:
        return caption(name, self.table.questions)

    def menu(
        self, likely: Iterable[Column], blank: str, without: Iterable[str] = ()
    ) -> dict[str, str]:
        """Every column, the likely ones first and those that identify people last."""
        ranked = sorted([*likely, *self.columns], key=lambda column: column.personal)
        left_out = set(without)
        return {"": blank} | {
            column.name: shorten(column.label, 110) + " (personal)" * column.personal
            for column in ranked
            if column.name not in left_out
        }

    def select(self, field: str, options: Mapping[str, str], label: str = "") -> Content:
        control = action_id("set_option", field=field)
        return select(
            label or readiness.LABELS[field], options, self.value(field) or "", id=control
        )

    def text(self, field: str, default: str | None = None, **properties: Any) -> Content:
        value = self.options.get(field, default or self.value(field))
        return text_field(
            readiness.LABELS[field],
            "" if value is None else str(value),
            id=action_id("set_option", field=field),
            **{"size": 14, **properties},
        )

    def adding(self, field: str) -> dict[str, Any]:
        """The id of a control that adds to a list, and is empty again afterwards."""
        return action_id("list_option", field=field, size=len(self.options[field]))

    def chip(self, label: str, field: str, value: str) -> Content:
        """Puts a value in a list, or takes it out."""
        on = value in self.options[field]
        arguments = {"field": field, "value": value, "on": not on}
        return act(label, "list_option", arguments, class_="chip", aria_pressed=str(on).lower())

    def switch(self, label: str, field: str) -> Content:
        return checkbox(label, bool(self.value(field)), id=action_id("set_option", field=field))
