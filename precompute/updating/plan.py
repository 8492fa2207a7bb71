"""Which of a survey's questions a fit must fill, where, and with which settings."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import filterfalse
from pathlib import Path
from typing import Any

from precompute.errors import UserError, quoted
from precompute.settings import FITTING, OF_COLUMNS, SHARED, UPDATABLE, Settings
from precompute.study.folder import DamagedStudy
from precompute.study.questions import begun_folders, further_folder
from precompute.study.reader import Study
from precompute.survey.formula import formula_columns
from precompute.survey.questions import each_question
from precompute.survey.respondents import SIDES, rows_with_stance
from precompute.survey.table import Table
from precompute.survey.values import key
from precompute.updating.differences import Differences

STANCE = "stance", *SIDES, "support_name", "oppose_name"
OUTSIDE_THE_MODEL = {"group_by", "caption", "title", "sheet", "encoder"}


@dataclass(frozen=True)
class Question:
    folder: Path
    settings: Settings
    stored: Study | None  # what is in the folder now
    named: bool  # whether the user asked for this one, or it only has to keep up


class Need(Enum):
    """What it takes to bring a question up to date."""

    NOTHING = auto()
    GROUPS = auto()  # its results stay, and only the columns to compare by are read again
    FIT = auto()


def stored_questions(survey: Path) -> list[Study]:
    """The survey's questions. One whose manifest is damaged is left for a fit to replace."""
    studies = []
    for folder in begun_folders(survey):
        with suppress(DamagedStudy):
            studies.append(Study(folder))
    return [study for study in studies if not study.is_scaling]


def plan_fit(survey: Path, table: Table, options: dict[str, Any]) -> list[Question]:
    """The questions that `options` name, in that order, and then the survey's others.

    A fit that names every question sets everything anew. One that names only some leaves what it
    does not mention as the survey has it, and passes what it says of respondents to the others.
    """
    settings, stored = Settings.checked(**options), stored_questions(survey)
    if len(stored) == 1 and not stored[0].ks:  # begun and stopped, with nothing in it to keep
        stored = []
    asked = list({_columns(table, one): one for one in each_question(table, settings)}.values())
    own = [next((old for old in stored if _is_about(old, one, table)), None) for one in asked]
    if not settings.question and not own[0]:
        own = [stored[0] if stored else None]  # the writer will say if that is another question
    others = [old for old in stored if old not in own]
    free = _free_folders(
        survey, stored, [one for one, old in zip(asked, own, strict=True) if not old]
    )
    questions = []
    for one, old in zip(asked, own, strict=True):
        if others:
            given = {"text", *options} | {*(STANCE[:3] if _says_stance(settings, one) else ())}
            inherited = _as_stored(old, table) if old else _for_a_new_question(stored, table)
            one = Settings.checked(**inherited | one.model_dump(include=given))
        questions.append(Question(old.folder if old else free.pop(0), one, old, named=True))
    shared = {name: value for name, value in options.items() if name in SHARED}
    return questions + _keeping_up(others, table, shared)


def plan_update(stored: list[Study], table: Table, options: dict[str, Any]) -> list[Question]:
    """Every question as it was fitted, with `options` added to the respondents' settings."""
    if fixed := [name for name in options if name not in UPDATABLE]:
        raise UserError(f"An update cannot change {quoted(fixed)}. Use `fit` with the same --out.")
    had, given = stored[0].fitted_settings.model_dump(), Settings.checked(**options)
    shared = {
        name: tuple(dict.fromkeys([*had[name], *value])) if isinstance(value, tuple) else value
        for name, value in given.model_dump(include=set(options)).items()
    }
    return _keeping_up(stored, table, shared)


def need_of(question: Question, table: Table, differences: Differences | None) -> Need:
    """A question that the user names is fitted again, unless its groups are all that changes."""
    study, new = question.stored, question.settings
    if study is None or not study.manifest.complete:
        return Need.FIT
    old = study.fitted_settings
    new = new.model_copy(update={"read": new.read or old.read, "encoder": old.encoder})
    if _of_the_model(old, table) != _of_the_model(new, table):
        return Need.FIT
    if differences and not (differences.same_rows and _is_compared_whole(old, table)):
        return Need.FIT
    if question.named and old.group_by == new.group_by:
        return Need.FIT
    return Need.GROUPS if differences or old != new else Need.NOTHING


