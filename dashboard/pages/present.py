"""The story's editor, and the ways to show it and send it."""

from typing import IO

from components.controls import act, action_id, text_field
from components.markup import Content, tag
from components.slides.html import slide_html
from components.slides.layout import pages_of
from components.widgets import drop_zone, go, message, panel, toolbar
from dashboard.actions import Outcome, action
from dashboard.callbacks import download
from dashboard.page import Page, Section
from dashboard.pages.slide_quotes import quote_editors
from dashboard.slides import ADD, entries, template_path, whole_story, worth_listing
from dashboard.view import View
from precompute.crosstabs.table import has_crosstab
from precompute.explore.codings import coding_by_key
from precompute.files import write_atomically
from precompute.story import editing, outline
from precompute.story.checklist import checklist
from precompute.story.slide import Cover
from precompute.story.telling import Entry

LOST = "This slide's question, topic, code or group has no match in the study as it now stands"
LARGEST_UPLOAD = 200_000_000  # bytes


def render(view: View) -> list[Content]:
    whole = whole_story(view)
    story = worth_listing(whole)
    head = tag(
        "div",
        tag("h1", "Present and share"),
        _ways_out(view, any(entry.slides for entry in story)),
        tag(
            "span",
            "The slides, report and crosstabs hold no hidden answer, id or contact details. ",
            "“All tables” is for analysts: it has a row for each respondent. ",
            view.editable and f"“{ADD}” on another page adds that view.",
            class_="small",
        ),
        class_="lede",
    )
    if not story:
        return [head, message("The story has no slides", _whole_story(view, story))]
    ids = [entry.note.id for entry in story]
    place = ids.index(view.one_of("edit", ids))
    drawn = [[page for slide in entry.slides for page in pages_of(slide)] for entry in story]
    firsts = [1 + sum(map(len, drawn[:before])) for before in range(len(drawn))]
    thumbnails = (
        tag(
            "li",
            tag(
                "button",
                tag("span", _numbers(first, len(pages)), class_="code"),
                tag("div", slide_html(pages[0], first) if pages else LOST, aria_hidden="true"),
                data_go={"edit": entry.note.id},
                aria_label=f"Slide {first}: {pages[0].slide.title}" if pages else LOST,
                aria_current="true" if entry is story[place] else None,
            ),
        )
        for entry, pages, first in zip(story, drawn, firsts, strict=True)
    )
    previews = [slide_html(page, number) for number, page in enumerate(drawn[place], firsts[place])]
    selected = tag(
        "div",
        tag("div", previews or message(LOST, "It is left out until there is one."), class_="deck"),
        view.editable and _fields(view, story[place], place, len(story), firsts[place]),
        class_="selected-slide",
    )
    listing = tag("ol", thumbnails, class_="thumbnails", aria_label="Slides")
    editor = tag("div", listing, selected, class_="story")
    return [head, _checklist(view, whole), editor, _whole_story(view, story)]


def _checklist(view: View, story: list[Entry]) -> Content:
    tasks = checklist(view.study, story) if view.editable else []
    if not tasks:
        return None
    items = (
        tag("li", task.problem, " ", go(task.remedy, "link", False, **task.place)) for task in tasks
    )
    heading = (
        f"Before you send it: {len(tasks)} {'thing' if len(tasks) == 1 else 'things'} to look at"
    )
    return tag("details", tag("summary", heading), tag("ul", items), class_="checklist")


def _numbers(first: int, count: int) -> str:
    return "" if not count else str(first) if count == 1 else f"{first}–{first + count - 1}"


def _ways_out(view: View, has_slides: bool) -> Content:
    def file(label: str, name: str) -> Content:
        return tag("a", label, href=view.link(f"download/{name}"), download=name, class_="button")

    return tag(
        "div",
        go("Start the presentation", "button primary starts-show", not has_slides, page="present"),
        has_slides and file("Download for PowerPoint", "deck.pptx"),
        go("Print or save as PDF", "button", not has_slides, page="print"),
        file("Download the report", "report.html"),
        has_crosstab(view.study) and file("Download the crosstabs", "crosstabs.xlsx"),
        file("Download all tables for Excel", "tables.xlsx"),
        class_="toolbar ways-out",
    )


