"""From one question's prepared answers to its results."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from precompute.analysis.sample import COMBINED, Sample, separate_samples
from precompute.meaning.languages import word_languages
from precompute.preparation import Prepared
from precompute.run.eligibility import withheld
from precompute.run.executor import Stage, executing
from precompute.run.progress import Listener, Meter
from precompute.run.tasks import Inputs
from precompute.run.training import stream
from precompute.settings import Settings
from precompute.study.folder import Manifest
from precompute.study.questions import question_name, survey_folder
from precompute.study.writer import Writer
from precompute.survey.respondents import NEITHER_SIDE
from precompute.survey.table import Table, caption
from precompute.text.corpus import lengths
from precompute.withheld import Analysis


@dataclass(frozen=True)
class Work:
    """One question's stages, with what they read and where they write."""

    stages: list[Stage]
    inputs: Inputs
    writer: Writer


def run(
    questions: list[Work],
    jobs: int | None,
    progress: Listener | None,
    scheduler: str | None = None,
) -> None:
    """Every question's first stage, which is its tree, and only then the slower ones."""
    cost = sum(stage.cost for work in questions for stage in work.stages)
    meter = Meter(cost, survey_folder(questions[0].writer.folder), progress)
    turns = [slice(1), slice(1, None)] if len(questions) > 1 else [slice(None)]
    for turn, work in itertools.product(turns, questions):
        manifest = work.writer.manifest
        which = f": {caption(question_name(manifest), manifest.questions)}" * (len(questions) > 1)
        with executing(work.inputs, meter.advance, jobs, scheduler) as executor:
            for stage in work.stages[turn]:
                meter.begin(stage.name + which, stage.cost)
                stage.work(executor)
                work.writer.publish()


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
    read = everyone.counts if everyone.tokens is None else everyone.tokens  # none if no reason
    others = everyone.take(np.flatnonzero(undecided & (lengths(read) > 0)))
    inputs = Inputs(samples, settings, others, prepared.meaning)
    prepared.withheld = withheld(inputs, prepared.stance_covariate) | prepared.withheld
    return inputs


def manifest_of(table: Table, prepared: Prepared, settings: Settings) -> Manifest:
    return Manifest(
        source=table.name,
        checksum=table.checksum,
        synthetic=table.synthetic,
        settings=settings.model_dump(mode="json"),
        withheld=prepared.withheld,
        notices=prepared.notices,
        questions=wordings(table, settings, prepared.covariates),
        sheet=next(iter(table.sheets), ""),
        columns=list(table.cells),
        languages=prepared.languages,
        stance_covariate=prepared.stance_covariate,
    )


def wordings(table: Table, settings: Settings, covariates: Iterable[Any]) -> dict[str, str]:
    """The question or caption of each chosen column that has one."""
    groups = map(table.column, settings.group_by)
    chosen = [*settings.text, *covariates, *groups, *filter(None, [settings.stance, settings.time])]
    captions = (caption.split("=", 1) for caption in settings.caption)
    known = table.questions | {table.column(name): text for name, text in captions}
    return {
        name: text for name in chosen if table.has(name) and (text := known.get(table.column(name)))
    }
