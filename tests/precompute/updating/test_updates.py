import shutil
from pathlib import Path

import numpy as np
import pytest

import precompute
from precompute import Study, UserError
from precompute.codebook import sample
from precompute.codebook.workspace import workspace
from precompute.edits.quotes import mark_quote
from precompute.edits.topics import unmatched
from precompute.meaning import encoder
from precompute.run.training import Training
from precompute.sharing import HIDDEN, quote_keys, shared
from precompute.story.editing import edit_quote
from precompute.study.writer import Writer
from tests.worked import (
    HIDDEN_ROW,
    OWN_ANSWERS,
    PINNED,
    QUESTIONS,
    REWORDED,
    corrected,
    two_questions,
    work_in,
)

NO_STANCE = {"stance": None, "support": (), "oppose": ()}  # which makes a fit half as long
FILE = two_questions()
NEW = corrected(FILE)


def questions(survey):
    return [Study(survey, name) for name in Study(survey).questions]


def main_topics(study):
    """The name of each fitted respondent's main topic."""
    model, names = study.model(3), study.topics(3).set_index("index")["name"]
    return names[model.shares.argmax(axis=1)].set_axis(study.rows["id"][model.rows])


@pytest.fixture
def no_fits(monkeypatch):
    """Called once a study is there: from then on, fitting topics fails the test."""
    return lambda: monkeypatch.setattr(Training, "fit", lambda *_: pytest.fail("fitted topics"))


def test_a_changed_file_keeps_all_the_work_in_every_question(worked, survey):
    said = []
    # Only one question is named, and the other keeps up.
    precompute.fit(NEW, survey, question="why", on_change=said.append)
    assert "30 added, 10 removed, 4 changed" in said[0]
    assert work_in(survey) == work_in(worked)
    for before, after in zip(questions(worked), questions(survey), strict=True):
        assert after.rows["id"].tolist() == NEW["id"].tolist()
        assert (after.settings, after.manifest.continued) == (before.settings, True)
        old, new = main_topics(before).align(main_topics(after), join="inner")
        assert (old == new).mean() > 0.85
        space, ids = workspace(after), after.rows["id"].to_numpy()
        offered_again = ids[space.answers.positions[space.book.reworded]]
        assert f"p1-{REWORDED}" in offered_again
        waiting = ids[space.answers.positions[sample.waiting(space.book)]]
        assert any(id.startswith("p7-") for id in waiting)
        assert len(list(after.folder.glob("results-*"))) == 1


def test_the_earlier_file_can_be_put_back(worked, survey):
    precompute.update(survey, FILE[100:])
    precompute.update(survey, FILE)
    assert work_in(survey) == work_in(worked)
    checked = (len(sample.counted(workspace(folder).book)) for folder in (worked, survey))
    assert next(checked) <= next(checked)


def test_a_wave_in_its_own_file_is_added_and_can_be_the_time(worked, survey):
    wave = two_questions(120, seed=3)
    with pytest.raises(UserError, match="give the earlier file together with it"):
        precompute.update(survey, wave)
    study = precompute.update(survey, [FILE, wave], time="wave")
    assert work_in(survey) == work_in(worked)
    assert list(precompute.trends(study, 3)["period"].unique()) == ["Wave 1", "Wave 2"]


def test_without_an_id_an_edited_answer_stays_hidden_and_an_excerpt_obeys_the_edit(fit):
    study = fit(FILE, id=None, covariate="age", k=2, **NO_STANCE)
    keys = quote_keys(study)
    mark_quote(study, keys[HIDDEN_ROW], "hidden")
    edit_quote(study, keys[PINNED], excerpt="outside our school", translation="Die Luft")
    edited = FILE.replace({"why": {"neighbour": "neighbor", "our school": "[place]"}}, regex=True)
    assert precompute.differences(study, edited).changed_in == {"why": 2}
    edited.loc[HIDDEN_ROW, "age"] += 1
    assert precompute.differences(study, edited).removed == 1
    study = precompute.update(study, edited)
    assert shared(study).answers[HIDDEN_ROW] == HIDDEN
    edit = study.notes.quote_edits[quote_keys(study)[PINNED]]
    assert (edit.excerpt, edit.translation) == ("", "Die Luft")


