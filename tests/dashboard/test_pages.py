import re

import numpy as np
import pandas as pd
import pytest
from markupsafe import escape

from components.markup import to_html
from components.tables import readable
from dashboard.library import Library
from dashboard.routing import draw as draw_safely
from dashboard.view import Site, View
from tests.pages import draw, draw_everything, text_of


@pytest.fixture(scope="module")
def charts(demo_study):
    return draw_everything(demo_study, "k=7")


def test_every_chart_has_a_title_a_reading_and_a_table(charts):
    assert len(charts) >= 35
    assert all(chart.title and chart.reading and len(chart.table) for chart in charts.values())


def test_every_table_view_is_in_words_and_short_numbers(charts):
    for chart in charts.values():
        headings, rows = readable(chart.table.head(50), chart.columns)
        assert headings and not [heading for heading in headings if "_" in heading], chart.id
        cells = " | ".join(cell for row in rows for cell in row)
        assert not re.findall(r"\b(?:False|True|nan|None)\b|\d\.\d{5}", cells), chart.id


@pytest.mark.parametrize("page", ["overview", "topics", "map", "responses", "names", "effects"])
def test_the_statisticians_words_stay_in_the_method(demo_study, page):
    text = text_of(demo_study, f"/{page}").partition("The method, to quote")[0]
    assert not re.findall(r"(?i)holm|sandwich|anchor|covariance|prevalence|\bK ?=", text)


def test_the_tree_and_the_overview_say_whom_their_sides_percentages_are_of(demo_study):
    stances = demo_study.rows.query("stance_value != ''")["stance"]
    overview, tree = (" ".join(text_of(demo_study, page).split()) for page in ("/overview", "/"))
    assert f"who gave a stance, {(stances == 'support').mean():.0%} are supporters" in overview
    assert f"Of answers that take a side: Supporters {1 - demo_study.opposes.mean():.0%}" in tree


def test_only_intervals_that_allow_for_refits_say_so(charts):
    assert "for refitting" in charts["level-means"].technical
    assert "for sampling alone" in charts["contrasts"].technical


def test_the_first_topic_is_a_steady_one_and_a_rough_one_is_marked(own_study):
    largest, second = own_study.topics(7).nlargest(2, "prevalence").itertuples()
    path = own_study.folder / own_study.manifest.results / "steadiness.parquet"
    table = pd.read_parquet(path)
    rough = (table["k"] == 7) & (table["index"] == largest.index)
    table.assign(steadiness=np.where(rough, 0.2, 0.9)).to_parquet(path)
    view, tree = draw(own_study, "/topics?k=7")
    assert view.topic["topic"] == second.topic
    assert re.findall(r"<title>[^<]*\((7\w)\)[^<]*, rough<", tree) == [largest.topic]
    overview = draw(own_study, "/overview?k=7")[1]
    assert set(re.findall(r">([^<]*)</button><em>rough", overview)) == {escape(largest.name)}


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
    screen = draw_safely(View(Site(Library(None, demo_study.folder)), address))
    assert "cannot be shown" not in to_html(screen.page)
    assert screen.state["title"].endswith(demo_study.title)


def test_a_damaged_study_gives_a_message_in_the_page(own_study):
    next(own_study.folder.glob("results-*/topic_words.parquet")).write_bytes(b"")
    assert "topic_words.parquet" in to_html(
        draw_safely(View(Site(Library(None, own_study.folder)), "/topics?about=words")).page
    )
