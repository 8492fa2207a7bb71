import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import precompute
from dashboard.slides import entries, story_slides
from precompute import Study, UserError
from precompute.crosstabs import regrouping
from precompute.edits.quotes import mark_quote
from precompute.edits.topics import label_topic
from precompute.explore.codings import coding_of
from precompute.explore.quotes import clearest_first, quotes_at
from precompute.story.quotes import excerpt_of, quotes_on
from precompute.story.reasons import ranking
from precompute.story.slide import Quotes
from tests import decks
from tests.decks import K, deck, do, texts, view_of
from tests.made_up import small_survey
from tests.pages import text_of

study = decks.study
JARGON = r"(?i)\b(topic|model|refit|interval|covariate|significan|K ?=|p ?[=<≤])"


def slides_by_id(study, address="/story"):
    return {entry.note.id: entry.slides for entry in entries(view_of(study, address))}


def test_the_default_story_tells_it_all_in_the_names_that_were_given(study):
    story = slides_by_id(study)
    sides = [
        f"{kind}-{s}" for s in ("support", "oppose", "neither") for kind in ("ranking", "reasons")
    ]
    opening = ["question", "summary", "profile", "sides", "who", "themes", "tree", "contrast"]
    assert list(story)[:14] == [*opening, *sides]
    assert list(story)[-2:] == ["trend", "trust"] and "group-area" in story
    themes = story["themes"][0].body
    assert sorted(themes.labels) == ["Air", "In no theme", "Money"]
    assert sum(themes.series[0].values) == pytest.approx(1)
    assert all(leaf.name.startswith("Reason 5") for leaf in story["tree"][0].body.leaves)
    for (slide,) in list(story.values())[1:]:
        assert (
            "Base: " in slide.footer
            and "eighted." in slide.footer
            and slide.method
            and slide.section
        )
        assert not re.search(JARGON, str(replace(slide, method="", body=None)))
    groups = story["group-area"][0]
    assert "Islands" not in str(groups.body) and "Islands and Moors (under 30" in groups.footer


def test_a_study_without_sides_or_covariates_has_a_story(fit):
    study = fit(stance=None, support=(), oppose=())
    assert list(slides_by_id(study)) == ["question", "tree", "reasons", "trust"]
    assert len(deck(study).slides) == 4


def test_an_edited_story_keeps_its_topics_until_it_is_remade(study):
    do(study, "reword_slide", "/story?k=3", id="tree", field="title", value="Three camps")
    do(study, "reword_slide", "/story?k=3", id="question", field="title", value="The charge")
    do(study, "add_slide", "/topics?k=6", subject={"show": "tree"}, coding="topics-6")
    story = slides_by_id(study)
    (tree,), (added,) = story["tree"], list(story.values())[-2]
    assert (tree.title, len(tree.body.leaves), len(added.body.leaves)) == ("Three camps", 3, 6)
    assert tree.footer.startswith("The charge · ") and study.title == "The charge"
    assert study.manifest.source not in text_of(study, "/print")
    label_topic(study, "3a", "Named later", "A theme")
    story = slides_by_id(study)
    assert story["tree"][0].body.leaves[0].name == "Named later" and "themes" in story
    do(study, "remake_story")
    story = slides_by_id(study)
    assert len(story["tree"][0].body.leaves) == K and story["tree"][0].title != "Three camps"
    assert story["question"][0].title == "The charge"
    assert len(list(story.values())[-2][0].body.leaves) == 6


def test_slides_are_added_once_moved_removed_and_brought_back(study):
    before = list(slides_by_id(study))
    for _ in range(2):
        do(study, "add_slide", subject={"show": "quotes", "category": "5b"}, coding="topics-5")
    assert len(slides_by_id(study)) == len(before) + 1
    do(study, "move_slide", id="trust", step=-1)
    do(study, "move_slide", id="trust", step=-1)  # past a slide that has nothing to show yet
    assert list(slides_by_id(study))[-3:-1] == ["trust", "trend"]
    do(study, "remove_slide", id="who")
    assert "missing standard" in text_of(study, "/story")
    do(study, "restore_slides", coding="topics-5")
    assert list(slides_by_id(study))[:4] == before[:4]
    assert "missing standard" not in text_of(study, "/story")


