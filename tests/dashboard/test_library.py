"""The user's studies and their jobs."""

import io
import subprocess
import sys

import pytest
from click.testing import CliRunner

from components.markup import components_in, to_html
from dashboard import drafts, readiness, server
from dashboard.actions import ACTIONS, perform
from dashboard.commands import stancetree
from dashboard.jobs import Jobs
from dashboard.library import Job, Library
from dashboard.pages import all_pages
from dashboard.routing import draw
from dashboard.view import Site, View
from tests.made_up import small_survey

SURVEY = small_survey().drop(columns="side").to_csv(index=False).encode()


@pytest.fixture
def site(tmp_path):
    all_pages()
    return Site(Library(tmp_path / "studies", first="demo"))


def do(site, address, name, /, **arguments):
    return perform(View(site, address), ACTIONS[name], **arguments)


def upload(site):
    outcome = do(site, "/home", "upload_survey", name="s.csv", content=io.BytesIO(SURVEY))
    return site.library.entry(outcome["go"]["study"])


def test_two_uploads_of_one_file_are_told_apart(site):
    upload(site), upload(site)
    controls = list(components_in(draw(View(site, "/home")).page))
    names = {one.value for one in controls if type(one).__name__ == "TextInput"}
    questions = {getattr(one, "data-confirm", "").split("”")[0] for one in controls} - {""}
    assert names == {"s.csv", "s.csv (2)"}
    assert questions == {"Delete “s.csv", "Delete “s.csv (2)"}


def test_a_deleted_demo_stays_deleted_and_the_address_shows_the_studies(tmp_path, monkeypatch):
    sites = []
    monkeypatch.setenv("STANCETREE_HOME", str(tmp_path))
    monkeypatch.setattr(Jobs, "start", lambda *_: None)
    monkeypatch.setattr(server, "listen", lambda *_: None)
    monkeypatch.setattr(server, "serve", lambda site, *_: sites.append(site))

    def studies_at_start(*arguments):
        CliRunner().invoke(stancetree, arguments, catch_exceptions=False)
        return [entry.id for entry in sites[-1].library.entries()]

    assert studies_at_start() == ["demo"]
    all_pages()
    do(sites[-1], "/home", "delete_study", id="demo")
    assert studies_at_start() == []
    assert "Drop a survey file" in to_html(draw(View(sites[-1], "/")).page)
    assert studies_at_start("--example", "demo") == ["demo"]


def test_resume_runs_the_settings_on_the_screen(site, monkeypatch):
    entry, started = upload(site), []
    monkeypatch.setattr(Jobs, "start", lambda _, entry, options: started.append(options))
    drafts.change(entry, "read", "words")
    entry.save(Job(options=readiness.ready_options(entry), state="cancelled"))
    drafts.change(entry, "seed", "77")
    assert do(site, f"/?study={entry.id}", "resume_fit") == {}
    assert started[0]["seed"] == 77


def test_a_cancelled_refit_can_be_abandoned(site, own_study):
    entry = upload(site)
    own_study.folder.rename(entry.folder)
    entry.save(Job(options={}, state="cancelled"))
    address = f"/?study={entry.id}"
    assert "Keep the earlier results" in to_html(draw(View(site, address)).banner)
    do(site, address, "abandon_fit")
    assert draw(View(site, address)).banner is None


def test_a_refit_starts_while_the_finished_fits_process_is_still_exiting(site):
    entry, lingers = upload(site), [sys.executable, "-c", "import sys; sys.stdin.read()"]
    entry.save(Job(options={"k": "2-4"}, state="done"))
    site.jobs.running[entry.id] = finished = subprocess.Popen(lingers, stdin=subprocess.PIPE)
    site.jobs.start(entry, {"k": "2-3"})
    assert (finished.poll(), entry.job.options) == (0, {"k": "2-3"})
    site.jobs.cancel(entry)


def test_starting_the_same_fit_twice_starts_it_once(site):
    entry = upload(site)
    try:
        site.jobs.start(entry, {"text": "why"})
        first = site.jobs.running[entry.id]
        site.jobs.start(entry, {"text": "why"})
        assert site.jobs.running == {entry.id: first}
    finally:
        site.jobs.cancel(entry)
