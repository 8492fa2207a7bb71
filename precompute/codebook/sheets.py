"""Spreadsheets that people code in: a row for each answer, with its `id` or `row` and `codes`.

A sheet with any fault is refused whole, and the fault is named.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from precompute.codebook import sample
from precompute.codebook.answers import wording
from precompute.codebook.book import Codebook
from precompute.codebook.editing import NONE, SEPARATOR, checked_codes
from precompute.codebook.steps import Code, Step
from precompute.codebook.teaching import counted_answers, readings
from precompute.codebook.workspace import StudyOrPath, Workspace, require_codes, workspace
from precompute.errors import UserError, nearest, quoted
from precompute.outputs import check_output, write_output
from precompute.spreadsheets import csv_bytes, workbook_bytes
from precompute.survey.reading import Source, read_table
from precompute.survey.table import Table
from precompute.survey.values import key

KIND = "check sheet"
UNCHANGED = "Nothing was changed."
INSTRUCTIONS = (
    f"In the column codes, type the name of each code that applies, joined by {SEPARATOR}",
    f"Type {NONE} where no code applies. Leave it blank only if you have not read the answer.",
    "Work from the top down and skip nothing, so that the sample stays random.",
)


@dataclass(frozen=True)
class Sheet:
    name: str
    codes: dict[int, list[str]]  # the names given to each answer that was read
    labels: dict[int, str]  # what the sheet calls each of those answers
    without_answer: int  # coded rows where the respondent wrote nothing


def teach(study: StudyOrPath, source: Source, *, name: str | None = None) -> str:
    """Take people's codes from a sheet, and say what was done. A new name becomes a new code.

    `name` is what to call the sheet, if not by its file's name.
    """
    space, added = workspace(study), list[str]()
    sheet = _read(space, source, name)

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
    return " ".join([*told, *_passed_over(sheet)])


def _letters(name: str) -> str:
    """Names such as Q1 and Q11 are alike on purpose."""
    return "".join(filter(str.isalpha, name))


def read_check(study: StudyOrPath, *sources: Source, names: Sequence[str] | None = None) -> str:
    """Take blind checks of drawn answers from one or more sheets, and say what was done.

    Where two sheets differ the later one stands, and `reader_agreement` compares them.
    """
    space, told = workspace(study), list[str]()
    called = names or [None] * len(sources)
    sheets = [_read(space, source, name) for source, name in zip(sources, called, strict=True)]
    with space.journal.all_or_nothing():
        for number, sheet in enumerate(sheets):
            copies = [other.name for other in sheets[:number]].count(sheet.name)
            reader = f"{sheet.name} ({copies + 1})" if copies else sheet.name
            book = space.journal.add(partial(_check_step, sheet, reader))
            told.append(f"Read {counted_answers(len(sheet.codes))} from {reader}.")
            told += _passed_over(sheet)
            if unread := [book.names[book.column(code)] for code in book.steps[-1].unread]:
                told.append(f"It went out without {quoted(unread)}, and is no check of that.")
    read = np.unique([answer for sheet in sheets for answer in sheet.codes])
    if out_of_turn := len(np.setdiff1d(read, sample.counted(book))):
        told.append(
            f"{out_of_turn:,} of them correct no count until the drawn answers above them are "
            "read, since a sample with gaps is not random."
        )
    return " ".join(told)


def _check_step(sheet: Sheet, reader: str, book: Codebook) -> Step:
    require_codes(book)
    if undrawn := [sheet.labels[n] for n in np.setdiff1d(list(sheet.codes), book.drawn)]:
        raise UserError(
            f"{sheet.name} has answers that were never drawn: {quoted(undrawn, 5)}. Only a random "
            f"draw can correct a count: remove those rows, or teach them instead. {UNCHANGED}"
        )
    for answer, texts in sheet.codes.items():
        for text in (text for text in texts if book.named(text) is None):
            raise UserError(
                f"{sheet.name} gives {sheet.labels[answer]!r} the code {quoted([text])}, which the "
                f"codebook lacks. The nearest are {nearest(text, book.names, 3)}; join several "
                f"with {SEPARATOR!r}. {UNCHANGED}"
            )
    given = _by_id(book, sheet)
    known = (book.on_sheet or set(book.ids)) | {code for codes in given.values() for code in codes}
    return Step(
        summary=f"the check from {sheet.name}",
        checked=readings(book.answers, given),
        reader=reader,
        unread=[code for code in book.ids if code not in known],
    )


def _by_id(book: Codebook, sheet: Sheet) -> dict[int, list[str]]:
    names = {text for texts in sheet.codes.values() for text in texts}
    ids = {text: book.ids[book.named(text) or 0] for text in names}
    return {answer: [ids[text] for text in texts] for answer, texts in sheet.codes.items()}


def _passed_over(sheet: Sheet) -> list[str]:
    count = sheet.without_answer
    return [f"Passed over {count:,} of its rows, which have no answer."] if count else []


def _read(space: Workspace, source: Source, name: str | None) -> Sheet:
    table = read_table(source)
    if not table.has("codes"):  # a workbook's largest sheet may be its list of codes
        others = (read_table(source, sheet) for sheet in table.sheets[1:])
        table = next((other for other in others if other.has("codes")), table)
    table.name = name or table.name
    if not table.has("codes") or not (table.has("id") or table.has("row")):
        raise UserError(
            f"{table.name} needs the columns 'codes' and either 'id' or 'row', and has "
            f"{quoted(table.cells)}. Correct its first row."
        )
    positions, labels = _positions(space, table)
    numbers = pd.Index(space.answers.positions).get_indexer(space.study.originals[positions])
    _refuse_moved_answers(space, table, positions, labels)
    codes, called, without_answer = {}, {}, 0
    for number, label, cell in zip(numbers, labels, _unguarded(table["codes"]), strict=True):
        texts = [text.strip() for text in cell.split(SEPARATOR) if text.strip()]
        named = [text for text in texts if key(text) != NONE]
        if named and named != texts:
            raise UserError(
                f"{table.name} gives {label!r} both {NONE!r} and a code. Keep one. {UNCHANGED}"
            )
        if texts and number >= 0:
            codes[number], called[number] = named, label
        without_answer += bool(texts) and number < 0
    if not codes:
        raise UserError(
            f"{table.name} has no codes filled in. Type them in its column 'codes', with "
            f"{NONE!r} where none applies."
        )
    return Sheet(table.name, codes, called, without_answer)


def _unguarded(column: pd.Series) -> pd.Series:
    """Without the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return column.str.replace(r"(^|;)'(\s*[=+\-@])", r"\1\2", regex=True)


