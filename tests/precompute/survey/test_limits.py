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


def test_millions_of_short_rows(tmp_path):
    (tmp_path / "rows").write_bytes(gzip.compress(b"1,for,a\n" * 1_000_000, 1) * 23)
    refused_in_little_memory("more than 1,000,000 rows", read_table, tmp_path / "rows")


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
