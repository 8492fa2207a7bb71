"""A made-up survey of two questions, work of every kind in it, and a later version of its file."""

import pandas as pd

import precompute
from precompute import Study, codebook
from precompute.codebook.workspace import has_codebook, workspace
from precompute.crosstabs.regrouping import rename_level
from precompute.edits.quotes import mark_quote
from precompute.explore.codings import coding_of
from precompute.explore.quotes import pinned
from precompute.sharing import HIDDEN, quote_keys, shared
from precompute.story.editing import edit_quote, reword_slide
from precompute.story.outline import CLOSING
from tests.made_up import QUICK, small_survey

QUESTIONS = ["why", "else"]
OPTIONS = QUICK | {"text": (), "question": QUESTIONS, "question_stance": "else=", "k": 3}
# Each of the first rows has a part to play, and an answer to both questions that nobody else gave.
PINNED, HIDDEN_ROW, TAUGHT, REWORDED = range(4)
OPENING = 30  # characters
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


def marked_rows(study):
    """The rows that play the four parts: the first fitted answers that are long and unique."""
    texts = study.rows["text"]
    suitable = texts.str.len().between(60, 250) & ~texts.str[:OPENING].duplicated(keep=False)
    suitable &= (shared(study).answers == texts) & (study.rows["status"] == "kept")
    return texts.index[suitable][:4]


def work_on(folder):
    for question in Study(folder).questions:
        study = Study(folder, question)
        for code in study.topics(3)["topic"]:
            precompute.label_topic(study, code, f"{question} {code}", f"Theme of {code}")
        rows, keys = marked_rows(study), quote_keys(study)
        mark_quote(study, keys[rows[PINNED]], "pinned")
        edit_quote(study, keys[rows[PINNED]], translation="Die Luft")
        mark_quote(study, keys[rows[HIDDEN_ROW]], "hidden")
        codebook.draft_from_topics(study, 3)
        codebook.code_answer(study, rows[TAUGHT], [f"{question} 3b"])
        codebook.code_answer(study, rows[REWORDED], [f"{question} 3c"])
        for row in codebook.draw_sample(study, 25):
            codebook.code_answer(study, row, [f"{question} 3a"], blind=True)
    study = Study(folder)
    group = study.covariates.select_dtypes("category").columns[0]
    rename_level(study, group, study.levels(group).cat.categories[0], "My own label")
    reword_slide(study, coding_of(study, 3, "topics"), CLOSING, title="Thank you")


def work_in(folder):
    """What a user would see of that work. An answer is known by its opening words."""
    first = Study(folder)
    (group,) = first.notes.groups
    seen = {
        "label": "My own label" in first.levels(group).cat.categories,
        "slides": [(slide.id, slide.title) for slide in first.notes.slides],
    }
    for study in (Study(folder, question) for question in first.questions):
        if not has_codebook(study):  # added after the work was done
            continue
        openings, space = study.rows["text"].str[:OPENING], workspace(study)
        book = space.book
        taught = book.taught & book.applies[:, book.column(f"{study.question_name} 3b")]
        seen[study.question_name] = {
            "names": set(map(tuple, study.topics(3)[["name", "theme"]].to_numpy())),
            "pinned": [
                (openings[pin.position], study.notes.quote_edits[pin.key].translation)
                for pin in pinned(study, 3)
            ],
            "hidden": openings[shared(study).answers == HIDDEN].tolist(),
            "taught": openings[space.answers.positions[taught]].tolist(),
        }
        assert all(seen[study.question_name].values())
    return seen
