"""Reading a file into a `Table`. Its content decides the format, not its name."""

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyreadstat
from python_calamine import CalamineError

from precompute import limits
from precompute.errors import UserError, quoted
from precompute.survey import delimited, typed, workbook
from precompute.survey.long_layout import widened
from precompute.survey.table import FORMATS, Table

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
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
Opener: TypeAlias = Callable[[], Any]  # gives a binary stream of the content, from its start


def read_table(source: Source, sheet: str | None = None) -> Table:
    """Read a survey as a table of text.

    Parameters
    ----------
    source : path or DataFrame
        A CSV, TSV, Excel, SPSS, Stata or Parquet file, perhaps gzipped or zipped.
    sheet : str, optional
        A workbook's sheet; by default the fullest visible one.

    Returns
    -------
    Table
        Its `cells`, and the `questions` of its columns where the file gives them.
    """
    if isinstance(source, pd.DataFrame):
        table = widened(typed.from_frame(source))
        table.checksum = hashlib.sha256(table.cells.to_csv(index=False).encode()).hexdigest()
        return table
    path = Path(source)
    if not path.is_file():
        raise UserError(f"There is no file {str(path)!r}. Check its name and folder.")
    limits.check_bytes(path.stat().st_size)
    try:
        table = _read(_content_of(path), sheet)
    except DAMAGE as error:
        cause = " ".join(str(error).split())[:120]
        raise UserError(
            f"{path.name} cannot be read ({cause}). Save it again as {FORMATS}."
        ) from error
    if not len(table):
        raise UserError(
            f"{path.name} has a header but no rows. Export it again with the responses."
        )
    with path.open("rb") as file:
        table.name, table.checksum = path.name, hashlib.file_digest(file, "sha256").hexdigest()
    return widened(table)


def _content_of(path: Path) -> Opener:
    """The file itself, or what is in a gzip file or a zip of one file, as Qualtrics delivers it."""
    with path.open("rb") as file:
        start = file.read(4)
    if start.startswith(GZIP):
        return partial(gzip.open, path)
    if start == ZIP:
        with zipfile.ZipFile(path) as archive:
            names = _members(archive)
        if len(names) == 1:
            return lambda: zipfile.ZipFile(path).open(names[0])
    return partial(path.open, "rb")


def _members(archive: zipfile.ZipFile) -> list[str]:
    limits.check_bytes(sum(entry.file_size for entry in archive.infolist()))
    return [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]


def _read(content: Opener, sheet: str | None) -> Table:
    with content() as stream:
        read = _reader(stream.read(20), sheet)
        while stream.read(1 << 22):  # measure it before holding any of it
            limits.check_bytes(stream.tell())
        if read is delimited.read_delimited:
            stream.seek(0)
            delimited.check_size(stream)
        stream.seek(0)
        data = stream.read()
    if data.startswith(ZIP):
        names = _members(zipfile.ZipFile(io.BytesIO(data)))
        if not {"[Content_Types].xml", "mimetype"} & set(names):
            raise UserError(f"The archive holds {quoted(names)}. Unpack it and choose one table.")
    return read(data)


def _reader(start: bytes, sheet: str | None) -> Callable[[bytes], Table]:
    if start.startswith((ZIP, b"\xd0\xcf\x11\xe0")):
        return partial(workbook.read_workbook, wanted=sheet)
    if start.startswith(b"PAR1"):
        return typed.read_parquet
    if start.startswith((b"$FL2", b"$FL3")):
        return partial(typed.read_labelled, spss=True)
    if start.startswith(b"<stata_dta>") or (
        start[:1] in b"nqrs" and start[1:3] in (b"\1\1", b"\2\1")
    ):
        return partial(typed.read_labelled, spss=False)
    return delimited.read_delimited
