"""A survey's questions side by side, and one question's answers by the codes of another."""

from typing import Any

import pandas as pd

from components.controls import address_id, select
from components.effects import grid_chart
from components.markup import Content, tag
from components.reasons import ranking
from components.text import shorten
from components.widgets import go, message, panel, toolbar
from dashboard.frame import OF_ONE_QUESTION
from dashboard.page import Page, Section
from dashboard.pages.effects import BY_CODES
from dashboard.pages.shared import grid
from dashboard.view import View
from precompute.coding import Coding
from precompute.coding.estimator import NoAnswers
from precompute.coding.records import records
from precompute.explore.codings import coding_of
from precompute.explore.effects import effects
from precompute.explore.questions import code_variables, fitted_questions, with_same_codes
from precompute.explore.sides import prevalence
from precompute.prose import findings
from precompute.study.reader import Study
from precompute.withheld import Analysis

MOST_REASONS = 7


def render(view: View) -> list[Content]:
    studies = [
        study
        for study in fitted_questions(view.study).values()
        if not study.why_not(Analysis.SHARES)
    ]
    codings = [coding_of(study, study.opening_k) for study in studies]
    tables = list(map(prevalence, studies, codings))
    widest = max([0.01, *(table["high"].fillna(table["share"]).max() for table in tables)])
    head = tag(
        "header",
        tag("h2", "The questions, side by side"),
        tag(
            "p",
            "Each question's commonest reasons among everyone who answered it, with their 95% "
            "intervals. Each has topics and codes of its own, unless they share a codebook.",
            class_="reading",
        ),
        class_="section-head",
    )
    panels = (_question(*one, widest) for one in zip(studies, codings, tables, strict=True))
    return [head, grid("columns", *panels), _by_another(view)]


def _question(study: Study, coding: Coding, table: pd.DataFrame, widest: float) -> Content:
    there: dict[str, Any] = dict.fromkeys(OF_ONE_QUESTION) | {
        "question": study.question_name,
        "k": coding.k,
    }

    def link(category: str) -> dict[str, object]:
        if coding.kind == "topics":
            return there | {
                "page": "topics",
                "topic": coding.categories[coding.place(category)].topic,
            }
        return there | {"page": "effects", "coding": coding.kind, "category": category}

    shown = table.dropna(subset="share").nlargest(MOST_REASONS, "share")
    unsteady = [one.id for one in coding.categories if findings.is_unsteady(one)]
    rows = shown.assign(
        note="", link=shown["category"].map(link), rough=shown["category"].isin(unsteady)
    )
    wording = study.question(study.question_name)
    answers = f"its {table['base'].iloc[0]:,} answers"
    about = [
        f"How much of {answers} is about each {coding.noun}."
        if coding.measure == "share"
        else f"How many of {answers} mention each {coding.noun}.",
        f"These are the {len(shown)} largest of {len(table)}." * (0 < len(shown) < len(table)),
        findings.footing(study, coding),
    ]
    content = [
        study.sided and tag("p", findings.sample_finding(study).headline),
        ranking(records(rows), "", widest) if len(rows) else message("Too few people to show"),
        tag("p", " ".join(filter(None, about)), class_="small"),
        toolbar(
            go("Its overview", page="overview", **there),
            coding.kind == "codes"
            and bool(with_same_codes(study, coding))
            and go("Its codes in every question", page="effects", tab="questions", **there),
        ),
    ]
    asked = wording != study.question_caption and f"“{shorten(wording, 160)}”"
    return panel(study.question_caption, asked, tag("div", content, class_="stack"))


def _by_another(view: View) -> Content:
    """The present question's reasons among those who mention a code of another, and the rest."""
    study, title = view.study, "One question by another"
    if not (variables := code_variables(study)):
        return message(
            title,
            f"Once another question has a codebook, this shows what those who mention one of its "
            f"codes say to {study.question_caption}.",
        )
    by, coding = view.one_of("by", variables), coding_of(study, study.opening_k)
    menu = toolbar(select("Those who mention", variables, by, wide=True, id=address_id("by")))
    try:
        table = effects(study, coding, by)
    except NoAnswers as error:
        return panel(title, str(error), menu)
    chart = grid_chart(table, coding, variables[by], findings.footing(study, coding), BY_CODES)
    head = tag(
        "header",
        tag("h2", f"Answers to {study.question_caption}, by another question"),
        class_="section-head",
    )
    return grid("stack", head, menu, view.card(chart))


PAGE = Page(
    "questions",
    "Questions",
    render,
    Section.COMPARE,
    order=5,
    applies=lambda study: len(study.questions) > 1,
    has_k=False,
)
