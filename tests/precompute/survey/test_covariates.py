import numpy as np
import pandas as pd
import pytest

from precompute import Settings, UserError, prepare, read_table
from precompute.survey.columns import read_column
from precompute.survey.covariates import groups
from precompute.survey.proposal import describe_columns, propose
from precompute.survey.scales import side_of
from tests.made_up import QUICK, small_survey


def covariate(values, name="x"):
    return read_column(read_table(pd.DataFrame({name: values})), name).values


def prepared(survey, **options):
    return prepare(read_table(survey), Settings.checked(**QUICK | options))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1,5", "2.000,25", "n/a"], [1.5, 2000.25, np.nan]),
        (["1,234", "950", "$12,000.50"], [1234, 950, 12000.5]),
        (["0,876", "1,234", "Prefer not to say"], [0.876, 1.234, np.nan]),
        (["1 234", "−5", "40%"], [1234, -5, 40]),
    ],
)
def test_numbers_as_people_type_them(values, expected):
    assert list(covariate(values)) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    "values",
    [
        ["2024-02-01", "2024-02-13"],
        ["01/02/2024", "13/02/2024"],
        ["2/1/2024", "2/13/2024"],
        ["1.2.2024", "13.2.2024"],
        ["1 Feb 2024", "Feb 13, 2024"],
    ],
)
def test_a_date_is_used_and_labelled_as_one(values):
    assert list(groups(covariate(values, "date"))) == ["2024-02-01", "2024-02-13"]


def test_what_is_ambiguous_is_named():
    with pytest.raises(UserError, match="'01/02/2024' in row 1 of 'x' could be 1 February 2024"):
        covariate(["01/02/2024", "03/04/2024"])
    with pytest.raises(UserError, match="'forty' in row 31 of 'x' is not a number"):
        covariate([*map(str, range(20, 50)), "forty"])


def test_levels_ignore_case_and_spaces_and_keep_none():
    column = covariate(["North", "North ", "north", "None", "", "100+", "<18", "18-29"])
    assert list(column.cat.categories) == ["North", "None", "100+", "<18", "18-29", "(missing)"]


def test_blank_covariates_drop_nobody():
    survey = small_survey().astype({"age": object})
    whole = prepared(survey, covariate=["area", "age"])
    blank = np.flatnonzero(whole.kept)[:3]
    survey.loc[blank, ["area", "age"]] = ""
    found = prepared(survey, covariate=["area", "age"])
    assert (found.kept == whole.kept).all()
    assert {"area: (missing)", "age: (missing)"} <= set(found.design.terms)
    assert np.isfinite(found.design.matrix).all()
    assert ["blank in 3 of" in notice for notice in found.notices] == [True, True]


def test_useless_covariates_are_named_before_fitting():
    survey = small_survey().assign(
        treated=lambda s: s.index % 2, control=lambda s: 1 - s["treated"], wave=1
    )
    notices = prepared(survey, covariate=["treated", "area", "control", "wave"]).notices
    assert "'wave' has only one value" in notices[0]
    assert "'control' and 'treated' carry the same information" in notices[1]
    for serial in survey["id"], survey.index + 1:
        with pytest.raises(UserError, match="'serial' differs for nearly every answer"):
            prepared(survey.assign(serial=serial), covariate="serial")


def test_too_many_levels_are_refused():
    with pytest.raises(UserError, match="more than 300 levels of the covariate 'town'"):
        prepared(
            small_survey(1000).assign(town=lambda s: [f"t{i % 400}" for i in s.index]),
            covariate="town",
        )


def test_the_stance_is_recognised_under_another_name():
    survey = small_survey().assign(
        vote=lambda s: s["side"].map({"for": 1, "against": 5, "unsure": 3})
    )
    assert prepared(survey, covariate=["area", "vote"]).stance_covariate == "vote"
    assert prepared(survey, covariate="area").stance_covariate is None


def test_a_formula_gives_splines_and_interactions():
    survey = small_survey().rename(columns={"area": "my area"})
    design = prepared(
        survey, formula="~ bs(age, df=4) + `my area` * Date", covariate="Theme"
    ).design
    assert sum(term.startswith("bs(age") for term in design.terms) == 4
    assert "my area: Suburbs × Date" in design.terms
    assert "Theme: cost" in design.terms
    assert np.linalg.matrix_rank(design.matrix) == len(design.terms)


@pytest.mark.parametrize(
    "formula",
    [
        "~ I(age)",
        "~ eval(age)",
        "~ {age}",
        "~ log('a')",
        "~ age.real",
        "~ log(age**99)",
        "why ~ age",
        "~ s(area)",
    ],
)
def test_a_formula_is_never_free_code(formula):
    with pytest.raises(UserError, match=r"--formula|no column"):
        prepared(small_survey(), formula=formula)


def test_weights_are_scaled_and_bad_ones_named():
    survey = small_survey().assign(w="3")
    survey.loc[:2, "w"] = ["", "0", "6"]
    found = prepared(survey, weight="w")
    assert list(found.rows["status"][:2]) == ["no weight"] * 2
    assert found.rows["weight"][found.kept].mean() == pytest.approx(1)
    survey.loc[4, "w"] = "-1"
    with pytest.raises(UserError, match="'-1' in row 5 of 'w' is negative"):
        prepared(survey, weight="w")


def proposed(survey):
    table = read_table(survey)
    return propose(table, describe_columns(table))


def test_the_proposal_finds_each_role_and_nothing_personal():
    survey = small_survey().assign(
        weight=1.5,
        IPAddress="10.0.0.1",
        RecipientEmail=lambda s: s["id"] + " of the list at example",
    )
    expected = {
        "text": ["why"],
        "stance": "side",
        "support": ["for"],
        "oppose": ["against"],
        "id": "id",
        "weight": "weight",
    }
    assert proposed(survey) == expected | {"covariate": ["area", "age"], "categorical": []}


def test_text_in_only_the_last_rows_is_still_offered():
    survey = small_survey(1100)
    survey.loc[:1049, "why"] = ""
    assert proposed(survey)["text"] == ["why"]


def test_a_column_for_each_side_is_proposed_as_a_pair():
    survey = small_survey().assign(
        pro=lambda s: s["why"].where(s["side"] == "for"),
        con=lambda s: s["why"].where(s["side"] == "against"),
    )
    assert set(proposed(survey.drop(columns="why"))["text"]) == {"pro", "con"}


@pytest.mark.parametrize(
    ("value", "side"),
    [
        ("Strongly disagree", "oppose"),
        ("Somewhat acceptable", "support"),
        ("Completely unacceptable", "oppose"),
        ("Neither agree nor disagree", ""),
        ("Do not support", "oppose"),
        ("Yes", "support"),
        ("Not supportive", "oppose"),
        ("Not very supportive", "oppose"),
        ("No, I oppose it", "oppose"),
        ("Not opposed", ""),
        ("Democrat", ""),
    ],
)
def test_wording_suggests_a_side(value, side):
    assert side_of(value) == side
