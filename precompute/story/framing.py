"""The slides that speak for the whole story: its cover, its summary, and how sure we are."""

import math
from collections.abc import Sequence
from dataclasses import replace

from precompute.codebook.coding import BY_PEOPLE
from precompute.coding import Coding
from precompute.explore.sides import prevalence
from precompute.prose.cautions import SYNTHETIC, cautions
from precompute.prose.methods import methods
from precompute.story import wording
from precompute.story.slide import Cover, Point, Slide, Statements
from precompute.study.reader import Study

Told = Sequence[tuple[Study, Coding]]  # each question, and the coding that the story tells it by


def _answers(told: Told) -> int:
    return sum(int(coding.counted.sum()) for _, coding in told)


def _methods(told: Told) -> str:
    paragraphs = []
    for study, _ in told:
        paragraphs += [*[study.question_caption] * (len(told) > 1), methods(study)]
        paragraphs += cautions(study)
    return "\n".join(paragraphs)


def _footer(told: Told) -> str:
    rests_on = dict.fromkeys(wording.rests_on(coding) for _, coding in told)
    return wording.footer(told[0][0], f"{_answers(told):,} written answers", None, *rests_on)


def cover(told: Told) -> Slide:
    study, coding = told[0]
    reasons = sum(not category.rest for category in coding.categories)
    scope = f"{reasons}", "themes" if coding.kind == "themes" else "kinds of reason"
    asked = study.asked
    if len(told) > 1:
        scope, asked = (f"{len(told)}", "open questions"), ""
    figures = (
        (f"{study.respondents.sum():,}", "people took part"),
        (f"{_answers(told):,}", "written answers analysed"),
        scope,
    )
    question = f"“{asked}”" if asked else "The reasons that people gave, in their own words"
    return Slide(study.title, Cover(question, figures), method=_methods(told))


def summary(told: Told, slides: Sequence[Slide]) -> Slide | None:
    """The gists of these slides. In a survey of several questions, each says which it is about."""
    points = [
        replace(gist, backing=f"{slide.question}: {gist.backing}") if len(told) > 1 else gist
        for slide in slides
        if (gist := slide.gist)
    ]
    if len(points) < 2:
        return None
    return Slide(
        "What we found",
        Statements(tuple(points)),
        footer=f"{_footer(told)} Ranges in brackets are margins of error.",
        method="Each finding has a slide of its own, whose notes give its method.",
        section="In short",
    )


def trust(told: Told) -> Slide:
    study, several = told[0][0], len(told) > 1
    tables = (prevalence(*one) for one in told)
    widest = max(((table["high"] - table["low"]) / 2).fillna(0).max() for table in tables)
    margin = max(math.ceil(100 * widest), 1)
    answers, people = _answers(told), int(study.respondents.sum())
    counted = (
        f"We analysed {answers:,} answers to {len(told)} questions, put to {people:,} people."
        if several
        else f"We analysed the answers of {'all' if answers == people else f'{answers:,} of'} "
        f"{people:,} people."
    )
    rest = "The rest were blank, copied, or said too little. " * (answers < people * len(told))
    weighting = (
        "Figures are weighted."
        if study.settings.weight
        else "Figures are not weighted, so they describe these respondents."
    )
    points = [
        *[Point("This survey is synthetic.", SYNTHETIC)] * study.manifest.synthetic,
        Point(counted, rest + weighting),
        *dict.fromkeys(_how_found(coding) for _, coding in told),
        Point(
            "The margin of error is wider for one side or one group.",
            "The thin lines on each chart show it.",
        ),
        Point(
            "Quotes are clear examples, not a random sample.",
            "The percentages say how common a reason is.",
        ),
    ]
    return Slide(
        f"Overall, each reason's figure has a margin of error of up to {margin} "
        f"{'point' if margin == 1 else 'points'}",
        Statements(tuple(points)),
        footer=_footer(told),
        method=_methods(told),
        section="How sure we are",
    )


def _how_found(coding: Coding) -> Point:
    if coding.measure != "mentions":
        repeats = (
            "Another run would divide them a little differently, and the margins allow for that."
            if coding.refits
            else "Another run may divide them differently, and the margins do not allow for that."
        )
        return Point("A computer found the reasons, by grouping similar answers.", repeats)
    if {one.basis for one in coding.categories} == {BY_PEOPLE}:
        return Point("A person read every answer, and marked the reasons that it gives.")
    if not coding.check:
        unchecked = "Nobody has checked a sample yet, so the margins do not allow for its mistakes."
        return Point("A computer marked the reasons in each answer, from our list.", unchecked)
    corrected = "The figures are corrected for its mistakes, and the margins allow for them."
    if not coding.check.checked.any(axis=0).all():
        corrected += " Some reasons were added since, and are not checked."
    checks = coding.check.checked[coding.counted].sum(axis=0).max()
    return Point(
        f"A computer marked the reasons, and {checks:,} random answers were checked.",
        corrected,
    )