def test_without_an_id_a_decision_on_an_edited_answer_is_offered_again(fit):
    study = fit(FILE, id=None, k=2, **NO_STANCE)
    precompute.codebook.draft_from_topics(study, 2)
    precompute.codebook.code_answer(study, REWORDED, ["c1"])
    precompute.update(study, FILE[::-1])
    space = workspace(precompute.update(study, NEW))
    (again,) = np.flatnonzero(space.book.reworded)
    assert space.answers.texts[again] == f"{OWN_ANSWERS[REWORDED]}, I think"


def test_a_stance_value_that_the_correction_removes_is_no_obstacle(fit):
    typo = FILE.assign(side=FILE["side"].mask(FILE.index == 0, "fro"))
    study = precompute.update(fit(typo, support=["for", "fro"], k=2), FILE)
    assert study.settings.support == ("for",)


def test_a_name_follows_its_people_though_every_word_changes(fit):
    in_code = FILE["why"].str.lower().str.translate(str.maketrans("aeiou", "uoaei"))
    study = fit(FILE.assign(words=FILE["why"]), k=3, clean_text="words", **NO_STANCE)
    precompute.label_topic(study, "3a", "Mine")
    before = main_topics(study) == "Mine"
    study = precompute.update(study, FILE.assign(words=in_code))
    assert not unmatched(study)
    old, new = before.align(main_topics(study) == "Mine", join="inner")
    assert (old == new).mean() > 0.9


def test_afresh_gives_the_topics_of_a_first_fit(fit):
    study = precompute.update(fit(FILE, k=3, **NO_STANCE), NEW)
    first = fit(NEW, "first", k=3, **NO_STANCE)
    assert not np.array_equal(study.model(3).fit.beta, first.model(3).fit.beta)
    study = precompute.update(study, NEW, afresh=True)
    assert np.array_equal(study.model(3).fit.beta, first.model(3).fit.beta)
    assert not study.manifest.continued


def test_only_new_passages_are_encoded_even_with_an_empty_cache(fit, tmp_path, monkeypatch):
    if not precompute.meaning.model.is_ready():
        pytest.skip("needs the language model")
    study = fit(FILE[:60], k=2, read="meaning", **NO_STANCE)
    monkeypatch.setenv("STANCETREE_CACHE", str(tmp_path / "another computer"))
    encoded, encode = [], type(encoder.load()).encode
    monkeypatch.setattr(
        type(encoder.load()),
        "encode",
        lambda self, texts, *more: encoded.extend(texts) or encode(self, texts, *more),
    )
    file = FILE[:60].replace(OWN_ANSWERS[0], "Parking is too dear")
    precompute.update(study, file)
    words = " ".join(encoded).lower()
    assert "parking is too dear" in words
    assert not [text for text in file["why"][1:] if len(text) > 30 and text.lower() in words]


@pytest.mark.parametrize("setting", ["group_by", "covariate"])
def test_another_column_fits_no_topic_in_a_mailed_study(
    worked, survey, empty_cache, no_fits, setting
):
    no_fits()
    precompute.update(survey, FILE.assign(pets=FILE.index % 2), **{setting: "pets"})
    assert work_in(survey) == work_in(worked)
    for before, after in zip(questions(worked), questions(survey), strict=True):
        assert np.array_equal(after.model(3).shares, before.model(3).shares)
        assert list(after.covariates) == ["area", "pets"]
        assert len(after.model(3).fit.gamma) == len(before.model(3).fit.gamma) + (
            setting == "covariate"
        )
        table = precompute.effects(after, 3, "pets").query("topic == '3a'")
        model, index = after.model(3), after.topics(3)["index"].iloc[0]
        rows, shares = np.r_[model.rows, model.others], np.r_[model.shares, model.other_shares]
        means = [shares[rows % 2 == pets, index].mean() for pets in (0, 1)]
        assert table["share"].tolist() == pytest.approx(means)


def test_a_covariate_after_an_update_keeps_the_continued_topics(survey, empty_cache, no_fits):
    topics = precompute.update(survey, NEW).model(3).fit.beta
    no_fits()
    study = precompute.update(survey, NEW, covariate="age")
    assert (np.array_equal(study.model(3).fit.beta, topics), study.manifest.continued) == (
        True,
        True,
    )


