"""Filling a survey's questions from one file, so that they are never of two files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.codebook.teaching import top_up
from precompute.errors import UserError, quoted
from precompute.preparation import Prepared, prepare
from precompute.run.pipeline import Work, inputs_of, manifest_of, run, wordings
from precompute.run.progress import Listener, reporting_before_the_fit
from precompute.run.stages import Stages
from precompute.run.survey_tables import read_groups, write_groups, write_survey
from precompute.study.folder import DamagedStudy, Manifest
from precompute.study.questions import question_folders
from precompute.study.reader import Study
from precompute.study.writer import Writer, check_destination, finish, holding, refuse_if_busy
from precompute.survey.table import CellError, Table
from precompute.updating.differences import Differences, compare
from precompute.updating.earlier import Earlier
from precompute.updating.plan import Need, Question, need_of, stored_questions
from precompute.updating.quotes import carry_marks


@dataclass(frozen=True)
class Running:
    """How to run the fits, and whom to tell. `fit` explains each."""

    afresh: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    progress: Listener | None = None
    on_prepared: Callable[[Prepared], None] | None = None
    on_change: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UserError(f"jobs={self.jobs} is not possible. Use 1 or more.")

    def tell(self, sentences: list[str]) -> None:
        if self.on_change:
            for sentence in sentences:
                self.on_change(sentence)


@dataclass(frozen=True)
class _Ready:
    """A question that has passed every check, with all that is to be written."""

    question: Question
    manifest: Manifest
    groups: pd.DataFrame
    prepared: Prepared | None = None  # None where the results stay, and only the groups change
    earlier: Earlier | None = None


def fill(survey: Path, table: Table, questions: list[Question], running: Running) -> None:
    """Nothing is written until every question has been read and checked."""
    refuse_if_busy(survey)
    before = _results_in(survey)
    for question in questions:
        _destination(question, table)
    stored = [question.stored for question in questions if question.stored]
    differences = _differences(survey, stored, table)
    running.tell(differences.sentences if differences else [])
    ready = []
    for question in questions:
        need = Need.FIT if running.afresh else need_of(question, table, differences)
        try:
            if need is Need.FIT:
                ready.append(_prepare(survey, question, table, differences, running))
            elif need is Need.GROUPS:
                ready.append(_regroup(question, table))
        except UserError as error:
            if len(questions) == 1 or isinstance(error, CellError):  # which names its column
                raise
            raise UserError(
                f"For the question {quoted(question.settings.text)}: {error}"
            ) from error
    replaces = bool(differences) or any(old.manifest.checksum != table.checksum for old in stored)
    if stored:
        for one in ready:
            one.manifest.edition = stored[0].manifest.edition + replaces
            one.manifest.changes = (
                differences.sentences if differences else stored[0].manifest.changes
            )
    with holding(survey):
        if _results_in(survey) != before:
            raise UserError("Another fit has just changed this study. Run this one again.")
        if replaces:  # a new question is shown at once, so it waits until the others have turned
            _write([one for one in ready if one.question.stored], table, running)
            ready = [one for one in ready if not one.question.stored]
        _write(ready, table, running)
    for study in stored if differences else ():
        if told := top_up(study.folder):
            running.tell([f"{study.question_name}: {told}" if len(stored) > 1 else told])


def _results_in(survey: Path) -> list[str]:
    return [study.manifest.results for study in stored_questions(survey)]


def _destination(question: Question, table: Table) -> Manifest | None:
    """What is in the question's folder, if it may be replaced by some version of this file."""
    text = question.settings.text
    wanted = Manifest(
        source=table.name,
        checksum=table.checksum,
        settings={"text": text},
        questions={name: table.column(name) for name in text},
    )
    return check_destination(question.folder, wanted, related=True)


def _differences(survey: Path, stored: list[Study], table: Table) -> Differences | None:
    """None if this is the table that the survey has, or if the survey has none yet."""
    if not (filled := [study for study in stored if study.has("rows")]):
        return None
    if table.checksum != filled[0].manifest.checksum:
        question_folders(survey)  # which refuses if a question is damaged, and could not keep up
        return compare(filled, table)
    try:  # it may be another sheet of the same workbook, or be read otherwise than it once was
        differences = compare(filled, table)
    except DamagedStudy:
        return None
    other_sheet = table.sheets and filled[0].manifest.sheet not in ("", table.sheets[0])
    moved = differences.added or differences.removed or differences.reordered
    return differences if other_sheet or moved else None


