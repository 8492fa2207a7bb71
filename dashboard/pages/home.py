"""The user's studies, the examples, and the place to drop a file."""

from typing import Any

from markupsafe import Markup

from components.findings import synthetic_badge
from components.markup import embed, tag
from components.widgets import act, drop_zone, go, panel, text_field
from dashboard.library import Entry
from dashboard.page import Page
from dashboard.view import View
from precompute.errors import UserError
from precompute.examples.catalogue import EXAMPLES
from precompute.survey.reading import FORMATS


def render(view: View) -> list[Any]:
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
    entries = [_entry(entry) for entry in view.site.library.entries()]
    examples = (
        tag(
            "li",
            tag(
                "div",
                tag("strong", example.options["title"]),
                tag("p", example.about, class_="small"),
            ),
            act("Open", "open_example", {"name": name}),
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


def _entry(entry: Entry) -> Markup:
    try:
        title = entry.title
        state = _state(entry)
        synthetic = bool(entry.study and entry.study.manifest.synthetic)
    except UserError as error:
        title, state, synthetic = entry.id, str(error), False
    place: dict[str, Any] = {"study": entry.id, "k": None, "topic": None}
    name = text_field("Name of the study", title, True, data_act=["rename_study", {"id": entry.id}])
    question = f"Delete “{title}”, with its names and pinned quotes? This cannot be undone."
    managed = entry.home and [
        go("Settings", "button", page="setup", **place),
        act("Delete", "delete_study", {"id": entry.id}, data_confirm=question),
    ]
    about = tag("div", tag("div", name, class_="title-field"), tag("p", state, class_="small"))
    return tag(
        "li",
        about,
        synthetic and synthetic_badge(),
        managed,
        go("Open", "button primary", page="topics", **place),
    )


def _state(entry: Entry) -> str:
    job, study = entry.job, entry.study
    if entry.busy:
        return "Being fitted"
    if job and job.state != "done":
        return job.error or "The fit was cancelled"
    return f"From {study.manifest.source} · stored in {entry.folder}" if study else "Not fitted yet"


PAGE = Page("home", "Studies", render, has_k=False, can_be_slide=False)
