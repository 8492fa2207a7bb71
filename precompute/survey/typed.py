"""Formats whose columns have types: SPSS, Stata, Parquet and a DataFrame."""

import io
import re
from typing import Any

import pandas as pd
import pyarrow as pa
import pyreadstat
from pyarrow import compute, parquet

from precompute import limits
from precompute.survey.layout import unique_names
from precompute.survey.table import Table
from precompute.survey.values import as_text

SPSS_DATE = re.compile(r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS")
STATA_DATE = re.compile(r"%-?(?:t([cCdwmqh])|d)")
STATA_PERIODS = {"w": 52, "m": 12, "q": 4, "h": 2}  # in a year


def from_frame(frame: pd.DataFrame) -> Table:
    limits.check_shape(*frame.shape)
    names = unique_names([str(name) for name in frame.columns])
    columns = [column for _, column in frame.items()]
    texts = ([as_text(value).strip() for value in column] for column in columns)
    table = Table(pd.DataFrame(dict(zip(names, texts, strict=True)), dtype=str))
    table.note_numbers(v for column in columns if column.dtype.kind in "fO" for v in column)
    return table


def read_parquet(data: bytes) -> Table:
    meta = parquet.read_metadata(io.BytesIO(data))
    groups = [meta.row_group(i) for i in range(meta.num_row_groups)]
    limits.check_shape(meta.num_rows, meta.num_columns)
    limits.check_bytes(sum(group.total_byte_size for group in groups))
    values = sum(group.column(i).num_values for group in groups for i in range(meta.num_columns))
    limits.check("cells", values, limits.CELLS, limits.FEWER_COLUMNS)
    # A long text that is repeated is stored once, so measure it in that form first.
    paths, size = [meta.schema.column(i).path for i in range(meta.num_columns)], 0
    for batch in parquet.ParquetFile(io.BytesIO(data), read_dictionary=paths).iter_batches(4096):
        size += sum(map(_expanded_bytes, batch.columns))
        limits.check_bytes(size)
    frame = parquet.read_table(io.BytesIO(data))
    return from_frame(frame.to_pandas(ignore_metadata=True, integer_object_nulls=True))


def _expanded_bytes(array: pa.Array) -> int:
    if pa.types.is_struct(array.type):
        return sum(map(_expanded_bytes, array.flatten()))
    if pa.types.is_nested(array.type):
        return _expanded_bytes(array.values)
    if not pa.types.is_dictionary(array.type):
        return int(array.nbytes)
    return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0


def read_labelled(data: bytes, spss: bool) -> Table:
    """SPSS and Stata: codes become their labels, and declared missing codes become blanks."""
    read = pyreadstat.read_sav if spss else pyreadstat.read_dta
    _, meta = read(io.BytesIO(data), metadataonly=True)
    limits.check_shape(meta.number_rows or 0, meta.number_columns or 0)
    columns, meta = read(
        io.BytesIO(data),
        user_missing=spss,
        row_limit=limits.ROWS + 1,
        disable_datetime_conversion=True,  # it knows only some of the formats
    )
    frame = pd.DataFrame(columns)
    declared: Any = meta.missing_ranges
    for name, spans in declared.items():
        known = frame[name].dropna()
        for span in spans:
            frame.loc[known.index[known.between(span["lo"], span["hi"])], name] = None
    for name, display in meta.original_variable_types.items():
        frame[name] = _dated(frame[name], display or "")
    table = from_frame(frame)
    for name, labels in meta.variable_value_labels.items():
        texts = {as_text(code): label.strip() for code, label in labels.items() if label.strip()}
        table.codes[name] = codes = table.cells[name]
        table.cells[name] = codes.map(texts).fillna(codes).astype(str)
    table.questions = {name: text for name, text in meta.column_names_to_labels.items() if text}
    return table


def _dated(column: pd.Series, display: str) -> pd.Series:
    """A column's numbers as dates, if its display format says that they are."""
    if SPSS_DATE.match(display):
        return _after("1582-10-14", column)
    if not (stata := STATA_DATE.match(display)):
        return column
    unit, count = stata[1] or "d", column.astype(float)
    if unit not in STATA_PERIODS:
        return _after("1960-01-01", count * (86_400 if unit == "d" else 0.001))
    years, part = divmod(count, STATA_PERIODS[unit])
    month = 1 + (0 if unit == "w" else part * 12 // STATA_PERIODS[unit])
    starts = pd.to_datetime(
        pd.DataFrame({"year": 1960 + years, "month": month, "day": 1}), errors="coerce"
    )
    return starts + pd.to_timedelta(7 * part, unit="D") if unit == "w" else starts


def _after(epoch: str, seconds: pd.Series) -> pd.Series:
    since_1970 = seconds.astype(float).round() + pd.Timestamp(epoch).timestamp()
    return pd.to_datetime(since_1970, unit="s", errors="coerce")
