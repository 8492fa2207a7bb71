"""Putting a corrected file, a further wave or another column into a study."""

from typing import IO

from components.controls import act, address_id, select
from components.markup import Content, embed, tag
from components.text import shorten
from components.widgets import drop_zone, go, message, panel, tiles, toolbar
from dashboard import updates
from dashboard.actions import Outcome, action
from dashboard.library import Entry
from dashboard.page import Page, Section
from dashboard.view import View
from precompute import limits
from precompute.errors import UserError
from precompute.meaning import model as language_model
from precompute.settings import Settings
from precompute.survey import proposal
from precompute.survey.columns import read_column
from precompute.survey.table import FORMATS
from precompute.updating.differences import Differences, NoSharedAnswers

KEPT = (
    "Your names, themes, pins, hidden quotes, codes, checks, group labels and slides are kept, in "
    "every question."
)


def render(view: View) -> list[Content]:
    manifest, entry = view.study.manifest, view.entry
    lede = tag(
        "div",
        tag("h1", "Update the data"),
        tag("p", f"The study holds the {len(view.study.rows):,} rows of {manifest.source}. {KEPT}"),
        class_="lede",
    )
    if entry.workplace is None:
        remedy = "Use `stancetree update` on the computer that holds the study."
        return [
            embed(lede, message("This server takes no files", remedy), className="narrow stack")
        ]
    if entry.busy:
        waiting = message(
            "The study is being fitted", "You can go on working meanwhile.", "waiting"
        )
        return [embed(lede, waiting, className="narrow stack")]
    offer = updates.offered(entry)
    drop = drop_zone(
        "update",
        "Drop a corrected file or a further wave here, or click to choose one",
        f"{FORMATS}. You see what differs before anything changes.",
    )
    usable = _usable_files(entry)
    parts = [
        _offer(view, offer) if offer else _last_update(view),
        drop,
        _another_column(view, usable) if usable or not offer else None,
        entry.home and toolbar(go("Add a question, or change the settings", page="setup")),
    ]
    return [embed(lede, *parts, className="narrow stack")]


def _usable_files(entry: Entry) -> list[str]:
    """The offered files if they are a version of the study's, or with no offer the study's own."""
    if (offer := updates.offered(entry)) is None:
        return entry.files
    try:
        updates.differences_of(entry, offer.files)
    except UserError:
        return []
    return offer.files


def _last_update(view: View) -> Content:
    job, changes = view.entry.job, view.study.manifest.changes
    told = job.told if job and changes and job.told[:1] == changes[:1] else changes
    return told and panel("The last update", "", _sentences(told))


def _offer(view: View, offer: updates.Offer) -> Content:
    leave = act("Do not use this file", "withdraw_file")
    try:
        differences = updates.differences_of(view.entry, offer.files)
    except NoSharedAnswers:
        return _perhaps_a_wave(view, offer, leave)
    except UserError as error:
        return panel("This file cannot be used", updates.explain(error), toolbar(leave))
    start = act("Update the study", "start_update", class_="button primary", **_consent(view))
    return panel(
        "What differs",
        "Nothing has changed yet.",
        _counts(differences),
        _sentences(differences.sentences),
        toolbar(start, leave),
    )


def _perhaps_a_wave(view: View, offer: updates.Offer, leave: Content) -> Content:
    table = updates.table_of(view.entry, offer.files)[0]
    remedy = (
        f"If it is a further wave, its {len(table):,} rows can be added to the others."
        if offer.before
        else f"If it is a further wave, drop {view.study.manifest.source} here first, and then it."
    )
    return panel(
        f"{table.name} holds other people's answers",
        f"{remedy} If it is another survey, start a new study for it under Studies.",
        toolbar(
            offer.before and act("It is a further wave", "add_wave", class_="button primary"), leave
        ),
    )


def _counts(differences: Differences) -> Content:
    counts = differences.added, differences.removed, differences.changed
    return tiles(
        zip(map("{:,}".format, counts), ("rows added", "rows removed", "rows changed"), strict=True)
    )


def _sentences(sentences: list[str]) -> Content:
    return [tag("p", sentence) for sentence in sentences]


def _consent(view: View) -> dict[str, str]:
    """A fit by meaning may have to download the language model, which is never done unasked."""
    by_meaning = any(study.settings.read == "meaning" for study in view.questions.values())
    needed = by_meaning and not language_model.is_ready()
    return {"data_confirm": language_model.DOWNLOAD_QUESTION} if needed else {}


def _another_column(view: View, files: list[str]) -> Content:
    title = "Another column"
    about = (
        "A group can be compared at once, on every page. A covariate also enters the model of "
        "what backgrounds predict, which takes longer."
    )
    if not files:
        return panel(title, f"Drop a file that has the column, and then choose it here. {about}")
    (table, described), study = updates.table_of(view.entry, files), view.study
    used = {*study.settings.covariate, *study.settings.group_by, study.settings.id}
    columns = {
        column.name: shorten(column.label, 70)
        for column in described
        if column.name not in used and column.distinct > 1
        if not (column.personal or (column.words and column.distinct > limits.LEVELS / 10))
    }
    chosen = view.params.get("column", "")
    menu = toolbar(select("Column", columns, chosen, id=address_id("column"), w=420))
    if chosen not in columns:
        return panel(title, about, menu)
    try:
        reading = read_column(table, chosen, Settings.checked(**_options(view, files, chosen)))
    except UserError as error:
        return panel(
            title, about, menu, message("It cannot be read", updates.explain(error), "caution")
        )
    together = updates.offered(view.entry) and " The new file goes in with it."
    return panel(
        title,
        about,
        menu,
        tag("p", f"It is read as {reading.summary}.", together, class_="small"),
        toolbar(
            act(
                "Add as a group",
                "start_update",
                {"group_by": chosen},
                class_="button primary",
                **_consent(view) if together else {},
            ),
            act("Add as a covariate", "start_update", {"covariate": chosen}, **_consent(view)),
        ),
    )


def _options(view: View, files: list[str], name: str) -> dict[str, list[str]]:
    """How to read a new column: numbers that look like codes are categories."""
    columns = updates.table_of(view.entry, files)[1]
    coded = any(column.name == name and proposal.is_coded(column) for column in columns)
    return {"categorical": [name]} if coded else {}


@action
def upload_update(view: View, name: str, content: IO[bytes]) -> None:
    if view.entry.busy:
        raise UserError("This study is being fitted. Wait, or cancel that fit.")
    updates.offer(view.entry, name, content, _usable_files(view.entry) or view.entry.files)


@action
def add_wave(view: View) -> None:
    updates.offer_as_wave(view.entry)


@action
def withdraw_file(view: View) -> None:
    if (job := view.entry.job) and job.files and not view.entry.busy:
        view.entry.save(job.ended("done"))
    updates.withdraw(view.entry)


@action
def start_update(view: View, **column: str) -> Outcome:
    """`column` is nothing, or the setting that gets another column and that column's name."""
    if not (files := _usable_files(view.entry)):
        raise UserError("Drop the survey's file here first.")
    options = {}
    for setting, name in column.items():
        options = {setting: [name], **_options(view, files, name)}
    view.site.jobs.start(view.entry, options, files)
    return {"go": {"column": None}}


PAGE = Page(
    "update",
    "Data",
    render,
    Section.SEE,
    order=90,
    has_k=False,
    edits_only=True,
)
