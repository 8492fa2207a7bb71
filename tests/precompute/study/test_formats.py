"""Studies as earlier versions wrote them. Both are of made-up surveys, and are never made again."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import precompute
from dashboard.slides import story_slides
from precompute import Study, codebook
from precompute.edits.topics import unmatched
from precompute.explore import quotes
from precompute.sharing import HIDDEN, shared
from precompute.study.meaning import answer_vectors
from tests.pages import draw, draw_everything
from tests.worked import work_in

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def first_format(tmp_path):
    return Study(shutil.copytree(STORED / "format-1", tmp_path / "old"))


def assert_work_of_first_format(study):
    assert study.topics(3).query("named")[["name", "theme"]].to_numpy().tolist() == [
        ["A kept name", "A theme"]
    ]
    assert len(quotes.pinned(study, 3)) == 1
    hidden = study.rows["text"][shared(study).answers == HIDDEN]
    assert hidden.str[:25].tolist() == ["Because bills already eat"]
    assert "A kept title" in [slide.title for slide in story_slides(draw(study, "/")[0])]


def file_of(study):
    """The survey that the study was fitted to, as far as the study holds it."""
    rows = study.rows[["id", "text", "stance_value"]].set_axis(["id", "why", "side"], axis=1)
    labels = study.table("labels").dropna().idxmax(axis=1).rename("Theme")
    return pd.concat([rows, study.covariates, study.table("time"), labels], axis=1)


def test_the_first_format_opens_whole_and_takes_a_codebook(first_format):
    first_format.check()
    assert_work_of_first_format(first_format)
    charts = draw_everything(first_format)
    assert {"tree", "map", "heldout", "specificity", "trend", "label-words"} <= set(charts)
    assert len(dict(precompute.tables(first_format))["verdicts"]) == 10
    codebook.draft_from_topics(first_format, 3)
    assert "A kept name" in set(precompute.reasons(first_format, 3, kind="codes")["name"])
    assert Study(first_format.folder).manifest == Study(STORED / "format-1").manifest


def test_the_first_format_takes_a_group_as_it_is_and_then_a_corrected_file(first_format):
    file = file_of(first_format).assign(half=lambda rows: rows.index % 2)
    grouped = precompute.update(first_format, file, group_by="half")
    assert np.array_equal(grouped.model(3).shares, Study(STORED / "format-1").model(3).shares)
    assert len(precompute.effects(grouped, 3, "half")) == 3 * 2
    assert_work_of_first_format(grouped)
    corrected = precompute.update(grouped, file.drop(index=[50, 51]))
    assert (corrected.manifest.format, len(corrected.rows), unmatched(corrected)) == (2, 98, [])
    assert_work_of_first_format(corrected)


def test_the_second_format_opens_whole(tmp_path):
    """It has the work of `tests.worked.work_on`, done before an update of its file."""
    survey = shutil.copytree(STORED / "format-2", tmp_path / "survey")
    work, first, second = work_in(survey), Study(survey), Study(survey, "else")
    assert (work["label"], ("trust", "Thank you") in work["slides"]) == (True, True)
    for study in first, second:
        study.check()
        name = study.question_name
        assert work[name] == {
            "names": {(f"{name} 3{letter}", f"Theme of 3{letter}") for letter in "abc"},
            "pinned": [("The charge would clear the air", "Die Luft")],
            "hidden": ["My neighbour at the corner sho"],
            "taught": ["Traffic fumes in the high stre"],
        }
        assert precompute.reasons(study, 3, kind="codes")["checked"].max() > 0
    assert (answer_vectors(first).shape, answer_vectors(second)) == ((len(first.rows), 384), None)
    assert list(first.covariates) == ["area", "age"]
    assert "Thank you" in [slide.title for slide in story_slides(draw(first, "/")[0])]
    assert {"tree", "heldout"} <= {*draw(first, "/")[0].charts, *draw(first, "/quality")[0].charts}
