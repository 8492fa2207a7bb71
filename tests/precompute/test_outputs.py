import csv
import io

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from precompute import UserError, spreadsheets
from precompute.outputs import RECORD, write_output, write_outputs
from precompute.spreadsheets import csv_bytes, workbook_bytes


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != RECORD}


def test_a_file_of_the_users_stops_the_whole_export(tmp_path):
    (tmp_path / "reasons.csv").write_bytes(b"the survey")
    with pytest.raises(UserError, match=r"reasons\.csv.*did not write"):
        write_outputs(tmp_path, [("rows.csv", b"1"), ("reasons.csv", b"2")], "tables")
    assert contents(tmp_path) == {"reasons.csv": b"the survey"}


def test_our_own_file_is_replaced_until_it_is_edited_or_another_command_wants_it(tmp_path):
    path = tmp_path / "new" / "out.csv"
    write_output(path, b"first", "scores")
    write_output(path, b"second", "scores")
    with pytest.raises(UserError, match="already exists"):
        write_output(path, b"third", "check sheet")
    path.write_bytes(b"second, with my notes")
    with pytest.raises(UserError, match="already exists"):
        write_output(path, b"third", "scores")
    assert path.read_bytes() == b"second, with my notes"


def test_another_fits_tables_are_removed_and_nothing_else(tmp_path):
    write_output(tmp_path / "report.html", b"report", "report")
    write_outputs(tmp_path, [("k3.csv", b"3"), ("k4.csv", b"4")], "tables", "first")
    write_outputs(tmp_path, [("k5.csv", b"5")], "tables", "first")
    assert len(contents(tmp_path)) == 4
    (tmp_path / "k4.csv").write_bytes(b"edited")
    write_outputs(tmp_path, [("k5.csv", b"new")], "tables", "second")
    assert contents(tmp_path) == {"report.html": b"report", "k4.csv": b"edited", "k5.csv": b"new"}


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whatever_separator_the_spreadsheet_expects(separator):
    answers = ["too dear;=1+1", "no\n=2+2", 'a;"=3+3', "a\t@SUM(1)", " =4", "a;;+5+5", "\r\n-1+1"]
    text = csv_bytes(pd.DataFrame({"row": range(len(answers)), "text": answers})).decode()
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    cells = [cell.lstrip(' "\r\n') for row in rows for cell in row]
    assert len(cells) > len(answers)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_numbers_stay_numbers_in_a_column_of_any_type():
    table = pd.DataFrame({"a": [-0.1689, None], "b": [-2e-7, "-x"], "c": ["-3", "4"]}, dtype=object)
    assert csv_bytes(table).decode().replace('"', "").split() == [
        "a,b,c",
        "-0.1689,-2e-07,-3",
        ",'-x,4",
    ]


def test_a_workbook_reads_back_cell_for_cell_after_its_opening_sheet(monkeypatch):
    monkeypatch.setattr(spreadsheets, "CELLS_AT_ONCE", 10)
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 3)
    columns = {
        "text": [" <b> & é\n", "a\x01_x0041_", "", "=1+1"],
        "number": [-0.1689, np.nan, 1e-20, np.inf],
        "count": pd.array([1, None, 3, 4], "Int8"),
        "mixed": [1.5, "x", None, "007"],
        "flag": [True, False, True, False],
    }
    tables = [("t", pd.DataFrame(columns)), ("none", pd.DataFrame({"a": []}))]
    content = workbook_bytes(tables, lambda book: book.add_worksheet("first").write(0, 0, "hi"))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    assert {sheet.name: sheet.to_python() for sheet in sheets} == {
        "first": [["hi"]],
        "t": [
            list(columns),
            [" <b> & é\n", -0.1689, 1, 1.5, True],
            ["a\x01_x0041_", "", "", "x", False],
            ["", 1e-20, 3, "", True],
        ],
        "t 2": [list(columns), ["=1+1", "", 4, "007", False]],
        "none": [["a"]],
    }
