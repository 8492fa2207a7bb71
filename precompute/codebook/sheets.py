"""Reading the sheets that people code in: a row for each answer, with `id` or `row` and `codes`.

A sheet with any fault is refused whole, and the fault is named.
"""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial

import numpy as np

from precompute.codebook import sample
from precompute.codebook.book import Codebook
from precompute.codebook.names import SEPARATOR, checked_codes
from precompute.codebook.sheet_rows import UNCHANGED, Sheet, read_sheet
from precompute.codebook.steps import Code, Step
from precompute.codebook.teaching import counted_answers, readings
from precompute.codebook.workspace import require_codes, workspace
from precompute.errors import UserError, nearest, quoted
from precompute.study.reader import StudyOrPath
from precompute.survey.reading import Source
from precompute.survey.values import key


def teach(study: StudyOrPath, source: Source) -> str:
    """Take people's codes from a sheet, and say what was done. A new name becomes a new code."""
    space, added = workspace(study), list[str]()
    sheet = read_sheet(space, source)

    def step(book: Codebook) -> Step:
        names = {key(text): text for texts in reversed(sheet.codes.values()) for text in texts}
        added.extend(sorted(text for text in names.values() if book.named(text) is None))
        ids = space.journal.new_ids(len(added))
        new = [Code(id=id_, name=text) for id_, text in zip(ids, added, strict=True)]
        codes = checked_codes([*book.codes, *new])
        grown = require_codes(book.after([Step(codes=codes)]))
        taught = readings(space.answers, _by_id(grown, sheet))
        return Step(summary=f"teaching {sheet.name}", codes=codes, taught=taught)

    book = space.journal.add(step)
    told = [f"Taught {counted_answers(len(sheet.codes))} from {sheet.name}."]
    if added:
        told.append(f"New codes: {quoted(added)}.")
    for text in added:
        others = [other for other in book.names[: book.column(text)] if _letters(other)]
        for close in get_close_matches(text, others, 1, 0.85):
            if _letters(text) != _letters(close):
                told.append(f"If {text!r} is a slip for {close!r}, merge them.")
    return " ".join([*told, *sheet.passed_over])


def _letters(name: str) -> str:
    """Names such as Q1 and Q11 are alike on purpose."""
    return "".join(filter(str.isalpha, name))


def read_check(study: StudyOrPath, *sources: Source, names: Sequence[str] | None = None) -> str:
    """Take blind checks of drawn answers from one or more sheets, and say what was done.

    Where two sheets differ the later one stands, and `reader_agreement` compares them. `names` are
    their readers' names, if not those of the files.
    """
    space, told = workspace(study), list[str]()
    called: Sequence[str | None] = names or [None] * len(sources)
    sheets = [read_sheet(space, source, name) for source, name in zip(sources, called, strict=True)]
    with space.journal.all_or_nothing():
        for number, sheet in enumerate(sheets):
            copies = [other.name for other in sheets[:number]].count(sheet.name)
            reader = f"{sheet.name} ({copies + 1})" if copies else sheet.name
            book = space.journal.add(partial(_check_step, sheet, reader))
            told.append(f"Read {counted_answers(len(sheet.codes))} from {reader}.")
            told += sheet.passed_over
            if unread := [book.names[book.column(code)] for code in book.steps[-1].unread]:
                told.append(f"It went out without {quoted(unread)}, and is no check of that.")
    read = np.unique([answer for sheet in sheets for answer in sheet.codes])
    if out_of_turn := len(np.setdiff1d(read, sample.counted(book))):
        told.append(
            f"{out_of_turn:,} of them correct no count until the drawn answers above them are "
            "read, since a sample with gaps is not random."
        )
    elif len(sample.counted(book)) < sample.FEWEST and not sample.is_complete(book).all():
        told.append(f"It takes at least {sample.FEWEST} checks to correct a count.")
    return " ".join(told)


def _check_step(sheet: Sheet, reader: str, book: Codebook) -> Step:
    require_codes(book)
    if undrawn := [sheet.labels[n] for n in np.setdiff1d(list(sheet.codes), book.drawn)]:
        raise UserError(
            f"{sheet.name} has answers that were never drawn: {quoted(undrawn, 5)}. Only a random "
            f"draw can correct a count: remove those rows, or teach them instead. {UNCHANGED}"
        )
    names = {*map(key, book.names), *book.former_names}
    for answer, texts in sheet.codes.items():
        if text := next((text for text in texts if key(text) not in names), None):
            raise UserError(
                f"{sheet.name} gives {sheet.labels[answer]!r} the code {quoted([text])}, which the "
                f"codebook lacks. The nearest are {nearest(text, book.names, 3)}; join several "
                f"with {SEPARATOR!r}. {UNCHANGED}"
            )
    # A reader who uses a newer name has been told of that code.
    used = {key(text) for texts in sheet.codes.values() for text in texts}
    known = {book.id_of(name) for name in used - book.names_on_sheet}
    known |= set(book.ids if book.on_sheet is None else book.on_sheet)
    return Step(
        summary=f"the check from {sheet.name}",
        checked=readings(book.answers, _by_id(book, sheet)),
        reader=reader,
        unread=[code for code in book.ids if code not in known],
    )


def _by_id(book: Codebook, sheet: Sheet) -> dict[int, list[str]]:
    """A code that has been deleted or split since the sheet went out is left out."""
    columns = {text: book.named(text) for texts in sheet.codes.values() for text in texts}
    ids = {text: book.ids[column] for text, column in columns.items() if column is not None}
    return {n: [ids[text] for text in texts if text in ids] for n, texts in sheet.codes.items()}
