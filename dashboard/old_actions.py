"""Actions that are on their way to their own pages' modules, where a namesake replaces them."""

from typing import IO, Any

from dashboard import drafts
from dashboard.actions import ACTIONS, Outcome, opening
from dashboard.library import store_upload
from dashboard.view import View


def action(function: Any) -> Any:
    return ACTIONS.setdefault(function.__name__, function)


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
