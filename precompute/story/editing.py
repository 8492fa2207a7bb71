"""The user's changes to the story and to its quotes.

The first change stores the whole default story with the coding that it was shown in, so from then
on each slide keeps its K or its codebook.
"""

from collections.abc import Callable, Sequence
from secrets import token_hex

from precompute.coding import Coding
from precompute.story.outline import (
    CLOSING,
    COVER,
    WITHOUT_REASONS,
    default_story,
    is_added,
    question_key,
    role,
    story_notes,
)
from precompute.study.notes import Notes, QuoteEdit, edit_notes
from precompute.study.notes import Slide as SlideNote
from precompute.study.reader import Study


def _edit(
    study: Study,
    coding: Coding,
    change: Callable[[list[SlideNote]], Sequence[SlideNote]],
    **also: object,
) -> None:
    def apply(notes: Notes) -> dict[str, object]:
        return {"slides": change(list(story_notes(study, coding, notes))), **also}

    edit_notes(study.folder, apply)


def new_id() -> str:
    return token_hex(4)


def add_slide(study: Study, coding: Coding, new: SlideNote) -> bool:
    """Put it before the closing slide. False if the user has added the same one already."""
    added = False

    def add(story: list[SlideNote]) -> list[SlideNote]:
        nonlocal added
        own = {(one.view, one.coding, one.question) for one in story if is_added(one)}
        if added := (new.view, new.coding, new.question) not in own:
            story.insert(len(story) - bool(story and role(story[-1]) == CLOSING), new)
        return story

    _edit(study, coding, add)
    return added


def reword_slide(study: Study, coding: Coding, id: str, **texts: str) -> None:
    """Set its `title`, `reading` or `takeaway`. A blank brings back the automatic one.

    The cover's title is the study's, so that the workbook and the dashboard have it too.
    """
    also = {}
    if id == COVER and "title" in texts:
        also, texts = {"title": texts["title"]}, texts | {"title": ""}

    def reword(story: list[SlideNote]) -> list[SlideNote]:
        return [SlideNote.model_validate(dict(n) | texts) if n.id == id else n for n in story]

    _edit(study, coding, reword, **also)


def remove_slide(study: Study, coding: Coding, id: str) -> None:
    _edit(study, coding, lambda story: [note for note in story if note.id != id])


def move_slide(study: Study, coding: Coding, id: str, step: int, listed: Sequence[str]) -> None:
    """Past its neighbour before (-1) or after (+1), among the slides whose ids are `listed`."""

    def move(story: list[SlideNote]) -> list[SlideNote]:
        places = [place for place, note in enumerate(story) if note.id in listed]
        for here, place in enumerate(places):
            if story[place].id == id and 0 <= here + step < len(places):
                story.insert(places[here + step], story.pop(place))
                break
        return story

    _edit(study, coding, move)


def _with_standard(
    story: list[SlideNote], default: Sequence[SlideNote], wanted: Callable[[SlideNote], bool]
) -> list[SlideNote]:
    """With each wanted slide of the default story that it lacks, after the one that it follows."""
    place = 0
    for note in default:
        ids = [one.id for one in story]
        if note.id in ids:
            place = ids.index(note.id) + 1
        elif wanted(note):
            story.insert(place, note)
            place += 1
    return story


def restore_slides(study: Study, coding: Coding) -> None:
    """Add the standard slides that the story lacks, such as those on a question fitted since."""
    default = default_story(study, coding)
    _edit(study, coding, lambda story: _with_standard(story, default, lambda _: True))


def remake_story(study: Study, coding: Coding) -> None:
    """Tell this question by another coding. Other questions and added slides stay as they are.

    What was typed about the old coding's reasons goes, since it would stand over other figures.
    """
    question, default = question_key(study), default_story(study, coding)

    def is_own(note: SlideNote) -> bool:
        return note.question == question and not is_added(note)

    def on_reasons(note: SlideNote) -> bool:
        return is_own(note) and role(note) not in WITHOUT_REASONS

    def remake(story: list[SlideNote]) -> list[SlideNote]:
        kept = [
            note.model_copy(update={"coding": coding.key}) if is_own(note) else note
            for note in story
            if not on_reasons(note)
        ]
        return _with_standard(kept, default, on_reasons)

    _edit(study, coding, remake)


def edit_quote(study: Study, key: str, **texts: str) -> None:
    """Set a quote's `translation` or `excerpt`, wherever it is shown. A blank removes it."""

    def apply(notes: Notes) -> dict[str, object]:
        edit = QuoteEdit.model_validate(dict(notes.quote_edits.get(key, QuoteEdit())) | texts)
        edits = notes.quote_edits | {key: edit}
        return {"quote_edits": {key: one for key, one in edits.items() if one != QuoteEdit()}}

    edit_notes(study.folder, apply)
