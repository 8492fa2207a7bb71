"""The page that takes a changed file or another column. Its jobs run in this process here."""

import io
import re
from html import unescape

import pandas as pd
import pytest

import precompute
from components.markup import to_html
from dashboard import readiness
from dashboard.actions import ACTIONS, perform
from dashboard.job_work import carry_out
from dashboard.jobs import Jobs
from dashboard.library import Job, Library
from dashboard.pages import all_pages
from dashboard.routing import draw
from dashboard.updates import offered
from dashboard.view import Site, View
from tests.made_up import small_survey

FILE = small_survey(90).drop(columns=["side", "Date", "Theme"])
WAVE = small_survey(60, seed=2)[FILE.columns]
FILE["more"], WAVE["more"] = small_survey(90, seed=3)["why"], small_survey(60, seed=4)["why"]
NO_STANCE = {"stance": None, "support": (), "oppose": ()}


class User:
    def __init__(self, site):
        self.site, self.address = site, "/update?"

    def do(self, action, /, **arguments):
        return perform(View(self.site, self.address), ACTIONS[action], **arguments)

    def drop(self, survey, name, what="update"):
        content = io.BytesIO(survey.to_csv(index=False).encode())
        return self.do(f"upload_{what}", name=name, content=content)

    def reads(self, more=""):
        screen = draw(View(self.site, self.address + more))
        return unescape(re.sub(r"<[^>]*>", " ", to_html([screen.banner, screen.page])))

    @property
    def entry(self):
        return View(self.site, self.address).entry


@pytest.fixture(autouse=True)
def jobs_in_this_process(monkeypatch):
    def start(_, entry, options, files=()):
        entry.save(Job(options=options, files=list(files)))
        carry_out(entry)

    all_pages()
    monkeypatch.setattr(Jobs, "start", start)


@pytest.fixture
def recipient(fit, tmp_path):
    """Of a mailed study, whose file is not in the library."""
    return User(Site(Library(tmp_path / "library", fit(FILE, k=2, **NO_STANCE).folder)))


@pytest.fixture
def user(tmp_path):
    """Who has uploaded the file and fitted it."""
    user = User(Site(Library(tmp_path / "library")))
    user.address += f"study={user.drop(FILE, 'first.csv', 'survey')['go']['study']}"
    for field, value in {"read": "words", "k": "2", "splits": "0"}.items():
        user.do("set_option", field=field, value=value)
    user.do("start_fit")
    return user


def test_other_answers_under_settings_become_a_further_question(user):
    first = user.entry.study.question_name
    (other,) = {"why", "more"} - {first}
    user.do("choose_answers", value=other)
    user.do("start_fit")
    assert user.entry.study.questions == [first, other]


def test_a_wave_and_a_column_go_into_an_uploaded_study_and_its_next_refit(user):
    user.drop(WAVE, "second.csv")
    assert "second.csv holds other people's answers" in user.reads()
    user.do("add_wave")
    assert "60 added, 0 removed, 0 changed" in user.reads()
    assert "'Wave 1' and 'Wave 2'" in user.reads("&column=wave")
    assert len(user.entry.study.rows) == 90
    user.do("start_update", group_by="wave")
    assert user.entry.study.levels("wave").value_counts().tolist() == [90, 60]
    assert "The last update" in user.reads()
    assert readiness.ready_options(user.entry)["group_by"] == ["wave"]
    user.do("start_fit")
    assert (len(user.entry.study.rows), user.entry.study.manifest.edition) == (150, 1)


def test_a_mailed_study_takes_a_column_and_keeps_no_copy_of_the_file(recipient, tmp_path):
    assert "Drop a file that has the column" in recipient.reads()
    recipient.drop(WAVE, "other.csv")
    assert "drop table here first" in recipient.reads()
    assert recipient.do("start_update")["refused"]
    recipient.drop(FILE, "same.csv")
    assert recipient.do("start_update", covariate="area") == {"go": {"column": None}}
    assert list(recipient.entry.study.covariates) == ["area"]
    assert not list(tmp_path.rglob("*.csv"))
    assert [entry.id for entry in recipient.site.library.entries()] == ["served"]


def test_a_cancelled_update_is_resumed_as_an_update(recipient):
    recipient.drop(FILE[5:], "fewer.csv")
    recipient.entry.save(Job(options={}, files=offered(recipient.entry).files, state="cancelled"))
    assert "Choose another file" in recipient.reads()
    recipient.do("resume_fit")
    assert (len(recipient.entry.study.rows), recipient.entry.job.state) == (85, "done")


def test_an_update_that_fails_says_why_and_can_be_dropped(recipient, tmp_path):
    before = recipient.entry.study
    recipient.drop(FILE.drop(columns="id"), "no ids.csv")
    assert "Columns that are gone: 'id'" in recipient.reads()
    recipient.do("start_update")
    assert "no ids.csv has no column 'id'" in recipient.reads()
    recipient.do("withdraw_file")
    assert "no column" not in recipient.reads()
    assert (recipient.entry.study, list(tmp_path.rglob("*.csv"))) == (before, [])


def test_a_refit_does_not_undo_an_update_that_a_command_made(user, tmp_path):
    longer = pd.concat([FILE, WAVE.assign(id="W" + WAVE["id"])])
    longer.to_csv(tmp_path / "longer.csv", index=False)
    precompute.update(user.entry.folder, tmp_path / "longer.csv")
    user.do("start_fit")
    assert "updated to 'longer.csv'" in user.entry.job.error
    assert len(user.entry.study.rows) == len(longer)
    user.drop(longer, "longer.csv")
    user.do("start_update")
    user.do("start_fit")
    assert user.entry.job.state == "done"
    assert len(user.entry.study.rows) == len(longer)
