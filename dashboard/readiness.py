"""What a draft would fit, or what is in its way, in the words of the set-up page."""

import re
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import pandas as pd

from dashboard import drafts
from dashboard.library import Entry
from precompute.accounting import (
    Accounted,
    SplitAnswers,
    account,
    account_for,
    proposed_ks,
    split_answers,
)
from precompute.errors import UserError
from precompute.meaning import model as language_model
from precompute.meaning.choice import default_reading
from precompute.options import Options
from precompute.preparation import Prepared, complete
from precompute.scaling.settings import MODELS
from precompute.settings import FITTING, Cleaning, Settings
from precompute.survey.questions import each_question
from precompute.survey.respondents import SIDES
from precompute.survey.table import CellError, Table

# Settings that do not change which rows and words are counted.
AFTER_COUNTING = {
    *("title", "support_name", "oppose_name", "caption", "covariate", "categorical", "formula"),
    *("group_by", "order", "time", "label", "encoder", "translate", "translation_model", *FITTING),
}
WORD_EDITS = Cleaning.model_fields.keys() - {"language", *Options.model_fields}
# The control for each setting.
LABELS = {
    "sheet": "Sheet",
    "text": "Answers",
    "question": "Other open questions",
    "stance": "Stance",
    "support_name": "Call one side",
    "oppose_name": "and the other",
    "id": "Id",
    "weight": "Weight",
    "time": "Time",
    "label": "Existing codes",
    "language": "Language",
    "drop_word": "Drop",
    "keep_word": "Put back",
    "merge_word": "Merge",
    "phrase": "Join",
    "non_answer": "Non-answer",
    "read": "Read the answers by",
    "encoder": "Folder with the language model",
    "k": "Numbers of topics",
    "splits": "Held-out splits",
    "shuffles": "Shuffles of the answers",
    "most_fits": "Most fits behind a verdict",
    "seed": "Random seed",
    "anchor_floor": "Anchor floor",
    "sigma_prior": "Pull on topic correlations",
    "max_steps": "Most steps in a fit",
    "tolerance": "Tolerance",
    "name": "Name",
    "pool": "Add up by",
    "group": "Colour by",
    "reference": "Reference scores",
    "left": "On the left",
    "right": "On the right",
}


