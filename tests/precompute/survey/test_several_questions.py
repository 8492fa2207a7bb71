"""Surveys of several open questions, side by side or on lines of their own."""

import pandas as pd
import pytest

from precompute.errors import UserError
from precompute.preparation import prepare
from precompute.settings import Settings
from precompute.survey.questions import each_question
from precompute.survey.reading import read_table
from tests.made_up import QUICK, small_survey

STANCES = {"tax": ["Yes", "No", "1 = Sure"], "ban": ["Yes", "No", "Never"]}


def sides(support, oppose):
    table = read_table(pd.DataFrame(STANCES | {"a": "because", "b": "since"}))
    settings = Settings(
        question=["a", "b"], stance="tax", question_stance="b=ban", support=support, oppose=oppose
    )
    return [(one.support, one.oppose) for one in each_question(table, settings)]


def test_each_stance_takes_the_values_that_it_has():
    assert sides(["Yes", "1 = Sure"], ["No", "Never"]) == [
        (("Yes", "1 = Sure"), ("No",)),
        (("Yes",), ("No", "Never")),
    ]


def test_a_value_can_be_on_another_side_in_another_stance():
    assert sides(["Yes", "ban=No"], ["No", "ban=Yes"]) == [(("Yes",), ("No",)), (("No",), ("Yes",))]


@pytest.mark.parametrize(
    ("oppose", "cause"),
    [(["No", "Nevr"], "has the value 'Nevr'. The nearest are 'Never'"), ("Never", "of 'tax'")],
)
def test_a_value_of_no_stance_and_a_stance_of_one_side_are_refused(oppose, cause):
    with pytest.raises(UserError, match=cause):
        sides("Yes", oppose)


@pytest.mark.parametrize("both", [True, False])
def test_two_columns_that_most_people_filled_in_are_pointed_out(both):
    survey = small_survey(80)
    survey["more"] = survey["why"].where(both | (survey["side"] == "for"), "")
    survey["why"] = survey["why"].where(survey["side"] != "for", "") if not both else survey["why"]
    prepared = prepare(read_table(survey), Settings(**QUICK | {"text": ["why", "more"]}))
    assert any("--question" in notice for notice in prepared.notices) == both


@pytest.fixture
def lines():
    return pd.DataFrame(
        [
            ("r1", "40", "Q1", "Why a tax?", "it is fair", "for"),
            ("r2", "50", "Q2", "Why a ban?", "too strict", "against"),
            ("r1", "40", "Q2", "Why a ban?", "clean air", "against"),
            ("r3", "60", "Q1", "Why a tax?", "too dear", "against"),
        ],
        columns=["Respondent ID", "age", "question_id", "Question", "Answer", "view"],
    )


def test_a_line_for_each_respondent_and_question_becomes_a_column_for_each_question(lines):
    table = read_table(lines)
    assert table.cells.to_dict("list") == {
        "Respondent ID": ["r1", "r2", "r3"],
        "age": ["40", "50", "60"],
        "Why a tax?": ["it is fair", "", "too dear"],
        "Why a tax?: view": ["for", "", "against"],
        "Why a ban?": ["clean air", "too strict", ""],
        "Why a ban?: view": ["against", "against", ""],
    }
    assert "4 lines were read as 3 respondents" in table.notices[0]
    with pytest.raises(UserError, match=r"no column 'Answer'.* a column for each of 'Why a tax"):
        table.column("Answer")


def test_lines_that_cannot_be_matched_to_respondents_are_named(lines):
    table = read_table(lines.drop(columns="Respondent ID"))
    assert len(table) == 4
    assert "different questions, as 'Question' says" in table.notices[0]


def test_waves_of_a_panel_stay_as_they_are(lines):
    table = read_table(lines.drop(columns="Question").rename(columns={"question_id": "wave"}))
    assert (len(table), table.notices) == (4, [])


def test_a_long_table_of_counts_stays_as_it_is():
    counts = pd.DataFrame({"id": [1, 1, 2, 2], "variable": ["bbc", "cnn"] * 2, "value": range(4)})
    assert list(read_table(counts).cells) == ["id", "variable", "value"]
