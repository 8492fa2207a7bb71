import numpy as np
import pandas as pd
import pytest

from precompute import Study, UserError, codebook
from precompute.codebook.coding import code_coding, other_coding, theme_coding
from precompute.codebook.progress import progress
from precompute.codebook.tables import codes_in_topics
from precompute.codebook.workspace import has_codebook, workspace
from precompute.coding.estimator import estimate
from precompute.coding.topics import topic_coding
from tests.codebooks import decisions, saved, sheet_of, state, true_codes


def bases(study):
    return {code.name: code.basis for code in code_coding(study).categories}


def test_a_draft_has_the_topics_names_and_mostly_their_answers(study):
    codebook.draft_from_topics(study, 4)
    topics, codes = topic_coding(study, 4), code_coding(study)
    assert [one.name for one in codes.categories] == [one.name for one in topics.categories]
    assert codes.members[topics.members].mean() > 0.95
    assert set(bases(study).values()) == {"machine estimate, not checked"}
    leading = codes_in_topics(study, 4).drop_duplicates("topic")
    assert leading["name"].tolist() == [one.name for one in topics.categories]
    assert leading["part"].min() > 0.9


def test_a_second_draft_must_be_meant(checked):
    before = saved(checked)
    with pytest.raises(UserError, match="already has a codebook"):
        codebook.draft_from_topics(checked, 3)
    assert saved(checked) == before
    codebook.draft_from_topics(checked, 3, replace=True)
    assert not decisions(checked) and not len(workspace(checked).book.drawn)


def test_labels_become_codes_and_decisions(study, survey):
    codebook.draft_from_labels(study)
    expected = survey[survey["Theme"] != ""].set_index("id")["Theme"]
    given = decisions(study)
    assert given.keys() == set(expected.index)
    assert all(theme in given[id_] for id_, theme in expected.items())


def test_a_listed_code_starts_from_the_answers_like_its_definition(study, survey):
    codes = {"name": ["Air", "Shops"], "definition": ["air pollution fumes", "shops customers"]}
    codebook.draft_from_list(study, pd.DataFrame(codes))
    coding = code_coding(study)
    themes = survey["Theme"].to_numpy()[coding.rows]
    assert [pd.Series(themes[column]).mode()[0] for column in coding.members.T] == [
        "air",
        "business",
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (" ", "needs a name"),
        ("a;b", "cannot be named"),
        ("None", "cannot be named"),
        (" AIR ", "Two codes"),
        ("x" * 201, "too long"),
    ],
)
def test_a_name_that_a_sheet_could_not_hold_is_refused(checked, name, message):
    before = saved(checked)
    with pytest.raises(UserError, match=message):
        codebook.add_code(checked, name)
    assert saved(checked) == before


def test_every_kind_of_step_is_undone_in_turn(study, survey):
    def split():
        parts = next(iter(codebook.split_options(study, "air").values()))
        codebook.split_code(study, "air", [(part.name, part.positions) for part in parts])

    def check():
        codebook.read_check(study, sheet_of(survey, codebook.draw_sample(study, 0)))

    steps = [
        lambda: codebook.draft_from_topics(study, 3),
        lambda: codebook.teach(study, sheet_of(survey, range(40))),
        lambda: codebook.code_answer(study, 50, ["air", "cost"]),
        lambda: codebook.recode(study, range(45, 60), add=["trust"], remove=["air"]),
        lambda: codebook.draw_sample(study, 25),
        check,
        lambda: codebook.edit_code(study, "cost", name="Price", definition="Too dear"),
        lambda: codebook.set_theme(study, ["Price", "trust"], "Against"),
        lambda: codebook.add_code(study, "Buses", positions=[3, 4]),
        lambda: codebook.merge_codes(study, ["Price", "trust"]),
        split,
        lambda: codebook.delete_codes(study, ["Price"]),
        lambda: codebook.draft_from_topics(study, 2, replace=True),
    ]
    states = []
    for step in steps:
        states.append(state(study))
        step()
        assert state(study) != states[-1]
        assert state(Study(study.folder)) == state(study)
    while states:
        codebook.undo(study)
        assert state(study) == state(Study(study.folder)) == states.pop()
    assert not has_codebook(study)
    with pytest.raises(UserError, match="nothing to undo"):
        codebook.undo(study)


