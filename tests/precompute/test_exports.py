import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import precompute
from precompute.spreadsheets import csv_bytes, workbook_bytes
from tests.made_up import small_survey

CONTRACT = {
    "rows": "row id stance status",
    "topics": "family k topic name parent prevalence oppose_share exclusivity coherence top_words",
    "shares_k3": "row id 3a 3b 3c",
    "mixtures_k3": "row id 3a 3b 3c",
    "heldout": "family k mean sd",
    "measures": "family cloud k measure support oppose difference sd chance_low chance_high",
    "verdicts": "cloud measure k_from k_to difference p splits_agreeing beyond_chance",
    "accuracy": "features k mean sd",
}
FORMULAS = ["=SUM(A1)", "+1 tax", "- cost", "@home", "{=A1}", "http://example.org"]


@pytest.fixture(scope="module")
def files(demo_study, tmp_path_factory):
    return {
        path.stem: pd.read_csv(path)
        for path in precompute.export(demo_study, tmp_path_factory.mktemp("csv"), "3,7")
    }


@pytest.mark.parametrize("name", CONTRACT)
def test_the_promised_files_and_columns(files, name):
    columns = CONTRACT[name].split()
    assert list(files[name])[: len(columns)] == columns
    assert "shares_k4" not in files


def test_the_tables_agree_with_one_another(files):
    topics = files["topics"].query("family == 'combined' and k == 7").set_index("topic")
    shares = files["shares_k7"]
    rows = files["rows"].query("status == 'kept'").reset_index(drop=True)
    assert shares[["row", "id"]].equals(rows[["row", "id"]])
    values = shares[topics.index]
    assert list(values.mean()) == pytest.approx(list(topics["prevalence"]), abs=1e-6)
    assert list(values[rows["stance"] == "oppose"].sum() / values.sum()) == pytest.approx(
        list(topics["oppose_share"]), abs=1e-6
    )
    assert set(topics["parent"]) <= {f"6{letter}" for letter in "abcdef"}
    assert set(files["accuracy"]["features"]) == {"majority", "covariates", "words", "topics"}
    assert set(files["measures"].query("k == 2").dropna(subset="difference")["measure"]) == {
        "specificity",
        "variability",
    }
    by_stance = (
        files["effects"]
        .query("k == 7 and covariate == '(stance)' and not adjusted and level != 'Neither side'")
        .dropna(subset="p")
    )
    assert list(by_stance["p"]) == pytest.approx(
        list(files["reasons"].query("k == 7 and side == 'oppose'")["p"])
    )


def test_shares_stay_with_their_own_id(fit):
    survey = small_survey()
    survey.loc[[3, 5, 9], "why"] = [
        "",
        "asthma, fumes and dirty air",
        "the council wastes tax money",
    ]
    survey.loc[[5, 9], "side"] = "for"
    study = fit(survey, k=6)
    shares = dict(precompute.tables(study))["shares_k6"].set_index("id")
    words = study.topics(6).set_index("topic")["top_words"]
    assert "R0004" not in shares.index
    assert "air" in words[shares.loc["R0006", words.index].idxmax()]
    assert "council" in words[shares.loc["R0010", words.index].idxmax()]


def test_formulas_stay_text_in_csv():
    table = pd.DataFrame(
        {"=name": FORMULAS, "level": pd.Categorical(FORMULAS), "number": -1.5, "id": "-7"}
    )
    back = pd.read_csv(io.BytesIO(csv_bytes(table)))
    expected = [f"'{text}" for text in FORMULAS[:4]] + FORMULAS[4:]
    assert list(back["'=name"]) == list(back["level"]) == expected
    assert (back["number"][0], back["id"][0]) == (-1.5, -7)


def test_formulas_stay_text_in_the_workbook():
    data = workbook_bytes([("t", pd.DataFrame({"=name": FORMULAS, "x": [np.nan, *range(5)]}))])
    cells = (
        CalamineWorkbook.from_filelike(io.BytesIO(data))
        .get_sheet_by_name("t", load_merged_cells=False)
        .to_python()
    )
    assert [row[0] for row in cells] == ["=name", *FORMULAS]
    assert [row[1] for row in cells[1:3]] == ["", 0]


def test_one_workbook_holds_all_tables(demo_study, files, tmp_path):
    precompute.export(demo_study, tmp_path / "all.xlsx", "3,7")
    assert set(CalamineWorkbook.from_path(tmp_path / "all.xlsx").sheet_names) == {
        name.replace("crosstabs", "Crosstabs") for name in files
    }


def test_the_manual_explains_every_column_of_every_table(own_study, fit):
    manual = (Path(__file__).parents[2] / "docs" / "exports.md").read_text("utf-8")
    shared_columns, *sections = (
        (re.findall(r"`(\w+)`", part.splitlines()[0]), set(re.findall(r"`(\w+)`", explained(part))))
        for part in re.split(r"\n###? ", manual)[1:]
    )
    precompute.label_topic(own_study, "3a", theme="Air")
    precompute.codebook.draft_from_topics(own_study, 3)
    survey = small_survey()
    survey.loc[:39, "why"] = "This levy will ruin every bakery and florist on our old high street"
    for study in own_study, fit(survey, formula="age"):
        for name, table in precompute.tables(study, 3):
            name = re.sub(r"^(theme|code)_", "", name).replace("_k3", "_k7")
            (own,) = (columns for names, columns in sections if name in names)
            columns = {column for column in table if not re.fullmatch(r"3[a-c]", column)}
            assert columns <= own | shared_columns[1], name


def explained(section):
    """The first cell of each table row that has a meaning in its second."""
    return " ".join(re.findall(r"^\| (.+?) \| \S.* \|$", section, re.MULTILINE))
