import io

import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner
from sklearn.metrics import cohen_kappa_score

from precompute import UserError, codebook
from precompute.codebook.coding import code_coding
from precompute.codebook.methods import methods
from precompute.codebook.tables import spss_bytes
from precompute.codebook.workspace import has_codebook, workspace
from precompute.commands.codebook import check, code
from precompute.spreadsheets import csv_bytes
from tests.codebooks import decisions, saved, sheet_of


@pytest.fixture
def sheet(study, survey, tmp_path):
    """A drawn sheet of 40 answers, rightly filled in."""
    codebook.teach(study, sheet_of(survey, range(40)))
    assert codebook.write_check(study, tmp_path / "check.csv", 40) == 40
    sheet = pd.read_csv(tmp_path / "check.csv", dtype=str)
    assert list(sheet) == ["row", "id", "answer", "codes"] and sheet["codes"].isna().all()
    return sheet.assign(codes=sheet_of(survey, sheet["row"].astype(int) - 1)["codes"].to_numpy())


def with_cell(column, value):
    return lambda sheet: sheet.assign(**{column: [*sheet[column][:-1], value]})


def with_undrawn(sheet):
    undrawn = next(f"R{row:04}" for row in range(100, 200) if f"R{row:04}" not in set(sheet["id"]))
    return with_cell("id", undrawn)(sheet[["id", "codes"]])


FAULTS = {
    "does not: 'id R9999'": with_cell("id", "R9999"),
    "does not: 'row 999'": lambda sheet: with_cell("row", "999")(sheet[["row", "codes"]]),
    "more than once": lambda sheet: pd.concat([sheet, sheet[:1]]),
    "both 'none' and a code": with_cell("codes", "air; none"),
    "no codes filled in": lambda sheet: sheet.assign(codes=""),
    "needs the columns": lambda sheet: sheet.drop(columns="codes"),
    "another respondent's answer": lambda sheet: sheet.assign(answer=sheet["answer"].values[::-1]),
    "the machine's own codes": lambda sheet: sheet.assign(by="machine"),
}
FAULTS_IN_A_CHECK = {"'tranzit'.*nearest are 'transit'": with_cell("codes", "air;tranzit")}
FAULTS_IN_A_CHECK["never drawn"] = with_undrawn


def test_a_faulty_sheet_is_named_and_changes_nothing(study, sheet):
    before = saved(study)
    for message, spoil in (FAULTS | FAULTS_IN_A_CHECK).items():
        with pytest.raises(UserError, match=message):
            codebook.read_check(study, sheet, spoil(sheet))  # not even the sound one beside it
        assert saved(study) == before
    for message, spoil in FAULTS.items():
        with pytest.raises(UserError, match=message):
            codebook.teach(study, spoil(sheet))
        assert saved(study) == before


def test_teaching_makes_codes_of_new_names_and_points_out_slips(study):
    sheet = {"row": [1, 2, 3, 4, 5], "codes": ["Transit; Air", "air", "None", "", "Transitt"]}
    said = codebook.teach(study, pd.DataFrame(sheet))
    assert "Taught 4 answers" in said and "'Transitt' is a slip for 'Transit'" in said
    expected = {"R0001": "Air;Transit", "R0002": "Air", "R0003": "none", "R0005": "Transitt"}
    assert decisions(study) == expected


def test_the_machines_own_codes_are_not_taught_back_as_a_persons(checked):
    before, table = decisions(checked), codebook.coded_table(checked)
    corrected = table.index[table["by"] == "machine"][0]
    table.loc[corrected, ["codes", "by"]] = "none", "person"
    assert "the machine's own codes" in codebook.teach(checked, table)
    assert decisions(checked) == before | {table["id"][corrected]: "none"}


def test_answers_that_the_reader_chose_never_correct_a_count(study, sheet, survey):
    codebook.teach(study, sheet_of(survey, survey.index[~survey["id"].isin(sheet["id"])]))
    assert code_coding(study).check is None
    said = codebook.read_check(study, sheet[1::2].head(20))
    assert "correct no count" in said and code_coding(study).check is None
    with pytest.raises(UserError, match="not drawn at random"):
        undrawn = survey.index[~survey["id"].isin(sheet["id"])][-1]
        codebook.code_answer(study, undrawn, ["air"], blind=True)


def test_a_sheet_read_from_the_top_counts_as_far_as_it_goes(study, sheet):
    codebook.read_check(study, sheet[:25])
    assert code_coding(study).rests_on == "Checked on 25 answers."
    assert len(codebook.draw_sample(study, 0)) == 15


