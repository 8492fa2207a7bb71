import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from precompute import Settings, UserError, prepare, read_table
from precompute.accounting import account
from precompute.explore.accounting import accounting, non_answers
from tests.made_up import QUICK, small_survey


def prepared(survey, **options):
    return prepare(read_table(survey), Settings.checked(**QUICK | options))


def test_each_row_has_one_reason():
    survey = small_survey()
    survey.loc[:5, "why"] = ["", "it is what it is", "zymurgy", "Don't know", "don't know.", "cars"]
    survey.loc[:5, "side"] = ["for", "for", "against", " AGAINST", "for", "unsure"]
    rows = prepared(survey).rows
    assert list(rows["status"][:6]) == [
        "blank answer",
        "only function words",
        "only rare words",
        "non-answer",
        "non-answer",
        "neither side",
    ]
    assert accounting(rows).set_index("status").loc["only rare words"].to_dict() == {
        "support": 0,
        "oppose": 1,
        "neither": 0,
        "all": 1,
    }
    assert non_answers(rows[:6]).to_numpy().tolist() == [["Don't know", 2]]


ANSWERS = st.lists(
    st.sampled_from(["tax", "air", "bus", "cost", "the", "n/a", "rare", "!"]), max_size=3
).map(" ".join)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(
            ANSWERS,
            st.sampled_from(["for", "against", "unsure", ""]),
            st.sampled_from(["1", "2", "0", ""]),
        ),
        max_size=25,
    )
)
def test_kept_plus_left_out_is_rows_read(records):
    survey = pd.DataFrame(
        [("tax", "for", "1"), ("tax", "against", "1"), *records], columns=["why", "side", "w"]
    )
    found = account(
        read_table(survey.assign(id=survey.index)), Settings(**QUICK, weight="w", language="en")
    )
    assert accounting(found.rows)["all"].sum() == len(survey)
    assert (found.rows["status"] != "").all()
    assert (found.counts.sum(axis=1) > 0).all()
    assert (found.counts.sign().sum(axis=0) >= 2).all()
    assert survey["side"][found.kept].isin(["for", "against"]).all()
    assert survey["w"][found.kept].isin(["1", "2"]).all()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda s: s[:9], {}, "a fit needs at least 10"),
        (
            lambda s: s.assign(why="cars and buses"),
            {},
            "--k 3 is too many topics for 2 distinct words",
        ),
        (lambda s: s.assign(why="it is what it is, and that is that"), {}, "No word is left"),
        (lambda s: s, {"text": "Wy"}, "no column 'Wy'. The nearest are 'why'"),
        (lambda s: s, {"oppose": "agianst"}, "value 'agianst'. The nearest are 'against'"),
        (lambda s: s, {"oppose": "FOR"}, "both support and oppose"),
        (
            lambda s: s.assign(why=s["why"].where(s["side"] == "for")),
            {},
            r"None of the \d+ Opponents has an answer .* blank answer",
        ),
        (lambda s: s, {"k": "1-4"}, "--k 1 is not possible"),
        (lambda s: s, {"k": "2-999999999"}, "Use 2 to 200 topics"),
        (lambda s: s, {"k": "many"}, "not a range"),
        (lambda s: s, {"sigma_prior": 2}, "--sigma-prior 2"),
        (lambda s: s, {"language": "xx"}, "--language 'xx' is not known"),
    ],
)
def test_a_mistake_says_what_to_change(change, options, message):
    with pytest.raises(UserError, match=message):
        prepared(change(small_survey()), **options)


def test_a_column_for_each_side_equals_one_column():
    survey = small_survey()
    split = survey.assign(
        pro=survey["why"].where(survey["side"] == "for"),
        con=survey["why"].where(survey["side"] != "for"),
    )
    assert prepared(split, text=["pro", "con"]).rows.equals(prepared(survey).rows)


def test_the_carbon_tax_survey_keeps_every_row_and_marks_cut_answers(shared):
    table = read_table(shared / "data/carbon_tax/carbontax_q3_2019data.csv")
    rows = prepare(
        table,
        Settings(text="res", stance="restype", support="support", oppose="oppose", read="words"),
    ).rows
    assert rows["stance"].value_counts().to_dict() == {
        "oppose": 1574,
        "support": 1302,
        "neither": 357,
    }
    assert (rows["cut"] == (rows["text"].str.len() >= 199)).mean() > 0.999
    assert (rows["language"] == table["lang"].str.lower())[rows["status"] == "kept"].mean() > 0.97
