from concurrent.futures import ThreadPoolExecutor

import precompute
from precompute.edits.quotes import mark_quote
from precompute.edits.topics import unmatched
from precompute.explore import lineage, quotes
from precompute.explore.themes import themes
from tests.made_up import small_survey
from tests.pages import text_of


def test_names_show_in_views_and_exports_and_themes_are_summed(own_study):
    automatic = own_study.topics(7)["name"].iloc[0]
    for code, name in ("7a", "Climate"), ("7c", "Health"):
        precompute.label_topic(own_study, code, name, "Air")
    assert themes(own_study, 7)["topics"].iloc[0] == "Climate; Health"
    for name, table in precompute.tables(own_study, [7]):
        if {"topic", "name"} <= set(table) and name != "positions":
            own = table[(table["topic"] == "7a") & (table.get("family", "combined") == "combined")]
            assert set(own["name"]) == {"Climate"}, name
    for page in "overview?", "topics?", "effects?", "print?":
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
    assert "Streets" in text_of(without, "/names")
    assert "Streets" in set(fit(survey, k=6).topics(6)["name"])


def test_close_descendants_share_the_topics_words(demo_study):
    topic = demo_study.topics(6).query("top_words.str.contains('transport')").iloc[0]
    heirs = lineage.close_descendants(demo_study, topic["topic"])
    assert len(heirs) >= 2
    assert all("transport" in lineage.topic_row(demo_study, code)["top_words"] for code in heirs)
    assert lineage.follow(demo_study, heirs[1], 6) == topic["topic"]


def test_a_pin_leads_its_topics_exported_quotes_until_it_is_hidden(own_study):
    index = own_study.topics(7)["index"].iloc[0]
    quote = quotes.responses(own_study, 7, index, count=30)[-1]

    def exported():
        tables = dict(precompute.tables(own_study, [7]))
        return tables["top_responses"], "".join(table.to_csv() for table in tables.values())

    mark_quote(own_study, quote.key, "pinned")
    assert exported()[0].iloc[0][["topic", "rank", "text"]].tolist() == ["7a", 1, quote.text]
    mark_quote(own_study, quote.key, "hidden")
    assert quote.text not in exported()[1]


def test_hiding_the_answer_that_names_a_topic_renames_it(own_study):
    topic = own_study.topics(7).iloc[0]
    source = own_study.table("names", family="combined", k=7, index=topic["index"]).iloc[0]
    assert topic["name"] == source["text"] != topic["label"]
    mark_quote(own_study, source["key"], "hidden")
    assert own_study.topics(7)["name"].iloc[0] != topic["name"]
