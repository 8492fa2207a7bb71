"""The tables of a study that need no model."""

import numpy as np
import pandas as pd

from precompute.analysis.sample import Sample
from precompute.analysis.words import mean_tfidf
from precompute.errors import UserError
from precompute.preparation import Prepared
from precompute.settings import Settings
from precompute.study.folder import matrix_arrays
from precompute.study.writer import Writer
from precompute.survey.columns import read_column
from precompute.survey.design import design_matrix
from precompute.survey.respondents import SIDES
from precompute.survey.table import Table
from precompute.text.corpus import presence


def write_survey(writer: Writer, prepared: Prepared, sample: Sample, settings: Settings) -> None:
    """Everything that needs no model."""
    rows, corpus = prepared.rows, prepared.corpus
    writer.table("rows", rows)
    writer.arrays("counts", matrix_arrays(corpus.counts))
    writer.arrays(
        "design", {"matrix": prepared.design.matrix, "terms": np.array(prepared.design.terms)}
    )
    vocabulary = pd.DataFrame(
        {"stem": corpus.stems, "word": corpus.words, "answers": presence(sample.counts)}
    )
    vocabulary["tfidf"] = mean_tfidf(sample.counts, sample.weights)
    if settings.stance:
        for side, members in zip(SIDES, (~sample.opposes, sample.opposes), strict=True):
            vocabulary[f"tfidf_{side}"] = mean_tfidf(
                sample.counts[members], sample.weights[members]
            )
    writer.table("vocabulary", vocabulary)
    for name, table in prepared.codes.items():
        writer.table(name, table)
    if len(prepared.covariates.columns):
        writer.table("covariates", prepared.covariates)
    if prepared.meaning:
        writer.arrays("meaning", prepared.meaning.arrays())


def read_groups(table: Table, settings: Settings, used: np.ndarray) -> pd.DataFrame:
    """The columns that are only compared by. They must pass the checks that covariates do."""
    covariates = set(map(table.column, settings.covariate))
    names = [
        name
        for name in dict.fromkeys(map(table.column, settings.group_by))
        if name not in covariates
    ]
    if settings.id and (name := table.column(settings.id)) in names:
        raise UserError(f"{name!r} is the id, so it cannot be a group. Choose another column.")
    readings = [read_column(table, name, settings) for name in names]
    groups = pd.concat([table.cells[[]], *(reading.table for reading in readings)], axis=1)
    design_matrix(groups, used)
    return groups


def write_groups(writer: Writer, covariates: pd.DataFrame, groups: pd.DataFrame) -> None:
    """Readers compare by covariates and groups alike, so the two share a table."""
    both = covariates.join(groups.drop(columns=covariates.columns, errors="ignore"))
    writer.manifest.groups = list(both.columns[len(covariates.columns) :])
    if len(both.columns):
        writer.table("covariates", both)
