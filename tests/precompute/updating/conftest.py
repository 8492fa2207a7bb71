import shutil

import pytest

import precompute
from tests.worked import OPTIONS, two_questions, work_on


@pytest.fixture(scope="package")
def worked(tmp_path_factory):
    """A survey with work of every kind in it. No test may change it: use `survey` for that."""
    folder = tmp_path_factory.mktemp("worked") / "survey"
    precompute.fit(two_questions(), folder, **OPTIONS, covariate="area")
    work_on(folder)
    return folder


@pytest.fixture
def survey(worked, tmp_path):
    return shutil.copytree(worked, tmp_path / "survey")
