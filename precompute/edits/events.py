"""Marking events on the trend chart."""

from precompute.errors import UserError
from precompute.explore.trends import first_period, place_in_time
from precompute.study.notes import edit_notes
from precompute.study.reader import Study


def add_event(study: Study, when: str, what: str) -> None:
    """`when` is a date, a number or a wave's name, as the study's column of time has them."""
    event = when.strip(), what.strip()
    if not all(event) or place_in_time(study, event[0]) is None:
        raise UserError(f"Write when and what, such as “{first_period(study)}” and “New law”.")
    edit_notes(study.folder, lambda notes: {"events": list(dict.fromkeys([*notes.events, event]))})


def remove_event(study: Study, when: str, what: str) -> None:
    edit_notes(
        study.folder, lambda notes: {"events": [e for e in notes.events if e != (when, what)]}
    )