def _fields(view: View, entry: Entry, place: int, count: int, number: int) -> Content:
    note, id = entry.note, {"id": entry.note.id}

    def field(label: str, name: str, automatic: str, longest: int = 200) -> Content:
        own, typed = action_id("reword_slide", **id, field=name), getattr(note, name)
        if (note.id, name) == (outline.COVER, "title"):
            typed = typed or view.study.notes.title
        shown = typed or automatic[:longest] * (name != "takeaway")  # to edit, not to type again
        return text_field(label, shown, id=own, placeholder=automatic, maxlength=longest)

    def move(label: str, step: int) -> Content:
        return act(
            label,
            "move_slide",
            id | {"step": step},
            class_="button small",
            disabled=not 0 <= place + step < count,
        )

    title = reading = ""
    for slide in entry.automatic[:1]:
        title = slide.title
        reading = slide.body.question if isinstance(slide.body, Cover) else slide.reading
    typed = note.title or note.reading or note.takeaway
    question = "Remove this slide, and what you typed on it?" if typed else None
    coding = entry.study and coding_by_key(entry.study, note.coding)
    return tag(
        "div",
        toolbar(
            go("Show", "button small", not entry.slides, page="present", slide=number),
            move("Earlier", -1),
            move("Later", 1),
            act("Remove", "remove_slide", id, class_="button small", data_confirm=question),
        ),
        field("Title", "title", title),
        field("Line under the title", "reading", reading),
        field("Takeaway", "takeaway", "What should they remember?", 300),
        coding and tag("p", f"Made with {_coding_name(coding.key)}.", class_="small"),
        quote_editors(entry),
        class_="slide-fields",
    )


def _coding_name(key: str) -> str:
    kind, _, k = key.partition("-")
    if not k:
        return "the codebook" if kind == "codes" else "the codebook's themes"
    return f"{k} topics" if kind == "topics" else f"the themes of {k} topics"


def _whole_story(view: View, story: list[Entry]) -> Content:
    """The controls that are not about one slide."""
    if not view.editable:
        return None
    study, question = view.study, outline.question_key(view.study)
    made = [e.note for e in story if not outline.is_added(e.note) and e.note.question == question]
    coding = coding_by_key(study, made[-1].coding) if made else None
    have = {note.id for note in outline.story_notes(study, view.coding)}
    default = outline.default_story(study, coding or view.coding)
    missing = not have.issuperset(note.id for note in default) and any(
        entry.slides and entry.note.id not in have for entry in whole_story(view, default)
    )
    name, template = _coding_name(view.coding.key), template_path(study).exists()
    scope = "the story" if len(study.questions) == 1 else "this question's slides"
    return panel(
        "The whole story",
        "Once you edit the story, each slide keeps the topics or codes that it was made with. "
        "New names, pinned quotes and regrouped levels still reach it.",
        toolbar(
            missing
            and act(
                "Add the missing standard slides",
                "restore_slides",
                {"coding": (coding or view.coding).key},
            ),
            any(note.coding != view.coding.key for note in made)
            and act(
                f"Remake {scope} with {name}",
                "remake_story",
                data_confirm="The slides about reasons will be replaced, along with the titles "
                "and takeaways that you typed on them. Slides that you added stay.",
            ),
            template and act("Stop using your template", "remove_template"),
        ),
        drop_zone(
            "template",
            "Use another PowerPoint template" if template else "Use your PowerPoint template",
            "A .pptx or .potx file. The downloaded deck takes its look, and none of its slides.",
        ),
    )


@action
def reword_slide(view: View, id: str, field: str, value: str) -> None:
    editing.reword_slide(view.study, view.coding, id, **{field: value})


@action
def move_slide(view: View, id: str, step: int) -> Outcome:
    listed = [entry.note.id for entry in entries(view)]
    editing.move_slide(view.study, view.coding, id, step, listed)
    return {"go": {"edit": id}}


@action
def remove_slide(view: View, id: str) -> Outcome:
    listed = [entry.note.id for entry in entries(view)]
    editing.remove_slide(view.study, view.coding, id)
    place = listed.index(id) if id in listed else 0
    return {"go": {"edit": next(iter(listed[place + 1 :] or listed[:place][-1:]), None)}}


@action
def restore_slides(view: View, coding: str) -> None:
    editing.restore_slides(view.study, coding_by_key(view.study, coding) or view.coding)


@action
def remake_story(view: View) -> None:
    editing.remake_story(view.study, view.coding)


@action
def upload_template(view: View, name: str, content: IO[bytes]) -> Outcome:
    from components.slides.template import emptied_template  # slow to import

    template = emptied_template(content.read(LARGEST_UPLOAD))
    write_atomically(template_path(view.study), lambda to: to.write_bytes(template))
    return {"say": f"The PowerPoint deck now takes the look of {name}."}


@action
def remove_template(view: View) -> None:
    template_path(view.study).unlink(missing_ok=True)


@download("deck.pptx")
def deck(view: View) -> bytes:
    from dashboard.report import deck_of

    return deck_of(view)


@download("report.html")
def report(view: View) -> bytes:
    from dashboard.report import report_html

    return report_html(view).encode()


PAGE = Page("story", "Present", render, Section.PRESENT, has_coding=True)