def test_a_slide_whose_topic_a_refit_lost_is_left_out_but_not_forgotten(fit):
    study = fit()
    do(study, "add_slide", subject={"show": "quotes", "category": "3b"}, coding="topics-3")
    count = len(story_slides(view_of(study)))
    study = fit(k="2,4")
    assert "has no match" in text_of(study, "/story")
    assert not [s for s in story_slides(view_of(study)) if isinstance(s.body, Quotes)]
    assert len(story_slides(view_of(fit()))) == count


def test_every_pin_is_on_a_slide_before_any_automatic_quote(study):
    rng, pins = np.random.default_rng(0), {}
    for side, count in ("support", 12), ("oppose", 2), ("neither", 1):
        positions = rng.permutation(np.flatnonzero(study.answered & (study.stances == side)))
        pins[side] = {quote.key: quote for quote in quotes_at(study, positions, count)}
    for key in (key for own in pins.values() for key in own):
        mark_quote(study, key, "pinned", True)
    story, written = slides_by_id(study), "\n".join(t for s in deck(study).slides for t in texts(s))
    for side, own in pins.items():
        shown = [
            q.key for reason in story[f"reasons-{side}"][0].body.reasons for q in reason.quotes
        ]
        pinned = [key in study.notes.pinned for key in shown]
        assert set(own) <= set(shown) and pinned == sorted(pinned, reverse=True)
        assert all(" ".join(quote.passage.split()) in written for quote in own.values())


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Es ist zu teuer, das bringt nichts.", "Es ist zu teuer … das bringt nichts."),
        ("zu teuer", "… zu teuer …"),
        ("es ist ... nichts", "Es ist … nichts."),
        ("Es ist zu teuer, und das bringt nichts", "Es ist zu teuer, und das bringt nichts."),
        ("", ""),
    ],
)
def test_a_shortened_quote_shows_every_gap(typed, shown):
    assert excerpt_of("Es ist zu teuer, und das bringt nichts.", typed) == shown


def test_a_translated_quote_is_not_pushed_off_by_better_examples(study):
    coding = coding_of(study, K)
    reason = slides_by_id(study)["reasons-oppose"][0].body.reasons[0]
    (poorest,) = quotes_at(study, clearest_first(study, coding, reason.name, "oppose")[::-1], 1)
    assert poorest.key not in [quote.key for quote in reason.quotes]
    do(study, "translate_quote", question="why", key=poorest.key, value="Mine")
    assert "Mine" in [one.translation for one in quotes_on(slides_by_id(study)["reasons-oppose"])]


def test_a_quote_cannot_be_reworded_or_reordered():
    assert excerpt_of("太贵了而且没用", "太贵没用") == "太贵 … 没用"
    for typed in "It is not fair", "fair is It":
        with pytest.raises(UserError, match="not reworded"):
            excerpt_of("It is fair", typed)


def test_machine_translation_fills_only_the_blanks(fit, monkeypatch):
    from precompute.text import translation

    study = fit(language="de")
    monkeypatch.setattr(translation, "to_english", lambda texts, code: [code] * len(texts))

    def quotes():
        return quotes_on(story_slides(view_of(study)))

    first = quotes()[0]
    do(study, "translate_quote", question="why", key=first.key, value="Mine")
    do(study, "translate_story")
    assert [quote.translation for quote in quotes()[:3]] == ["Mine", "de", "de"]
    assert f"Translated from: “{first.text}”" in text_of(study, "/print")


def test_a_story_of_format_1_opens_with_all_its_slides(tmp_path):
    stored = Path(__file__).parents[1] / "study" / "stored" / "format-1"
    study = Study(shutil.copytree(stored, tmp_path / "old"))
    story = slides_by_id(study)
    # With K of 2 and 3 there is no finer level between them, so that slide never showed.
    assert [note.id for note in study.notes.slides if not story.get(note.id)] == ["tree-finer"]
    assert len(story["d7a642d8"][0].body.leaves) == 3


