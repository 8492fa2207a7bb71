"""Tables as CSV and Excel files, in which text stays text."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from numbers import Real
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from pyarrow.csv import WriteOptions, write_csv
from xlsxwriter.utility import xl_rowcol_to_cell

FORMULA_SIGN = r"[=+\-@＝＋－＠]"
# Where a spreadsheet could start a cell: one that expects semicolons or tabs ignores our quotes.
CELL_START, FORMULA = r"(^|[;\t\r\n])", f'([ "]*{FORMULA_SIGN})'
NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
SHEET_ROWS, CELL_CHARACTERS = 1_048_575, 32_767
CELLS_AT_ONCE = 200_000
TEXT_START, TEXT_END = '<c t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"
PLAIN = "[^\x00-\x1f&<>_\ufffe\uffff]+"  # a text that needs no escape
# What Excel writes as _x0001_: the characters that XML forbids, and the start of such an escape.
NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _guarded(column: pd.Series) -> pa.Array:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    column = column.infer_objects()
    if column.dtype.kind in "iuf":
        return pa.array(column)
    text = column.astype(str)
    if (risky := text.str.contains(FORMULA_SIGN)).any():
        guarded = text.str.replace(CELL_START + FORMULA, r"\1'\2", regex=True)
        text = text.mask(risky & ~text.str.fullmatch(NUMBER), guarded)
    return pa.array(text)


def unguarded(column: pd.Series) -> pd.Series:
    """Text that `csv_bytes` wrote, without the apostrophes that it added."""
    return column.str.replace(f"{CELL_START}'{FORMULA}", r"\1\2", regex=True)


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Arrow writes the rows, since pandas is several times slower with numbers."""
    header, rows = io.StringIO(), pa.BufferOutputStream()
    csv.writer(header).writerow(_guarded(pd.Series(table.columns, dtype=str)).to_pylist())
    rows.write(header.getvalue().encode())
    columns = {str(i): _guarded(column) for i, (_, column) in enumerate(table.items())}
    write_csv(pa.table(columns), rows, WriteOptions(include_header=False, eol="\r\n"))
    content: bytes = rows.getvalue().to_pybytes()
    return content if content.isascii() else codecs.BOM_UTF8 + content  # Excel needs the mark


def workbook_bytes(
    tables: Iterable[tuple[str, pd.DataFrame]],
    opening: Callable[[xlsxwriter.Workbook], None] | None = None,
) -> bytes:
    """One sheet for each table, after any that `opening` adds. Every string stays a string.

    XlsxWriter makes the workbook and each table's heading. It takes 8 seconds for a million cells,
    so the rows are made a column at a time by Arrow, and spliced into its sheets.
    """
    frame, bodies = io.BytesIO(), {}
    options = {"in_memory": True, "nan_inf_to_errors": True}
    options |= {"strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(frame, options) as book:
        if opening:
            opening(book)
        bold = book.add_format({"bold": True})
        for name, table in tables:
            for part, first in enumerate(range(0, max(len(table), 1), SHEET_ROWS)):
                sheet = book.add_worksheet(f"{name} {part + 1}" if part else name)
                sheet.freeze_panes(1, 0)
                sheet.set_column(0, len(table.columns), 14)
                for column, heading in enumerate(table.columns):
                    sheet.write_string(0, column, str(heading), bold)
                member = f"xl/worksheets/sheet{len(book.worksheets())}.xml"
                bodies[member] = table.iloc[first : first + SHEET_ROWS]
    whole = io.BytesIO()
    with ZipFile(frame) as source, ZipFile(whole, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for member in source.namelist():
            with target.open(member, "w") as file:
                file.writelines(_with_rows(source.read(member), bodies.get(member)))
    return whole.getvalue()


def _with_rows(sheet: bytes, table: pd.DataFrame | None) -> Iterator[bytes]:
    """A part of the workbook, with the table's rows below the heading that it has."""
    if table is None or table.empty:
        yield sheet
        return
    head, end, tail = sheet.partition(b"</sheetData>")
    extent = f'<dimension ref="A1:{xl_rowcol_to_cell(len(table), table.shape[1] - 1)}"/>'
    yield re.sub(rb"<dimension [^>]*/>", extent.encode(), head)
    step = max(CELLS_AT_ONCE // table.shape[1], 1)
    for first in range(0, len(table), step):
        rows = table.iloc[first : first + step]
        numbers = pa.array(np.arange(len(rows)) + first + 2).cast(pa.string())
        cells = (_cells(column) for _, column in rows.items())
        yield "".join(_joined('<row r="', numbers, '">', *cells, "</row>").to_pylist()).encode()
    yield end + tail


def _cells(column: pd.Series) -> pa.Array:
    """The XML of each cell of a column."""
    column = column.infer_objects()
    if column.dtype.kind in "iuf":
        values = pa.array(column.replace([np.inf, -np.inf], np.nan), from_pandas=True)
        return _joined("<c><v>", values.cast(pa.string()), "</v></c>").fill_null("<c/>")
    if column.dtype == "str" and column.str.fullmatch(PLAIN).all():  # such as ids and words
        text = pa.array(column.str[:CELL_CHARACTERS]).cast(pa.string())
        return _joined(TEXT_START, text, TEXT_END)
    places, distinct = pd.factorize(column)
    return pa.array([*map(_cell, distinct.tolist()), "<c/>"]).take(places % (len(distinct) + 1))


def _cell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return f'<c t="b"><v>{int(value)}</v></c>'
    if isinstance(value, Real) and np.isfinite(float(value)):
        return f"<c><v>{value}</v></c>"
    text = escape(str(value)[:CELL_CHARACTERS], quote=False)
    text = NOT_XML.sub(lambda character: f"_x{ord(character[0]):04X}_", text)
    return TEXT_START + text + TEXT_END if text else "<c/>"


def _joined(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
