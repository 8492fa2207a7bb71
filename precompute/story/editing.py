"""The user's changes to the story and to its quotes.

The first change stores the whole default story with the coding that it was shown in, so from then
on each slide keeps its K or its codebook.
"""

from collections.abc import Callable, Sequence
from secrets import token_hex

from precompute.coding import Coding
from precompute.story.outline import CLOSING, WITHOUT_REASONS, default_story, is_added, story_notes
from precompute.study.notes import Notes, QuoteEdit, edit_notes
from precompute.study.notes import Slide as SlideNote
from precompute.study.reader import Study


def _edit(
    study: Study, coding: Coding, change: Callable[[list[SlideNote]], Sequence[SlideNote]]
) -> None:
    def apply(notes: Notes) -> dict[str, object]:
        return {"slides": change(list(story_notes(study, coding, notes)))}

    edit_notes(study.folder, apply)


def new_id() -> str:
    return token_hex(4)


def add_slide(study: Study, coding: Coding, new: SlideNote) -> bool:
    """Put it before the closing slide. False if the user has added the same one already."""
    added = False

    def add(story: list[SlideNote]) -> list[SlideNote]:
        nonlocal added
        same = (new.view, new.coding)
        if added := not any((one.view, one.coding) == same for one in story if is_added(one)):
            story.insert(len(story) - bool(story and story[-1].id == CLOSING), new)
        return story

    _edit(study, coding, add)
    return added


def reword_slide(study: Study, coding: Coding, id: str, **texts: str) -> None:
    """Set its `title`, `reading` or `takeaway`. A blank brings back the automatic one."""

    def reword(story: list[SlideNote]) -> list[SlideNote]:
        return [SlideNote.model_validate(dict(n) | texts) if n.id == id else n for n in story]

    _edit(study, coding, reword)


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


def restore_slides(study: Study, coding: Coding) -> None:
    """Bring back the default slides that are missing, each after the one that it follows."""

    def restore(story: list[SlideNote]) -> list[SlideNote]:
        place = 0
        for note in default_story(study, coding):
            ids = [one.id for one in story]
            if note.id in ids:
                place = ids.index(note.id)
            else:
                story.insert(place, note)
            place += 1
        return story

    _edit(study, coding, restore)


def remake_story(study: Study, coding: Coding) -> None:
    """The default story for another coding, and then the slides that the user added.

    What was typed about the old coding's reasons goes, since it would stand over other figures.
    """

    def remake(story: list[SlideNote]) -> list[SlideNote]:
        typed = {
            note.id: note.model_copy(update={"coding": coding.key})
            for note in story
            if note.id in WITHOUT_REASONS
        }
        *fresh, closing = (typed.get(note.id, note) for note in default_story(study, coding))
        return [*fresh, *filter(is_added, story), closing]

    _edit(study, coding, remake)


def edit_quote(study: Study, key: str, **texts: str) -> None:
    """Set a quote's `translation` or `excerpt`, wherever it is shown. A blank removes it."""

    def apply(notes: Notes) -> dict[str, object]:
        edit = QuoteEdit.model_validate(dict(notes.quote_edits.get(key, QuoteEdit())) | texts)
        edits = notes.quote_edits | {key: edit}
        return {"quote_edits": {key: one for key, one in edits.items() if one != QuoteEdit()}}

    edit_notes(study.folder, apply)
