"""Where the header is: under a title, and in the two or three rows that survey tools write."""

import re
from collections import Counter
from itertools import zip_longest
from statistics import median_low

import numpy as np
import pandas as pd

from precompute.errors import UserError
from precompute.survey.table import Table
from precompute.survey.values import NO_NUMBER, key, keys

Row = list[str]

PREVIEW, UNFINISHED = "survey preview", "unfinished"
LOOK_AHEAD = 60
SURVEYMONKEY = {"Response", "Open-Ended Response"}
QUALTRICS = {"startdate", "enddate", "responseid", "responsetype", "finished", "recordeddate"}
FOOTER = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|mean|average):?|(source|note): .*|```", re.I
)
DECIMAL = re.compile(r"-?\d+([.,])(\d\d|\d{4,})")
FIGURES = re.compile(r"[-\d][\d.,:/ T-]*")


def table_from_rows(rows: list[Row], ragged_is_error: bool = False) -> Table:
    rows = [row for row in ([cell.strip() for cell in row] for row in rows) if _has_content(row)]
    if not rows:
        raise UserError("The file is empty. Export the survey again.")
    rows = rows[_header_row(rows[:LOOK_AHEAD]) :]
    names, questions, size = _read_header(rows[:LOOK_AHEAD])
    body = [row for row in rows[size:] if row not in rows[:size]]  # pasted waves repeat it
    notices = []
    while body and _is_footer(body[-1]):
        notices.append(
            f"The file's last line, {next(filter(None, body.pop()))[:40]!r}, is not a response."
        )
    if ragged_is_error:
        _check_widths(body, len(names))
    columns = zip_longest(*body, fillvalue="")
    found = [
        (name or "", question or "", cells or [""] * len(body))
        for name, question, cells in zip_longest(names, questions, columns)
        if name or any(cells or ())
    ]
    names = unique_names([name for name, _, _ in found])
    pairs = list(zip(names, found, strict=True))
    return Table(
        pd.DataFrame({name: cells for name, (_, _, cells) in pairs}, dtype=str),
        {name: question for name, (_, question, _) in pairs if question},
        decimal_comma=_uses_decimal_commas(body[:200]),
        notices=notices,
    )


def unique_names(names: list[str]) -> list[str]:
    names = [" ".join(name.split()) or f"column {i}" for i, name in enumerate(names, 1)]
    repeats, seen, taken = Counter(names), Counter[str](), set(names)
    for i, name in enumerate(names):
        while repeats[name] > 1 and names[i] in taken:
            seen[name] += 1
            names[i] = f"{name} ({seen[name]})"
    return names


def _has_content(row: Row) -> bool:
    """Neither empty nor a rule of dashes. A lone dash may be somebody's answer."""
    return any(cell.strip("-–—=_") for cell in row) or sum(map(bool, row)) == 1


def _is_footer(row: Row) -> bool:
    first, *rest = filter(None, row)
    return bool(FOOTER.fullmatch(first)) and all(map(FIGURES.fullmatch, rest))


def _uses_decimal_commas(rows: list[Row]) -> bool:
    marks = Counter(found[1] for row in rows for cell in row if (found := DECIMAL.fullmatch(cell)))
    return marks[","] > marks["."]


def _reach(row: Row) -> int:
    return max(i for i, cell in enumerate(row) if cell)


def _is_surveymonkey(second: Row) -> bool:
    return not second[0] and bool(SURVEYMONKEY & set(second))


def _header_row(rows: list[Row]) -> int:
    """The first row that is about as full and as wide as the data. Titles and notes are not."""
    filled = [sum(map(bool, row)) for row in rows]
    reach = median_low(map(_reach, rows[len(rows) // 2 :]))
    for i, row in enumerate(rows):
        if i + 1 < len(rows) and _is_surveymonkey(rows[i + 1]):
            return i
        enough = 2 * filled[i] > max(filled)
        if enough and (_reach(row) >= reach or filled[i] > max(3, 0.7 * max(filled))):
            return i
    return 0


def _read_header(rows: list[Row]) -> tuple[Row, Row, int]:
    """Column names, question texts, and the number of rows that they take."""
    first, second, third = ([*rows, [""], [""]])[:3]
    if _is_surveymonkey(second):
        names, question = [], ""
        for top, part in zip_longest(first, second, fillvalue=""):
            question = top or question
            names.append(question if part in SURVEYMONKEY or not part else f"{question}: {part}")
        return names, [], 2
    if any(cell.startswith("{") and "ImportId" in cell for cell in third):
        return first, second, 3
    if len(QUALTRICS & set(map(_plain, second))) >= 2 or _holds_questions(second, rows[2:]):
        return first, second if 2 * sum(map(bool, second)) > len(second) else [], 2
    return first, [], 1


def _plain(name: str) -> str:
    return re.sub(r"[\s_]", "", key(name))


def _holds_questions(row: Row, below: list[Row]) -> bool:
    """Whether this row has words, such as questions or units, over several columns of figures."""
    tops = [
        top
        for top, cells in zip(row, zip_longest(*below, fillvalue=""), strict=False)
        if top and any(cells) and all(FIGURES.fullmatch(cell) for cell in cells if cell)
    ]
    words = [top for top in tops if not (FIGURES.match(top) or NO_NUMBER.fullmatch(key(top)))]
    return len(below) >= 3 and len(words) == len(tops) >= 2


def _check_widths(body: list[Row], width: int) -> None:
    for number, row in enumerate(body, 1):
        if any(row[width:]):
            raise UserError(
                f"Data row {number} has {len(row)} cells but the header has {width}. An answer "
                "that contains the separator needs quotation marks: save it from a spreadsheet."
            )


def platform_status(table: Table, keep_unfinished: bool) -> np.ndarray:
    """For a Qualtrics export, why a row is no response; otherwise blanks."""
    status = np.full(len(table), "", object)
    columns = {_plain(text): name for name, text in table.questions.items()}
    columns |= {_plain(name): name for name in table.cells}
    if not ("finished" in columns and {"startdate", "responseid"} & set(columns)):
        return status
    if not keep_unfinished:
        status[keys(table[columns["finished"]]).isin(["0", "false"])] = UNFINISHED
    if "status" in columns:
        status[keys(table[columns["status"]]).isin(["1", PREVIEW])] = PREVIEW
    return status
