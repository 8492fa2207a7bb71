"""Actions that are on their way to their own pages' modules, where a namesake replaces them."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from urllib.parse import urlencode

from dashboard import drafts
from dashboard.actions import ACTIONS, Outcome, opening
from dashboard.callbacks import DOWNLOADS
from dashboard.library import store_upload
from dashboard.view import View
from precompute.spreadsheets import csv_bytes


def action(function: Any) -> Any:
    return ACTIONS.setdefault(function.__name__, function)


@action
def mark_quote(view: View, key: str, mark: str, on: bool) -> Outcome | None:
    from precompute.edits import quotes

    quotes.mark_quote(view.study, key, mark, on)
    hid = mark == "hidden" and on
    return (
        {"say": "Hidden from everything you share. The Responses page can bring it back."}
        if hid
        else None
    )


@action
def add_slide(view: View) -> Outcome:
    from precompute.edits import topics as curation

    params = {key: value for key, value in view.params.items() if key != "study"}
    note = None
    if view.study.ks:
        params |= {"k": str(view.k), "topic": view.topic["topic"]}
        note = curation.blank_note(view.study, view.topic["topic"], view.family)
    from precompute.explore import story

    story.add_slide(view.study, f"/{view.page}?{urlencode(params)}", note)
    return {"say": "Added to the story, on the Present page."}


@action
def retitle_slide(view: View, id: str, value: str) -> None:
    from precompute.explore import story

    story.retitle_slide(view.study, id, value)


@action
def move_slide(view: View, id: str, step: int) -> None:
    from dashboard.slides import unseen_slides
    from precompute.explore import story

    story.move_slide(view.study, id, step, unseen_slides(view))


@action
def remove_slide(view: View, id: str) -> None:
    from precompute.explore import story

    story.remove_slide(view.study, id)


@action
def restore_slides(view: View) -> None:
    from precompute.explore import story

    story.restore_slides(view.study)


@action
def upload_survey(view: View, name: str, content: IO[bytes]) -> Outcome:
    library = view.site.library
    entry = library.new_entry()
    try:
        drafts.begin(entry, store_upload(entry.path("upload"), name, content))
    except BaseException:
        library.delete(entry)
        raise
    return opening(entry.id, "setup")


@action
def change_draft(view: View, field: str, value: Any, how: str = "set") -> None:
    drafts.change(view.entry, field, value, how)


@action
def start_fit(view: View) -> Outcome:
    view.site.jobs.start(view.entry, drafts.ready_options(view.entry))
    return opening(view.entry.id, "topics")


@action
def upload_answers(view: View, name: str, content: IO[bytes]) -> Outcome:
    from precompute import scoring  # loads the engine

    with TemporaryDirectory() as folder:
        scores = scoring.score(view.study, store_upload(Path(folder), name, content), view.k)
    return {
        "say": scoring.summary(scores),
        "file": [f"shares_k{view.k}.csv", csv_bytes(scores).decode()],
    }


@action
def add_event(view: View, value: str) -> None:
    from precompute.explore import trends

    when, _, what = value.partition("=")
    if value.strip():
        trends.add_event(view.study, when, what)


@action
def remove_event(view: View, when: str, what: str) -> None:
    from precompute.explore import trends

    trends.remove_event(view.study, when, what)


def _report(view: View) -> bytes:
    from dashboard.report import report_html

    return report_html(View(view.site, view.address, shared=True)).encode()


DOWNLOADS.setdefault("report.html", _report)
