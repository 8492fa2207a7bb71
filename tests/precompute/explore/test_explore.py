import numpy as np
import pandas as pd
import pytest

import precompute
from precompute.crosstabs.regrouping import rename_level, rename_side
from precompute.edits.events import add_event
from precompute.explore import (
    effects,
    maps,
    positions,
    quotes,
    segments,
    trends,
)
from precompute.explore.abundance import document_abundance
from precompute.explore.codings import coding_of
from precompute.explore.labels import label_words
from precompute.explore.words import find_word, sense_examples, word_senses
from precompute.text.masking import mask
from tests.made_up import small_survey


def topic_with(study, k, word):
    return study.topics(k).query("top_words.str.contains(@word)").iloc[0]


def test_identical_answers_show_once_with_their_count(fit):
    survey = small_survey()
    survey.loc[:2, ["why", "side"]] = [
        [text, "against"]
        for text in ["council tax money grab " * 3] * 2
        + ["Council tax money grab council tax money grab council tax money grab."]
    ]
    study = fit(survey, k=6)
    top = quotes.responses(study, 6, study.model(6).shares[0].argmax(), "oppose", 240)
    assert [quote.times for quote in top if "grab council" in quote.text] == [3]
    assert list(study.rows["status"][:3]) == ["kept"] * 3


def test_a_cut_answer_ends_in_an_ellipsis(fit):
    study = fit(small_survey().assign(why=lambda s: s["why"].str[:100]))
    shown, length = quotes.texts(study), study.rows["text"].str.len()
    assert shown[length == 100].str.endswith("…").all()
    assert not shown[length < 99].str.endswith("…").any()


def test_a_long_document_shows_its_relevant_passage(fit):
    survey = small_survey()
    filler = "and so it was that they were there " * 20
    survey.loc[0, ["why", "side"]] = [
        f"{filler} {'asthma fumes breathe air lungs ' * 6} {filler}",
        "for",
    ]
    study = fit(survey, k=6)
    found = quotes.responses(study, 6, topic_with(study, 6, "asthma")["index"], count=50)
    quote = next(quote for quote in found if quote.position == 0)
    assert quote.passage.count("asthma") == 6
    assert len(quote.passage) < len(quote.text) / 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mail jo.b+x@mail.example.org.", "mail [e-mail]."),
        (
            "call +1 (555) 010-0199 or 020 7946 0958 or 555-0100",
            "call [phone] or [phone] or [phone]",
        ),
        (
            "in 2019-2020, on 01.02.2024, 10 000 000 or $1,000,000",
            "in 2019-2020, on 01.02.2024, 10 000 000 or $1,000,000",
        ),
    ],
)
def test_masking(text, expected):
    assert mask(text) == expected


def test_a_planted_effect_is_clear_and_the_same_after_a_reload(demo_study):
    table = precompute.effects(demo_study, 7, "Commute")
    cyclists = (
        table.query("level == 'Bike or on foot'")
        .set_index("topic")
        .loc[topic_with(demo_study, 7, "traffic")["topic"]]
    )
    assert cyclists["clear"]
    assert cyclists["difference"] > 0.15
    assert table.groupby("level")["main"].sum().tolist() == pytest.approx([1] * 3)
    assert table.equals(precompute.effects(precompute.Study(demo_study.folder), 7, "Commute"))


def test_a_missing_number_stays_out_of_its_curve(fit):
    survey = small_survey().astype({"age": object})
    survey.loc[survey["side"] == "for", "age"] = ""
    study = fit(survey, covariate="age")
    supporters = study.topics(3).iloc[0]
    assert (
        effects.curves(study, coding_of(study, 3), "age")
        .query("topic == @supporters.topic")["share"]
        .mean()
        < supporters["prevalence"] / 2
    )


