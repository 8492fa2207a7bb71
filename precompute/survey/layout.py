"""Where the header is: under a title, and in the two or three rows that survey tools write."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from statistics import median_low, mode

import pandas as pd

from precompute.errors import UserError, quoted
from precompute.survey.table import Table
from precompute.survey.values import is_no_answer, squeezed

Row = list[str]

LOOK_AHEAD = 60
SURVEYMONKEY = {"Response", "Open-Ended Response"}
QUALTRICS = {"startdate", "enddate", "responseid", "responsetype", "finished", "recordeddate"}
FOOTER = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|mean|average):?|(source|note): .*|```", re.I
)
FIGURES = re.compile(r"[-\d][\d.,:/ T-]*")


def table_from_rows(lines: dict[int, Row], delimited: bool = False) -> Table:
    """`lines` are a sheet's or a text file's rows, by their number in it."""
    start = header_line(lines)
    rows = {number: row for number, row in _content(lines) if number >= start}
    top = list(islice(rows.values(), LOOK_AHEAD))
    names, questions, size = _read_header(top)
    data = dict(islice(rows.items(), size, None))
    if delimited:
        _check_widths(data, len(names))
    body, notices = _lined_up(data, top[:size]), []
    while body and (_is_footer(body[-1]) or _is_stray(body[-1], names)):
        notices.append(
            f"The file's last line, {next(filter(None, body.pop()))[:40]!r}, is not a response."
        )
    columns = zip_longest(*body, fillvalue="")
    used = [
        (name or "", question or "", cells or [""] * len(body))
        for name, question, cells in zip_longest(names, questions, columns)
        if name or any(cells or ())
    ]
    names = unique_names([name for name, _, _ in used])
    pairs = list(zip(names, used, strict=True))
    return Table(
        pd.DataFrame({name: cells for name, (_, _, cells) in pairs}, dtype=str),
        questions={name: question for name, (_, question, _) in pairs if question},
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


def _content(lines: dict[int, Row]) -> Iterator[tuple[int, Row]]:
    trimmed = ((number, list(map(str.strip, row))) for number, row in lines.items())
    return ((number, row) for number, row in trimmed if _has_content(row))


def header_line(lines: dict[int, Row]) -> int:
    top = dict(islice(_content(lines), LOOK_AHEAD))
    if not top:
        raise UserError("The file is empty. Export the survey again.")
    return list(top)[_header_row(list(top.values()))]


def _has_content(row: Row) -> bool:
    """Neither empty nor a rule of dashes. A lone dash may be somebody's answer."""
    return bool("".join(row).strip("-–—=_")) or sum(map(bool, row)) == 1


def _is_footer(row: Row) -> bool:
    first, *rest = filter(None, row)
    return bool(FOOTER.fullmatch(first)) and all(map(FIGURES.fullmatch, rest))


def _is_stray(row: Row, names: Row) -> bool:
    """Whether it has nothing under the header, but only beside it."""
    return not any(row[: _reach(names) + 1])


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
    if len(QUALTRICS & set(map(squeezed, second))) >= 2 or _holds_questions(second, rows[2:]):
        return first, second if 2 * sum(map(bool, second)) > len(second) else [], 2
    return first, [], 1


def _holds_questions(row: Row, below: list[Row]) -> bool:
    """Whether this row has words, such as questions or units, over several columns of figures.

    A respondent's row may too, but it shares values with other rows, or declines to answer.
    """
    columns = list(zip(row, zip_longest(*below, fillvalue=""), strict=False))
    over_figures = [
        top
        for top, cells in columns
        if top and any(cells) and all(FIGURES.fullmatch(cell) for cell in cells if cell)
    ]
    return (
        len(below) >= 3
        and len(over_figures) >= 2
        and not any(FIGURES.match(top) or is_no_answer(top) for top in over_figures)
        and not any(top and top in cells for top, cells in columns)
    )


def _lined_up(rows: dict[int, Row], header: list[Row]) -> list[Row]:
    """The data rows. Waves pasted below each other repeat the header, perhaps in another order."""
    names = [cell.casefold() for cell in header[0]]
    known, places, body = set(names) - {""}, None, []
    for number, row in rows.items():
        again = list(map(str.casefold, row))
        if len(known) > 1 and sum(map(known.__contains__, again)) > len(known) / 2:
            places = None if again == names else _places(again, names, number)
            continue
        if places:
            row = [row[i] if i < len(row) else "" for i in places]
        if row not in header:
            body.append(row)
    return body


def _places(again: Row, names: Row, line: int) -> list[int]:
    """Where each column is below a repeated header."""
    odd = set(again) ^ set(names)
    if odd - {""} or any(count > 1 for name, count in Counter(names).items() if name):
        raise UserError(
            f"Line {line:,} repeats the header with other columns ({quoted(sorted(odd - {''}))}). "
            "Give every wave the same columns."
        )
    return [again.index(name) if name in again else len(again) for name in names]


def _check_widths(rows: dict[int, Row], width: int) -> None:
    """A row with more cells than the others has shifted, even if the last of them is blank."""
    usual = max(width, mode(map(len, rows.values()))) if rows else width
    for number, row in rows.items():
        if any(row[width:]) or len(row) > usual:
            raise UserError(
                f"Line {number:,} has {len(row)} cells but the header has {width}. An answer "
                "that contains the separator needs quotation marks: save it from a spreadsheet."
            )
