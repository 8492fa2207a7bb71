"""Setting up a fit, without a browser."""

import io
import re
from html import unescape

import pandas as pd
import pytest

from components.markup import components_in, to_html
from dashboard import drafts, readiness
from dashboard.actions import ACTIONS, perform
from dashboard.library import Library
from dashboard.pages import route
from dashboard.view import Site, View
from precompute.meaning import model
from precompute.settings import Settings
from precompute.survey.questions import each_question
from tests.made_up import small_survey


class Setup:
    def __init__(self, root, content):
        self.site = Site(Library(root))
        home = View(self.site, "/home")
        route(home)  # declares the actions
        outcome = perform(home, ACTIONS["upload_survey"], name="s", content=io.BytesIO(content))
        self.address = f"/setup?study={outcome['go']['study']}"
        self.entry = View(self.site, self.address).entry

    def do(self, action, **arguments):
        return perform(View(self.site, self.address), ACTIONS[action], **arguments)

    def page(self):
        view = View(self.site, self.address)
        return route(view)[0].render(view)

    @property
    def text(self):
        return unescape(re.sub(r"<pre>.*</pre>|<[^>]*>", "", to_html(self.page())))

    @property
    def options(self):
        return drafts.options_of(self.entry)


@pytest.fixture
def upload(tmp_path):
    return lambda survey: Setup(tmp_path, survey.to_csv(index=False).encode())


@pytest.mark.parametrize("question", ["How should we address smog?", "Why a phone ban?"])
def test_a_question_that_mentions_an_address_is_proposed_and_any_column_is_offered(
    upload, question
):
    setup = upload(small_survey(80).rename(columns={"why": question}).assign(Email="a@example.org"))
    assert setup.options["text"] == [question]
    menu = next(c for c in components_in(setup.page()) if getattr(c, "label", "") == "Answers")
    assert menu.data[-1]["label"] == "Email (personal)"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda s: s.drop(columns="why"), "No column looks like written answers"),
        (lambda s: s.assign(side="for"), "Every row of “side” says “for”"),
        (lambda s: s[s["side"] != "against"], "No value counts as Supporters or as Opponents"),
        (lambda s: s.assign(why=s["why"].where(s["side"] == "for")), "Opponents has an answer"),
    ],
)
def test_the_cause_is_in_the_pages_own_words(upload, change, cause):
    setup = upload(change(small_survey(80)))
    setup.do("choose_stance", value="side")
    assert cause in setup.text
    assert "--" not in setup.text


def test_another_question_gets_its_own_stance(upload):
    first, second = (small_survey(80, seed)[["side", "why"]].add_suffix(seed) for seed in (1, 2))
    setup = upload(first.join(second))
    setup.do("choose_answers", value="why1")
    setup.do("confirm_sides")
    setup.do("choose_answers", value="why2")
    assert (setup.options["stance"], setup.entry.draft.confirmed) == ("side2", False)


def test_each_sheet_keeps_its_draft(tmp_path):
    with pd.ExcelWriter(content := io.BytesIO(), engine="xlsxwriter") as book:
        small_survey(80).to_excel(book, sheet_name="Wave 1", index=False)
        small_survey(40).to_excel(book, sheet_name="Wave 2", index=False)
    setup = Setup(tmp_path, content.getvalue())
    setup.do("set_option", field="support_name", value="Backers")
    setup.do("confirm_sides")
    setup.do("turn_to_sheet", value="Wave 2")
    assert ("40 rows" in setup.text, setup.entry.draft.confirmed) == (True, False)
    setup.do("turn_to_sheet", value="Wave 1")
    assert (setup.options["support_name"], setup.entry.draft.confirmed) == ("Backers", True)


def test_nothing_is_downloaded_before_the_user_agrees(upload, monkeypatch):
    monkeypatch.setattr(model, "is_ready", lambda encoder=None: False)
    setup, started = upload(small_survey(80)), []
    monkeypatch.setattr(
        setup.site.jobs, "start", lambda _, options: started.append(options["read"])
    )
    setup.do("confirm_sides")
    assert model.DOWNLOAD_QUESTION in setup.text
    assert setup.do("start_fit")["refused"]
    setup.do("start_fit", download=True)
    setup.do("start_fit", read="words")
    assert started == ["meaning", "words"]
    assert not readiness.needs_download(setup.entry)


def test_ticked_questions_each_get_their_own_stance_and_sides(upload):
    parts = [small_survey(80, seed)[["side", "why"]].add_prefix(f"q{seed}_") for seed in (1, 2, 3)]
    survey = pd.concat(parts, axis=1)
    survey["q3_side"] = survey["q3_side"].map({"for": "Agree", "against": "Disagree"})
    setup = upload(survey)
    setup.do("choose_answers", value="q1_why")
    setup.do("set_option", field="read", value="words")
    setup.do("confirm_sides")
    for question in "q2_why", "q3_why":
        setup.do("tick_question", question=question, value=True)
    setup.do("give_side", stance="q1_side", stance_value="unsure", value="oppose")
    assert "Opponents: 'against' and 'unsure'" in setup.text  # the second follows the first
    assert setup.do("start_fit")["refused"]

    def fitted():
        setup.do("confirm_sides")
        settings = Settings(**readiness.ready_options(setup.entry))
        questions = each_question(drafts.table_of(setup.entry)[0], settings)
        return [(*one.text, one.stance, one.oppose) for one in questions]

    setup.do("give_side", stance="q2_side", stance_value="unsure", value="neither")
    assert fitted() == [
        ("q1_why", "q1_side", ("against", "unsure")),
        ("q2_why", "q2_side", ("against",)),
        ("q3_why", "q3_side", ("Disagree",)),
    ]
    setup.do("tick_question", question="q2_why", value=False)
    setup.do("choose_stance", question="q3_why", value="")
    assert fitted()[1:] == [("q3_why", None, ())]
