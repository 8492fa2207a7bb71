"""How a column is read: its kind, its missing codes and its order."""

from random import Random

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from precompute import Settings, UserError, prepare, read_table
from precompute.survey.columns import read_column
from precompute.survey.respondents import respondents
from precompute.survey.time_and_labels import read_labels
from tests.made_up import QUICK, small_survey

NAN = np.nan


def reading(values, role="covariate", beside=None, **options):
    table = read_table(pd.DataFrame({"x": values} | ({"y": beside} if beside else {})))
    return read_column(table, "x", Settings(**options), role)


def amounts(values, **options):
    return pytest.approx(list(reading(values, **options).values), nan_ok=True)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1.846", "0.684", "0.912", "1.217", "0,95"], [1.846, 0.684, 0.912, 1.217, 0.95]),
        (["25.000 €", "900 €"], [25000, 900]),
        (["$25,347", "$31,912"], [25347, 31912]),
        (["87,000", "70,500"], [87000, 70500]),
        (["1", "1.125", "2.375"], [1, 1.125, 2.375]),
        (["5", "10", "1,000"], [5, 10, 1000]),
        ([1.846, 900.0, 25.125], [1.846, 900, 25.125]),
        (["1'250", "12,34,567", "(40)"], [1250, 1234567, -40]),
        (["1", "1,5", "2", "2,5", "5"], [1, 1.5, 2, 2.5, 5]),
        (["34", "-9", "79", "999", "99", "18"], [34, NAN, 79, NAN, 99, 18]),
        (["1", "5", "99", "3", "98"], [1, 5, NAN, 3, NAN]),
        (["-1", "0", "1"], [-1, 0, 1]),
        (["-9", "-4", "0", "12"], [-9, -4, 0, 12]),
        (["999", "1500", "40"], [999, 1500, 40]),
        (["None", "1", "2", "3"], [0, 1, 2, 3]),
        (["None", "34", "51", "Rather not say"], [NAN, 34, 51, NAN]),
    ],
)
def test_the_whole_column_says_what_a_number_is(values, expected):
    assert expected == amounts(values)


def test_other_columns_settle_only_what_the_column_leaves_open():
    assert amounts(["1,846", "2,301"], beside=["0,25", "1,75"]) == [1.846, 2.301]
    assert amounts(["1,846", "2,301"], beside=["0.25", "1.75"]) == [1846, 2301]
    assert amounts(["$25,000", "$31,500"], beside=["0,25", "1,75"]) == [25000, 31500]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([f"{n},000" for n in range(20, 60)] + ["45,00"], "'45,00' in row 41 of 'x' is not"),
        (["0.684", "0.912", "1.217", "1,846"], "'1,846' in row 4 of 'x' could be about 2 or 1846"),
        (["1,846", "2,301"], "--read-as x=decimal-point or --read-as x=decimal-comma"),
        (["24-01-15", "24-02-20"], "row 1 of 'x' could be 24 January 2015 or 15 January 2024"),
        (["2024-01-15", "2024-02-30"], "'2024-02-30' in row 2 of 'x' is not a date"),
        ([f"2024-01-{d}" for d in range(10, 30)] + ["soon"], "'soon' in row 21 .* x=soon"),
    ],
)
def test_what_stays_unclear_is_refused_by_its_cell(values, message):
    with pytest.raises(UserError, match=message):
        reading(values)


def test_the_user_has_the_last_word():
    assert amounts(["1,846", "2,301"], read_as="x=decimal-comma") == [1.846, 2.301]
    assert amounts(["1", "5", "99", "8"], missing="x=8", not_missing="x=99") == [1, 5, 99, NAN]
    assert reading(["24-01-15"], read_as="x=year-first").values[0] == pd.Timestamp("2024-01-15")
    assert reading(["45323"], read_as="x=date").values[0] == pd.Timestamp("2024-02-01")
    assert reading(["3", "1", "2"], read_as="x=ordered").levels == ["1", "2", "3"]
    changed = reading(["b", "?", "a", "c"], order="x=C|a", missing="x=?")
    assert str(changed) == "x: in the order 'c', 'a' and 'b'; missing: '?' (1)"
    for option, message in (
        ({"read_as": "x=colour"}, "cannot be read as 'colour'"),
        ({"missing": "x=z"}, "No row of 'x' has the value 'z'"),
        ({"order": "x=a|z"}, "no level 'z'"),
        ({"missing": "999"}, "not a column and a value"),
    ):
        with pytest.raises(UserError, match=message):
            reading(["a", "b"], **option)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["13/01/40", "14/02/98"], ["1940-01-13", "1998-02-14"]),
        (["Jan-24", "Dec-23"], ["2024-01-01", "2023-12-01"]),
        (["3. März 2024", "1er février 2024"], ["2024-03-03", "2024-02-01"]),
        (["2024/03/01 9:00:00 PM EST"], ["2024-03-01 21:00"]),
        (["2024/03/01 9:00:00 PM GMT-5"], ["2024-03-01 21:00"]),
        (["2024-03-01T00:30:00.123+03:00"], ["2024-03-01 00:30"]),
        ([f"24-01-{d}" for d in range(10, 30)], [f"2024-01-{d}" for d in range(10, 30)]),
    ],
)
def test_dates_are_the_local_ones_as_written(values, expected):
    assert list(reading(values).values) == list(map(pd.Timestamp, expected))


