"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import IO

from precompute import limits
from precompute.errors import UserError
from precompute.survey.layout import Row, table_from_rows
from precompute.survey.table import FORMATS, Table

DELIMITERS = ",;\t|"
SHEET_ROWS = 2**20  # a spreadsheet may write this many, nearly all of them empty
NOT_TABLES = "%pdf", "<!doc", "<html", "<?xml", "{", "[{"


def check_size(stream: IO[bytes]) -> None:
    """Refuse too many rows or cells, without holding any of them."""
    counts = Counter[str]()
    while chunk := stream.read(1 << 22):
        counts.update({mark: chunk.count(mark.encode()) for mark in f"\n\r{DELIMITERS}"})
    delimiter, lines = max(DELIMITERS, key=counts.__getitem__), max(counts["\n"], counts["\r"]) + 1
    if counts[delimiter] > limits.ROWS:
        limits.check_shape(1, counts[delimiter] // lines)
    if lines <= limits.ROWS and counts[delimiter] <= limits.CELLS:
        return
    # Those may be in quoted answers or in empty rows. Any encoding will do for finding out.
    stream.seek(0)
    decoded = io.TextIOWrapper(stream, "latin-1", newline="")
    text = (line.replace("\0", "") for line in decoded)
    csv.field_size_limit(limits.CELL_CHARACTERS)
    filled = 0
    try:
        for number, row in enumerate(csv.reader(text, delimiter=delimiter)):
            filled += any(row)
            if number % 1024 == 0:
                limits.check_shape(max(filled - 3, number - 3 * SHEET_ROWS), len(row))
    except csv.Error:  # a quotation mark is never closed, so every line is taken for a row
        limits.check_shape(lines, counts[delimiter] // lines)
    finally:
        decoded.detach()


def read_delimited(data: bytes) -> Table:
    text = _text(data)
    delimiter = _delimiter(text)
    try:
        rows = _rows(text, delimiter)
    except UserError as error:
        if not isinstance(error.__cause__, csv.Error):
            raise
        lines = enumerate(re.split(r"\r\n?|\n", text), 1)
        if '\\"' in text:  # some survey tools escape a quotation mark instead of doubling it
            rows = _rows(re.sub(r'\\(["\\])', lambda m: m[1].replace('"', '""'), text), delimiter)
        elif delimiter == "\t":  # Google Sheets never quotes a TSV
            rows = {number: line.split("\t") for number, line in lines if line}
            if len(set(map(len, rows.values()))) > 1:
                raise
        else:
            raise
    return table_from_rows(rows, delimited=True)


def _delimiter(text: str) -> str:
    import clevercsv  # slow to import

    sample = "".join(line[:20_000] for line in islice(io.StringIO(text[:300_000], None), 60))
    dialect = clevercsv.Detector().detect(sample, delimiters=DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _text(data: bytes) -> str:
    import chardet  # slow to import

    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    text = data.decode(encoding).lstrip("\ufeff") if encoding else "\0"
    if 100 * text.count("\0") > len(text) or text.lstrip()[:5].lower().startswith(NOT_TABLES):
        raise UserError(f"The file is not a table. Save the survey as {FORMATS}.")
    if not (str(encoding).lower().startswith("utf") or text.isascii()):
        _refuse_mixed_encodings(data)
    return text.replace("\0", "")


def _refuse_mixed_encodings(data: bytes) -> None:
    """No one encoding is right for a file that is UTF-8 but for some lines."""
    lines = {n: line for n, line in enumerate(data.splitlines(), 1) if not line.isascii()}
    damaged = [n for n, line in lines.items() if "\ufffd" in line.decode(errors="replace")]
    if damaged and len(damaged) < 0.8 * len(lines):
        shown = lines[damaged[0]].decode(errors="replace")
        shown = shown[max(0, shown.index("\ufffd") - 30) :][:50]
        raise UserError(
            f"Line {damaged[0]:,} has a character that is cut or in another encoding than the "
            f"rest of the file: {shown!r}. Correct it, or export the survey again as UTF-8."
        )


def _rows(text: str, delimiter: str) -> dict[int, Row]:
    """The rows that are not empty, by the line on which each starts."""
    csv.field_size_limit(limits.CELL_CHARACTERS)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    rows: dict[int, Row] = {}
    start, widest = 1, 0
    try:
        for row in reader:
            if reader.line_num > start and _swallows_rows(row, delimiter):
                raise csv.Error("two stray quotation marks")
            if any(row):
                rows[start] = row
                if len(row) > widest or len(rows) > limits.ROWS:
                    limits.check_shape(len(rows) - 3, widest := len(row))
            start = reader.line_num + 1
    except csv.Error as error:
        long = f", or a cell of over {limits.CELL_CHARACTERS:,} characters" * (
            "limit" in str(error)
        )
        raise UserError(
            f"The row from line {start:,} has a quotation mark that is not closed or not "
            f"doubled{long}. Correct it, or save the file again from a spreadsheet."
        ) from error
    return rows


def _swallows_rows(row: Row, delimiter: str) -> bool:
    """Whether a cell's lines are rows of the table, caught between two stray quotation marks.

    They are if they are as wide as a row, and either many or alike in some column, as R10 and R11.
    """
    separator = re.escape(delimiter) + ("" if delimiter == "\t" else "(?! )")
    lines = [re.split(separator, line) for line in delimiter.join(row).splitlines() if line]
    whole = [[re.sub(r"\d+", "0", cell) for cell in own] for own in lines if len(own) == len(row)]
    if len(row) < 2 or len(whole) < max(2, 0.8 * len(lines)):
        return False
    return len(whole) > 3 or any(a and a == b for a, b in zip(whole[0], whole[-1], strict=True))