def test_a_sheet_still_reads_after_the_codes_have_changed(study, sheet):
    codebook.edit_code(study, "air", name="Clean air")
    codebook.merge_codes(study, ["cost", "trust"])
    codebook.delete_codes(study, ["streets"])
    codebook.add_code(study, "Buses")
    codebook.add_code(study, "Trams")
    codebook.merge_codes(study, ["transit", "Trams"])
    assert "without 'transit' and 'Buses'" in codebook.read_check(study, sheet)
    table = codebook.machine_agreement(study).set_index("name")
    assert table["checked"].to_dict() == {
        **{"Clean air": 40, "business": 40, "cost": 40},
        **{"transit": 0, "Buses": 0},
    }
    assert table["cases"]["cost"] == sheet["codes"].isin(["cost", "trust"]).sum()


def test_two_readers_are_compared_by_cohens_kappa(study, sheet):
    second = sheet.assign(codes=[*["air"] * 8, *sheet["codes"][8:]])
    codebook.read_check(study, sheet, second, names=["Ann", "Bo"])
    air = codebook.reader_agreement(study).set_index("name").loc["air"]
    given = sheet["codes"] == "air", second["codes"] == "air"
    assert air["kappa"] == pytest.approx(cohen_kappa_score(*given))
    assert air["agreement"] == pytest.approx((given[0] == given[1]).mean())
    assert "Cohen's kappa" in methods(study)


def test_names_stay_text_in_a_spreadsheet_and_come_back(study, tmp_path):
    codebook.add_code(study, "=1+1")
    codebook.write_check(study, tmp_path / "check.xlsx", 3)
    sheets = pd.read_excel(tmp_path / "check.xlsx", sheet_name=None, engine="openpyxl")
    assert sheets["Codes"]["name"].tolist() == ["=1+1"]
    codebook.read_check(study, sheets["Answers"].assign(codes="'=1+1"))
    assert set(decisions(study).values()) == {"=1+1"}


def test_a_csv_sheet_gives_back_every_name_that_it_guarded(study, tmp_path):
    names = ["-1 point", "＋１", '"@home" care']
    for name in names:
        codebook.add_code(study, name)
    sheet = pd.DataFrame({"row": [1], "codes": ";".join(names)})
    (tmp_path / "sheet.csv").write_bytes(csv_bytes(sheet))
    codebook.teach(study, tmp_path / "sheet.csv")
    assert workspace(study).book.names == names


def test_spss_gets_a_labelled_variable_for_each_code(checked):
    frame, about = pyreadstat.read_sav(io.BytesIO(spss_bytes(checked)))
    table, book = codebook.coded_table(checked), workspace(checked).book
    assert frame["id"].tolist() == table["id"].tolist()
    for one in book.codes:
        assert about.column_names_to_labels[one.id] == one.name
        assert about.variable_value_labels[one.id] == {0: "Not mentioned", 1: "Mentioned"}
        assert (frame[one.id] == table["codes"].str.contains(one.name)).all()


def test_the_commands_go_from_a_draft_to_checked_percentages(study, survey, tmp_path):
    def run(command, *words):
        result = CliRunner().invoke(command, [str(study.folder), *map(str, words)])
        if result.exception:
            raise result.exception
        return result.output

    with pytest.raises(UserError, match="no code 'c9'"):
        run(code, "--from-topics", 2, "--delete", "c9")
    assert not has_codebook(study)
    taught, drawn = tmp_path / "$taught.csv", tmp_path / "drawn.xlsx"
    assert run(code, "--from-topics", 2).count("not checked") == 2
    assert f"--teach '{taught}'" in run(code, "--queue", 90, "--to", taught)
    sheet_of(survey, pd.read_csv(taught)["row"] - 1).to_csv(taught, index=False)
    assert "Taught 90 answers" in run(code, "--teach", taught)
    assert "--draw 150" in run(code, "--delete", "c1", "--delete", "c2", "--rename", "air", "Air")
    run(check, "--draw", 30, "--to", drawn)
    sheet_of(survey, pd.read_excel(drawn, engine="openpyxl")["row"] - 1).to_excel(
        drawn, index=False
    )
    assert run(check, "--read", drawn).count("[checked on 30 answers]") == 6
    with pytest.raises(UserError, match="already exists"):  # the filled-in sheet is not replaced
        run(check, "--draw", 30, "--to", drawn)
    assert not len(codebook.draw_sample(study, 0))
