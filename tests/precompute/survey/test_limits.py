"""What is past a limit is refused before it is expanded."""

import gzip
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from precompute import UserError, limits, read_table
from precompute.survey import delimited
from precompute.survey.design import design_matrix
from precompute.survey.formula import formula_design


def refused_in_little_memory(message, function, *arguments):
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=message):
            function(*arguments)
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("first", [b"", b'1,for,a 5" disk\n', b'1,for,"never closed\n'])
@pytest.mark.parametrize("rows", [6_000, 500_000])
def test_too_many_short_rows(tmp_path, monkeypatch, first, rows):
    monkeypatch.setattr(limits, "ROWS", 3_000)
    monkeypatch.setattr(limits, "CELL_CHARACTERS", 1_000)
    monkeypatch.setattr(delimited, "read_delimited", lambda data: pytest.fail("it was held"))
    (tmp_path / "rows").write_bytes(gzip.compress(first + b"1,for,a\n" * rows, 1))
    refused_in_little_memory("more than 3,000 rows", read_table, tmp_path / "rows")


def test_empty_rows_and_line_breaks_in_answers_are_not_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 3_000)
    (tmp_path / "rows").write_text("id,why\n" + '1,"a\nb\nc"\n' * 2_000 + ",\n" * 4_000, "utf-16")
    assert len(read_table(tmp_path / "rows")) == 2_000


def test_one_endless_row(tmp_path):
    (tmp_path / "row").write_bytes(gzip.compress(b"ab," * 5_000_000, 1))
    refused_in_little_memory("more than 20,000 columns", read_table, tmp_path / "row")


def test_a_long_text_that_parquet_stores_once(tmp_path):
    column = pa.DictionaryArray.from_arrays(np.zeros(100_000, "int32"), ["x" * 100_000])
    parquet.write_table(pa.table({"why": column}), tmp_path / "file", store_schema=False)
    refused_in_little_memory("bytes in the file", read_table, tmp_path / "file")


def test_a_long_text_that_a_workbook_stores_once(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "file") as book:
        book.add_worksheet().write_column(0, 0, ["x" * 30_000] * 100)
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000_000)
    refused_in_little_memory("bytes in the file", read_table, tmp_path / "file")


@pytest.mark.parametrize("formula", ["~ a*b", "~ bs(x, df=99):bs(x, df=98)"])
def test_a_formula_with_too_many_terms(formula):
    import formulaic  # noqa: F401  (so that loading it is not measured)

    rows = np.arange(3000)
    frame = pd.DataFrame({"a": rows % 290, "b": rows // 7 % 290}).astype(str).astype("category")
    columns = [frame["a"], frame["b"]] if "a*" in formula else [pd.Series(rows / 7, name="x")]
    fitted = np.ones(len(rows), bool)
    rest = design_matrix(frame[[]], fitted)
    refused_in_little_memory("terms in the formula", formula_design, formula, columns, rest, fitted)
