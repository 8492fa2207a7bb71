"""A survey of several open questions, in one study folder.

The first question's study is the folder itself. Each further one is a whole study in a folder of
its own under `questions/`, whose name starts with its place in the order.
"""

import re
from pathlib import Path

from precompute.errors import UserError, quoted
from precompute.study.folder import MANIFEST, Manifest, read_manifest
from precompute.survey.values import key

QUESTIONS = "questions"


def survey_folder(folder: Path) -> Path:
    """The folder of the whole survey, from its own or from that of one of its questions."""
    whole = folder.absolute()
    inside = whole.parent.name == QUESTIONS and re.match(r"\d+-", whole.name)
    return whole.parents[1] if inside and (whole.parents[1] / MANIFEST).is_file() else folder


def question_name(manifest: Manifest) -> str:
    """Its column of answers. Where each side had its own, all of them."""
    columns = manifest.settings.get("text") or manifest.settings.get("clean_text") or ""
    return columns if isinstance(columns, str) else " + ".join(columns)


def question_folders(folder: Path) -> dict[str, Path]:
    """Each question of the survey whose fit has begun, in order."""
    return {question_name(read_manifest(one)): one for one in begun_folders(folder)}


def begun_folders(folder: Path) -> list[Path]:
    """The same folders, found without reading them."""
    survey = survey_folder(folder)
    further = sorted(path.parent for path in (survey / QUESTIONS).glob(f"[0-9]*-*/{MANIFEST}"))
    return [survey, *further] if (survey / MANIFEST).is_file() else []


def find_question(folder: Path, question: str) -> Path:
    """The folder of the question with this column."""
    read_manifest(folder)  # which says so if this is no study
    folders = question_folders(folder)
    alike = (one for one in folders.values() if key(question) in _spellings(read_manifest(one)))
    if match := folders.get(question) or next(alike, None):
        return match
    raise UserError(f"The study has no question {question!r}. It has {quoted(folders, 20)}.")


def further_folder(survey: Path, place: int, question: str) -> Path:
    """The folder for a new question, where the first question's place is 1."""
    plain = "-".join(re.findall(r"[a-z0-9]+", question.lower()))[:24].strip("-")
    return survey / QUESTIONS / f"{place:03}-{plain or 'question'}"


def is_same_question(old: Manifest, new: Manifest) -> bool:
    """Whether they share a column of answers, under its name or its wording, or lack one."""
    before, after = _spellings(old), _spellings(new)
    return not (before and after) or bool(before & after)


def _spellings(manifest: Manifest) -> set[str]:
    columns = manifest.settings.get("text") or []
    columns = [columns] if isinstance(columns, str) else columns
    return {key(name) for one in columns for name in (one, manifest.questions.get(one, one))}
