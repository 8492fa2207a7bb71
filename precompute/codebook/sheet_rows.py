"""Matching the rows of a filled-in sheet to a study's answers, or naming what is wrong."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.codebook.answers import wording
from precompute.codebook.names import NONE, SEPARATOR
from precompute.codebook.workspace import Workspace
from precompute.errors import UserError, quoted
from precompute.survey.reading import Source, read_table
from precompute.survey.table import Table
from precompute.survey.values import key

UNCHANGED = "Nothing was changed."
PERSON, MACHINE = "person", "machine"  # who gave an answer's codes, in the column `by`
MARK_AS_READ = f"Where you have read the answer, write {PERSON!r} in the column 'by'."


@dataclass(frozen=True)
class Sheet:
    name: str
    codes: dict[int, list[str]]  # the names given to each answer that was read
    labels: dict[int, str]  # what the sheet calls each of those answers
    without_answer: int  # coded rows where the respondent wrote nothing
    by_machine: int  # rows of an exported coded.csv that still say so


def read_sheet(space: Workspace, source: Source, name: str | None) -> Sheet:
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
    cells = _unguarded(table["codes"])
    by_machine = table["by"].map(key) == MACHINE if table.has("by") else cells.isna()
    for number, label, cell in zip(numbers, labels, cells.mask(by_machine, ""), strict=True):
        texts = [text.strip() for text in cell.split(SEPARATOR) if text.strip()]
        named = [text for text in texts if key(text) != NONE]
        if named and named != texts:
            raise UserError(
                f"{table.name} gives {label!r} both {NONE!r} and a code. Keep one. {UNCHANGED}"
            )
        if texts and number >= 0:
            codes[number], called[number] = named, label
        without_answer += bool(texts) and number < 0
    if not codes and by_machine.any():
        raise UserError(f"{table.name} holds only the machine's own codes. {MARK_AS_READ}")
    if not codes:
        raise UserError(
            f"{table.name} has no codes filled in. Type them in its column 'codes', with "
            f"{NONE!r} where none applies."
        )
    return Sheet(table.name, codes, called, without_answer, int(by_machine.sum()))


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