def _positions(space: Workspace, table: Table) -> tuple[np.ndarray, list[str]]:
    """Each row's place in the survey file, and what to call it in a message."""
    study, blank = space.study, pd.Series("", table.cells.index)
    rows = table["row"] if table.has("row") else blank
    by_id = table.has("id") and (study.settings.id or not table.has("row"))
    ids = _unguarded(table["id"]) if by_id else blank
    known = defaultdict(list)  # a spreadsheet drops leading zeros
    for position, id_ in enumerate(study.rows["id"]):
        for form in {id_, id_.lstrip("0")}:
            known[form].append(position)
    places: list[list[int]] = []
    for id_, row in zip(ids, rows, strict=True):
        at_row = [int(row) - 1] if row.isdecimal() and 0 < int(row) <= len(study.rows) else []
        matches = known.get(id_, []) if id_ else at_row
        places.append([place for place in matches if place in at_row] or matches)
    labels = [
        f"id {id_}" if id_ else f"row {row}".strip() for id_, row in zip(ids, rows, strict=True)
    ]
    first = pd.Series([place[0] if place else -1 for place in places])
    counts = np.array(list(map(len, places)))
    faults = {
        "has answers that the study does not": (counts == 0, "Correct or remove those rows."),
        "has ids that several respondents share": (counts > 1, "Add the column 'row'."),
        "has the same answer more than once": (first.duplicated(), "Keep one row for each."),
    }
    for fault, (wrong, remedy) in faults.items():
        if wrong.any():
            named = quoted(dict.fromkeys(np.array(labels, object)[wrong]), 5)
            raise UserError(f"{table.name} {fault}: {named}. {remedy} {UNCHANGED}")
    return first.to_numpy(), labels


def _refuse_moved_answers(
    space: Workspace, table: Table, positions: np.ndarray, labels: list[str]
) -> None:
    """A row that shows another respondent's answer has been sorted apart from its id."""
    if not table.has("answer"):
        return
    own = space.study.rows["text"].iloc[positions]
    pairs = zip(labels, map(wording, table["answer"]), map(wording, own), strict=True)
    differing = {label: shown for label, shown, text in pairs if shown != text}
    others = set(map(wording, space.answers.texts)) if differing else set()
    if moved := [label for label, shown in differing.items() if shown in others]:
        raise UserError(
            f"{table.name} shows another respondent's answer beside {quoted(moved, 5)}. Was one "
            f"column sorted alone, or is it from another file? Line them up again. {UNCHANGED}"
        )


def check_sheet(study: StudyOrPath, count: int | None = None, *, excel: bool = False) -> bytes:
    """A sheet of `count` random answers to check, or else of those drawn and not yet read.

    It shows neither the machine's guess nor anyone's side. As Excel, it lists the codes too.
    """
    space = workspace(study)

    def step(book: Codebook) -> Step | None:
        draw = sample.draw(require_codes(book), count or 0, space.study.settings.seed)
        if not len(sample.waiting(book.after([Step(draw=draw)]))):
            raise UserError(
                "A person has read every answer, so there is nothing left to check."
                if count
                else "No drawn answer is waiting to be read. Draw some with --draw N."
            )
        if not draw and book.on_sheet == set(book.ids):
            return None
        return Step(summary="the sheet to check", draw=draw, sheet_written=True)

    book = space.journal.add(step)
    rows = space.study.rows.iloc[space.answers.positions[sample.waiting(book)[:count]]]
    sheet = rows[["row", "id", "text"]].rename(columns={"text": "answer"}).assign(codes="")
    if not excel:
        return csv_bytes(sheet)
    codes = pd.DataFrame([code.model_dump(exclude={"id"}) for code in book.codes])
    guide = pd.DataFrame({"How to fill it in": INSTRUCTIONS})
    return workbook_bytes([("Answers", sheet), ("Codes", codes), ("Instructions", guide)])


def write_check(study: StudyOrPath, to: str | PathLike[str], count: int | None = None) -> int:
    """Write `check_sheet` to a CSV or Excel file, and return how many answers it holds."""
    space, path = workspace(study), Path(to)
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise UserError(f"A sheet's name ends in .csv or .xlsx, and {path.name!r} does not.")
    check_output(path, KIND)
    write_output(path, check_sheet(space.study, count, excel=path.suffix.lower() == ".xlsx"), KIND)
    return len(sample.waiting(space.book)[:count])
