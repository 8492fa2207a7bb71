"""Pinning and hiding quotes."""

from collections.abc import Iterable

from precompute.study.notes import edit_notes
from precompute.study.reader import Study


def mark_quote(study: Study, key: str, mark: str, on: bool = True) -> None:
    """Pin or hide (`mark` is "pinned" or "hidden") every answer with this quote's text."""
    edit_notes(study.folder, lambda notes: {mark: toggled(getattr(notes, mark), key, on)})


def toggled(values: Iterable[str], value: str, on: bool) -> list[str]:
    """With the value last, or without it."""
    others = [other for other in values if other != value]
    return [*others, value] if on else others
