import csv
import gzip
import io
import zipfile

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from precompute import Settings, UserError, limits, read_table
from precompute.survey.columns import read_column
from precompute.survey.respondents import respondents

ROWS = [
    ["id", "why, really?", "side"],
    ["1", 'Le café coûte déjà trop cher; "énormément", même', "for"],
    ["2", "two\nlines", "against"],
    ["3", "NA", "for"],
    ["4", "None", ""],
    ["5", "null", "against"],
    ["6", "Ça m’étonnerait que l’été soit plus frais à Québec", "for"],
]


def delimited(rows, delimiter=",", encoding="utf-8", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def run(data, **options):
        (tmp_path / "survey.csv").write_bytes(data)
        return read_table(tmp_path / "survey.csv", **options)

    return run


def as_rows(table):
    return [list(table.cells), *table.cells.to_numpy().tolist()]


SAME = {
    "commas": delimited(ROWS),
    "semicolons in Windows-1252": delimited(ROWS, ";", "cp1252", "\r\n"),
    "tabs in UTF-16": delimited(ROWS, "\t", "utf-16"),
    "a byte-order mark": delimited(ROWS, encoding="utf-8-sig"),
    "a title and empty rows": delimited(
        [["Wave 3"], ["Exported", "today"], [], *ROWS[:3], ["", "", ""], *ROWS[3:]]
    ),
    "a rule and a total": delimited([ROWS[0], ["", "-", "-"], *ROWS[1:], ["Total", "", "6"]]),
    "a repeated header": delimited([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "gzip": gzip.compress(delimited(ROWS)),
    "zip": zipped(export=delimited(ROWS)),
    "xlsx": workbook(
        notes=[["read me"]], data=[ROWS[0], *([int(row[0]), *row[1:]] for row in ROWS[1:])]
    ),
    "parquet": pd.DataFrame(ROWS[1:], columns=ROWS[0]).astype({"id": int}).to_parquet(),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_table(read, form):
    assert as_rows(read(SAME[form])) == ROWS


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.text(" ,;\t\"'\n=aé价😀", max_size=30).map(str.strip), min_size=3, max_size=15),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8-sig", "utf-16"]),
)
def test_any_answers_come_back_as_written(tmp_path_factory, answers, delimiter, encoding):
    rows = [["id", "why", "side"], *([str(i), answer, "for"] for i, answer in enumerate(answers))]
    path = tmp_path_factory.getbasetemp() / "property.csv"
    path.write_bytes(delimited(rows, delimiter, encoding))
    assert as_rows(read_table(path)) == rows


def test_repeated_names_and_very_long_cells(read):
    table = read(
        delimited([["id", "why", "why"], ["1", "x " * 100_000 + "x", "b"], ["2", "c", "d"]])
    )
    assert len(table["why (1)"][0]) == 200_001
    with pytest.raises(UserError, match="Several columns are named 'why'"):
        table["why"]


def test_a_tsv_that_never_quotes(read):
    assert list(read(b'id\twhy\n1\t"dear" they say\n2\tfine\n3\tgood\n')["why"]) == [
        '"dear" they say',
        "fine",
        "good",
    ]


QUALTRICS = [
    ["StartDate", "Status", "Finished", "Q1"],
    ["Date de début", "Type de réponse", "Terminé", "Pourquoi ?"],
    [
        '{"ImportId":"startDate"}',
        '{"ImportId":"status"}',
        '{"ImportId":"finished"}',
        '{"ImportId":"QID1"}',
    ],
    ["2024-01-01", "Survey Preview", "True", "test"],
    ["2024-01-02", "1", "1", "test"],
    ["2024-01-02", "IP Address", "False", "half"],
    ["2024-01-03", "0", "1", "trop cher"],
]


def test_qualtrics_headers_previews_and_unfinished_rows(read):
    table = read(delimited(QUALTRICS, "\t", "utf-16"))
    assert table.questions["Q1"] == "Pourquoi ?"
    assert list(respondents(table, Settings(text="Q1"))["status"]) == ["survey preview"] * 2 + [
        "unfinished",
        "",
    ]
    assert respondents(table, Settings(text="Pourquoi ?", keep_unfinished=True))["status"][2] == ""


def test_an_older_qualtrics_export(read):
    table = read(
        delimited(
            [
                ["V1", "V8", "V10", "Q1"],
                ["ResponseID", "StartDate", "Finished", "Why?"],
                ["R_1", "x", "0", "dear"],
            ]
        )
    )
    assert (len(table), table.questions["Q1"]) == (1, "Why?")
    assert respondents(table, Settings(text="Q1"))["status"][0] == "unfinished"


def test_surveymonkey(read):
    rows = [
        ["Respondent ID", "Agree?", "Why?", "Which?", "", ""],
        ["", "Response", "Open-Ended Response", "Bus", "Car", "Bike"],
        ["1", "Yes", "air", "Bus", "Car", "Bike"],
    ]
    assert as_rows(read(delimited(rows))) == [
        ["Respondent ID", "Agree?", "Why?", "Which?: Bus", "Which?: Car", "Which?: Bike"],
        rows[2],
    ]


@pytest.mark.parametrize("spss", [True, False])
def test_labelled_files(tmp_path, spss):
    frame = pd.DataFrame(
        {
            "view": [1, 2, 3, 4, 8.0],
            "age": [20, 30, -9, 50, 60.0],
            "why": ["a", "b", "c", "d", "skip"],
        }
    )
    labels = {"view": {1: "For", 2: "For", 3: "Against"}, "age": {-9: "Refused"}}
    write, missing = (
        (pyreadstat.write_sav, {"missing_ranges": {"view": [8], "why": ["skip"]}})
        if spss
        else (pyreadstat.write_dta, {})
    )
    write(
        frame,
        tmp_path / "s.data",
        column_labels={"why": "Why?"},
        variable_value_labels=labels,
        **missing,
    )
    table = read_table(tmp_path / "s.data")
    assert list(table["view"]) == ["For", "For", "Against", "4", "" if spss else "8"]
    assert table["Why?"][4] == ("" if spss else "skip")
    assert read_column(table, "age").values.isna().tolist() == [False, False, True, False, False]
    by_label, by_code = (
        respondents(table, Settings(text="why", stance="view", support=one, oppose=3))
        for one in (" FOR ", 2)
    )
    assert list(by_label["stance"][:3]) == ["support", "support", "oppose"]
    assert list(by_code["stance"][:3]) == ["neither", "support", "oppose"]


def test_the_sheet_that_was_read_is_named(read):
    data = workbook(first=ROWS[:3], second=ROWS)
    assert "'second', not 'first'" in read(data).notices[0]
    assert len(read(data, sheet="first")) == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"id,why\n", "no rows"),
        (b"%PDF-1.7\nstream", "not a table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(300), "not a table"),
        (b'id,why\n1,"open\n2,fine\n3,good\n', "line 2 has a quotation mark"),
        (
            b"id,why,side\n1,dear, unfair,for\n2,fine,for\n3,ok,for\n4,no,for\n",
            "Line 2 has 4 cells",
        ),
        (gzip.compress(delimited(ROWS))[:40], "cannot be read"),
        (workbook(data=ROWS)[:900], "cannot be read"),
        (zipped(one="a", two="b"), "holds 'one' and 'two'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_by_cause(read, data, message):
    with pytest.raises(UserError, match=message):
        read(data)


@pytest.mark.parametrize(
    "data",
    [gzip.compress(b"a,b\n" * 9000), zipped(big="a,b\n" * 9000), b"a,b\n" * 9000],
    ids=["gzip", "zip", "plain"],
)
def test_what_unpacks_past_the_limit_is_refused(read, monkeypatch, data):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(UserError, match="more than 10,000 bytes"):
        read(data)


@pytest.mark.parametrize(("limit", "what"), [("ROWS", "rows"), ("COLUMNS", "columns")])
@pytest.mark.parametrize("form", ["commas", "xlsx", "parquet"])
def test_too_many_rows_or_columns_are_refused(read, monkeypatch, limit, what, form):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(UserError, match=f"more than 2 {what}"):
        read(SAME[form])


PLAIN = [["id", "side", "why"], *([f"R{i}", "for", f"reason {i} is mine"] for i in range(60))]


def edited(delimiter=",", **lines):
    """The plain table's text, with the lines named `line2` and so on replaced."""
    rows = (lines.get(f"line{n}", ",".join(row)) for n, row in enumerate(PLAIN, 1))
    return "\n".join(rows).replace(",", delimiter).encode()


def test_two_stray_quotes_swallow_no_rows(read):
    stray = {"line11": 'R9,for,"Green is a con', "line41": 'R39,for,a cash grab"'}
    assert list(read(edited("\t", **stray))["id"]) == [row[0] for row in PLAIN[1:]]
    with pytest.raises(UserError, match="line 11 has a quotation mark"):
        read(edited(**stray))


def test_quotes_escaped_with_a_backslash(read):
    table = read(edited(line3=r'R1,for,"a \"levy\" it is, yes"', line4=r"R2,for,either\or"))
    assert list(table["why"][1:3]) == ['a "levy" it is, yes', r"either\or"]


@pytest.mark.parametrize("words", ["Rather not say", "forty-ish"])
def test_a_first_respondent_is_no_second_header(read, words):
    rows = [[*PLAIN[0], "age", "pay"], [*PLAIN[1], words, words]]
    assert len(read(delimited(rows + [[*row, "40", "900"] for row in PLAIN[2:]]))) == 60


def test_pasted_waves_are_lined_up_or_the_line_is_named(read):
    swapped = [[a, c, b] for a, b, c in [PLAIN[0], *PLAIN[31:]]]
    assert as_rows(read(delimited(PLAIN[:31] + swapped))) == PLAIN
    with pytest.raises(UserError, match="Line 32 repeats the header with other columns"):
        read(edited(line32="id,side,reason"))


def test_an_unquoted_comma_before_a_blank_last_cell(read):
    with pytest.raises(UserError, match="Line 3 has 4 cells"):
        read(b"id,why,area\n1,fine,town\n2,dear, unfair,\n3,good,city\n4,no,town\n")


@pytest.mark.parametrize("line", ["trop é".encode()[:-1], "trop élevée".encode("cp1252")])
def test_one_line_that_is_not_utf8_is_named(read, line):
    with pytest.raises(UserError, match="Line 22 has a character"):
        read(b"why\n" + "Le café coûte déjà trop cher\n".encode() * 20 + line + b"\n")


def test_qualtrics_tests_and_spam_are_no_respondents(read):
    codes = ["0", "4", "16", "Offline", "2", "9", "17", "Survey Test", "8", "Imported Spam"]
    table = read(delimited(QUALTRICS[:3] + [["2024-01-01", code, "1", "a"] for code in codes]))
    expected = [""] * 4 + ["survey preview"] * 4 + ["spam"] * 2
    assert list(respondents(table, Settings(text="Q1"))["status"]) == expected


@pytest.mark.parametrize("stray", [None, "XFD5001", "D1048576", "XFD1048576"])
def test_merged_and_stray_cells_in_a_workbook(read, stray):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:C1", "Wave 3")
        for number, row in enumerate(PLAIN, 3):
            sheet.write_row(number, 0, row)
        sheet.merge_range("B5:B30", "for")
        if stray:
            sheet.write(stray, "x")
    assert as_rows(read(data.getvalue())) == PLAIN
