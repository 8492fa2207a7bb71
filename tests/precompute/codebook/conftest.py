import shutil

import pytest

import precompute
from tests.codebooks import teach_and_check
from tests.made_up import QUICK, small_survey


@pytest.fixture(scope="session")
def survey():
    return small_survey()


@pytest.fixture(scope="session")
def fitted(survey, tmp_path_factory):
    options = QUICK | {"k": "2-4", "label": "Theme"}
    return precompute.fit(survey, tmp_path_factory.mktemp("codebook") / "study", **options)


@pytest.fixture
def study(fitted, tmp_path):
    """Read by words, with no codebook yet."""
    return precompute.Study(shutil.copytree(fitted.folder, tmp_path / "copy"))


@pytest.fixture
def checked(study, survey):
    """With a code for each planted theme, 40 answers taught and 40 checked."""
    teach_and_check(study, survey)
    return study
