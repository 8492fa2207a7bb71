"""A study made of models that were fitted and saved in R."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from precompute.accounting import Accounted, languages_of
from precompute.analysis.sample import COMBINED
from precompute.errors import UserError
from precompute.files import Arrays
from precompute.keywords import with_keywords
from precompute.models import r
from precompute.models.heldout import heldout_score
from precompute.models.shares import without_covariates
from precompute.preparation import Prepared, complete
from precompute.run.executor import Stage
from precompute.run.pipeline import Work, inputs_of, manifest_of, run
from precompute.run.progress import Listener
from precompute.run.second_step import as_model, measure_clouds
from precompute.run.stages import Stages
from precompute.run.survey_tables import read_groups, write_groups, write_survey
from precompute.run.tasks import Inputs
from precompute.settings import SETTLED_IN_R, Settings
from precompute.study.reader import Study
from precompute.study.writer import writing
from precompute.survey.design import Design
from precompute.survey.reading import Source, read_table
from precompute.survey.respondents import KEPT, NEITHER, NEITHER_SIDE, respondents
from precompute.survey.table import Table
from precompute.text.corpus import Corpus, as_written, lengths
from precompute.text.known_words import count_known_words
from precompute.text.repair import repaired
from precompute.withheld import Analysis

NEEDS_REFITS = "This needs refits, and an imported model cannot be refitted. Use `stancetree fit`."
NO_TEXT = (
    "The model was imported without its text, so there are no shares, word counts or quotes, and "
    "sizes and pies show R's mixtures. Import it again with --text to see this."
)


@with_keywords(Settings, without=SETTLED_IN_R)
def import_fits(
    fits: Sequence[str | PathLike[str]] | str | PathLike[str],
    data: Source,
    out: str | PathLike[str],
    *,
    progress: Listener | None = None,
    **options: Any,
) -> Study:
    """Make a study of models that R's stm fitted and saved.

    Parameters
    ----------
    fits : path or sequence of paths
        .rds files, each with a model, a list of models, or the result of manyTopics.
    data : path or DataFrame
        One row for each modelled answer, in the model's order. The options name its columns.
    out : path
        The study's folder.
    progress : callable, optional
        Called now and then with the stage, the fraction done and the seconds left.
    **options

    Returns
    -------
    Study
    """
    paths = [fits] if isinstance(fits, str | PathLike) else fits
    saved = sorted(
        (model for path in paths for model in r.read_models(Path(path))),
        key=lambda model: model.fit.k,
    )
    settings = Settings.checked(
        **options, k=[model.fit.k for model in saved], engine="r", joint=True, splits=0, shuffles=0
    )
    table = read_table(data, settings.sheet)
    _check_models(saved, table)
    prepared = _prepared(saved[-1], table, settings)
    inputs = inputs_of(prepared, settings)
    sample, manifest = inputs.samples[COMBINED], manifest_of(table, prepared, settings)
    manifest.imported, groups = True, read_groups(table, settings, prepared.kept)
    with writing(Path(out), manifest) as writer:
        write_survey(writer, prepared, sample, settings)
        write_groups(writer, prepared.covariates, groups)
        stages = Stages(prepared, inputs, writer)
        models = (_model(model, inputs) for model in saved)
        describe = Stage("Describing the topics", 1.0, lambda _: stages.describe_tree(models))
        run([Work([describe, *stages.plan()[1:]], inputs, writer)], None, progress)
    return Study(out)


def _check_models(saved: list[r.Saved], table: Table) -> None:
    first = saved[0]
    for previous, model in itertools.pairwise(saved):
        if model.fit.k == previous.fit.k:
            raise UserError(f"Two of the models have K={model.fit.k}. Import one for each K.")
        if not (
            np.array_equal(model.vocabulary, first.vocabulary)
            and np.array_equal(model.design, first.design)
        ):
            raise UserError(
                f"The models at K={first.fit.k} and K={model.fit.k} differ in their answers, "
                "words or covariates. Import them as separate studies."
            )
    if len(table) != len(first.fit.eta):
        raise UserError(
            f"{table.name} has {len(table):,} rows, but the model has {len(first.fit.eta):,} "
            "answers. Save the rows that prepDocuments kept: write.csv(out$meta, file)."
        )


def _prepared(saved: r.Saved, table: Table, settings: Settings) -> Prepared:
    rows = respondents(table, settings)
    sided = (rows["stance"] != NEITHER) | (settings.stance is None)
    rows["status"] = rows["status"].where(rows["status"] != "", np.where(sided, KEPT, NEITHER_SIDE))
    if settings.clean_text and not settings.text:
        rows["text"] = table[settings.clean_text]
    rows["text"] = repaired(rows["text"])
    written = rows["text"].tolist()
    rows["language"] = language = languages_of(written, settings)[0]
    modelled = table[settings.clean_text].tolist() if settings.clean_text else written
    counts = count_known_words(modelled, saved.vocabulary, language)
    _check_order(saved, counts, table.name)
    corpus = as_written(Corpus(counts, saved.vocabulary, saved.vocabulary), written, language)
    prepared = complete(table, settings, Accounted(rows, corpus, corpus, [language]))
    prepared.design = Design(saved.design, saved.terms, saved.terms)
    prepared.frequency = saved.frequency
    prepared.withheld = dict.fromkeys(
        [Analysis.HELDOUT, Analysis.SEPARATE_FITS, Analysis.VERDICTS], NEEDS_REFITS
    )
    if not counts.nnz:
        prepared.withheld |= dict.fromkeys(
            [Analysis.SHARES, Analysis.SIDE_DIFFERENCES, Analysis.WORDS, Analysis.LABEL_PREDICTION],
            NO_TEXT,
        )
    opposes = (rows["stance"] == "oppose").to_numpy(float)[prepared.kept]
    design = saved.design[prepared.kept]
    prepared.stance_covariate = None
    if settings.stance and np.allclose(
        design @ np.linalg.lstsq(design, opposes)[0], opposes, atol=1e-6
    ):
        prepared.stance_covariate = table.column(settings.stance)
    return prepared


def _check_order(saved: r.Saved, counts: csr_array, name: str) -> None:
    """An answer's words should suit its own mixture better than they suit its neighbours'."""
    mixtures, beta = saved.fit.mixtures, saved.fit.beta.clip(1e-20)
    own = heldout_score(mixtures, beta, counts)
    best_other = max(heldout_score(np.roll(mixtures, by, axis=0), beta, counts) for by in (-1, 1))
    average = heldout_score(np.broadcast_to(mixtures.mean(axis=0), mixtures.shape), beta, counts)
    if own < max(best_other, average):
        raise UserError(
            f"The answers in {name} do not match the model's, row for row. Save them in the order "
            "that was fitted, and check --text."
        )


def _model(saved: r.Saved, inputs: Inputs) -> Arrays:
    sample = inputs.samples[COMBINED]
    fit = replace(saved.fit, eta=saved.fit.eta[sample.rows])
    model = as_model(inputs, COMBINED, fit, without_covariates(fit, sample.design, sample.weights))
    wordless = lengths(sample.counts) == 0
    stand_in = fit.mixtures[wordless] if wordless.all() else model.shares[~wordless].mean(axis=0)
    model.shares[wordless] = stand_in
    return model.arrays() | measure_clouds(sample, fit, fit)
