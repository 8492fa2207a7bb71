from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import precompute
from precompute.explore import effects
from precompute.explore.codings import coding_by_key, coding_of, codings
from precompute.explore.sides import sides
from precompute.explore.support import support
from precompute.explore.themes import themes
from precompute.prose.findings import UNSTEADY, leading, reason_findings
from precompute.study.grouping import regroup
from precompute.study.notes import Grouping, edit_notes


def test_topics_cover_every_answer_and_keep_their_ids_when_named(own_study):
    before = coding_of(own_study, 7)
    assert list(before.rows) == list(np.flatnonzero(own_study.rows["text"] != ""))
    assert before.values[before.counted].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert set(own_study.stances[before.rows[before.counted]]) == {"support", "oppose", "neither"}
    precompute.label_topic(own_study, "7b", "Renamed")
    after = coding_of(own_study, 7)
    assert after.place("Renamed") == after.place("7b") == after.place(before.categories[1].id) == 1
    assert coding_by_key(own_study, after.key) is after
    assert coding_by_key(own_study, "themes-7") is coding_by_key(own_study, "topics-9") is None


def test_themes_ignore_case_show_the_rest_and_work_everywhere(own_study):
    precompute.label_topic(own_study, "7a", theme="Environment")
    precompute.label_topic(own_study, "7b", theme="environment ")
    assert list(codings(own_study, 7)) == ["topics", "themes"]
    sizes = themes(own_study, 7)
    assert list(sizes["theme"]) == ["Environment", "In no theme"]
    assert sizes["prevalence"].sum() == pytest.approx(1)
    topics = precompute.effects(own_study, 7, "Commute").query("topic in ['7a', '7b']")
    themed = precompute.effects(own_study, 7, "Commute", kind="themes").query(
        "name == 'Environment'"
    )
    summed = topics.groupby("level", sort=False)[["share", "main"]].sum()
    assert themed[["share", "main"]].to_numpy() == pytest.approx(summed.to_numpy(), abs=1e-6)
    sentences = " ".join(precompute.findings(own_study, 7, kind="themes")["finding"])
    assert "“Environment” makes up" in sentences
    assert "In no theme" not in sentences
    assert {"theme_reasons", "theme_effects"} <= set(dict(precompute.tables(own_study, 7)))


def test_people_on_neither_side_are_a_full_group(demo_study):
    bases = {
        among: precompute.effects(demo_study, 7, "Area", among=among)
        .query("topic == '7a'")["base"]
        .sum()
        for among in (None, "support", "oppose", "neither")
    }
    assert bases["neither"] == len(demo_study.model(7).others) > 0
    assert bases.pop(None) == sum(bases.values())
    assert "Neither side" in set(precompute.effects(demo_study, 7, "(stance)")["level"])
    assert "people on neither side wrote" in " ".join(precompute.findings(demo_study, 7)["finding"])


def test_the_findings_say_what_the_table_says(demo_study):
    coding = coding_of(demo_study, 7)
    table = sides(demo_study, coding).set_index(["topic", "side"])
    opposed = [one for one in reason_findings(demo_study, coding) if one.side == "oppose"]
    assert {one.topic for one in opposed} == set(
        demo_study.topics(7).query("leans == 'oppose'")["topic"]
    )
    for finding in opposed:
        row = table.loc[finding.topic, "oppose"]
        span = f"({100 * row['low']:.0f}–{row['high']:.0%})"
        assert f"{row['share']:.0%} of what opponents wrote {span}" in finding.headline
        assert f"{row['base']:,} answers" in finding.detail


def test_a_headline_prefers_steady_topics(demo_study):
    coding = coding_of(demo_study, 7)
    rows = sides(demo_study, coding).query("side == 'oppose'")
    steady = replace(
        coding, categories=tuple(replace(c, steadiness=0.9) for c in coding.categories)
    )
    largest = leading(steady, rows)["category"].iloc[0]
    shaken = tuple(replace(c, steadiness=0.2) if c.id == largest else c for c in steady.categories)
    findings = reason_findings(demo_study, replace(coding, categories=shaken))
    opposed = [one for one in findings if one.side == "oppose"]
    assert opposed[-1].topic == coding.categories[coding.place(largest)].topic
    assert [UNSTEADY in one.detail for one in opposed] == [False] * (len(opposed) - 1) + [True]


def test_a_regrouping_holds_in_effects_and_in_support(own_study):
    levels = ("Suburbs", "Outside"), ("Outside the city", "Outside"), ("Inner city", "")
    grouping = Grouping(name="home", levels=levels)
    edit_notes(own_study.folder, lambda _: {"groups": {"Area": grouping}})
    assert effects.variables(own_study)["Area"] == "home"
    assert set(precompute.effects(own_study, 7, "Area")["level"]) == {"Outside"}
    assert (
        support(own_study, "Area")["base"].item()
        == (own_study.covariates["Area"] != "Inner city").sum()
    )


def test_each_cut_starts_a_band():
    bands = regroup(pd.Series([18, 30, 44, 45, np.nan]), Grouping(cuts=(45, 30)))
    assert list(bands)[:4] == ["Under 30", "30 to 44", "30 to 44", "45 and over"]
    assert bands.notna().all()