def test_the_planted_trend_shows_for_a_topic_and_its_theme(own_study):
    cost = topic_with(own_study, 7, "afford")["topic"]
    precompute.label_topic(own_study, cost, theme="Money")
    table = precompute.trends(own_study, 7)
    line = table[table["topic"] == cost]
    assert 2 * line["share"].iloc[:2].mean() < line["share"].iloc[-3:].mean()
    assert list(table.query("name == 'Money'")["share"]) == pytest.approx(list(line["share"]))
    assert table.query("kind == 'topic'").groupby("period")[
        "share"
    ].sum().tolist() == pytest.approx([1] * 12)
    add_event(own_study, "2025-06", "Vote")
    assert trends.events(own_study) == [(pd.Timestamp("2025-06-01"), "Vote")]
    with pytest.raises(precompute.UserError, match="Write when and what"):
        add_event(own_study, "soon", "Vote")


def test_correlations_labels_senses_and_abundance(demo_study):
    model, order = demo_study.model(7), demo_study.topics(7)["index"]
    pairs = precompute.correlations(demo_study, 7).query("side == 'all'")
    assert list(pairs["correlation"]) == pytest.approx(
        np.corrcoef(model.fit.mixtures[:, order].T).ravel()
    )
    words = label_words(demo_study, 7)
    assert words["words"].sum() == pytest.approx(
        demo_study.lengths[demo_study.kept].sum(), rel=1e-5
    )
    street = find_word(demo_study, "Street")
    senses = word_senses(demo_study, 7, np.array([street]))
    shops = topic_with(demo_study, 7, "shops")
    assert set(senses["topic"]) == {shops["topic"], topic_with(demo_study, 7, "traffic")["topic"]}
    assert "high street" in sense_examples(demo_study, 7, street, shops["index"], 1)[0].text.lower()
    mean = document_abundance(demo_study, 7).query("answer == 'mean'")["share"]
    assert mean.is_monotonic_decreasing
    assert mean.sum() == pytest.approx(1, abs=1e-5)


def test_segments_divide_the_respondents_by_their_reasons(demo_study):
    found = segments.segments(demo_study, 7)
    assert found["size"].sum() == pytest.approx(1)
    assert found["oppose_share"].min() < 0.1 < 0.9 < found["oppose_share"].max()


def test_a_lasso_holds_the_points_inside_it():
    points = pd.DataFrame({"x": [0.2, 0.9, 2.0], "y": [0.2, 0.9, 0.1]})
    assert list(maps.inside(points, np.array([[0, 0], [1, 0], [0, 1]])).index) == [0]


def test_no_answer_is_scored_by_a_reference_that_it_is_part_of(fit):
    survey = small_survey(400)
    survey.loc[survey["area"] == "Suburbs", "why"] = np.where(
        survey["side"] == "for", "lawn hedge", "hedge garage"
    )[survey["area"] == "Suburbs"]
    study = fit(survey, covariate="area")
    levels = positions.level_positions(study, "wordscores", "area")[0].set_index("name")
    assert np.isnan(levels["position"]["Suburbs"])
    assert levels["position"]["Inner city"] < levels["position"]["Outside the city"]


def test_positions_follow_groups_that_are_merged_and_sides_that_are_renamed(own_study):
    assert len(positions.level_positions(own_study, "wordscores", "Commute").levels) == 3
    rename_level(own_study, "Commute", "Bike or on foot", "Bus or train")
    levels = positions.level_positions(own_study, "wordscores", "Commute").levels
    assert sorted(levels["name"]) == ["Bus or train", "Car"]
    rename_side(own_study, "support", "Backers")
    assert "Backers" in positions.level_positions(own_study, "wordscores", "Commute").direction


@pytest.mark.parametrize("model", ["wordscores", "wordfish"])
def test_groups_are_placed_toward_their_side(demo_study, model):
    levels = positions.level_positions(demo_study, model, "Commute")[0].set_index("name")[
        "position"
    ]
    assert levels["Bike or on foot"] < levels["Bus or train"] < levels["Car"]
