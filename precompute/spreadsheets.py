"""Tables as CSV and Excel files, in which text stays text."""

import codecs
import csv
import io
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
import pyarrow as pa
import xlsxwriter
from pyarrow.csv import WriteOptions, write_csv

# Where a spreadsheet could start a cell: one that expects semicolons or tabs ignores our quotes.
FORMULA_START = r"""(^|[;\t\r\n])([ "]*[=+\-@＝＋－＠])"""
NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
SHEET_ROWS, CELL_CHARACTERS = 1_048_575, 32_767


def _guarded(column: pd.Series) -> pd.Series:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    column = column.infer_objects()
    if column.dtype.kind in "iuf":
        return column
    text = column.astype(str)
    guarded = text.str.replace(FORMULA_START, r"\1'\2", regex=True)
    return guarded.mask(text.str.fullmatch(NUMBER), text)


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Arrow writes the rows, since pandas is several times slower with numbers."""
    header, rows = io.StringIO(), io.BytesIO()
    csv.writer(header).writerow(_guarded(pd.Series(table.columns, dtype=str)))
    columns = {str(i): pa.array(_guarded(column)) for i, (_, column) in enumerate(table.items())}
    write_csv(pa.table(columns), rows, WriteOptions(include_header=False, eol="\r\n"))
    content = header.getvalue().encode() + rows.getvalue()
    return content if content.isascii() else codecs.BOM_UTF8 + content  # Excel needs the mark


def workbook_bytes(
    tables: Iterable[tuple[str, pd.DataFrame]],
    opening: Callable[[xlsxwriter.Workbook], None] | None = None,
) -> bytes:
    """One sheet for each table, after any that `opening` adds. Every string stays a string.

    Rows are flushed as they are written, so `opening` must write its own from top to bottom.
    """
    buffer = io.BytesIO()
    options = {"constant_memory": True, "nan_inf_to_errors": True}
    options |= {"strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(buffer, options) as book:
        if opening:
            opening(book)
        bold = book.add_format({"bold": True})
        for name, table in tables:
            for part, first in enumerate(range(0, max(len(table), 1), SHEET_ROWS)):
                sheet = book.add_worksheet(f"{name} {part + 1}" if part else name)
                sheet.add_write_handler(str, _write_text)
                sheet.freeze_panes(1, 0)
                sheet.set_column(0, len(table.columns), 14)
                sheet.write_row(0, 0, list(table.columns), bold)
                rows = table.iloc[first : first + SHEET_ROWS].astype(object)
                for number, row in enumerate(rows.where(rows.notna(), None).to_numpy().tolist(), 1):
                    sheet.write_row(number, 0, row)
    return buffer.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    return sheet.write_string(row, column, text[:CELL_CHARACTERS], *style) if text else 0
