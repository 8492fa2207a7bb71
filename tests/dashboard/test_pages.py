import re

import pytest

from dashboard.callbacks import draw as draw_safely
from dashboard.library import Library
from dashboard.report import write_report
from dashboard.view import Site, View
from precompute.explore import curation, quotes
from tests.made_up import small_survey
from tests.pages import draw, draw_everything, text_of


@pytest.fixture(scope="module")
def charts(demo_study):
    return draw_everything(demo_study, "k=7")


def test_every_chart_has_a_title_a_reading_and_a_table(charts):
    assert len(charts) >= 35
    assert all(chart.title and chart.reading and len(chart.table) for chart in charts.values())


def test_the_curves_plot_the_stored_numbers(demo_study):
    stored = demo_study.table("measures", family="combined", cloud="answers", measure="variability")
    band, dots, line = draw(demo_study, "/ideology")[0].charts["variability"].figure["data"]
    assert line["y"] == list(stored["difference"])
    assert band["y"][:5] == list(stored["chance_low"].dropna())
    assert len(dots["x"]) == 3 * 10 * len(stored)
    heldout = draw(demo_study, "/quality")[0].charts["heldout"].figure
    assert heldout["layout"]["annotations"][0]["x"] == demo_study.best_k()


def test_accuracy_is_always_beside_its_baselines(charts):
    for chart in charts["topic-accuracy"], charts["word-accuracy"]:
        names = " ".join(trace["name"] for trace in chart.figure["data"])
        assert all(name in names for name in ("larger side", "Background alone", "All words"))


def test_the_map_shows_three_groups_with_their_answers(demo_study):
    traces = draw(demo_study, "/map")[0].charts["map"].figure["data"]
    assert [trace["name"] for trace in traces] == ["Neither side", "Opponents", "Supporters"]
    first = demo_study.rows.query("stance == 'oppose' and status == 'kept'")["text"].iloc[0]
    assert traces[1]["hovertext"][0].replace("<br>", " ") == first


def test_the_selected_topic_follows_its_line_as_k_moves(demo_study):
    parent = demo_study.topics(7).set_index("topic")["parent"]["7e"]
    assert draw(demo_study, "/topics?k=6&topic=7e")[0].topic["topic"] == parent
    assert draw(demo_study, "/topics?k=8&topic=7e")[0].topic["parent"] == "7e"


@pytest.mark.parametrize(
    "address",
    [
        "/nowhere?k=x&topic=99z",
        "/map?lasso=1_nan&k=999",
        "/responses?offset=99999&side=up",
        "/words?word=%00",
        "/present?slide=0",
        "/topics?family=oppose&tab=reasons",
        "/map?family=oppose&tab=plane",
        "/effects?by=none&level=none&tab=axis&item=99999",
    ],
)
def test_a_strange_address_falls_back(demo_study, address):
    content, state, _ = draw_safely(View(Site(Library(None, demo_study.folder)), address))
    assert "cannot be shown" not in str(content)
    assert state["title"].endswith(demo_study.title)


def test_a_damaged_study_gives_a_message_in_the_page(own_study):
    next(own_study.folder.glob("results-*/topic_words.parquet")).write_bytes(b"")
    assert "topic_words.parquet" in str(
        draw_safely(View(Site(Library(None, own_study.folder)), "/topics"))[0]
    )


def test_the_report_holds_only_its_quotes_masked_and_nothing_about_respondents(fit, tmp_path):
    survey = small_survey().assign(id=lambda s: "SECRET" + s["id"])
    survey.loc[0, ["why", "side"]] = [
        "Dirty air! Write to jo@example.org or call 555-010-0199",
        "for",
    ]
    study = fit(survey, covariate="age")
    curation.mark_quote(study, quotes.quotes_at(study, [0], 1)[0].key, "pinned")
    write_report(study.folder, tmp_path / "r.html")
    report = (tmp_path / "r.html").read_text("utf-8")
    assert "Write to [e-mail] or call [phone]" in report
    assert not re.search("SECRET|jo@example|010-0199", report)
    outside_quotes = re.sub("<blockquote.*?</blockquote>", "", report, flags=re.DOTALL)
    assert not any(text in outside_quotes for text in survey["why"] if len(text) > 40)
    assert "[phone]" in text_of(study, "/present?slide=5")


@pytest.mark.parametrize(("k", "levels"), [(2, [2]), (3, [2, 3]), (4, [2, 3, 4]), (7, [2, 4, 7])])
def test_the_story_shows_no_level_of_the_tree_twice(demo_study, k, levels):
    titles = r"placeholder=\"(?:At the broadest,|Look closer.*?|The full picture:) (\d+)"
    assert list(map(int, re.findall(titles, draw(demo_study, f"/story?k={k}")[1]))) == levels
