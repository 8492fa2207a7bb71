import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import precompute
from precompute import Study, codebook
from precompute.codebook import sample
from precompute.codebook.answers import Answers
from precompute.codebook.coding import code_coding
from precompute.codebook.matching import Matching
from precompute.codebook.queue import next_answers
from precompute.codebook.workspace import workspace
from precompute.coding.estimator import estimate
from tests.codebooks import decisions, sheet_of, state, teach_and_check
from tests.made_up import QUICK, small_survey


def answers(people):
    texts, size = list(people.values()), len(people)
    return Answers(np.arange(size), texts, np.full(size, "oppose"), np.ones(size), list(people))


@pytest.mark.parametrize(
    ("now", "unchanged", "changed"),
    [
        ({"c": "Too dear!", "b": "no", "a": "no"}, ["a", "b", "c"], []),
        ({"b": "no", "c": "too dear"}, ["b", "c"], []),
        ({"a": "fair", "b": "no", "c": "too dear"}, ["b", "c"], ["a"]),
        ({"x": "too dear", "y": "no", "z": "no"}, ["y", "z", "x"], []),
        ({"a": "too dear", "b": "no", "c": "fair"}, ["b", "a"], []),
    ],
    ids=["sorted", "removed", "reworded", "new ids", "words moved to another id"],
)
def test_answers_are_matched_by_id_or_else_by_text(now, unchanged, changed):
    keys, matching = answers({"a": "no", "b": "no", "c": "too dear"}).keys, Matching(answers(now))
    matching.learn(keys)
    ids = np.array(list(now))
    assert ids[matching.unchanged(keys)].tolist() == unchanged
    assert ids[matching.changed(keys)].tolist() == changed


@pytest.fixture
def refit(checked, fit):
    """Fits another file and gives it the codebook, with none of what `update` does after that."""

    def run(survey, **options):
        study = fit(survey, k=2, **options)
        shutil.copy(workspace(checked).journal.path, study.folder)
        return study

    return run


def test_a_refit_keeps_every_decision_and_percentage(checked, survey):
    before, shares = state(checked), estimate(code_coding(checked)).value
    again = precompute.fit(survey, checked.folder, **QUICK | {"k": 5, "seed": 3})
    assert state(again) == before
    assert estimate(code_coding(again)).value == pytest.approx(shares)


def test_without_ids_a_sorted_file_is_matched_by_text(checked, refit, survey):
    def by_text(study):
        table = codebook.coded_table(study).query("by == 'person'")
        return sorted(zip(study.rows["text"].iloc[table["row"] - 1], table["codes"], strict=True))

    study = refit(survey[::-1], id=None)
    assert by_text(study) == by_text(checked)
    assert code_coding(study).rests_on == "Checked on 40 answers."


def test_a_corrected_file_keeps_the_work_and_offers_reworded_answers_again(checked, survey):
    space = workspace(checked)
    drawn = space.answers.positions[space.book.drawn]
    taught, gone = np.setdiff1d(range(40), drawn)[:2]
    reworded = [taught, drawn[-1]]
    corrected = survey.copy()
    corrected.loc[reworded, "why"] = ["The buses are late", "The air is foul"]
    sent_out = sheet_of(survey, drawn[-2:]).assign(answer=survey["why"])
    before, corrected = decisions(checked), corrected.drop([gone, drawn[0]])
    precompute.update(checked, corrected.sample(frac=1, random_state=0))
    study = Study(checked.folder)
    lost = set(survey["id"][[*reworded, gone, drawn[0]]])
    assert decisions(study) == {id_: codes for id_, codes in before.items() if id_ not in lost}
    assert "Passed over 1 of its rows" in codebook.read_check(study, sent_out)
    assert "offer 2 answers again" in codebook.top_up(study)
    assert study.rows["text"].iloc[codebook.draw_sample(study, 0)].tolist() == ["The air is foul"]
    space = workspace(study)
    first = next_answers(space.book, space.describer.features, space.coded().values, 3)[0]
    assert space.answers.texts[first] == "The buses are late"
    codebook.code_answer(study, space.answers.positions[first], ["transit"])
    assert "offer 1 answer again" in codebook.top_up(Study(study.folder))


def test_a_new_wave_is_coded_and_sampled_at_the_same_rate(checked, refit, survey):
    wave = small_survey(120, seed=5).assign(id=lambda table: "W" + table["id"])
    both = pd.concat([survey, wave], ignore_index=True)
    study, rate = refit(both), len(workspace(checked).book.drawn) / len(survey)
    new = codebook.coded_table(study).merge(wave)
    assert np.mean([row.Theme in row.codes for row in new.itertuples()]) > 0.7
    assert code_coding(study).rests_on == "Checked on 40 answers, but not on 118 added since."

    assert "of the 118 answers added" in codebook.top_up(study)
    assert "added" not in codebook.top_up(study)
    more = codebook.draw_sample(study, 0)
    assert more.min() >= len(survey) and 0 <= len(more) - rate * 118 < 3
    assert set(study.stances[more]) == {"support", "oppose", "neither"}
    codebook.read_check(study, sheet_of(both, more[:3]))  # too few to speak for the wave
    assert len(sample.counted(workspace(study).book)) == len(workspace(checked).book.drawn)
    codebook.read_check(study, sheet_of(both, more))
    assert code_coding(study).rests_on == f"Checked on {40 + len(more)} answers."


def test_a_study_of_the_first_format_can_be_given_a_codebook(tmp_path):
    stored = Path(__file__).parents[1] / "study" / "stored" / "format-1"
    study = Study(shutil.copytree(stored, tmp_path / "old"))
    codebook.draft_from_topics(study, 3)
    assert workspace(study).book.names == study.topics(3)["name"].tolist()
    for position in codebook.draw_sample(study, 20):
        codebook.code_answer(study, position, ["c1"], blind=True)
    assert estimate(code_coding(study)).value[0] == pytest.approx([1, 0, 0], abs=0.25)


def test_a_study_without_sides_is_checked_too(fit, survey):
    study = fit(survey, k=2, stance=None, support=(), oppose=())
    teach_and_check(study, survey)
    coding = code_coding(study)
    truth = [np.mean(survey["Theme"] == code.name) for code in coding.categories]
    assert coding.rests_on == "Checked on 40 answers."
    assert estimate(coding).value[0] == pytest.approx(truth, abs=0.1)
