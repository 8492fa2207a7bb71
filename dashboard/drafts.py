"""The settings that a user is putting together for an uploaded file."""

from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from dashboard.library import Draft, Entry
from precompute.accounting import Accounted, account, proposed_ks
from precompute.errors import UserError
from precompute.explore.curation import toggled
from precompute.options import Options
from precompute.preparation import Prepared, complete
from precompute.scaling.settings import MODELS
from precompute.settings import FITTING, Settings
from precompute.survey import proposal
from precompute.survey.reading import read_table
from precompute.survey.respondents import SIDES
from precompute.survey.table import Table

LISTS = {name for name, field in Settings.model_fields.items() if field.default == ()}
# Settings that do not change which rows and words are counted.
AFTER_COUNTING = {
    *("title", "support_name", "oppose_name", "caption", "covariate", "categorical", "formula"),
    *("time", "label", "translate", "translation_model", *FITTING),
}

_editing = Lock()


@lru_cache(2)
def _read(path: Path, sheet: str | None) -> tuple[Table, list[proposal.Column]]:
    table = read_table(path, sheet)
    return table, proposal.describe_columns(table)


def table_of(entry: Entry) -> tuple[Table, list[proposal.Column]]:
    return _read(entry.upload, entry.draft.options.get("sheet"))


def options_of(entry: Entry) -> dict[str, Any]:
    """The draft's options, with a list wherever there may be several values."""
    options = entry.draft.options
    return options | {
        name: [value] if isinstance(value := options.get(name, []), str) else list(value)
        for name in LISTS
    }


def begin(entry: Entry, path: Path, sheet: str | None = None) -> None:
    options = proposal.propose(*_read(path, sheet)) | ({"sheet": sheet} if sheet else {})
    entry.save(Draft(name=path.name, options=options))


def change(entry: Entry, field: str, value: Any, how: str = "set") -> None:
    """`how` is "set", or for a list "add" or "remove". A blank sets the default."""
    if field == "sheet":
        begin(entry, entry.upload, value)
        return
    with _editing:
        draft, options = entry.draft, options_of(entry)
        if field == "confirmed":
            draft.confirmed = True
        elif field in ("support", "oppose", "neither"):
            for side in SIDES:
                options[side] = toggled(options[side], value, side == field)
            draft.confirmed = False
        elif field in LISTS:
            others = [] if how == "set" else options[field]
            options[field] = toggled(others, value, bool(value) and how != "remove")
        elif value in ("", None):
            options.pop(field, None)
        else:
            options[field] = value
        draft.options = options
        _follow_up(entry, draft, field, value, how)
        entry.save(draft)


def _follow_up(entry: Entry, draft: Draft, field: str, value: Any, how: str) -> None:
    """Propose again whatever hangs on the field that changed."""
    options = draft.options
    if field == "covariate":
        coded = any(c.name == value and proposal.is_coded(c) for c in table_of(entry)[1])
        options["categorical"] = toggled(options["categorical"], value, coded and how == "add")
    if field == "text" and how == "set" and value:
        options.pop("clean_text", None)
        stance = proposal.propose_stance(*table_of(entry), value)[1]
        if stance and stance != options.get("stance") and not draft.confirmed:
            options["stance"], field = stance, "stance"
    if field == "stance":
        stance, draft.confirmed = options.get("stance"), False
        options |= (
            proposal.propose_sides(table_of(entry)[0], stance)
            if stance
            else {"support": [], "oppose": []}
        )
        options["covariate"] = [name for name in options["covariate"] if name != stance]


@lru_cache(2)
def _accounted(path: Path, settings: Settings) -> Accounted:
    return account(_read(path, settings.sheet)[0], settings)


def counted(entry: Entry) -> Accounted:
    """The rows and words as the draft would count them; without the stance until it has sides."""
    options = {
        name: value
        for name, value in options_of(entry).items()
        if name in Settings.model_fields and name not in AFTER_COUNTING
    }
    if entry.draft.options.get("model") or not (options["support"] and options["oppose"]):
        options |= {"stance": None, "support": [], "oppose": []}
    return _accounted(entry.upload, Settings.checked(**options))


def checked(entry: Entry) -> tuple[Settings, Prepared]:
    """The draft as settings that can be fitted, or the error that says why not."""
    options = {
        name: value for name, value in options_of(entry).items() if name in Settings.model_fields
    }
    if options.get("stance") and not (options["support"] and options["oppose"]):
        raise UserError("Choose at least one value for each side, or choose no stance.")
    found = counted(entry)
    settings = Settings.checked(**{"k": proposed_ks(found), **options})
    return settings, complete(table_of(entry)[0], settings, found)


def scaling_settings(entry: Entry) -> Options:
    options = options_of(entry)
    if not options["text"]:
        raise UserError("Choose the column that holds the texts.")
    kind = MODELS[options["model"]]
    own = {name: value for name, value in options.items() if name in kind.model_fields}
    return kind.checked(**own | {"text": options["text"][0]})


def ready_options(entry: Entry) -> dict[str, Any]:
    """What the job is to run: the settings, and for scaling the model."""
    if model := options_of(entry).get("model"):
        return scaling_settings(entry).model_dump(mode="json") | {"model": model}
    settings = checked(entry)[0]
    if settings.stance and not entry.draft.confirmed:
        raise UserError("Confirm first which values count for each side.")
    return settings.model_dump(mode="json")