def test_a_question_is_added_later_with_the_surveys_respondents(worked, survey):
    file = FILE.assign(third=FILE["why"][::-1].to_numpy())
    third = precompute.fit(file, survey, question="third")
    assert third.questions == [*QUESTIONS, "third"]
    settings = third.settings
    assert (settings.id, settings.covariate, settings.k, settings.stance) == (
        "id",
        ("area",),
        (3,),
        None,
    )
    assert len({study.manifest.checksum for study in questions(survey)}) == 1
    assert work_in(survey) == work_in(worked)


def test_a_mistake_in_the_second_question_leaves_the_first_as_it_was(survey):
    before = [study.manifest for study in questions(survey)]
    with pytest.raises(UserError, match="For the question 'else': No word is left"):
        precompute.update(survey, NEW.assign(**{"else": ""}))
    assert [study.manifest for study in questions(survey)] == before


CHANGES = {
    "a group": lambda survey: precompute.update(survey, FILE.assign(pets=0), group_by="age"),
    "a new file and question": lambda survey: precompute.fit(
        NEW.assign(third=NEW["why"]), survey, question="third"
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_kill_at_any_moment_leaves_one_file_and_all_the_work(
    worked, survey, tmp_path, monkeypatch, change
):
    """A kill leaves the folder as it is at that moment, so a copy of it stands for the kill."""
    moments, replace, rmtree = [], Path.replace, shutil.rmtree

    def keep_a_copy(path):
        # What is written inside a results folder shows only once a manifest names it.
        in_results = path.parent.name.startswith("results-")
        if survey in path.parents and not in_results and path.name != "progress.json":
            moments.append(shutil.copytree(survey, tmp_path / f"moment {len(moments)}"))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", lambda old, new: (replace(old, new), keep_a_copy(new)))
        patch.setattr(
            shutil, "rmtree", lambda path, **how: (rmtree(path, **how), keep_a_copy(path))
        )
        CHANGES[change](survey)
    work, files = work_in(worked), []
    for moment in moments:
        studies = questions(moment)
        (file,) = {study.manifest.checksum for study in studies}
        files.append(file)
        for study in studies:
            study.check()
        assert work_in(moment) == work
    old, new = (Study(folder).manifest.checksum for folder in (worked, survey))
    turn = files.index(new)
    assert files == [old] * turn + [new] * (len(files) - turn)
    for moment in moments[turn - 1], moments[turn]:
        assert list(moment.rglob("study.next.json"))
        CHANGES[change](moment)
        assert work_in(moment) == work
        assert [one.manifest.checksum for one in questions(moment)] == [new] * len(
            questions(survey)
        )
        assert len(list(moment.rglob("results-*"))) == len(questions(survey))
        assert not list(moment.rglob("study.next.json"))


def test_a_stopped_update_is_not_mistaken_for_the_next(worked, survey, monkeypatch):
    """The second question's next manifest is there, and the survey then turns to another file."""
    publish = Writer.publish

    def stop_before_the_turn(writer, complete=False):
        if complete and writer.folder == survey:
            shutil.copytree(survey, survey.with_name("killed"))
            raise KeyboardInterrupt
        publish(writer, complete)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Writer, "publish", stop_before_the_turn)
        precompute.update(survey, NEW)
    assert sorted(survey.rglob("results-*")) == sorted(
        survey / one.relative_to(worked) for one in worked.rglob("results-*")
    )
    killed = precompute.update(survey.with_name("killed"), FILE.assign(pets=0)).folder
    assert [len(study.rows) for study in questions(killed)] == [len(FILE)] * 2


def test_a_question_is_removed_only_if_no_work_goes_with_it(worked, survey):
    first, further = questions(survey)
    with pytest.raises(UserError, match="first question"):
        precompute.remove_question(survey, first.question_name)
    with pytest.raises(UserError, match=r"codebook, names of topics.*quotes"):
        precompute.remove_question(survey, further.question_name)
    assert work_in(survey) == work_in(worked)
    for path in survey / "codebook.jsonl", further.folder / "notes.json":
        path.unlink()
    notes = first.notes
    precompute.remove_question(survey, further.question_name)
    assert (first.questions, first.notes) == ([first.question_name], notes)
    assert list(survey.rglob("rows.parquet")) == [survey / first.manifest.results / "rows.parquet"]
