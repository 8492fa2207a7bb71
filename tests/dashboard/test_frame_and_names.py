"""The switch between a survey's questions, names that outlive their topics, and the examples."""

import gc

import pytest
from click.testing import CliRunner

import precompute
from components.markup import components_in, to_html
from dashboard import server
from dashboard.actions import ACTIONS, perform
from dashboard.commands import stancetree
from dashboard.library import Library
from dashboard.routing import draw
from dashboard.view import Site, View
from precompute.edits.topics import label_topic, note_id, unmatched
from precompute.meaning import model
from precompute.study.notes import TopicNote, edit_notes
from tests.made_up import QUICK, small_survey
from tests.pages import controls, render, text_of


def screen(study, address):
    return draw(View(Site(Library(None, study.folder)), address))


def test_the_frame_switches_between_questions(tmp_path, monkeypatch):
    survey = small_survey().assign(what_else=small_survey(seed=2)["why"])
    options = {name: value for name, value in QUICK.items() if name != "text"}
    study = precompute.fit(survey, tmp_path / "s", question=["why", "what_else"], **options)
    for asked, shown in ("what_else", "what_else"), ("", "why"), ("gone", "why"):
        drawn = screen(study, f"/topics?question={asked}")
        (menu,) = (one for one in components_in(drawn.tools) if type(one).__name__ == "Select")
        assert [option["value"] for option in menu.data] == ["why", "what_else"]
        assert menu.value == shown
        view = render(study, f"/responses?question={asked}")[0]
        assert view.study.rows["text"][0] == survey[shown][0].strip()
    assert "Read by words" in to_html(drawn.masthead)
    assert "/map?question=what_else" in to_html(screen(study, "/?question=what_else").masthead)

    served = []
    monkeypatch.setattr(server, "listen", lambda *_: None)
    monkeypatch.setattr(server, "serve", lambda *arguments: served.append(arguments[-1]))
    monkeypatch.setattr(gc, "disable", lambda: None)
    CliRunner().invoke(stancetree, ["serve", str(study.folder), "--question", "WHAT_ELSE"])
    assert served == ["what_else"]


@pytest.fixture
def lost(own_study):
    note = TopicNote(family="combined", k=4, words=(("zebra", 1.0),), name="Lost", theme="Cost")
    edit_notes(own_study.folder, lambda _: {"topics": [note]})
    return note


def test_a_name_that_lost_its_topic_is_put_on_another_by_hand(own_study, lost):
    label_topic(own_study, "3a", "Taken")
    assert "Was one of 4 topics, about zebra" in text_of(own_study, "/names?k=3")
    (menu,) = controls(own_study, "/names?k=3", "Select")
    assert [option["value"] for option in menu.data] == ["3b", "3c"]

    def place(code):
        view = render(own_study, "/names?k=3")[0]
        which = {"fit": own_study.manifest.results, "id": note_id(lost), "family": "combined"}
        return perform(view, ACTIONS["place_name"], value=code, **which)

    assert "called “Taken” already" in place("3a")["say"]
    assert place("3b") == {}
    assert "no longer waiting" in place("3c")["say"]
    named = own_study.topics(3).query("named")[["topic", "name", "theme"]]
    assert named.to_numpy().tolist() == [["3a", "Taken", ""], ["3b", "Lost", "Cost"]]
    assert unmatched(own_study) == []


def test_discarding_a_lost_name_keeps_the_others(own_study, lost):
    label_topic(own_study, "3a", "Mine")
    perform(render(own_study, "/names")[0], ACTIONS["discard_name"], id=note_id(lost))
    assert [note.name for note in own_study.notes.topics] == ["Mine"]


@pytest.mark.parametrize("is_ready", [False, True])
def test_an_example_asks_before_it_downloads_the_language_model(tmp_path, monkeypatch, is_ready):
    monkeypatch.setattr(model, "is_ready", lambda: is_ready)
    buttons = components_in(draw(View(Site(Library(tmp_path)), "/home")).page)
    asking = [one.id["arguments"] for one in buttons if hasattr(one, "data-confirm")]
    assert asking == ([] if is_ready else ['{"name": "carbon-tax"}'])