def _of_the_model(settings: Settings, table: Table) -> dict[str, Any]:
    """The settings without those about columns that are only groups."""
    covariates = {table.column(name) for name in settings.covariate if table.has(name)}
    groups = {table.column(name) for name in settings.group_by if table.has(name)} - covariates
    groups -= {table.column(name) for name in _other_columns(settings) if table.has(name)}

    def is_about_a_group(entry: str) -> bool:
        columns = (entry, *(entry[:i] for i, sign in enumerate(entry) if sign == "="))
        return any(table.has(name) and table.column(name) in groups for name in columns)

    kept = {
        name: list(filterfalse(is_about_a_group, getattr(settings, name))) for name in OF_COLUMNS
    }
    return settings.model_dump(exclude=OUTSIDE_THE_MODEL) | kept


def _other_columns(settings: Settings) -> list[str]:
    in_formula = formula_columns(settings.formula) if settings.formula else []
    single = settings.stance, settings.time, settings.weight, settings.id
    return [*settings.text, *settings.label, *in_formula, *filter(None, single)]


def _is_compared_whole(settings: Settings, table: Table) -> bool:
    """Whether `Differences` covers every column behind the results."""
    columns = *settings.covariate, *_other_columns(settings)
    return all(map(table.has, columns)) and not settings.clean_text


def _keeping_up(stored: list[Study], table: Table, shared: dict[str, Any]) -> list[Question]:
    """These questions as they were fitted, but for the `shared` settings."""
    return [
        Question(old.folder, Settings.checked(**_as_stored(old, table) | shared), old, named=False)
        for old in stored
    ]


def _as_stored(study: Study, table: Table) -> dict[str, Any]:
    """A question's settings, for fitting it to this file on this computer.

    A stance value that a correction has removed from the file is dropped.
    """
    settings = study.fitted_settings
    stored = settings.model_dump(exclude={"encoder"})
    if settings.stance:
        column = table.column(settings.stance)
        for side in SIDES:
            present = [
                v for v in stored[side] if rows_with_stance(table, column, v, settings).any()
            ]
            stored[side] = present or stored[side]
    return stored


def _for_a_new_question(stored: list[Study], table: Table) -> dict[str, Any]:
    """The respondents' settings, the stance if all questions have the same, and the way to fit."""
    first, names = stored[0], set(SHARED)
    if len({study.settings.stance for study in stored}) == 1:
        names |= {*STANCE}
    if first.manifest.format > 1 and not first.manifest.imported:
        names |= {*FITTING, "translate", "translation_model", "keep_copies"}
        names |= set() if first.settings.clean_text else {"read"}
    return {name: value for name, value in _as_stored(first, table).items() if name in names}


def _says_stance(settings: Settings, one: Settings) -> bool:
    """Whether the user gave this question a stance, or said that it has none."""
    return bool(one.stance) or f"{one.text[0]}=" in settings.question_stance if one.text else False


def _columns(table: Table, settings: Settings) -> frozenset[str]:
    return frozenset(map(table.column, settings.text))


def _is_about(study: Study, settings: Settings, table: Table) -> bool:
    had = {key(table.column(name) if table.has(name) else name) for name in study.settings.text}
    return bool(had & set(map(key, _columns(table, settings))))


def _free_folders(survey: Path, stored: list[Study], new: list[Settings]) -> list[Path]:
    """The first question's is the survey's own. A further one takes the first place not in use."""
    taken = {study.folder for study in stored}
    places = {int(folder.name.partition("-")[0]) for folder in taken - {survey}}
    places |= {1} if survey in taken else set()
    free = [place for place in range(1, len(taken) + len(new) + 1) if place not in places]
    return [
        further_folder(survey, place, " ".join(one.text)) if place > 1 else survey
        for place, one in zip(free, new, strict=False)
    ]
