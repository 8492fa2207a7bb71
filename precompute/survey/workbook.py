"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from precompute import limits
from precompute.errors import UserError, quoted
from precompute.survey.layout import Row, header_line, table_from_rows
from precompute.survey.table import Table
from precompute.survey.values import as_text

SMALL_AREA = 1_000_000  # cells
EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+\d+)"')
# The address of a cell that holds something, or the corners of merged cells.
ADDRESS = re.compile(
    rb'(<(?:\w+:)?(?:c (?=[^>]*[^/]>)[^>]*?\br|mergeCell ref)=")([A-Z]+\d+(?::[A-Z]+\d+)?)'
)


def read_workbook(data: bytes, wanted: str | None) -> Table:
    book = CalamineWorkbook.from_filelike(io.BytesIO(_safe_to_load(data)))
    if wanted is not None and wanted not in book.sheet_names:
        raise UserError(f"There is no sheet {wanted!r}. The sheets are {quoted(book.sheet_names)}.")
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    has_merges = b"opendocument" not in data[:100]  # calamine cannot list those of an .ods file
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=has_merges)
        for name in book.sheet_names
        if name in visible or name == wanted
    ]
    sheet = max(sheets, key=lambda sheet: (sheet.name == wanted, sheet.height * sheet.width))
    limits.check_shape(sheet.height - 3, sheet.width)
    typed = sheet.to_python()
    top = sheet.start[0] if sheet.start else 0
    rows = {number: list(map(as_text, row)) for number, row in enumerate(typed, top + 1)}
    if has_merges:
        _fill_merged(rows, sheet)
    table = table_from_rows(rows)
    table.note_numbers(value for row in typed for value in row)
    if others := [other.name for other in sheets if other.height > 1 and other is not sheet]:
        table.sheets = [sheet.name, *others]
        table.notices.append(
            f"Read the sheet {sheet.name!r}, not {quoted(others)}; --sheet chooses."
        )
    return table


def _fill_merged(rows: dict[int, Row], sheet: CalamineSheet) -> None:
    """A cell merged down several rows of data holds for each of them."""
    if not (sheet.start and sheet.merged_cell_ranges):
        return
    header, filled = header_line(rows), {number for number, row in rows.items() if any(row)}
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        place = column - sheet.start[1]
        if first + 1 > header and first + 1 in filled and 0 <= place < sheet.width:
            for number in filled.intersection(range(first + 2, last + 2)):
                rows[number][place] = rows[first + 1][place]


def _safe_to_load(data: bytes) -> bytes:
    """The workbook, such that loading it takes memory in proportion to what it holds.

    calamine fills a whole rectangle, so one stray cell at XFD5001 would take gigabytes.
    """
    if not data.startswith(b"PK"):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = archive.namelist()
    strings = archive.read("xl/sharedStrings.xml") if "xl/sharedStrings.xml" in names else b""
    lengths = list(map(len, strings.split(b"</si>")))
    closed, text_bytes = {}, 0
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, names):
        xml = archive.read(name)
        if max(lengths) * xml.count(b't="s"') > limits.FILE_BYTES / 10:
            for used in re.finditer(rb't="s"[^>]*><v>(\d+)', xml):  # each use becomes a copy
                text_bytes += lengths[min(int(used[1]), len(lengths) - 1)]
            limits.check_bytes(text_bytes)
        extent = EXTENT.search(xml[:5000])
        rows, columns = xl_cell_to_rowcol(extent[1].decode()) if extent else (2**20, 2**14)
        if (rows + 1) * (columns + 1) > max(SMALL_AREA, len(xml) / 10):
            closed[name] = _without_gaps(xml)
    if not closed:
        return data
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
        for name in names:
            copy.writestr(name, closed.get(name) or archive.read(name))
    return packed.getvalue()


def _without_gaps(xml: bytes) -> bytes:
    """A sheet with its empty rows and columns closed up."""

    def corners(match: re.Match[bytes]) -> list[tuple[int, int]]:
        return [xl_cell_to_rowcol(corner) for corner in match[2].decode().split(":")]

    used_rows, used_columns = set(), set()
    for match in ADDRESS.finditer(xml):
        for row, column in corners(match):
            used_rows.add(row)
            used_columns.add(column)
    rows, columns = (
        {old: new for new, old in enumerate(sorted(u))} for u in (used_rows, used_columns)
    )
    if len(rows) * len(columns) > max(20 * SMALL_AREA, len(xml)):
        raise UserError("A sheet's cells are scattered too widely. Copy the table to a new file.")

    def moved(match: re.Match[bytes]) -> bytes:
        cells = (xl_rowcol_to_cell(rows[row], columns[column]) for row, column in corners(match))
        return match[1] + ":".join(cells).encode()

    return ADDRESS.sub(moved, xml)
