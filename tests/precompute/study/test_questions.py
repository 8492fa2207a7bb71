from urllib.parse import urlencode

import pandas as pd
import pytest

import precompute
from precompute import Study, UserError
from precompute.explore.effects import all_variables
from precompute.prose.sentences import percent
from precompute.study.notes import edit_notes
from precompute.study.questions import further_folder
from tests.made_up import QUICK, small_survey
from tests.pages import draw, text_of

SURVEY = small_survey().assign(**{"What else?": small_survey(seed=2)["why"]})


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    """Two questions, whose codebooks have one name in common."""
    folder = tmp_path_factory.mktemp("questions") / "survey"
    questions = ["why", "What else?"]
    precompute.fit(SURVEY, folder, **QUICK | {"text": (), "question": questions, "k": 3})
    for question in questions:
        study = Study(folder, question)
        precompute.label_topic(study, "3a", "Air")
        precompute.label_topic(study, "3b", f"Only in {question}")
        precompute.codebook.draft_from_topics(study, 3)
    return folder


def test_a_question_is_opened_by_its_column(survey):
    second = Study(survey, "what else?")
    assert second.questions == Study(survey).questions == ["why", "What else?"]
    assert (second.question_name, second.survey) == ("What else?", survey)
    assert Study(second.folder, "why").folder == survey
    assert further_folder(survey, 3, "../a/b").name == "003-a-b"
    with pytest.raises(UserError, match=r"no question 'how'\. It has 'why' and 'What else\?'"):
        Study(survey, "how")


def test_the_title_is_the_surveys_and_names_are_each_questions(survey):
    first, second = Study(survey), Study(survey, "What else?")
    edit_notes(second.folder, lambda _: {"title": "Both", "hidden": ["0123"]})
    assert first.title == second.title == "Both"
    assert (first.notes.hidden, second.notes.hidden) == ((), ("0123",))
    assert [one.topics(3)["name"].iloc[1] for one in (first, second)] == [
        "Only in why",
        "Only in What else?",
    ]


def test_another_question_never_replaces_the_first(survey):
    with pytest.raises(UserError, match=r"holds the question 'why'.*--question Theme"):
        precompute.fit(SURVEY, survey, **QUICK | {"text": "Theme"})
    assert Study(survey).question_name == "why"


def test_one_questions_codes_are_groups_for_another(survey):
    second = Study(survey, "What else?")
    (by,) = (key for key, caption in all_variables(second).items() if caption == "“Air” in why")
    table = precompute.effects(second, 3, by).query("topic == '3a'").set_index("level")
    coded = dict(precompute.tables(survey))["coded"]
    mention = coded["row"][coded["codes"].str.split(";").map(lambda names: "Air" in names)]
    exported = dict(precompute.tables(second))
    shares = pd.concat([exported["shares_k3"], exported["neither_shares_k3"]])
    theirs = shares["3a"][shares["row"].isin(mention)]
    assert table.loc["Mention it", ["share", "base"]].tolist() == pytest.approx(
        [theirs.mean(), len(theirs)], abs=1e-6
    )
    charts = draw(second, "/effects?" + urlencode({"by": by, "question": "What else?"}))[0].charts
    assert "“Air” in why" in charts["level-means"].title


def test_shared_codes_stand_side_by_side_and_every_question_is_exported(survey, tmp_path):
    precompute.export(survey, tmp_path)
    own = [
        pd.read_csv(folder / "mentions.csv").query("name == 'Air'")["mentions"].iloc[0]
        for folder in (tmp_path, tmp_path / "002-what-else")
    ]
    across = pd.read_csv(tmp_path / "mentions_by_question.csv")
    assert across.query("name == 'Air'")["mentions"].tolist() == own
    assert across.query("name == 'Only in why'")["question"].tolist() == ["why"]
    drawn = draw(Study(survey), "/effects?tab=questions")[0].charts["by-question"]
    assert drawn.table.query("name == 'Air'")["share"].tolist() == pytest.approx(own)


def test_the_questions_page_shows_each_ones_reasons_and_one_by_anothers_codes(survey):
    first, second = Study(survey), Study(survey, "What else?")
    said = " ".join(text_of(first, "/questions").split())
    for study in first, second:
        mentions = (
            dict(precompute.tables(study))["mentions"]
            .drop_duplicates("name")
            .set_index("name")["mentions"]
        )
        name = f"Only in {study.question_name}"
        assert f"{name} {percent(mentions[name])}" in said
    (chart,) = draw(first, "/questions", read_only=True)[0].charts.values()
    assert "“Air” in What else?" in chart.title
    assert set(chart.table["level"]) == {"Mention it", "Do not"}