def test_a_name_does_not_make_a_date_but_the_time_role_does():
    table = read_table(pd.DataFrame({"candidate_income": ["41000", "52000"]}))
    assert read_column(table, "candidate_income").kind == "amount"
    assert reading([str(45323 + 9 * day) for day in range(12)]).kind == "date"
    assert reading(["45323", "45335"], "time").values[0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize(
    "scale",
    [
        "January|February|March|April|May|June",
        "Nov|Dec|Jan|Feb",
        "Q3 2019|Q4 2019|Q1 2020",
        "Wave 1|Wave 2|Wave 10",
        "Pre|Post",
        "First wave|Second wave|Third wave|Fourth wave",
        "Strongly disagree|Disagree|Neither|Agree|Strongly agree|Don't know",
        "Not at all important|Not very important|Somewhat important|Very important",
        "Very dissatisfied|Dissatisfied|Satisfied|Very satisfied",
        "Very liberal|Slightly liberal|Moderate|Slightly conservative|Very conservative",
        "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
        "Never|Rarely|Sometimes|Often|Always",
        "Under 18|18-29|30 to 99|100+",
        "Less than $9,000|$9,000 - $49,999|$50,000 or more",
        "5'2|5'10|6'1",
        "1 - Not at all|2|3|4 - A lot",
    ],
)
def test_wording_gives_the_order(scale):
    steps = scale.split("|")
    found = reading(Random(0).sample(sorted(steps), len(steps)))
    assert (found.kind, found.levels) == ("ordered", steps)


def test_other_levels_keep_the_files_order_which_changes_no_fit():
    assert reading(["Launch", "Budget", "Launch", "Election"], "time").levels == [
        "Launch",
        "Budget",
        "Election",
    ]
    assert reading(["2 years", "6 months"]).kind == "category"
    survey, settings = small_survey(), Settings(**QUICK, covariate="area")
    designs = [
        prepare(read_table(survey.sort_values("area", ascending=up)), settings).design.terms
        for up in (True, False)
    ]
    assert designs[0] == designs[1]


@pytest.mark.parametrize("joined", ["1,2", "1;2", "1, 2"])
def test_ticks_become_a_column_each(joined):
    found = reading(["1", "2", joined, "", "3", joined.replace("2", "3")])
    assert (found.kind, list(found.table)) == ("ticks", ["x: 1", "x: 2", "x: 3"])
    assert list(found.table["x: 2"][:4]) == ["Not ticked", "Ticked", "Ticked", "(missing)"]


def test_ticks_as_labels_and_commas_that_are_not_ticks():
    table = read_table(pd.DataFrame({"codes": ["cost", "air", "cost;air", ""]}))
    labels = read_labels(table, Settings(label="codes"))
    assert labels.fillna(-1).to_dict("list") == {"cost": [1, 0, 1, -1], "air": [0, 1, 1, -1]}
    assert reading(["Yes", "Yes, sometimes", "No", "No, never"]).kind != "ticks"


def labelled(tmp_path, spss, values, **options):
    write = pyreadstat.write_sav if spss else pyreadstat.write_dta
    write(pd.DataFrame({"x": values}), tmp_path / "file", **options)
    return read_column(read_table(tmp_path / "file"), "x")


@pytest.mark.parametrize("spss", [True, False])
@pytest.mark.parametrize(
    ("values", "labels", "expected", "missing"),
    [
        ([20, 31, 75, -9], {-9: "-9. Refused"}, [20, 31, 75, NAN], {"-9. Refused": 1}),
        ([20, 31, 75, 999], {999: "Not answered"}, [20, 31, 75, NAN], {"Not answered": 1}),
        ([0, 1, 2, 3, 4], {0: "None", 4: "4 or more"}, [0, 1, 2, 3, 4], {}),
        ([1, 2, 3, 4, 5], {1: "Left", 5: "Right"}, [1, 2, 3, 4, 5], {}),
    ],
)
def test_labels_say_which_codes_are_missing(tmp_path, spss, values, labels, expected, missing):
    found = labelled(tmp_path, spss, np.array(values, float), variable_value_labels={"x": labels})
    assert list(found.values) == pytest.approx(expected, nan_ok=True)
    assert found.missing == missing


MARCH = pd.Timestamp("2024-03-01")
SPSS_SECONDS = MARCH.timestamp() + 141_428 * 86_400  # from 14 October 1582


@pytest.mark.parametrize(
    ("display", "number"),
    [
        ("%tdDD/NN/CCYY", 23436),
        ("%tc", 23436 * 86_400_000),
        ("%tm", 64 * 12 + 2),
        ("MOYR8", SPSS_SECONDS),
        ("QYR8", SPSS_SECONDS),
        ("EDATE10", SPSS_SECONDS),
    ],
)
def test_a_display_format_makes_a_date(tmp_path, display, number):
    found = labelled(tmp_path, "%" not in display, [number, NAN], variable_format={"x": display})
    assert list(found.values) == [MARCH, pd.NaT]


def test_a_slider_is_cut_at_two_points():
    table = read_table(pd.DataFrame({"why": "a", "x": ["0", "40", "50", "60.5", "100", "", "-9"]}))
    rows = respondents(table, Settings(text="why", stance="x", support="60..100", oppose="0..40"))
    assert "".join(rows["stance"].str[0]) == "oonssnn"


def test_an_extreme_weight_is_named_by_its_row():
    survey = small_survey().assign(w=1)
    row = np.flatnonzero(prepare(read_table(survey), Settings(**QUICK)).kept)[3]
    survey.loc[row, "w"] = 9999
    table = read_table(survey)
    assert f"'9999' in row {row + 1} is" in prepare(table, Settings(**QUICK, weight="w")).notices[0]
    without = prepare(table, Settings(**QUICK, weight="w", missing="w=9999"))
    assert (without.notices, without.rows["status"][row]) == ([], "no weight")


def test_a_column_of_ticks_is_fitted_as_a_covariate_for_each_option(fit):
    study = fit(small_survey().assign(uses=["bus", "car", "bus;car", ""] * 60), covariate="uses")
    assert list(study.covariates) == ["uses: bus", "uses: car"]
