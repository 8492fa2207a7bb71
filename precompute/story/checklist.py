"""What is still worth doing before a story is sent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from precompute.codebook.coding import NOT_CHECKED
from precompute.crosstabs.regrouping import QUESTIONS
from precompute.errors import listed
from precompute.explore.codings import coding_by_key
from precompute.explore.effects import STANCE
from precompute.settings import Settings
from precompute.story import outline, wording
from precompute.story.quotes import untranslated
from precompute.story.telling import Entry, is_held_back
from precompute.study.reader import Study

PERCENTAGE = re.compile(r"\d+%")


@dataclass(frozen=True)
class Task:
    problem: str
    remedy: str
    place: dict[str, str] = field(default_factory=dict)  # the parameters of the page that has it


def checklist(study: Study, story: Sequence[Entry]) -> list[Task]:
    tasks = []
    covers = [one.note.id for one in story if outline.role(one.note) == outline.COVER]
    if covers and outline.deck_title(study) == study.manifest.source:
        tasks.append(Task("The title is the file's name.", "Give it a title", {"edit": covers[0]}))
    questions = outline.questions_by_key(study).values()
    if len(questions) > 1 and any(one.question_caption == one.question_name for one in questions):
        place = {"page": "groups", "by": QUESTIONS}
        tasks.append(Task("Slides call a question by its column.", "Name the questions", place))
    for question in filter(_has_coded_sides, questions):
        place = {"page": "groups", "by": STANCE, **_place(question)}
        problem = f"The sides{_whose(question)} are called “Supporters” and “Opponents”."
        tasks.append(Task(problem, "Name the sides", place))
    for entry in story:
        if stale := _stale_figures(entry):
            problem = f"You typed {listed(stale)} on a slide that shows no such figure."
            tasks.append(Task(problem, "See the slide", {"edit": entry.note.id}))
    codings = dict.fromkeys((one.study, one.note.coding) for one in story if one.slides)
    for own, key in codings:
        tasks += _of_coding(own, key) if own else []
    held = {
        outline.subject_of(one.note)["by"]
        for one in story
        if one.study and is_held_back(one.study, one.note)
    }
    coded = [by for by in study.covariates if wording.is_in_codes(study, by)]
    for by in sorted(coded, key=lambda by: by not in held):
        waiting = ", so a slide on it is held back" * (by in held)
        problem = f"“{study.caption(by)}” is still in the file's codes{waiting}."
        tasks.append(Task(problem, "Name its groups", {"page": "groups", "by": by}))
    foreign = {
        one.note.id: sum(map(len, untranslated(one.study, one.slides).values()))
        for one in story
        if one.study
    }
    if count := sum(foreign.values()):
        problem = f"{count} {'quote is' if count == 1 else 'quotes are'} not in English."
        tasks.append(Task(problem, "Translate", {"edit": next(filter(foreign.get, foreign))}))
    return tasks


def _stale_figures(entry: Entry) -> list[str]:
    """Typed text stays as it is when a new file or a new check changes the slide's figures."""
    typed = PERCENTAGE.findall(f"{entry.note.title} {entry.note.reading} {entry.note.takeaway}")
    shown = PERCENTAGE.findall(str(entry.automatic)) if typed else []
    return [figure for figure in dict.fromkeys(typed) if entry.slides and figure not in shown]


def _has_coded_sides(study: Study) -> bool:
    """Whether the file gives the stance as numbers, so that the usual names are only a guess."""
    settings = study.settings
    if (
        not study.sided
        or study.notes.sides
        or settings.side_names != Settings.model_construct().side_names
    ):
        return False
    return all(map(wording.BARE_CODE.fullmatch, (*settings.support, *settings.oppose)))


def _place(study: Study) -> dict[str, str]:
    return {"question": study.question_name} if len(study.questions) > 1 else {}


def _whose(study: Study) -> str:
    return f" in “{study.question_caption}”" if len(study.questions) > 1 else ""


def _of_coding(study: Study, key: str) -> Iterator[Task]:
    if not (coding := coding_by_key(study, key)):
        return
    question, whose = _place(study), _whose(study)
    total = len(coding.categories)
    if unnamed := sum(not one.named for one in coding.categories):
        yield Task(
            f"The computer chose the names of {unnamed} of the {total} topics{whose}.",
            "Name the topics",
            {"page": "names", "k": str(coding.k), **question},
        )
    if any(one.basis == NOT_CHECKED for one in coding.categories):
        yield Task(
            f"The {coding.kind}{whose} have not all been checked, and the footers say so.",
            "Check a sample",
            {"page": "codebook", "step": "check", **question},
        )
