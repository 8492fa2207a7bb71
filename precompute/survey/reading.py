"""Reading a file into a `Table`. Its content decides the format, not its name."""

import csv
import gzip
import hashlib
import io
import zipfile
import zlib
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import chardet
import clevercsv
import pandas as pd
import pyarrow as pa
import pyreadstat
from pyarrow import parquet
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from precompute import limits
from precompute.errors import UserError, quoted
from precompute.survey.layout import table_from_rows, unique_names
from precompute.survey.table import Table
from precompute.survey.values import as_text

FORMATS = "CSV, TSV, Excel, SPSS, Stata or Parquet"
DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    zipfile.BadZipFile,
    RuntimeError,  # an archive with a password
    CalamineError,
    pa.ArrowException,
    pyreadstat.ReadstatError,
    pyreadstat.PyreadstatError,
    UnicodeError,
)

Source: TypeAlias = str | PathLike[str] | pd.DataFrame


def read_table(source: Source, sheet: str | None = None) -> Table:
    if isinstance(source, pd.DataFrame):
        table = _from_frame(source)
        table.checksum = hashlib.sha256(table.cells.to_csv(index=False).encode()).hexdigest()
        return table
    path = Path(source)
    if not path.is_file():
        raise UserError(f"There is no file {str(path)!r}. Check its name and folder.")
    limits.check_bytes(path.stat().st_size)
    try:
        data = path.read_bytes()
        table = _read(_unpacked(data), sheet)
    except DAMAGE as error:
        cause = " ".join(str(error).split())[:120]
        raise UserError(
            f"{path.name} cannot be read ({cause}). Save it again as {FORMATS}."
        ) from error
    if not len(table):
        raise UserError(
            f"{path.name} has a header but no rows. Export it again with the responses."
        )
    table.name, table.checksum = path.name, hashlib.sha256(data).hexdigest()
    return table


def _unpacked(data: bytes) -> bytes:
    """The content of a gzip file, or of a zip of one file, which is how Qualtrics delivers it."""
    if data.startswith(b"\x1f\x8b"):
        with gzip.open(io.BytesIO(data)) as stream:
            while stream.read(1 << 24):  # measure before holding any of it
                limits.check_bytes(stream.tell())
        data = gzip.decompress(data)
    for outermost in True, False:
        if not data.startswith(b"PK\x03\x04"):
            break
        archive = zipfile.ZipFile(io.BytesIO(data))
        limits.check_bytes(sum(entry.file_size for entry in archive.infolist()))
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if {"[Content_Types].xml", "mimetype"} & set(names):
            break
        if len(names) != 1 or not outermost:
            raise UserError(f"The archive holds {quoted(names)}. Unpack it and choose one table.")
        data = archive.read(names[0])
    return data


def _read(data: bytes, sheet: str | None) -> Table:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(data, sheet)
    if data.startswith(b"PAR1"):
        return _read_parquet(data)
    if data.startswith((b"$FL2", b"$FL3")):
        return _read_labelled(data, spss=True)
    if data.startswith(b"<stata_dta>") or (data[:1] in b"nqrs" and data[1:3] in (b"\1\1", b"\2\1")):
        return _read_labelled(data, spss=False)
    return _read_delimited(data)


def _read_delimited(data: bytes) -> Table:
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    text = data.decode(encoding).lstrip("\ufeff") if encoding else "\0"
    if 100 * text.count("\0") > len(text) or text.lstrip()[:5].lower().startswith(
        ("%pdf", "<!doc", "<html", "<?xml", "{", "[{")
    ):
        raise UserError(f"The file is not a table. Save the survey as {FORMATS}.")
    text = text.replace("\0", "")
    sample = "".join(line[:20_000] for line in islice(io.StringIO(text[:300_000], None), 60))
    dialect = clevercsv.Detector().detect(sample, delimiters=",;\t|")
    delimiter = (dialect and dialect.delimiter) or ","
    csv.field_size_limit(limits.FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=delimiter != "\t",
    )
    rows: list[list[str]] = []
    cells = line = 0
    try:
        for row in reader:
            line = reader.line_num
            if any(row):
                rows.append(row)
                cells += len(row)
                limits.check_shape(len(rows) - 3, max(cells // len(rows), len(row)))
    except csv.Error as error:
        rows = [row.split("\t") for row in text.replace("\r", "").split("\n") if row]
        if delimiter != "\t" or len(set(map(len, rows))) > 1:  # Google Sheets never quotes a TSV
            raise UserError(
                f"The row from line {line + 1} has a quotation mark that is not closed or not "
                "doubled. Correct it, or save the file again from a spreadsheet."
            ) from error
    table = table_from_rows(rows, ragged_is_error=True)
    table.decimal_comma |= delimiter == ";"
    return table


def _read_workbook(data: bytes, wanted: str | None) -> Table:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if wanted is not None and wanted not in book.sheet_names:
        raise UserError(f"There is no sheet {wanted!r}. The sheets are {quoted(book.sheet_names)}.")
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False)
        for name in book.sheet_names
        if name in visible or name == wanted
    ]
    sheet = max(sheets, key=lambda sheet: (sheet.name == wanted, sheet.height * sheet.width))
    limits.check_shape(sheet.height - 3, sheet.width)
    table = table_from_rows([list(map(as_text, row)) for row in sheet.to_python()])
    if others := [other.name for other in sheets if other.height > 1 and other is not sheet]:
        table.sheets = [sheet.name, *others]
        table.notices.append(
            f"Read the sheet {sheet.name!r}, not {quoted(others)}; --sheet chooses."
        )
    return table


def _read_parquet(data: bytes) -> Table:
    file = parquet.ParquetFile(io.BytesIO(data))
    meta = file.metadata
    limits.check_shape(meta.num_rows, meta.num_columns)
    limits.check_bytes(sum(meta.row_group(i).total_byte_size for i in range(meta.num_row_groups)))
    return _from_frame(file.read().to_pandas(ignore_metadata=True, integer_object_nulls=True))


def _read_labelled(data: bytes, spss: bool) -> Table:
    """SPSS and Stata: codes become their labels, and declared missing codes become blanks."""
    read = pyreadstat.read_sav if spss else pyreadstat.read_dta
    _, meta = read(io.BytesIO(data), metadataonly=True)
    limits.check_shape(meta.number_rows or 0, meta.number_columns or 0)
    frame, meta = read(io.BytesIO(data), user_missing=spss, row_limit=limits.ROWS + 1)
    table = _from_frame(pd.DataFrame(frame))
    declared: Any = meta.missing_ranges
    for name, spans in declared.items():
        for span in spans:
            table.cells.loc[pd.Series(frame[name]).between(span["lo"], span["hi"]), name] = ""
    for name, labels in meta.variable_value_labels.items():
        texts = {as_text(code): label.strip() for code, label in labels.items() if label.strip()}
        table.codes[name] = codes = table.cells[name]
        table.cells[name] = codes.map(texts).fillna(codes).astype(str)
    table.questions = {name: text for name, text in meta.column_names_to_labels.items() if text}
    return table


def _from_frame(frame: pd.DataFrame) -> Table:
    limits.check_shape(*frame.shape)
    names = unique_names([str(name) for name in frame.columns])
    columns = ([as_text(value).strip() for value in frame.iloc[:, i]] for i in range(len(names)))
    return Table(pd.DataFrame(dict(zip(names, columns, strict=True)), dtype=str))
