import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import precompute
from precompute.examples import demo
from tests.made_up import QUICK, small_survey

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """Keep the user's cache and library out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STANCETREE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("STANCETREE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STANCETREE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("STANCETREE_SHARED", ROOT.parent / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("the public data is not beside the checkout, nor at STANCETREE_SHARED")
    return folder


@pytest.fixture(scope="session")
def demo_study(tmp_path_factory):
    """Shared by many tests, so none may edit it: use `own_study` for that."""
    options = demo.OPTIONS | {"k": "2-8,12", "splits": 10, "shuffles": 19, "most_fits": 45}
    return precompute.fit(demo.demo_survey(), tmp_path_factory.mktemp("demo") / "study", **options)


@pytest.fixture
def own_study(demo_study, tmp_path):
    return precompute.Study(shutil.copytree(demo_study.folder, tmp_path / "own"))


@pytest.fixture
def fit(tmp_path):
    """A quick fit of a small survey, or of the given one."""

    def run(survey=None, out="study", **options):
        survey = small_survey() if survey is None else survey
        return precompute.fit(survey, tmp_path / out, **QUICK | options)

    return run


@pytest.fixture(scope="session")
def app():
    return [sys.executable, str(ROOT / "app.py")]


@pytest.fixture
def command(app, tmp_path):
    def run(*arguments, **options):
        words = [*app, *map(str, arguments)]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, **options)

    return run
