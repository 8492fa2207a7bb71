"""From a file to a study."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from precompute.analysis.sample import COMBINED, Sample, separate_samples
from precompute.errors import UserError
from precompute.keywords import with_keywords
from precompute.meaning.languages import word_languages
from precompute.preparation import Prepared, prepare
from precompute.run.eligibility import withheld
from precompute.run.executor import Stage, executing
from precompute.run.progress import Listener, Meter, reporting_before_the_fit
from precompute.run.stages import Stages
from precompute.run.survey_tables import write_survey
from precompute.run.tasks import Inputs
from precompute.run.training import stream
from precompute.settings import Settings
from precompute.study.folder import Manifest
from precompute.study.reader import Study
from precompute.study.writer import Writer, check_destination, writing
from precompute.survey.reading import Source, read_table
from precompute.survey.respondents import NEITHER_SIDE
from precompute.survey.table import Table
from precompute.text.corpus import lengths
from precompute.withheld import Analysis


@with_keywords(Settings)
def fit(
    source: Source,
    out: str | PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Listener | None = None,
    on_prepared: Callable[[Prepared], None] | None = None,
    **options: Any,
) -> Study:
    """Fit topic models to a survey's answers, and store the study.

    Parameters
    ----------
    source : path or DataFrame
        The survey, with a row for each respondent.
    out : path
        The study's folder: a new one, or that of an earlier study of the same data.
    jobs : int, optional
        How many cores to use; by default all.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then do the fits.
    progress : callable, optional
        Called now and then with the stage, the fraction done and the seconds left.
    on_prepared : callable, optional
        Called once before the fits, with the rows' statuses and the notices about the data.
    **options

    Returns
    -------
    Study
    """
    settings = Settings.checked(**options)
    if jobs is not None and jobs < 1:
        raise UserError(f"jobs={jobs} is not possible. Use 1 or more.")
    table = read_table(source, settings.sheet)
    prepared = prepare_for(Path(out), table, settings, jobs, progress)
    if on_prepared:
        on_prepared(prepared)
    return fit_prepared(table, prepared, prepared.settings, Path(out), jobs, progress, scheduler)


def prepare_for(
    out: Path, table: Table, settings: Settings, jobs: int | None, progress: Listener | None
) -> Prepared:
    """`prepare`, with the progress of any download and encoding shown as a fit's is."""
    check_destination(out, Manifest(source=table.name, checksum=table.checksum, settings={}))
    with reporting_before_the_fit(out, progress) as report:
        return prepare(table, settings, out, report, jobs)


def fit_prepared(
    table: Table,
    prepared: Prepared,
    settings: Settings,
    out: Path,
    jobs: int | None = None,
    progress: Listener | None = None,
    scheduler: str | None = None,
) -> Study:
    if settings.engine == "r" and scheduler is None:
        from precompute.models.r import check_stm

        check_stm()
    inputs = inputs_of(prepared, settings)
    with writing(out, manifest_of(table, prepared, settings)) as writer:
        write_survey(writer, prepared, inputs.samples[COMBINED], settings)
        run(Stages(prepared, inputs, writer).plan(), inputs, writer, jobs, progress, scheduler)
    return Study(out)


def run(
    stages: list[Stage],
    inputs: Inputs,
    writer: Writer,
    jobs: int | None,
    progress: Listener | None,
    scheduler: str | None = None,
) -> None:
    meter = Meter(sum(stage.cost for stage in stages), writer.folder, progress)
    with executing(inputs, meter.advance, jobs, scheduler) as executor:
        for stage in stages:
            meter.begin(stage.name, stage.cost)
            stage.work(executor)
            writer.publish()


def inputs_of(prepared: Prepared, settings: Settings) -> Inputs:
    """The families' samples. Also records in `prepared` which analyses they cannot bear."""
    rows, corpus = prepared.rows, prepared.corpus
    in_own_languages = prepared.meaning and not settings.translate
    everyone = Sample(
        np.arange(len(rows)),
        np.arange(len(corpus.stems)),
        corpus.counts,
        prepared.design.matrix,
        rows["weight"].to_numpy(),
        (rows["stance"] == "oppose").to_numpy(),
        prepared.meaning.tokens if prepared.meaning else None,
        None if settings.engine == "r" else prepared.pull,  # R takes whole counts only
        word_languages(corpus.counts, rows["language"]) if in_own_languages else None,
    )
    samples = {COMBINED: everyone.take(np.flatnonzero(prepared.kept))}
    if settings.stance and Analysis.SEPARATE_FITS not in prepared.withheld:
        samples |= separate_samples(samples[COMBINED], stream(settings.seed, "equal samples"))
    undecided = (rows["status"] == NEITHER_SIDE) & (rows["stance_value"] != "")
    others = everyone.take(np.flatnonzero(undecided & (lengths(everyone.terms) > 0)))
    inputs = Inputs(samples, settings, others)
    prepared.withheld = withheld(inputs, prepared.stance_covariate) | prepared.withheld
    return inputs


def manifest_of(table: Table, prepared: Prepared, settings: Settings) -> Manifest:
    chosen = [*settings.text, *prepared.covariates, *filter(None, [settings.stance, settings.time])]
    captions = (caption.split("=", 1) for caption in settings.caption)
    known = table.questions | {table.column(name): text for name, text in captions}
    questions = {name: known.get(table.column(name)) for name in chosen}
    return Manifest(
        source=table.name,
        checksum=table.checksum,
        synthetic=table.synthetic,
        settings=settings.model_dump(mode="json"),
        withheld=prepared.withheld,
        notices=prepared.notices,
        questions={name: text for name, text in questions.items() if text},
        languages=prepared.languages,
        stance_covariate=prepared.stance_covariate,
    )
