"""Controls that edit an uploaded file's draft settings."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from markupsafe import Markup

from components.markup import tag
from components.text import shorten
from components.widgets import select, text_field
from dashboard import drafts
from dashboard.library import Entry
from precompute.accounting import Accounted
from precompute.errors import UserError
from precompute.settings import Settings
from precompute.survey.proposal import Column
from precompute.survey.respondents import SIDES
from precompute.survey.table import caption


class Form:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.options = drafts.options_of(entry)
        self.confirmed = entry.draft.confirmed
        self.table, self.columns = drafts.table_of(entry)
        self.model = self.options.get("model", "")
        self.side_names = {side: self.value(f"{side}_name") for side in SIDES}

    @cached_property
    def counted(self) -> Accounted | None:
        """None while the draft has a mistake, which the review explains."""
        try:
            return drafts.counted(self.entry)
        except UserError:
            return None

    def value(self, field: str) -> Any:
        default = Settings.model_fields[field].default if field in Settings.model_fields else None
        return self.options.get(field, default)

    def caption(self, name: str) -> str:
        return caption(name, self.table.questions)

    def menu(self, columns: Iterable[Column]) -> dict[str, str]:
        return {column.name: shorten(column.label, 110) for column in columns}

    def change(self, field: str, how: str = "set", **more: Any) -> list[Any]:
        return ["change_draft", {"field": field, "how": how, **more}]

    def select(self, label: str, field: str, options: Mapping[str, str]) -> Markup:
        return select(label, options, self.value(field) or "", data_act=self.change(field))

    def text(self, label: str, field: str, default: str | None = None, **attributes: Any) -> Markup:
        value = self.options.get(field, default or self.value(field))
        return text_field(
            label,
            "" if value is None else str(value),
            data_act=self.change(field),
            **{"size": 14, **attributes},
        )

    def adder(self, label: str, field: str, example: str) -> Markup:
        """Adds what is typed to a list. The list's size is in the markup, to redraw it empty."""
        return text_field(
            label,
            "",
            data_act=self.change(field, "add"),
            placeholder=example,
            size=18,
            data_size=len(self.options[field]),
        )

    def chip(self, label: str, field: str, value: str) -> Markup:
        """Puts a value in a list, or takes it out."""
        on = value in self.options[field]
        action = self.change(field, "remove" if on else "add", value=value)
        return tag("button", label, class_="chip", data_act=action, aria_pressed=str(on).lower())

    def switch(self, label: str, field: str) -> Markup:
        on = bool(self.value(field))
        return tag(
            "button",
            label,
            class_="chip",
            data_act=self.change(field, value=not on),
            aria_pressed=str(on).lower(),
        )
