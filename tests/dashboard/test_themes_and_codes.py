"""Themes, codes and people on neither side are on every page that topics and the sides are on."""

import re

import pytest

import precompute
from dashboard.pages.answer_list import listed_positions
from precompute.edits.topics import label_topic
from precompute.prose.sentences import percent
from tests.pages import controls, draw, text_of

THEME = "k=7&coding=themes&category=theme-cost"


@pytest.fixture
def themed(own_study):
    for code in "7a", "7b":
        label_topic(own_study, code, theme="Cost")
    return own_study


def words(study, address):
    return " ".join(text_of(study, address).split())


def test_a_theme_is_the_sum_of_its_topics_on_every_page(themed):
    topics = precompute.reasons(themed, 7).query("topic in ['7a', '7b']")
    summed = topics.groupby("side")["share"].sum()
    overview = words(themed, f"/overview?{THEME}")
    for side, name in ("support", "Supporters"), ("neither", "Neither side"):
        assert re.search(rf"{name} [\d,]+ answers .*? Cost {percent(summed[side])} ", overview)
        assert f"{name} {percent(summed[side])}" in words(themed, f"/topics?tab=reasons&{THEME}")
    means = draw(themed, f"/effects?{THEME}")[0].charts["level-means"].table.set_index("level")
    assert means["share"]["Neither side"] == pytest.approx(summed["neither"], abs=1e-6)
    trend = draw(themed, f"/effects?tab=trends&{THEME}")[0].charts["trend"]
    in_topics = precompute.trends(themed, 7).query("topic in ['7a', '7b']")
    by_period = in_topics.groupby("period", sort=False)["share"].sum()
    assert list(trend.table["share"]) == pytest.approx(list(by_period), abs=1e-6)
    size = themed.topics(7).set_index("topic")["prevalence"][["7a", "7b"]].sum()
    assert re.search(rf"Themes .* Cost [^%]* {percent(size)}", words(themed, "/names?k=7"))


def test_the_undecided_can_be_searched_broken_down_and_quoted_by_theme(themed):
    def listed(query):
        return set(listed_positions(draw(themed, f"/responses?main=yes&side=neither&{query}")[0]))

    in_theme = listed(THEME)
    assert in_theme == listed("k=7&topic=7a") | listed("k=7&topic=7b") != set()
    assert set() < listed(f"{THEME}&q=the") < in_theme
    view, html = draw(themed, f"/effects?{THEME}&by=Area&among=neither")
    assert view.charts["level-means"].table["base"].sum() == len(themed.model(7).others)
    assert re.findall(r'<blockquote class="(\w+)"', html) == ["neither", "neither"]


def test_with_a_codebook_sides_quotes_and_lists_speak_of_codes(own_study):
    precompute.codebook.draft_from_topics(own_study, 7)
    sides = words(own_study, "/topics?tab=reasons")
    assert "How many on each side mention it" in sides
    assert "of people mention it" in sides
    assert "Machine estimate, not checked." in sides
    assert "Clear examples of this code" in words(own_study, "/effects")
    assert "Codes given to the answers where" in words(own_study, "/topics")
    for address in "/responses?q=air", "/words?word=air", "/map?lasso=-99_-99_99_-99_0_99":
        assert "Recode all" in words(own_study, address)


def test_an_answer_on_neither_side_that_gives_no_reason_is_shown_as_that(demo_study):
    others = set(demo_study.model(7).others)
    unread = demo_study.rows.query("stance == 'neither' and text != '' and index not in @others")
    (grid,) = controls(demo_study, f"/responses?k=7&q={unread['id'].iloc[0]}", "AgGrid")
    assert [row["category"] for row in grid.rowData] == ["No reason could be read"]
    assert f"The {len(others)} in which a reason could be read" in words(demo_study, "/overview")
