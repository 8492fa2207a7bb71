import numpy as np
import pandas as pd
import pytest

import precompute
from precompute import Study, UserError
from precompute.updating.matching import NOBODY, match_rows
from precompute.updating.records import Records
from precompute.updating.waves import read_waves
from tests.worked import corrected, two_questions


def records(ids, *answers):
    """Each letter stands for an answer: a long one, unless it is a capital."""
    texts = pd.DataFrame(
        {f"q{n}": [c * 20 if c.islower() else c for c in one] for n, one in enumerate(answers)}
    )
    ids = pd.Series(list(ids), dtype=str).replace("_", "")
    return Records(texts, texts[[]], ids, texts[[]])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (("123", "abc"), ("314", "xad"), [2, 0, NOBODY]),
        (("123", "aab"), ("24", "aa"), [1, NOBODY]),
        (("123", "abc"), ("12", "bc"), [1, 2]),
        (("11", "ab"), ("111", "cba"), [NOBODY, 1, 0]),
        (("___", "aab"), ("____", "baax"), [2, 0, 1, NOBODY]),
        (("___", "abc", "xyz"), ("___", "dbe", "xyz"), [0, 1, 2]),
        (("___", "abc", "xxz"), ("__", "de", "xx"), [NOBODY, NOBODY]),
        (("__", "ab", "xN"), ("__", "ac", "xN"), [0, NOBODY]),
    ],
    ids=[
        "by id",
        "another id with a common answer is another person",
        "ids numbered afresh",
        "one person in several waves",
        "by text",
        "by the other question",
        "not by an answer that several gave",
        "nor by a short one",
    ],
)
def test_who_is_who(old, new, expected):
    assert match_rows(records(*old), records(*new)).tolist() == expected


def test_people_with_the_same_short_answer_are_told_apart_by_their_background():
    old, new = records("___", "NNN"), records("___", "NNN")
    old.background = pd.DataFrame({"age": ["20", "30", "40"], "town": ["A", "B", "C"]})
    new.background = pd.DataFrame({"age": ["50", "31", "20"], "town": ["D", "B", "A"]})
    assert match_rows(old, new).tolist() == [NOBODY, 1, 0]


def test_what_differs_is_counted_and_said(worked):
    file = corrected(two_questions()).drop(columns="Theme").assign(region="North")
    file.loc[file["id"] == "p1-50", "side"] = "keen"
    file.loc[file["id"] == "p1-51", "area"] = "Moon"
    differences = precompute.differences(worked, file)
    assert (differences.added, differences.removed, differences.changed) == (30, 10, 6)
    assert differences.changed_in == {"why": 3, "else": 3, "side": 2, "area": 1}
    assert (differences.new_columns, differences.lost_columns) == (["region"], ["Theme"])
    assert "New values of 'side', which count as neither side: 'keen'" in str(differences)
    matched = differences.earlier_rows >= 0
    ids = Study(worked).rows["id"][differences.earlier_rows[matched]]
    assert ids.tolist() == file["id"][matched].tolist()


def test_a_file_saved_again_differs_in_nothing_and_a_weight_in_one_row(fit, tmp_path):
    file = two_questions().assign(w=np.random.default_rng(0).uniform(1, 9, 240).round(2))
    study = fit(file, weight="w", time="Date", covariate="age", id=None, k=2)
    file.to_excel(tmp_path / "again.xlsx", index=False)
    assert precompute.differences(study, tmp_path / "again.xlsx").same_rows
    file.loc[7, "w"] += 1
    assert precompute.differences(study, file).changed_in == {"w": 1}


@pytest.mark.parametrize(
    "change",
    [
        lambda file: file.assign(why=two_questions(seed=5)["why"], **{"else": "No"}),
        lambda file: file.drop(columns=["why", "else"]).assign(other=file["why"]),
    ],
    ids=["the same ids and columns", "other questions"],
)
def test_an_unrelated_file_is_refused_and_nothing_advises_deleting(survey, change):
    before = Study(survey).manifest
    with pytest.raises(UserError, match=r"of other data|has no column .why.") as refusal:
        precompute.update(survey, change(two_questions()))
    assert "delet" not in str(refusal.value).lower()
    assert Study(survey).manifest == before


def test_waves_are_lined_up_by_their_columns_names():
    first, second = two_questions(30), two_questions(20, seed=2)
    table = read_waves(
        [first, second.iloc[:, ::-1].rename(columns={"why": "Why"}).drop(columns="age")]
    )
    assert table["why"].tolist() == [*first["why"], *second["why"]]
    assert table["wave"].value_counts().to_dict() == {"Wave 1": 30, "Wave 2": 20}
    assert table.notices == ["table lacks 'age', so its rows are blank there."]
    with pytest.raises(UserError, match="would count twice"):
        read_waves([first, pd.concat([first, second])])


def test_waves_are_named_after_their_files_and_a_changed_cell_changes_their_checksum(tmp_path):
    paths = [tmp_path / "may.csv", tmp_path / "june.csv"]
    for seed, path in enumerate(paths):
        two_questions(20, seed=seed).to_csv(path, index=False)
    before = read_waves(paths)
    paths[1].write_text(paths[1].read_text().replace("p1-3,", "p1-333,"))
    assert before.name == "may.csv + june.csv"
    assert read_waves(paths).checksum != before.checksum