def test_a_persons_decision_stands_against_the_coder(checked, survey):
    position = int(np.flatnonzero(survey["Theme"] == "air")[-1])
    codebook.code_answer(checked, position, ["business", "trust"])
    assert decisions(checked)[survey["id"][position]] == "business;trust"


def test_a_list_is_recoded_at_once_but_never_overrules_a_check(checked, survey):
    drawn = workspace(checked).book.drawn[-1]
    position = workspace(checked).answers.positions[drawn]
    code = next(name for name in ("air", "cost") if name not in true_codes(survey, position))
    said = codebook.recode(checked, [position, 0, 1], add=[code])
    assert "to 2 answers" in said and "stands for 1 answer" in said
    has_it = [code in decisions(checked)[survey["id"][row]] for row in (position, 0, 1)]
    assert has_it == [False, True, True]


def test_merged_codes_keep_their_checks_and_equal_their_theme(checked):
    codebook.set_theme(checked, ["air", "cost"], "Both")
    theme = theme_coding(checked)
    codebook.merge_codes(checked, ["air", "cost"], name="Both")
    merged = code_coding(checked)
    assert set(bases(checked).values()) == {"checked on 40 answers"}
    shares = (estimate(one).value[0, one.place("Both")] for one in (theme, merged))
    assert next(shares) == pytest.approx(next(shares), abs=0.04)


def test_an_added_code_is_unchecked_until_the_sample_is_read_for_it(checked, survey):
    codebook.add_code(checked, "Buses", definition="bus")
    assert bases(checked)["Buses"] == "machine estimate, not checked"
    assert bases(checked)["air"] == "checked on 40 answers"
    assert progress(workspace(checked).book).advice.endswith("of the sample for 'Buses'.")
    for position in codebook.draw_sample(checked, 0):
        bus = ["Buses"] * ("bus" in survey["why"][position])
        codebook.code_answer(checked, position, true_codes(survey, position) + bus, blind=True)
    assert bases(checked)["Buses"].startswith("checked on")


def test_a_split_asks_again_only_about_the_answers_that_had_the_code(checked, survey):
    parts = codebook.split_options(checked, "cost")["Into 2 groups of like answers"]
    codebook.split_code(checked, "cost", [(part.name, part.positions) for part in parts])
    assert {bases(checked)[part.name] for part in parts} == {"machine estimate, not checked"}
    assert set(survey["Theme"][codebook.draw_sample(checked, 0)]) == {"cost"}


def test_other_holds_what_no_code_covers_and_suggests_the_missing_code(study, survey):
    sheet = sheet_of(survey, range(120)).replace({"codes": {"air": "none"}})
    codebook.teach(study, sheet)
    missing = survey["Theme"].isin(["air", ""]).mean()
    assert estimate(other_coding(study)).value[0, 0] == pytest.approx(missing, abs=0.1)
    largest = codebook.suggested_codes(study, 2)[0]
    assert survey["Theme"][largest.positions].mode()[0] == "air"


def test_the_advice_leads_from_a_draft_to_the_results(study, survey):
    def stage():
        return progress(workspace(study).book).stage

    stages = [stage()]
    for step in (
        lambda: codebook.draft_from_topics(study, 2),
        lambda: codebook.teach(study, sheet_of(survey, range(20))),
        lambda: codebook.teach(study, sheet_of(survey, range(100))),
        lambda: codebook.read_check(study, sheet_of(survey, codebook.draw_sample(study, 30))),
    ):
        step()
        stages.append(stage())
    assert stages == ["draft", "edit", "teach", "check", "use"]
