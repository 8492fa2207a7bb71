import io
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest

import precompute
from dashboard.slides import entries
from precompute import Study, codebook
from precompute.crosstabs.sheet import crosstab_workbook
from precompute.explore.codings import coding_of
from precompute.explore.questions import code_variables
from precompute.story.outline import role
from precompute.story.quotes import quotes_on
from tests.decks import do, view_of
from tests.made_up import QUICK, small_survey
from tests.pages import text_of

SURVEY = small_survey(300).assign(worry=small_survey(300, seed=2)["why"])
AT_WORRY = "/story?question=worry"


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("story") / "survey"
    precompute.fit(SURVEY, folder, **QUICK | {"text": [], "question": ["why", "worry"]})
    for question in "why", "worry":
        for code, name in ("3a", "Air"), ("3b", f"Only in {question}"), ("3c", "Cost"):
            precompute.label_topic(Study(folder, question), code, name)
    return folder


@pytest.fixture
def survey(fitted, tmp_path):
    return shutil.copytree(fitted, tmp_path / "survey")


def story(survey, address="/story"):
    return {entry.note.id: entry for entry in entries(view_of(Study(survey), address))}


def test_one_story_covers_each_question_and_is_the_same_from_either(survey):
    told = story(survey)
    assert list(told) == list(story(survey, AT_WORRY))
    assert [role(told[id].note) for id in told].count("ranking") == 2
    for id, question in ("ranking", "why"), ("ranking@worry", "worry"):
        (slide,) = told[id].slides
        assert slide.question == question and f"Only in {question}" in slide.body.labels
    points = told["summary"].slides[0].body.points
    assert [point.backing.partition(":")[0] for point in points] == ["why", "worry"]
    assert ("2", "open questions") in told["question"].slides[0].body.figures
    do(Study(survey), "save_group_field", field="question", of="worry", value="Worries")
    assert story(survey)["ranking@worry"].slides[0].question == "Worries"


def test_slides_keep_their_question_through_edits_and_a_changed_file(survey):
    do(
        Study(survey),
        "add_slide",
        AT_WORRY,
        subject={"show": "quotes", "category": "3b"},
        coding="topics-3",
    )
    do(Study(survey), "reword_slide", id="ranking@worry", field="takeaway", value="Mind this")
    added = list(story(survey))[-2]
    quote = quotes_on(story(survey)[added].slides)[0]
    do(Study(survey), "mark_slide_quote", question="worry", key=quote.key, mark="pinned", on=True)
    do(Study(survey), "translate_quote", question="worry", key=quote.key, value="In English")
    assert not Study(survey).notes.quote_edits and not Study(survey).notes.pinned
    do(Study(survey), "remake_story", "/story?k=2")
    before = story(survey)
    assert [len(before[id].slides[0].body.labels) for id in ("ranking", "ranking@worry")] == [2, 3]

    kept = SURVEY.drop(index=[place for place in range(8) if place != quote.position])
    more = SURVEY[:20].assign(id=[f"new-{number}" for number in range(20)])
    precompute.update(survey, pd.concat([kept, more]).sample(frac=1, random_state=0))
    after = story(survey)
    assert list(after) == list(before) and after["ranking@worry"].slides[0].takeaway == "Mind this"
    assert after["ranking@worry"].slides[0].footer != before["ranking@worry"].slides[0].footer
    assert "Only in worry" in after[added].slides[0].title
    assert "In English" in text_of(Study(survey), "/print")


def test_one_questions_codes_are_the_columns_of_anothers_crosstab(survey):
    why, worry = Study(survey), Study(survey, "worry")
    for study in why, worry:
        codebook.draft_from_topics(study, 3)
    (by,) = (key for key, caption in code_variables(worry).items() if caption == "“Cost” in why")
    do(why, "change_banner", "/crosstabs?question=worry", field="groups", value=[by])
    do(why, "change_banner", "/crosstabs", field="groups", value=["(stance)"])  # the other stays

    def check():
        table = dict(precompute.tables(worry))["crosstabs"].query("name == 'Air'")
        coded = dict(precompute.tables(why))["coded"]
        mention = coded["row"][coded["codes"].str.split(";").map(lambda names: "Cost" in names)]
        codes = coding_of(worry, 3)
        theirs = codes.values[np.isin(codes.rows + 1, mention) & codes.counted, codes.place("Air")]
        cell = table[(table["covariate"] == by) & (table["level"] == "Mention it")].iloc[0]
        assert (cell["share"], cell["base"]) == (pytest.approx(theirs.mean()), len(theirs))
        return len(theirs)

    size, first = check(), coding_of(why, 3)
    cost = first.place("Cost")
    codebook.recode(why, first.rows[~first.members[:, cost]][:40], add=["Cost"])
    assert check() != size
    book = openpyxl.load_workbook(io.BytesIO(crosstab_workbook(why, coding_of(why, 3))))
    assert book.sheetnames == ["Crosstabs", "Crosstabs 2"]
    assert "“Cost” in why" in [cell.value for cell in book["Crosstabs 2"][4]]

    across = dict(precompute.tables(why))["mentions_by_question"].query("name == 'Air'")
    (table,) = story(survey)["questions"].slides
    assert ("Air", *(f"{share:.0%}" for share in across["mentions"])) in table.body.rows
