"""Writing sheets for a person to fill in: answers to teach with, or a random sample to check."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from precompute.codebook import sample
from precompute.codebook.book import Codebook
from precompute.codebook.names import NONE, SEPARATOR
from precompute.codebook.steps import Step
from precompute.codebook.teaching import next_to_teach
from precompute.codebook.workspace import Workspace, require_codes, workspace
from precompute.errors import UserError
from precompute.outputs import check_output, write_output
from precompute.spreadsheets import csv_bytes, workbook_bytes
from precompute.study.reader import StudyOrPath

KIND = "sheet to fill in"
INSTRUCTIONS = (
    f"In the column codes, type the name of each code that applies, with {SEPARATOR} between them.",
    f"Type {NONE} where no code applies. Leave it blank only if you have not read the answer.",
    "Work from the top down and skip nothing.",
)


def issue_sheet(study: StudyOrPath, count: int | None = None) -> None:
    """Draw until `count` answers wait to be checked, and note the codes that a sheet can use."""
    space = workspace(study)

    def step(book: Codebook) -> Step | None:
        draw = sample.draw(require_codes(book), count or 0, space.study.settings.seed)
        drawn = book.after([Step(draw=draw)])
        if count and not len(sample.waiting(drawn)):
            raise UserError("A person has read every answer, so there is nothing left to check.")
        if not len(drawn.drawn):
            raise UserError("No answers have been drawn yet. Add --draw N.")
        if not draw and book.on_sheet == set(book.ids):
            return None
        return Step(summary="the sheet to check", draw=draw, sheet_written=True)

    space.journal.add(step)


def to_read(book: Codebook) -> np.ndarray:
    """The drawn answers that wait to be read or, if none does, all of them for a second reader."""
    waiting = sample.waiting(book)
    return waiting if len(waiting) else book.drawn[~book.already_read[book.drawn]]


def check_bytes(study: StudyOrPath, count: int | None = None, *, excel: bool = False) -> bytes:
    """A sheet of the first `count` drawn answers to read."""
    space = workspace(study)
    return _sheet_bytes(space, space.answers.positions[to_read(space.book)[:count]], excel)


def _sheet_bytes(space: Workspace, positions: np.ndarray, excel: bool) -> bytes:
    """Without the machine's guess or anyone's side. As Excel, it lists the codes too."""
    book, rows = require_codes(space.book), space.study.rows.iloc[positions]
    sheet = rows[["row", "id", "text"]].rename(columns={"text": "answer"}).assign(codes="")
    if not excel:
        return csv_bytes(sheet)
    codes = pd.DataFrame([code.model_dump(exclude={"id"}) for code in book.codes])
    guide = pd.DataFrame({"How to fill it in": INSTRUCTIONS})
    return workbook_bytes([("Answers", sheet), ("Codes", codes), ("Instructions", guide)])


def _is_excel(path: Path) -> bool:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise UserError(f"A sheet's name ends in .csv or .xlsx, and {path.name!r} does not.")
    return path.suffix.lower() == ".xlsx"


def write_check(study: StudyOrPath, to: str | PathLike[str], count: int | None = None) -> int:
    """Write a CSV or Excel sheet of `count` random answers to check, and return how many it has.

    Answers that were drawn earlier and are not yet read come first. Without `count`, the sheet has
    only those or, once all are read, the whole sample for a second reader.
    """
    space, path = workspace(study), Path(to)
    excel = _is_excel(path)
    check_output(path, KIND)
    with space.journal.all_or_nothing():
        issue_sheet(space.study, count)
        write_output(path, check_bytes(space.study, count, excel=excel), KIND)
    return len(to_read(space.book)[:count])


def write_queue(study: StudyOrPath, to: str | PathLike[str], count: int) -> int:
    """Write a sheet of the `count` answers that would teach most, and return how many it has."""
    space, path = workspace(study), Path(to)
    excel, positions = _is_excel(path), next_to_teach(space.study, count)
    write_output(path, _sheet_bytes(space, positions, excel), KIND)
    return len(positions)