def test_a_title_claims_a_lead_only_beyond_the_margin_of_error(study):
    coding = coding_of(study, K)
    answers = np.arange(len(coding.rows))

    def title(*sizes):
        values = np.eye(K)[np.searchsorted(np.cumsum(sizes), answers % sum(sizes), "right")]
        planted = replace(coding, measure="mentions", values=values, members=values > 0)
        return ranking(study, planted).title

    assert re.fullmatch(r"People most often mention “Reason 5b”: 6.% \(.+%\)", title(1, 6, 1, 1, 1))
    assert sorted(re.findall("Reason (5.)", title(9, 1, 9, 1, 1))) == ["5a", "5c"]
    assert title(1, 1, 1, 1, 1).startswith("No reason clearly leads")


def test_the_summary_follows_the_story_and_the_users_titles(study):
    def summary():
        return [point.sentence for point in slides_by_id(study)["summary"][0].body.points]

    before = summary()
    assert "outnumber" in before[0] or "level" in before[0]
    assert before[1].startswith("Supporters stand out for “Reason")
    do(study, "remove_slide", id="sides")
    do(study, "reword_slide", id="ranking-support", field="title", value="Air comes first")
    assert summary()[:3] == ["Air comes first", *before[2:4]]


def test_a_typed_figure_that_the_slide_does_not_show_is_pointed_out(study):
    true = re.search(r"\d+%", slides_by_id(study)["sides"][0].title)[0]
    do(study, "reword_slide", id="sides", field="takeaway", value=f"Only {true}, not 99%")
    assert "You typed 99% on a slide" in text_of(study, "/story")


def test_no_slide_reads_by_a_code_until_the_user_has_named_it(fit):
    survey = small_survey(400)
    survey["P30"] = np.where(survey["side"] == "for", 1, 2) + 2 * (survey.index % 4 == 0)
    survey.loc[::5, "P30"] = 1
    study = fit(survey, covariate=["P30"])
    do(study, "reword_slide", id="question", field="title", value="The charge")
    assert "P30" not in text_of(study, "/print")
    assert "“P30” is still in the file's codes, so a slide" in text_of(study, "/story")
    do(study, "save_group_field", field="covariate", of="P30", value="party")
    regrouping.rename_level(study, "P30", "1", "Greens")
    (who,) = slides_by_id(study)["who"]
    assert "by party" in who.title and "file's codes" not in text_of(study, "/story")
    assert [label.partition(" (")[0] for label in who.body.labels][:2] == ["Greens", "party 2"]


def test_renamed_sides_hold_in_slides_crosstabs_and_exports(study):
    slides_by_id(study), text_of(study, "/crosstabs")  # nothing remembered may go stale
    do(study, "save_group_field", field="side", of="support", value="Yes")
    do(study, "save_group_field", field="side", of="oppose", value="Drivers")
    exported = dict(precompute.tables(study, K))
    tables = str([list(exported[name]["level"].unique()) for name in ("crosstabs", "effects")])
    for shown in text_of(study, "/print"), text_of(study, "/crosstabs"), tables:
        assert "Drivers" in shown and not re.search("(?i)supporters|opponents", shown)
    assert "people on the “Yes” side" in text_of(study, "/print")
    with pytest.raises(UserError, match="already called"):
        regrouping.rename_side(study, "support", "drivers")


def test_an_answer_that_swears_is_quoted_only_if_it_is_pinned(fit):
    survey = small_survey()
    survey.loc[survey.index % 4 > 0, "why"] += " It is bullshit."
    study = fit(survey)
    quotes = quotes_on(story_slides(view_of(study)))
    assert quotes and not [quote for quote in quotes if "bullshit" in quote.text]
    rude = np.flatnonzero(study.rows["text"].str.contains("bullshit"))
    mark_quote(study, quotes_at(study, np.intersect1d(rude, study.kept), 1)[0].key, "pinned")
    assert "bullshit" in text_of(study, "/print")


def test_a_side_of_under_ten_people_has_no_figures(fit):
    survey = small_survey()
    unsure = survey.index[survey["side"] == "unsure"]
    story = slides_by_id(fit(survey.drop(unsure[6:])))
    assert "ranking-neither" not in story and "reasons-neither" not in story
