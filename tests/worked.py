"""A made-up survey of two questions, work of every kind in it, and a later version of its file."""

import pandas as pd

import precompute
from precompute import Study, codebook
from precompute.codebook.workspace import workspace
from precompute.crosstabs.regrouping import rename_level
from precompute.edits.quotes import mark_quote
from precompute.explore.codings import coding_of
from precompute.explore.quotes import pinned
from precompute.sharing import HIDDEN, quote_keys, shared
from precompute.story.editing import edit_quote, reword_slide
from precompute.story.outline import CLOSING
from tests.made_up import QUICK, small_survey

QUESTIONS = ["why", "else"]
OPTIONS = QUICK | {"text": (), "question": QUESTIONS, "question_stance": "else=vote", "k": 3}
# Each of the first rows has a part to play, and an answer to both questions that nobody else gave.
PINNED, HIDDEN_ROW, TAUGHT, REWORDED = range(4)
OWN_ANSWERS = [
    "The charge would clear the air outside our school, and the buses would run on time",
    "My neighbour at the corner shop will lose her customers if drivers must pay",
    "Traffic fumes in the high street are bad for my asthma every single morning",
    "I need my van for work and cannot afford to pay a charge every day",
]


def two_questions(size=240, seed=1):
    survey, other = small_survey(size, seed), small_survey(size, seed + 100)
    survey = survey.assign(**{"else": other["why"], "vote": other["side"]})
    survey["id"] = [f"p{seed}-{row}" for row in range(size)]
    if seed == 1:
        for question in QUESTIONS:
            survey.loc[:3, question] = OWN_ANSWERS
        survey.loc[:3, ["side", "vote"]] = "for"
    return survey


def corrected(survey):
    """10 rows are removed, 30 added, 3 reworded and 1 given another stance; all are shuffled."""
    survey = survey.drop(index=range(20, 30))
    for row in PINNED, HIDDEN_ROW, REWORDED:
        survey.loc[row, QUESTIONS] += ", I think"
    survey.loc[TAUGHT, "side"] = "against"
    return pd.concat([survey, two_questions(30, seed=7)]).sample(frac=1, random_state=0)


def work_on(folder):
    for question in Study(folder).questions:
        study = Study(folder, question)
        for code in study.topics(3)["topic"]:
            precompute.label_topic(study, code, f"{question} {code}", f"Theme of {code}")
        keys = quote_keys(study)
        mark_quote(study, keys[PINNED], "pinned")
        edit_quote(study, keys[PINNED], translation="Die Luft")
        mark_quote(study, keys[HIDDEN_ROW], "hidden")
        codebook.draft_from_topics(study, 3)
        for row in TAUGHT, REWORDED:
            codebook.code_answer(study, row, [f"{question} 3b"])
        for row in codebook.draw_sample(study, 25):
            codebook.code_answer(study, row, [f"{question} 3a"], blind=True)
    study = Study(folder)
    rename_level(study, "area", study.levels("area").cat.categories[0], "My own label")
    reword_slide(study, coding_of(study, 3, "topics"), CLOSING, title="Thank you")


def work_in(folder):
    """What a user would see of the work, by the respondents' ids."""
    first = Study(folder)
    seen = {
        "label": "My own label" in first.levels("area").cat.categories,
        "slides": [(slide.id, slide.title) for slide in first.notes.slides],
    }
    for question in first.questions[: len(QUESTIONS)]:
        study = Study(folder, question)
        ids, space = study.rows["id"], workspace(study)
        pins, (taught,) = pinned(study, 3), space.numbers(ids.index[ids == f"p1-{TAUGHT}"])
        seen[question] = {
            "names": set(map(tuple, study.topics(3)[["name", "theme"]].to_numpy())),
            "pinned": [
                (ids[pin.position], study.notes.quote_edits[pin.key].translation) for pin in pins
            ],
            "hidden": ids[shared(study).rows["text"] == HIDDEN].tolist(),
            "taught": (space.book.read[taught], space.book.applies[taught].tolist()),
        }
    return seen
