"""Matching the rows of a filled-in sheet to a study's answers, or naming what is wrong."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.codebook.answers import hashed_wording, wording
from precompute.codebook.names import NONE, SEPARATOR
from precompute.codebook.workspace import Workspace
from precompute.errors import UserError, quoted
from precompute.spreadsheets import unguarded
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
    passed_over: list[str]  # a sentence for each kind of filled-in row that counts for nothing


def read_sheet(space: Workspace, source: Source, name: str | None = None) -> Sheet:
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
    cells, nowhere = unguarded(table["codes"]), np.zeros(len(table), bool)
    outdated = _shows_former_words(space, table, numbers) if table.has("answer") else nowhere
    if table.has("answer"):
        _refuse_moved_answers(space, table, positions, labels, outdated)
    unusable = {
        "have no answer.": numbers < 0,
        "show an answer whose words have changed since.": outdated,
        f"hold the machine's own codes. {MARK_AS_READ}": (
            (table["by"].map(key) == MACHINE).to_numpy() if table.has("by") else nowhere
        ),
    }
    counts = {why: np.sum(rows & (cells != "")) for why, rows in unusable.items()}
    passed_over = [f"Passed over {n:,} of its rows, which {why}" for why, n in counts.items() if n]
    codes, called = {}, {}
    usable = cells.mask(np.any(list(unusable.values()), axis=0), "")
    for number, label, cell in zip(numbers, labels, usable, strict=True):
        texts = [text.strip() for text in cell.split(SEPARATOR) if text.strip()]
        named = [text for text in texts if key(text) != NONE]
        if named and named != texts:
            raise UserError(
                f"{table.name} gives {label!r} both {NONE!r} and a code. Keep one. {UNCHANGED}"
            )
        if texts:
            codes[number], called[number] = named, label
    if not codes:
        remedy = f"Type them in its column 'codes', with {NONE!r} where none applies."
        raise UserError(f"{table.name} has no codes filled in. {' '.join(passed_over) or remedy}")
    return Sheet(table.name, codes, called, passed_over)


def _shows_former_words(space: Workspace, table: Table, numbers: np.ndarray) -> np.ndarray:
    """The rows of a sheet that was out while their answers were corrected."""
    former = space.book.matching.former_wordings()
    shown = zip(numbers, map(hashed_wording, table["answer"]), strict=True)
    return np.array([row in former for row in shown], bool)


def _positions(space: Workspace, table: Table) -> tuple[np.ndarray, list[str]]:
    """Each row's place in the survey file, and what to call it in a message."""
    study, blank = space.study, pd.Series("", table.cells.index)
    rows = table["row"] if table.has("row") else blank
    by_id = table.has("id") and (study.settings.id or not table.has("row"))
    ids = unguarded(table["id"]) if by_id else blank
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
    space: Workspace, table: Table, positions: np.ndarray, labels: list[str], outdated: np.ndarray
) -> None:
    """A row that shows another respondent's answer has been sorted apart from its id."""
    own = np.where(outdated, table["answer"], space.study.rows["text"].iloc[positions])
    pairs = zip(labels, map(wording, table["answer"]), map(wording, own.tolist()), strict=True)
    differing = {label: shown for label, shown, text in pairs if shown != text}
    others = set(map(wording, space.answers.texts)) if differing else set()
    if moved := [label for label, shown in differing.items() if shown in others]:
        raise UserError(
            f"{table.name} shows another respondent's answer beside {quoted(moved, 5)}. Was one "
            f"column sorted alone, or is it from another file? Line them up again. {UNCHANGED}"
        )