def in_page_words(message: str) -> str:
    """A message of the command line's, with the page's controls in place of its options."""

    def control(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return f"“{LABELS[name]}”" if name in LABELS else option[0]

    return re.sub(r"(?<![\w'])--([a-z][a-z-]*)", control, message)


def explain(error: UserError) -> str:
    if isinstance(error, CellError):
        return f"{error.problem} Under “{error.column}”, say how to read it or mark it as missing."
    return in_page_words(str(error))


def _settings_of(entry: Entry) -> drafts.Choices:
    options = drafts.options_of(entry)
    return {name: value for name, value in options.items() if name in Settings.model_fields}


def reading_of(entry: Entry) -> tuple[str, str]:
    """Whether the answers are to be read by "meaning" or by "words", and why if by default."""
    options = _settings_of(entry)
    if entry.draft.options.get("model") or options.get("read"):
        return options.get("read") or "words", ""
    settings = Settings(text=options["text"], clean_text=options.get("clean_text"))
    earlier = entry.study and entry.study.settings.read
    return _default_reading(drafts.table_of(entry)[0], settings, entry.folder, earlier)


@lru_cache(1)
def _default_reading(
    table: Table, settings: Settings, folder: Path, earlier: object
) -> tuple[str, str]:
    """`earlier` is how the study in the folder was read, on which the answer depends."""
    return default_reading(table, settings, folder)


def needs_download(entry: Entry) -> bool:
    encoder = entry.draft.options.get("encoder")
    return reading_of(entry)[0] == "meaning" and not language_model.is_ready(encoder)


@lru_cache(2)
def _accounted(paths: tuple[Path, ...], settings: Settings) -> Accounted:
    unedited = settings.model_copy(update=dict.fromkeys(WORD_EDITS, ()))
    return account_for(_split(paths, unedited), settings)


@lru_cache(1)
def _split(paths: tuple[Path, ...], settings: Settings) -> SplitAnswers:
    return split_answers(drafts.read(paths, settings.sheet)[0], settings)


def counted(entry: Entry) -> Accounted:
    """The rows and words as the draft would count them; without the stance until it has sides."""
    options = {n: value for n, value in _settings_of(entry).items() if n not in AFTER_COUNTING}
    if entry.draft.options.get("model") or not (options["support"] and options["oppose"]):
        options |= {"stance": None, "support": [], "oppose": []}
    counting = tuple(f"{options.get(role)}=" for role in ("weight", "stance"))
    for name in "read_as", "missing", "not_missing":
        options[name] = [said for said in options[name] if said.startswith(counting)]
    return _accounted(entry.upload, Settings.checked(**options | {"read": reading_of(entry)[0]}))


def checked(entry: Entry) -> tuple[Settings, Prepared]:
    """The draft's settings and its first question's rows, or the error that is in the way."""
    options, table = _settings_of(entry), drafts.table_of(entry)[0]
    _check_answers(entry)
    sides = _checked_sides(drafts.options_of(entry), table)
    accounted = counted(entry)
    settings = Settings.checked(
        **{"k": proposed_ks(accounted), **options, "read": reading_of(entry)[0]}
    )
    prepared = complete(table, settings, accounted)
    if len(questions := drafts.questions_of(drafts.options_of(entry))) > 1:
        settings = _with_questions(settings, questions, sides)
    return settings, prepared


def _with_questions(
    first: Settings, questions: dict[str, str], sides: dict[str, drafts.Sides]
) -> Settings:
    """Where the stances' sides differ, each value is written with its column."""
    alike = all(own == other for own, other in pairwise(sides.values()))
    values = {
        side: dict.fromkeys(
            value if alike else f"{stance}={value}"
            for stance in sides
            for value in sides[stance][side]
        )
        for side in SIDES
    }
    own_stances = [
        f"{name}={stance}" for name, stance in questions.items() if stance != (first.stance or "")
    ]
    several = {"text": (), "question": list(questions), "question_stance": own_stances}
    return Settings.checked(
        **first.model_dump() | several | {side: list(values[side]) for side in SIDES}
    )


def _check_further_questions(table: Table, settings: Settings) -> None:
    """This counts their words, so it waits until the fit is asked for."""
    for own in each_question(table, settings)[1:]:
        try:
            complete(table, own, account(table, own))
        except UserError as error:
            raise UserError(f"For the question “{own.text[0]}”: {explain(error)}") from error


def _check_answers(entry: Entry) -> None:
    if drafts.options_of(entry)["text"]:
        return
    if any(column.words for column in drafts.table_of(entry)[1]):
        raise UserError("Choose the column that holds the answers, in step 1.")
    raise UserError(
        "No column looks like written answers: each holds numbers, single words or a few repeated "
        "options. Choose one in step 1 all the same, or export the survey with its open question."
    )


def _checked_sides(options: drafts.Choices, table: Table) -> dict[str, drafts.Sides]:
    """The sides of each stance column."""
    stances = filter(None, drafts.questions_of(options).values())
    sides = {stance: drafts.sides_of(options, table, stance) for stance in stances}
    for stance, own in sides.items():
        _check_sides(options, table[stance], own)
    return sides


def _check_sides(options: drafts.Choices, column: pd.Series, sides: drafts.Sides) -> None:
    values = column[column != ""].unique()
    if len(values) < 2:
        same = f"says “{values[0]}”" if len(values) else "is blank"
        raise UserError(
            f"Every row of “{column.name}” {same}, so there are not two sides to compare. "
            "In step 2, choose another column or “No stance”."
        )
    names = Settings().side_names
    empty = [options.get(f"{side}_name") or names[side] for side in SIDES if not sides[side]]
    if empty:
        raise UserError(
            f"No value counts as {' or as '.join(empty)} yet. In step 2, give each side at least "
            f"one value of “{column.name}”, or choose “No stance”."
        )


def scaling_settings(entry: Entry) -> Options:
    _check_answers(entry)
    options = drafts.options_of(entry)
    kind = MODELS[options["model"]]
    own = {name: value for name, value in options.items() if name in kind.model_fields}
    return kind.checked(**own | {"text": options["text"][0]})


def ready_options(entry: Entry, may_download: bool = False) -> drafts.Choices:
    """What the job is to run: the settings, and for scaling the model."""
    try:
        if model := entry.draft.options.get("model"):
            return scaling_settings(entry).model_dump(mode="json") | {"model": model}
        settings = checked(entry)[0]
        _check_further_questions(drafts.table_of(entry)[0], settings)
    except UserError as error:
        raise UserError(explain(error)) from error
    if settings.support and not entry.draft.confirmed:
        raise UserError("Confirm first which values count for each side.")
    agreed = may_download or (entry.job and entry.job.options.get("read") == "meaning")
    if needs_download(entry) and not agreed:
        raise UserError("Reading by meaning needs a download. Open Settings to allow it.")
    return settings.model_dump(mode="json")
