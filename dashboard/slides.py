"""The story as the dashboard shows it, and the button that adds a view to it."""

from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import dash_mantine_components as dmc

from components.controls import act, action_id
from components.markup import Content
from components.slides.from_figure import can_redraw, redrawn
from dashboard.actions import Outcome, action
from dashboard.slide_subjects import REDRAWN, Redrawn, subjects
from dashboard.view import View
from precompute.edits.topics import blank_note
from precompute.errors import UserError
from precompute.explore.codings import coding_by_key
from precompute.story import editing, outline, wording
from precompute.story.slide import Plot, Slide
from precompute.story.telling import Entry, describe, tell
from precompute.study.notes import Slide as SlideNote
from precompute.study.reader import Study, remembered

ADD = "Add as a slide"
TEMPLATE = "template.pptx"  # in the survey's folder
NOT_OF_A_SLIDE = "study", "question", "table", "lasso", "offset", "more", "item"


def whole_story(view: View, notes: list[SlideNote] | None = None) -> list[Entry]:
    """An entry for each of these notes, or of the story's, even if it has no slide to show."""
    notes = notes or outline.story_notes(view.study, view.coding)
    return tell(view.study, notes, partial(_of_page, view))


def entries(view: View) -> list[Entry]:
    return worth_listing(whole_story(view))


def worth_listing(story: list[Entry]) -> list[Entry]:
    """A slide with nothing to show is listed only if the user has a hand in it."""
    return [
        entry
        for entry in story
        if entry.slides or outline.is_added(entry.note) or entry.note.title or entry.note.takeaway
    ]


def story_slides(view: View) -> list[Slide]:
    return [slide for entry in entries(view) for slide in entry.slides]


def template_path(study: Study) -> Path:
    return study.survey / TEMPLATE


def _of_page(view: View, study: Study, note: SlideNote) -> list[Slide]:
    """The slide of a note that holds a page's address."""
    address = urlsplit(note.view)
    params = dict(parse_qsl(address.query))
    params |= {"study": view.entry.id, "question": study.question_name}
    if note.topic and (place := study.matches((note.topic,))[0]) is not None:
        params["topic"] = study.table("topics")["topic"][place]
    elif note.topic:
        return []
    page = View(view.site, f"{address.path}?{urlencode(params)}", shared=True)
    drawn = _drawn_under(study, study.notes.model_dump_json(exclude={"slides"}))
    if (key := (page.address, note.coding)) not in drawn:
        drawn[key] = _draw(page, note)
    return drawn[key]


@remembered(1)
def _drawn_under(study: Study, _notes: str) -> dict[tuple[str, str], list[Slide]]:
    """The slides of pages, kept for as long as the notes stay as they are."""
    return {}


def _draw(page: View, note: SlideNote) -> list[Slide]:
    from dashboard.pages import route  # which imports this module

    study = page.study
    if not coding_by_key(study, note.coding):
        return []
    try:
        route(page)[0].render(page)
    except UserError:
        return []
    subject = {"chart": page.params["chart"]} if "chart" in page.params else _main_subject(page)
    if "chart" not in subject:
        return describe(study, note, subject)
    chart, about = page.charts.get(subject["chart"]), REDRAWN.get(subject["chart"], Redrawn())
    if not (chart and isinstance(chart.figure, dict) and (body := redrawn(chart.figure))):
        return []
    if about.only_sides and study.sided and isinstance(body, Plot):
        body = replace(body, series=tuple(one for one in body.series if one.tone in page.groups))
    source = f"From the computer's division into {page.k} reasons." if about.at_one_k else ""
    footer = wording.footer(study, f"{len(study.kept):,} written answers", None, source)
    method = "\n".join(filter(None, [chart.technical, source]))
    title = about.title or chart.title
    if chart.id == "heldout" and (best := study.best_k(page.family)):
        title = f"The answers are best described by about {best} kinds of reason"
    return [Slide(title, body, about.reading or chart.reading, footer, method)]


def _main_subject(page: View) -> outline.Subject:
    """A study of format 1 keeps only a page's address, and it may be that of any page."""
    figures = ({"chart": id} for id, chart in page.charts.items() if can_redraw(chart.figure))
    without_chart = {"show": "reasons" if page.page == "responses" else "ranking"}
    return next(chain(subjects(page).values(), figures), without_chart)


def add_button(view: View) -> Content:
    """For a view that has been drawn: a button, a menu if it offers several slides, or None."""
    if not view.editable or not (offered := subjects(view)):
        return None
    arguments = {
        label: {"coding": subject.pop("coding", view.coding.key), "subject": subject}
        for label, subject in offered.items()
    }
    if len(offered) == 1:
        return act(ADD, "add_slide", *arguments.values(), class_="button small")
    items = [
        dmc.MenuItem(label, id=action_id("add_slide", **own)) for label, own in arguments.items()
    ]
    as_button: Any = {"component": "button", "className": "button small control"}
    target = dmc.MenuTarget(ADD, boxWrapperProps=as_button)
    return dmc.Menu([target, dmc.MenuDropdown(items)], position="bottom-end")


@action
def add_slide(view: View, subject: outline.Subject, coding: str) -> Outcome:
    study, id = view.study, editing.new_id()
    shown = coding_by_key(study, coding) or view.coding
    if "chart" in subject:
        params = {key: value for key, value in view.params.items() if key not in NOT_OF_A_SLIDE}
        params |= {"k": str(view.k), "chart": subject["chart"]}
        about_topic = REDRAWN[subject["chart"]].about_topic
        topic = blank_note(study, view.topic["topic"], view.family) if about_topic else None
        address = f"/{view.page}?{urlencode(sorted(params.items()))}"
        note = outline.note_for(study, shown, id, {})
        note = note.model_copy(update={"view": address, "topic": topic})
        slides = _of_page(view, study, note)
    else:
        note = outline.note_for(study, shown, id, subject)
        slides = describe(study, note)
    if not slides:
        raise UserError("This view rests on too few answers to be shown to others.")
    added = editing.add_slide(study, view.coding, note)
    said = "Added to the story, on the Present page." if added else "That slide is in the story."
    return {"say": said, "redraw": False}
