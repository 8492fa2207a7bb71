"""Naming topics and giving them themes."""

import hashlib

from precompute.analysis.sample import COMBINED
from precompute.errors import UserError
from precompute.explore.lineage import topic_row
from precompute.study.notes import Notes, TopicNote, edit_notes
from precompute.study.reader import Study


def blank_note(study: Study, code: str, family: str = COMBINED) -> TopicNote:
    """A note that will find this topic again after a refit."""
    if code not in study.topics(family=family)["topic"].tolist():
        raise UserError(f"The study has no topic {code!r}. Codes look like 7f.")
    topic = topic_row(study, code, family)
    words = study.signatures(family, int(topic["k"]))[topic["index"]]
    return TopicNote(family=family, k=topic["k"], words=words)


def label_topic(
    study: Study,
    code: str,
    name: str | None = None,
    theme: str | None = None,
    family: str = COMBINED,
) -> None:
    """Set a topic's name or theme. A blank removes it; None leaves it as it is."""
    fresh, place = blank_note(study, code, family), topic_row(study, code, family).name
    given = {field: text for field, text in (("name", name), ("theme", theme)) if text is not None}

    def change(notes: Notes) -> dict[str, object]:
        matched = list(zip(notes.topics, study.matches(notes.topics), strict=True))
        old = next((note for note, match in matched if match == place), fresh)
        new = TopicNote.model_validate(dict(old) | given | {"words": fresh.words})
        others = [note for note, match in matched if match != place]
        return {"topics": [*others, new] if new.name or new.theme else others}

    edit_notes(study.folder, change)


def note_id(note: TopicNote) -> str:
    """What a page calls a note by. It changes when the note does."""
    return hashlib.sha256(note.model_dump_json().encode()).hexdigest()[:16]


def place_note(study: Study, id: str, code: str, family: str = COMBINED) -> None:
    """Put an unmatched note's name and theme on a topic, which must have no name of its own."""
    note = next((one for one in unmatched(study) if note_id(one) == id), None)
    if note is None:
        raise UserError("That name is no longer waiting for a topic.")
    blank_note(study, code, family)  # which refuses an unknown code
    if note.name and (topic := topic_row(study, code, family))["named"]:
        raise UserError(f"Topic {code} is called “{topic['name']}” already. Clear that name first.")
    label_topic(study, code, note.name or None, note.theme or None, family)
    discard_note(study, id)


def discard_note(study: Study, id: str) -> None:
    edit_notes(
        study.folder, lambda notes: {"topics": [n for n in notes.topics if note_id(n) != id]}
    )


def unmatched(study: Study) -> list[TopicNote]:
    """Notes whose topics the present fit lacks. They stay, and return if their topics do."""
    notes = study.notes.topics
    return [note for note, place in zip(notes, study.matches(notes), strict=True) if place is None]
