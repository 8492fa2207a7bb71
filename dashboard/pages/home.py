"""The user's studies, the examples, and the place to drop a file."""

from collections.abc import Container
from typing import Any

from components.controls import act, action_id, text_field
from components.findings import synthetic_badge
from components.markup import Content, embed, tag
from components.widgets import drop_zone, go, panel
from dashboard import drafts
from dashboard.actions import Outcome, action, opening
from dashboard.library import Entry
from dashboard.page import Page
from dashboard.view import KEPT_ACROSS_PAGES, View
from precompute.errors import UserError
from precompute.examples.catalogue import EXAMPLES
from precompute.meaning import model
from precompute.study.notes import edit_notes
from precompute.survey.table import FORMATS


def render(view: View) -> list[Content]:
    library = view.site.library
    lede = tag(
        "div",
        tag("h1", "How does each side reason?"),
        tag("p", "Bring a survey with open-ended answers, and see its reasons as a tree."),
        class_="lede",
    )
    drop = drop_zone(
        "survey",
        "Drop a survey file here, or click to choose one",
        f"{FORMATS}. It stays on this computer.",
    )
    titles = library.titles()
    entries = [_entry(entry, titles.get(entry.id, entry.id)) for entry in library.entries()]
    examples = (
        tag(
            "li",
            tag(
                "div",
                tag("strong", example.options["title"]),
                tag("p", example.about, class_="small"),
            ),
            act("Open", "open_example", {"name": name}, data_confirm=_ask_first(name, titles)),
        )
        for name, example in EXAMPLES.items()
    )
    lists = [
        entries
        and panel(
            "Your studies", "Click a name to change it.", tag("ul", entries, class_="entries")
        ),
        panel("Examples", "", tag("ul", examples, class_="entries")),
    ]
    return [embed(lede, drop, lists, className="narrow stack")]


def _ask_first(example: str, opened: Container[str]) -> str | None:
    """The question to ask, if opening this example would download the language model."""
    by_words = EXAMPLES[example].options.get("read") == "words"
    return None if by_words or example in opened or model.is_ready() else model.DOWNLOAD_QUESTION


def _entry(entry: Entry, title: str) -> Content:
    try:
        state = _state(entry)
        synthetic = bool(entry.study and entry.study.manifest.synthetic)
    except UserError as error:
        state, synthetic = str(error), False
    place: dict[str, Any] = opening(entry.id, "topics")["go"]
    name = text_field("Name of the study", title, True, id=action_id("rename_study", id=entry.id))
    added = entry.added and f"{entry.added.day} {entry.added:%B %Y at %H:%M}"
    question = (
        f"Delete “{title}”{f', added on {added}' if added else ''}, with its names, codes and "
        "pinned quotes? This cannot be undone."
    )
    managed = entry.home and [
        go("Settings", "button", **opening(entry.id, "setup")["go"]),
        act("Delete", "delete_study", {"id": entry.id}, data_confirm=question),
    ]
    about = tag(
        "div",
        tag("div", name, class_="title-field"),
        tag("p", added and f"Added on {added} · ", state, class_="small"),
    )
    return tag(
        "li", about, synthetic and synthetic_badge(), managed, go("Open", "button primary", **place)
    )


def _state(entry: Entry) -> str:
    job, study = entry.job, entry.study
    if entry.busy:
        return "Being fitted"
    if job and job.state != "done":
        return job.error or "The fit was cancelled"
    return f"From {study.manifest.source} · stored in {entry.folder}" if study else "Not fitted yet"


@action
def rename_study(view: View, id: str, value: str) -> None:
    entry = view.site.library.entry(id)
    if entry.study:
        edit_notes(entry.folder, lambda _: {"title": value})
    if entry.home:
        drafts.change(entry, "title", value)


@action
def delete_study(view: View, id: str) -> Outcome:
    entry = view.site.library.entry(id)
    view.site.jobs.cancel(entry)
    view.site.library.delete(entry)
    gone = dict.fromkeys(KEPT_ACROSS_PAGES) if view.params.get("study") == id else {}
    return {"say": "The study and its copy of your file are deleted.", "go": gone}


@action
def open_example(view: View, name: str) -> Outcome:
    view.site.jobs.fit_example(view.site.library.example(name))
    return opening(name, "topics")


PAGE = Page("home", "Studies", render, has_k=False)
