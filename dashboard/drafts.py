"""The settings that a user is putting together for an uploaded file, and the edits to them.

A draft's `text`, `stance`, `support` and `oppose` are those of its first question. `further` holds
the stance of each other question that is ticked, and `own_sides` the sides that the user gave to
those stances.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from dashboard.library import Draft, Entry
from precompute.files import write_atomically
from precompute.settings import Settings
from precompute.survey import proposal
from precompute.survey.respondents import SIDES
from precompute.survey.table import Table
from precompute.survey.values import key
from precompute.updating.waves import read_waves

Choices = dict[str, Any]
Sides = dict[str, list[str]]

LISTS = {name for name, field in Settings.model_fields.items() if field.default == ()}
OTHER_SHEETS = "sheets.json"  # the drafts for the workbook's sheets that are not on the screen

_editing = Lock()


@lru_cache(2)
def read(paths: tuple[Path, ...], sheet: str | None) -> tuple[Table, list[proposal.Column]]:
    table = read_waves(paths, sheet)
    return table, proposal.describe_columns(table)


def table_of(entry: Entry) -> tuple[Table, list[proposal.Column]]:
    return read(entry.upload, entry.draft.options.get("sheet"))


def options_of(entry: Entry) -> Choices:
    """The draft's options, with a list wherever there may be several values."""
    options: Choices = {"further": {}, "own_sides": {}} | entry.draft.options
    return options | {
        name: [value] if isinstance(value := options.get(name, []), str) else list(value)
        for name in LISTS
    }


def begin(entry: Entry, path: Path) -> None:
    entry.save(Draft(name=path.name, options=proposal.propose(*read((path,), None))))


@contextmanager
def editing(entry: Entry) -> Iterator[Draft]:
    """The draft, which is saved afterwards. Edits take turns."""
    with _editing:
        draft = entry.draft.model_copy(update={"options": options_of(entry)})
        yield draft
        entry.save(draft)


def change(entry: Entry, field: str, value: Any) -> None:
    """Set an option that nothing else hangs on. A blank sets the default."""
    with editing(entry) as draft:
        if value in ("", None):
            draft.options.pop(field, None)
        else:
            draft.options[field] = value


def toggled(values: list[str], value: str, on: bool) -> list[str]:
    return [other for other in values if key(other) != key(value)] + [value] * on


def turn_to_sheet(entry: Entry, sheet: str) -> None:
    """Each sheet has its own draft, which is there again on coming back."""
    path = entry.path(OTHER_SHEETS)
    with editing(entry) as draft:
        drafts = json.loads(path.read_bytes()) if path.exists() else {}
        drafts[table_of(entry)[0].sheets[0]] = draft.model_dump()
        wanted = drafts.get(sheet) or {"options": proposal.propose(*read(entry.upload, sheet))}
        write_atomically(path, lambda file: file.write_bytes(json.dumps(drafts).encode()))
        title = {"title": draft.options["title"]} if "title" in draft.options else {}
        draft.options = wanted["options"] | {"sheet": sheet} | title
        draft.confirmed = wanted.get("confirmed", False)


def choose_answers(entry: Entry, name: str) -> None:
    """Another question may have another stance, which is then proposed for confirming."""
    table, columns = table_of(entry)
    with editing(entry) as draft:
        options = draft.options
        before = [proposal.propose_stance(table, columns, old)[1] for old in options["text"][:1]]
        options["text"], draft.confirmed = [name] if name else [], False
        options.pop("clean_text", None)
        options["further"].pop(name, None)
        stance = proposal.propose_stance(table, columns, name)[1] if name else None
        if stance and stance not in (*before, options.get("stance")):
            _set_stance(draft, table, stance)


def tick_question(entry: Entry, name: str, ticked: bool) -> None:
    """A further question comes with its likeliest stance, for confirming."""
    table, columns = table_of(entry)
    with editing(entry) as draft:
        if not ticked:
            draft.options["further"].pop(name, None)
        elif name not in questions_of(draft.options):
            stance = proposal.propose_stance(table, columns, name)[1]
            draft.options["further"][name] = stance or ""
            draft.options.pop("clean_text", None)
            draft.confirmed &= not stance


def questions_of(options: Choices) -> dict[str, str]:
    """Each question's stance column, or a blank. The first question comes first."""
    first = dict.fromkeys(options["text"][:1], options.get("stance") or "")
    return first | (options["further"] if first and not options.get("model") else {})


def choose_stance(entry: Entry, name: str, question: str = "") -> None:
    with editing(entry) as draft:
        if question in draft.options["further"]:
            draft.options["further"][question], draft.confirmed = name, False
        else:
            _set_stance(draft, table_of(entry)[0], name)


def sides_of(options: Choices, table: Table, stance: str) -> Sides:
    """Until the user changes them, a stance on the first one's scale follows its sides."""
    first, sides = options.get("stance"), {side: options[side] for side in SIDES}
    if stance == first:
        return sides
    if stance in options["own_sides"]:
        return dict(options["own_sides"][stance])
    if first and proposal.slider_scores(table, stance) is None:
        own, scale = (set(map(key, table[name].unique())) - {""} for name in (stance, first))
        if own <= scale:
            return {side: [value for value in sides[side] if key(value) in own] for side in SIDES}
    return proposal.propose_sides(table, stance)


def set_sides(draft: Draft, stance: str, sides: Sides) -> None:
    if stance == draft.options.get("stance"):
        draft.options |= sides
    else:
        draft.options["own_sides"][stance] = sides
    draft.confirmed = False


def _set_stance(draft: Draft, table: Table, name: str) -> None:
    options, draft.confirmed = draft.options, False
    options["stance"] = name or None
    options |= proposal.propose_sides(table, name) if name else {side: [] for side in SIDES}
    options["covariate"] = [other for other in options["covariate"] if other != name]


def said_of(options: Choices, table: Table, field: str, column: str) -> list[str]:
    """The values of one column in an option such as `missing`, whose entries are COL=VALUE."""
    pairs = map(table.column_and_value, options[field])
    return [value for name, value in pairs if name == column]


def say_of(options: Choices, table: Table, field: str, column: str, values: list[str]) -> None:
    others = [entry for entry in options[field] if table.column_and_value(entry)[0] != column]
    options[field] = others + [f"{column}={value}" for value in values]
