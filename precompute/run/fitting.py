"""`fit`, `update` and `differences`: from a file to a study."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from precompute.keywords import with_keywords
from precompute.preparation import Prepared
from precompute.run.progress import Listener
from precompute.run.survey_fit import Running, fill
from precompute.settings import UPDATABLE, Settings
from precompute.study.questions import question_folders, survey_folder
from precompute.study.reader import Study, StudyOrPath
from precompute.survey.table import Table
from precompute.updating.differences import Differences, compare
from precompute.updating.plan import plan_fit, plan_update
from precompute.updating.waves import Sources, read_waves


@with_keywords(Settings)
def fit(
    source: Sources,
    out: str | PathLike[str],
    *,
    afresh: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Listener | None = None,
    on_prepared: Callable[[Prepared], None] | None = None,
    on_change: Callable[[str], None] | None = None,
    **options: Any,
) -> Study:
    """Fit topic models to a survey's answers, and store the study.

    Parameters
    ----------
    source : path or DataFrame, or a list of them
        The survey, with a row for each respondent. Several are its waves, in order.
    out : path
        The study's folder: a new one, or that of an earlier study of the same survey. If the file
        has changed since, the study is updated, and all that was done in it is kept.
    afresh : bool, default False
        Find the topics anew, instead of continuing from those of an earlier file.
    jobs : int, optional
        How many cores to use; by default all.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then do the fits.
    progress : callable, optional
        Called now and then with the stage, the fraction done and the seconds left.
    on_prepared : callable, optional
        Called for each question before the fits, with the rows' statuses and the notices.
    on_change : callable, optional
        Called with each sentence on how the file differs from the study's, before anything else.
    **options

    Returns
    -------
    Study
        That of the first question named.
    """
    running = Running(afresh, jobs, scheduler, progress, on_prepared, on_change)
    table, survey = read_waves(source, Settings.checked(**options).sheet), survey_folder(Path(out))
    questions = plan_fit(survey, table, options)
    fill(survey, table, questions, running)
    return Study(questions[0].folder)


@with_keywords(Settings, without=set(Settings.model_fields) - set(UPDATABLE))
def update(
    study: StudyOrPath,
    source: Sources,
    *,
    afresh: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Listener | None = None,
    on_prepared: Callable[[Prepared], None] | None = None,
    on_change: Callable[[str], None] | None = None,
    **options: Any,
) -> Study:
    """Put a corrected file, a further wave or another column into a study, and keep its work.

    Every question keeps its settings. A setting that takes several values is added to.

    Parameters
    ----------
    study : Study or path
    source : path or DataFrame, or a list of them
        The whole survey as it is now, or each of its waves in order.
    afresh : bool, default False
    jobs : int, optional
    scheduler : str, optional
    progress : callable, optional
    on_prepared : callable, optional
    on_change : callable, optional
        These six are as in `fit`.
    **options

    Returns
    -------
    Study
    """
    running = Running(afresh, jobs, scheduler, progress, on_prepared, on_change)
    study = Study.of(study)
    stored, table = _questions_and_table(study, source, options.get("sheet"))
    fill(study.survey, table, plan_update(stored, table, options), running)
    return Study(study.folder)


def differences(study: StudyOrPath, source: Sources, *, sheet: str | None = None) -> Differences:
    """How a file differs from the one that a study was fitted to. Nothing is changed.

    Parameters
    ----------
    study : Study or path
    source : path or DataFrame, or a list of them
        As in `update`.
    sheet : str, optional
        The workbook's sheet; by default the study's.

    Returns
    -------
    Differences
        The numbers of rows `added`, `removed` and `changed`, and `sentences` that say it all.
    """
    stored, table = _questions_and_table(Study.of(study), source, sheet)
    return compare([one for one in stored if one.has("rows")], table)


def _questions_and_table(
    study: Study, source: Sources, sheet: str | None
) -> tuple[list[Study], Table]:
    stored = [Study(folder) for folder in question_folders(study.folder).values()]
    stored[0].check_topics()
    return stored, read_waves(source, sheet or stored[0].settings.sheet)
