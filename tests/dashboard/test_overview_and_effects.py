"""The captions of the Overview and Effects pages say what their numbers are."""

import numpy as np
import pandas as pd
import pytest

import precompute
from precompute.edits.events import add_event
from precompute.explore.codings import coding_of
from precompute.prose.sentences import percent
from tests.made_up import QUICK, small_survey
from tests.pages import draw, text_of


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Weights, a group of one, undated answers, a thin month and one very long answer."""
    survey = small_survey(400).assign(weight=np.tile([0.5, 1.5], 200))
    survey["Date"] = np.repeat(["2025-01-01", "2025-02-01", "2025-03-01", ""], [200, 170, 10, 20])
    survey.loc[0, ["why", "side", "area"]] = "the council wastes tax money", "against", "Lighthouse"
    survey.loc[1, ["why", "side"]] = "asthma fumes air lungs " * 2000, "for"
    options = {"k": 4, "weight": "weight", "time": "Date", "formula": "area + age"}
    return precompute.fit(survey, tmp_path_factory.mktemp("awkward") / "s", **QUICK | options)


def chart(study, address, id, **options):
    return draw(study, address, **options)[0].charts[id]


def test_the_overview_shows_the_exported_percentages(demo_study):
    text = " ".join(text_of(demo_study, "/overview?k=7").split()).replace(" rough ", " ")
    for row in precompute.reasons(demo_study, 7).query("share > 0.01").itertuples():
        assert f"{row.name} {row.share:.0%} {100 * row.low:.0f}–{row.high:.0%}" in text
    assert "weighted" not in text


@pytest.mark.parametrize(
    "page", ["overview", "effects", "effects?tab=crosstab", "effects?tab=trends"]
)
def test_weighting_and_the_lack_of_refits_are_said(awkward, page):
    text = text_of(awkward, f"/{page}")
    assert "Percentages are weighted; counts of answers are not." in text
    assert "intervals are for sampling alone" in text


def test_one_huge_weight_is_named_and_gives_no_headline(fit):
    survey = small_survey().assign(weight=1.0)
    survey.loc[4, ["why", "side", "weight"]] = "the council wastes tax money", "against", 9999
    text = text_of(fit(survey, weight="weight"), "/overview")
    assert "Row 5 carries 98% of all the weight" in text
    assert "of what opponents wrote" not in text
    assert "Clearly more" not in text


def test_an_adjusted_chart_and_its_table_say_so(awkward):
    for how, adjusted in ("plain", False), ("adjusted", True):
        for drawn in draw(awkward, f"/effects?by=age&adjust={how}")[0].charts.values():
            assert ("other things equal" in drawn.title) == adjusted
            assert set(drawn.table["adjusted"]) == {adjusted}


def test_a_term_for_one_respondent_has_no_interval_and_no_test(awkward):
    terms = chart(awkward, "/effects?tab=formula", "coefficients").table.set_index("term")
    alone = terms.filter(like="Lighthouse", axis=0)
    if alone.empty:  # then it is the reference, on which every other area's term rests
        alone = terms.filter(like="area", axis=0)
    assert alone[["low", "high", "p"]].isna().all(axis=None)
    assert terms.loc["age", ["low", "high", "p"]].notna().all()


def test_a_small_group_is_never_the_darkest_and_is_blank_when_shared(awkward):
    address = "/effects?tab=crosstab&by=area"
    drawn = chart(awkward, address, "crosstab")
    column = list(drawn.table["level"].unique()).index("Lighthouse")
    assert {row[column] for row in drawn.figure["data"][0]["z"]} == {0}
    assert drawn.table["share"].notna().all()
    public = chart(awkward, address, "crosstab", read_only=True).table
    assert list(public["share"].isna()) == list(public["level"] == "Lighthouse")


def test_main_reasons_say_how_many_answers_are_mixed(awkward):
    model = awkward.model(4)
    shares, rows = np.r_[model.shares, model.other_shares], np.r_[model.rows, model.others]
    mixed = np.average(shares.max(axis=1) <= 0.5, weights=awkward.weights[rows])
    reading = chart(awkward, "/effects?tab=crosstab&figure=main", "crosstab").reading
    assert f"In {percent(mixed)} of answers, that topic is half or less" in reading


def test_a_trend_marks_what_is_thin_or_undated_and_leaves_out_a_distant_event(awkward):
    add_event(awkward, "1919", "Treaty")
    add_event(awkward, "2025-02", "Vote")
    drawn = chart(awkward, "/effects?tab=trends", "trend")
    assert drawn.figure["data"][-1]["marker"]["symbol"] == ["circle", "circle", "circle-open"]
    undated = (
        precompute.reasons(awkward, 4).query("topic == '4a'")["base"].sum()
        - drawn.table["answers"].sum()
    )
    assert 0 < undated <= 20
    assert f"({undated}) are left out" in drawn.reading
    assert [label["text"] for label in drawn.figure["layout"]["annotations"]] == ["Vote"]
    assert "Treaty (outside the chart)" in text_of(awkward, "/effects?tab=trends")


def test_one_long_answer_does_not_take_over_its_period(awkward):
    model = awkward.model(4)
    index = model.shares[list(model.rows).index(1)].argmax()
    topic = awkward.topics(4).set_index("index")["topic"][index]
    january, february, _ = precompute.trends(awkward, 4).query("topic == @topic")["share"]
    assert january < february + 0.15, topic


def test_topics_are_matched_to_labels_whatever_their_sizes(demo_study):
    table = chart(demo_study, "/quality?tab=labels&k=7", "label-words").table
    best = table.query("label == 'trust'").nlargest(1, "correlation").iloc[0]
    topic = demo_study.topics(7).set_index("topic").loc[best["topic"]]
    assert "council" in topic["top_words"]
    labels = demo_study.table("labels")["trust"].iloc[demo_study.kept]
    shares = pd.Series(demo_study.model(7).shares[:, topic["index"]], labels.index)
    assert best["correlation"] == pytest.approx(labels.corr(shares), abs=1e-5)


def test_a_campaign_is_listed_and_counts_once_in_every_percentage(fit):
    survey = small_survey(300)
    letter = (
        "Dear councillor, this levy will ruin every bakery and florist on our beloved high street"
    )
    survey.loc[:99, ["why", "side"]] = letter, "against"
    study = fit(survey)
    coding = coding_of(study, 3)
    assert coding.counted[:100].sum() == 1
    assert (coding.values[:100] == coding.values[0]).all()
    text = text_of(study, "/overview")
    assert "100 senders" in text
    assert f"{(study.stances[study.kept] == 'oppose').sum()} answers" in text


def test_with_a_codebook_they_speak_of_codes(own_study):
    precompute.codebook.draft_from_topics(own_study, 7)
    mentions = dict(precompute.tables(own_study, 7))["mentions"]
    assert list(mentions) == [
        "code",
        "name",
        "covariate",
        "level",
        "mentions",
        "low",
        "high",
        "base",
        "checked",
    ]
    assert set(mentions["covariate"]) == {"(all)", "(stance)", *own_study.covariates}
    top = mentions.query("level == 'Opponents'").nlargest(1, "mentions").iloc[0]
    text = " ".join(text_of(own_study, "/overview").split())
    assert f"{top['mentions']:.0%} of opponents" in text
    assert f"mention “{top['name']}”; machine estimate, not checked." in text
    means = chart(own_study, f"/effects?category={top['code']}", "level-means").table
    assert means.set_index("level")["share"]["Opponents"] == top["mentions"]
