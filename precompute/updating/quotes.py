"""Pins, hidden quotes and translations are kept by an answer's text, and follow its edits."""

import re

import numpy as np
import pandas as pd

from precompute.sharing import quote_keys
from precompute.study.notes import Notes, QuoteEdit, edit_notes, quote_key
from precompute.updating.earlier import Earlier
from precompute.updating.matching import NOBODY, nearly_the_same


def carry_marks(earlier: Earlier, texts: pd.Series) -> None:
    """Mark each edited answer as it was marked before. `texts` are the answers in the new file.

    The old marks stay, so the notes suit both files, whichever is in force when a crash comes.
    """
    study = earlier.study
    if not (edited := _edited(earlier, texts)):
        return

    def followed(marks: tuple[str, ...]) -> list[str]:
        both = (key for old in marks for key in (old, *map(quote_key, edited.get(old, ()))))
        return list(dict.fromkeys(both))

    def change(notes: Notes) -> dict[str, object]:
        edits = {
            quote_key(text): _still_true(edit, text)
            for old, edit in notes.quote_edits.items()
            for text in edited.get(old, ())
        }
        marks = {"pinned": followed(notes.pinned), "hidden": followed(notes.hidden)}
        return {**marks, "quote_edits": edits | notes.quote_edits}

    edit_notes(study.folder, change)


def _still_true(edit: QuoteEdit, text: str) -> QuoteEdit:
    """An excerpt must never bring back words that a correction took out."""
    excerpt, answer = (set(re.findall(r"\w+", one.casefold())) for one in (edit.excerpt, text))
    return edit if excerpt <= answer else edit.model_copy(update={"excerpt": ""})


def _edited(earlier: Earlier, texts: pd.Series) -> dict[str, list[str]]:
    """The new texts of marked answers, by their old keys. Only wordings that are new count."""
    study, notes = earlier.study, earlier.study.notes
    if not (marks := {*notes.pinned, *notes.hidden, *notes.quote_edits}):
        return {}
    keys, old_texts = quote_keys(study), study.rows["text"]
    known = set(keys)
    added = texts[earlier.rows == NOBODY].tolist()
    now = dict(zip(earlier.rows.tolist(), texts, strict=True))
    edited: dict[str, list[str]] = {}
    for position in np.flatnonzero(keys.isin(marks)).tolist():
        # A hidden answer must stay hidden even where its writer could not be matched.
        text = (
            now[position] if position in now else nearly_the_same(old_texts.iloc[position], added)
        )
        if text and quote_key(text) not in known:
            edited.setdefault(keys.iloc[position], []).append(text)
    return edited