def _prepare(
    survey: Path,
    question: Question,
    table: Table,
    differences: Differences | None,
    running: Running,
) -> _Ready:
    settings, earlier = question.settings, _earlier(question, table, differences, running.afresh)
    if question.stored and question.stored.manifest.imported and not question.named:
        raise UserError(
            f"The topics of {question.stored.question_name!r} were fitted in R, so they can only "
            "be given more groups of the same rows. Fit the new file in R, and import that."
        )
    if settings.engine == "r" and running.scheduler is None:
        from precompute.models.r import check_stm

        check_stm()
    for name in settings.group_by:
        table.column(name)  # a slip is told before the slow part
    with reporting_before_the_fit(survey, running.progress) as report:
        reading = earlier.reading if earlier else None
        prepared = prepare(table, settings, question.folder, report, running.jobs, reading)
        groups = read_groups(table, settings, prepared.kept)
    if running.on_prepared:
        running.on_prepared(prepared)
    manifest = manifest_of(table, prepared, prepared.settings)
    manifest.questions = _wordings_kept(question) | manifest.questions
    return _Ready(question, manifest, groups, prepared, earlier)


def _wordings_kept(question: Question) -> dict[str, str]:
    """The questions as an earlier file worded them. A corrected copy often has only their codes."""
    if not (study := question.stored):
        return {}
    captions = {entry.partition("=")[2] for entry in study.settings.caption}
    return {name: text for name, text in study.manifest.questions.items() if text not in captions}


def _earlier(
    question: Question, table: Table, differences: Differences | None, afresh: bool
) -> Earlier | None:
    if not (study := question.stored) or not study.ks:
        return None
    try:
        study.check()
    except DamagedStudy:
        return None
    same_seed = study.settings.seed == question.settings.seed
    follows = bool(differences) or study.manifest.continued or not question.named
    rows = differences.earlier_rows if differences else np.arange(len(table))
    return Earlier(study, rows, continues=follows and same_seed and not afresh)


def _regroup(question: Question, table: Table) -> _Ready:
    study, settings = question.stored, question.settings
    assert study is not None
    settings = settings.model_copy(update={"read": study.settings.read})
    used = np.isin(np.arange(len(table)), study.kept)
    changes = {
        "source": table.name,
        "checksum": table.checksum,
        "columns": list(table.cells),
        "settings": settings.model_dump(mode="json"),
        "questions": _wordings_kept(question) | wordings(table, settings, study.covariates),
    }
    manifest = study.manifest.model_copy(update=changes, deep=True)
    return _Ready(question, manifest, read_groups(table, settings, used))


def _write(ready: list[_Ready], table: Table, running: Running) -> None:
    writers = [
        Writer(one.question.folder, one.manifest, _destination(one.question, table))
        for one in ready
    ]
    works = []
    for one, writer in zip(ready, writers, strict=True):
        if prepared := one.prepared:
            inputs = inputs_of(prepared, prepared.settings)
            writer.manifest.withheld = prepared.withheld
            write_survey(writer, prepared, inputs.samples[COMBINED], prepared.settings)
            write_groups(writer, prepared.covariates, one.groups)
            if one.earlier and one.manifest.edition:
                writer.table("stand_in_ids", one.earlier.stand_in_ids(one.manifest.edition))
            writer.publish()
            works.append(Work(Stages(prepared, inputs, writer, one.earlier).plan(), inputs, writer))
        elif study := one.question.stored:
            writer.keep_results()
            write_groups(writer, study.covariates.drop(columns=study.manifest.groups), one.groups)
    if works:
        run(works, running.jobs, running.progress, running.scheduler)
    for one, writer in zip(ready, writers, strict=True):
        if one.earlier and one.prepared:
            writer.table("former_topics", one.earlier.former_topics(writer.model))
            carry_marks(one.earlier, one.prepared.rows["text"])
    finish(writers)
