import shutil

import numpy as np
import pytest

import precompute
from precompute import Study, UserError, codebook
from precompute.codebook.coding import code_coding
from precompute.codebook.workspace import has_codebook, workspace
from tests.codebooks import decisions, teach_and_check
from tests.made_up import QUICK, small_survey

SECOND = small_survey(seed=2)


@pytest.fixture(scope="module")
def two_questions(survey, tmp_path_factory):
    folder, both = tmp_path_factory.mktemp("two") / "survey", survey.assign(how=SECOND["why"])
    precompute.fit(both, folder, **QUICK | {"text": (), "question": ["why", "how"], "k": 2})
    teach_and_check(Study(folder), survey, taught=90)
    return folder


@pytest.fixture
def questions(two_questions, tmp_path):
    folder = shutil.copytree(two_questions, tmp_path / "survey")
    return Study(folder), Study(folder, "how")


def names(study):
    return workspace(study).book.names


def test_each_question_has_its_own_codebook_and_its_own_undo(questions):
    first, second = questions
    assert not has_codebook(second)
    before = names(first)
    codebook.draft_from_topics(second, 2)
    codebook.add_code(first, "Buses")
    codebook.undo(second)
    assert (names(first), names(second)) == ([*before, "Buses"], [])


def test_a_shared_codebook_starts_from_the_other_coder_but_not_its_check(questions):
    first, second = questions
    codebook.share_codebook(second, "why")
    coding = code_coding(second)
    assert names(second) == names(first) and not decisions(second) and coding.check is None
    given = codebook.coded_table(second)["codes"]
    assert np.mean([theme in c for theme, c in zip(SECOND["Theme"], given, strict=True)]) > 0.8
    with pytest.raises(UserError, match="already"):
        codebook.share_codebook(first, "how", replace=True)


def test_a_code_added_or_split_in_one_question_finds_its_answers_in_the_other(questions, survey):
    def themes_under(code):
        coding = code_coding(second)
        return SECOND["Theme"][coding.rows[coding.members[:, coding.place(code)]]]

    first, second = questions
    codebook.share_codebook(second, "why")
    planted = {name: np.flatnonzero(survey["Theme"] == name) for name in ("air", "cost", "trust")}
    codebook.merge_codes(first, ["air", "cost"])
    codebook.split_code(first, "air", [("Fumes", planted["air"]), ("Price", planted["cost"])])
    codebook.add_code(first, "Doubt", positions=planted["trust"])
    for code, theme in {"Fumes": "air", "Price": "cost", "Doubt": "trust"}.items():
        assert np.mean(themes_under(code) == theme) > 0.6


def test_a_change_to_shared_codes_reaches_both_until_one_starts_again(questions):
    first, second = questions
    codebook.share_codebook(second, "why")
    codebook.code_answer(second, 0, ["trust"])
    codebook.merge_codes(first, ["cost", "trust"], name="Money")
    codebook.add_code(second, "Buses")
    assert names(first) == names(second) and "Buses" in names(first)
    assert decisions(second) == {"R0001": "Money"}
    assert codebook.undo(first) == "adding 'Buses'" and "Buses" not in names(second)

    codebook.code_answer(second, 1, ["Money"])
    with pytest.raises(UserError, match="shares these codes has been worked on"):
        codebook.undo(first)
    kept = names(second)
    codebook.draft_from_topics(first, 2, replace=True)
    codebook.add_code(first, "Trams")
    assert names(second) == kept and len(decisions(second)) == 2
