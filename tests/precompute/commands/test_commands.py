import gc
import os
import shlex
import socket
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

import precompute
from dashboard.commands import stancetree
from precompute import options
from precompute.commands.console import run
from precompute.prose.methods import command as as_command
from tests.made_up import QUICK_FLAGS, small_survey
from tests.worked import corrected, two_questions


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `stancetree` in this process, which spares each call the start of an interpreter."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["stancetree", *map(str, arguments)])
        try:
            run(stancetree)
            status = 0
        except SystemExit as exit:
            status = exit.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    yield call
    gc.enable()  # which `serve` turns off while it starts


def test_fit_export_score_report_and_scale(command, tmp_path):
    small_survey().to_csv(tmp_path / "s.csv.gz", index=False)
    fitted = command("fit", "s.csv.gz", *QUICK_FLAGS, "--covariate", "area", "--out", "study")
    assert fitted.returncode == 0, fitted.stderr
    assert "left out:" in fitted.stderr
    assert "Fitting the topics" in fitted.stderr
    assert command("export", "study", "--to", "tables", "--k", "3").returncode == 0
    assert command("score", "study", "s.csv.gz", "--k", "3", "--to", "new.csv").returncode == 0
    assert list(pd.read_csv(tmp_path / "new.csv")) == list(
        pd.read_csv(tmp_path / "tables/shares_k3.csv")
    )
    assert command("report", "study", "--to", "r.html").returncode == 0
    assert (
        command(
            "scale", "wordfish", "s.csv.gz", "--text", "why", "--pool", "area", "--out", "places"
        ).returncode
        == 0
    )
    assert "is a scaling study" in command("report", "places", "--to", "r.html").stderr
    assert command("export", "places", "--to", "tables").returncode == 0
    assert pd.read_csv(tmp_path / "tables/positions.csv")["kind"].value_counts()["text"] == 3


def test_two_questions_through_a_dry_run_an_update_an_export_and_a_score(command, tmp_path):
    two_questions().to_csv(tmp_path / "s.csv", index=False)
    corrected(two_questions()).to_csv(tmp_path / "new.csv", index=False)
    flags = [word if word != "--text" else "--question" for word in QUICK_FLAGS]
    fitted = command("fit", "s.csv", *flags, "--question", "else", "--out", "survey")
    assert fitted.returncode == 0, fitted.stderr
    assert "for 'else'" in fitted.stderr
    before = precompute.Study("survey").manifest
    assert "30 added, 10 removed" in command("update", "survey", "new.csv", "--dry-run").stdout
    assert precompute.Study("survey").manifest == before
    said = command("update", "survey", "new.csv", "--group-by", "area").stderr
    assert said.index("30 added, 10 removed") < said.index("Fitting the topics")
    command("export", "survey", "--question", "else", "--to", "tables", "--k", "3")
    command("score", "survey", "new.csv", "--question", "else", "--k", "3", "--to", "scores.csv")
    exported, scored = (pd.read_csv(name) for name in ("tables/shares_k3.csv", "scores.csv"))
    both = exported.merge(scored, on="id")
    assert len(both) == len(exported) > 150
    assert both["3a_x"].tolist() == pytest.approx(both["3a_y"].tolist(), abs=1e-3)
    wrong = command("export", "survey", "--question", "how", "--to", "tables")
    assert (wrong.returncode, "It has 'why' and 'else'" in wrong.stderr) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="reads the command as a POSIX shell does")
def test_the_shown_command_gives_the_same_settings(command, fit, tmp_path):
    small_survey().rename(columns={"why": "Why; $HOME `it's` so?"}).to_csv(
        tmp_path / "my file.csv", index=False
    )
    study = fit(
        tmp_path / "my file.csv",
        text="Why; $HOME `it's` so?",
        phrase="public transport",
        keep_unfinished=True,
        k="2,4",
    )
    assert command(*shlex.split(as_command(study.settings, "my file.csv"))[1:]).returncode == 0
    assert precompute.Study(tmp_path / "my-study").settings == study.settings


def test_on_windows_the_shown_command_is_quoted_for_powershell(monkeypatch):
    monkeypatch.setattr(options, "os", SimpleNamespace(name="nt"))
    assert options.quote("survey.csv") == "survey.csv"
    assert options.quote("$HOME it's ‘so’") == "'$HOME it''s ‘‘so’’'"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "none.csv", *QUICK_FLAGS, "--out", "s"], "There is no file 'none.csv'"),
        (["fit", "s.csv", *QUICK_FLAGS, "--splits", "many", "--out", "s"], "--splits 'many'"),
        (
            ["fit", "s.csv", *QUICK_FLAGS, "--covariate", "aera", "--out", "s"],
            "The nearest are 'area'",
        ),
        (["fit", "s.csv", *QUICK_FLAGS, "--jobs", "0", "--out", "s"], "--jobs"),
        (["fit", "s.csv", "--txt", "why", "--out", "s"], "--text"),
        (["serve", "."], "is not a study"),
        (["export", "nowhere", "--to", "t"], "is not a study"),
    ],
)
def test_a_mistake_ends_with_status_2_and_a_line_or_two(command, tmp_path, arguments, message):
    small_survey().to_csv(tmp_path / "s.csv", index=False)
    done = command(*arguments)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert not (tmp_path / "s").exists()


def test_a_port_in_use(command, fit):
    study = fit()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = command("serve", study.folder, "--no-browser", "--port", taken.getsockname()[1])
    assert (done.returncode, "is in use" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import app", "pandas numba dash"),
        ("from precompute import *", "dash plotly rpy2 distributed torch"),
    ],
)
def test_what_an_import_leaves_unloaded(pytestconfig, code, absent):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"import sys\n{code}\nprint(*sys.modules)"],
        cwd=pytestconfig.rootpath,
        text=True,
    )
    assert not set(absent.split()) & set(loaded.split())


def test_the_example_in_the_python_docs_runs(pytestconfig, tmp_path, monkeypatch):
    page = (pytestconfig.rootpath / "docs" / "python.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0], {})
    assert "Clean air" in set(pd.read_csv("tables/topics.csv")["name"])
