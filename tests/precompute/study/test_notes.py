from concurrent.futures import ThreadPoolExecutor
from html import unescape
from pathlib import Path

import pytest

import precompute
from precompute.edits.quotes import mark_quote
from precompute.edits.topics import unmatched
from precompute.explore import lineage, quotes, story
from precompute.explore.themes import themes
from tests.made_up import small_survey
from tests.pages import draw, draw_everything, text_of


def test_names_show_in_views_and_exports_and_themes_are_summed(own_study):
    automatic = own_study.topics(7)["name"].iloc[0]
    for code, name in ("7a", "Climate"), ("7c", "Health"):
        precompute.label_topic(own_study, code, name, "Air")
    assert themes(own_study, 7)["topics"].iloc[0] == "Climate; Health"
    for name, table in precompute.tables(own_study, [7]):
        if {"topic", "name"} <= set(table) and name != "positions":
            own = table[(table["topic"] == "7a") & (table.get("family", "combined") == "combined")]
            assert set(own["name"]) == {"Climate"}, name
    for page in "overview?", "topics?", "responses?", "effects?", "present?slide=5":
        assert "Climate" in text_of(own_study, f"/{page}&k=7&topic=7a")
    precompute.label_topic(own_study, "7a", "")
    assert own_study.topics(7).iloc[0][["name", "theme"]].tolist() == [automatic, "Air"]


def test_editors_at_once_lose_nothing(own_study):
    codes = list(own_study.topics(12)["topic"])
    with ThreadPoolExecutor(6) as pool:
        list(
            pool.map(
                lambda code: precompute.label_topic(
                    precompute.Study(own_study.folder), code, f"Name {code}"
                ),
                codes,
            )
        )
    assert list(own_study.topics(12)["name"]) == [f"Name {code}" for code in codes]


def test_names_follow_a_refit_or_wait_unmatched(fit):
    survey = small_survey(600)
    study = fit(survey, k="5,6")
    street = study.topics(6).query("top_words.str.contains('traffic')").iloc[0]
    precompute.label_topic(study, street["topic"], "Streets")
    refitted = fit(survey, k=6, support="against", oppose="for", covariate="area")
    moved = refitted.topics(6).query("name == 'Streets'").iloc[0]
    assert "traffic" in moved["top_words"]
    assert moved["topic"] != street["topic"]
    without = fit(survey, k=3)
    assert [note.name for note in unmatched(without)] == ["Streets"]
    assert "Unmatched since the refit" in text_of(without, "/names")
    assert "Streets" in set(fit(survey, k=6).topics(6)["name"])


def test_close_descendants_share_the_topics_words(demo_study):
    topic = demo_study.topics(6).query("top_words.str.contains('transport')").iloc[0]
    heirs = lineage.close_descendants(demo_study, topic["topic"])
    assert len(heirs) >= 2
    assert all("transport" in lineage.topic_row(demo_study, code)["top_words"] for code in heirs)
    assert lineage.follow(demo_study, heirs[1], 6) == topic["topic"]


def test_a_hidden_quote_is_in_nothing_shared(own_study, tmp_path):
    from dashboard.report import write_report

    index = own_study.topics(7)["index"].iloc[0]
    quote = quotes.responses(own_study, 7, index)[0]

    def shared():
        write_report(own_study.folder, tmp_path / "r.html")
        tables = "".join(table.to_csv() for _, table in precompute.tables(own_study, [7]))
        rows = text_of(own_study, f"/responses?offset={quote.position}", read_only=True)
        hovers = " ".join(
            text
            for trace in draw(own_study, "/map")[0].charts["map"].figure["data"]
            for text in trace["hovertext"]
        )
        start = quote.text[:250]
        return [
            start in unescape(text)
            for text in (
                (tmp_path / "r.html").read_text("utf-8"),
                tables,
                rows,
                hovers.replace("<br>", " "),
            )
        ]

    assert shared() == [True] * 4
    mark_quote(own_study, quote.key, "pinned")
    mark_quote(own_study, quote.key, "hidden")
    assert shared() == [False] * 4
    assert quote.text in text_of(own_study, "/responses?status=hidden")


def test_slides_can_be_added_moved_retitled_removed_and_restored(own_study):
    story.add_slide(own_study, "/map?k=4", None)
    added = story.slides(own_study)[-2].id
    story.move_slide(own_study, added, -1)
    story.retitle_slide(own_study, added, "Two camps")
    story.remove_slide(own_study, "who")
    assert [slide.title or slide.id for slide in story.slides(own_study)][-3:] == [
        "Two camps",
        "differ",
        "trust",
    ]
    assert "Do the sides separate?" in text_of(own_study, "/present?slide=7")
    story.restore_slides(own_study)
    assert story.slides(own_study)[1].id == "who"


@pytest.mark.parametrize(
    "folder", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda path: path.name
)
def test_a_stored_study_of_every_format_opens_whole(folder):
    study = precompute.Study(folder)
    study.check()
    assert study.topics(3)["name"].iloc[0] == "A kept name"
    assert len(quotes.pinned(study, 3)) == 1
    assert {"tree", "map", "heldout", "specificity", "trend", "label-words"} <= set(
        draw_everything(study)
    )
    assert len(dict(precompute.tables(study))["verdicts"]) == 10
