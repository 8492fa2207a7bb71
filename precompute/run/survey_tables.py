"""The tables of a study that need no model."""

import numpy as np
import pandas as pd

from precompute.analysis.sample import Sample
from precompute.analysis.support import support_by_level
from precompute.analysis.words import mean_tfidf
from precompute.preparation import Prepared
from precompute.settings import Settings
from precompute.study.folder import matrix_arrays
from precompute.study.writer import Writer
from precompute.survey.covariates import groups
from precompute.survey.respondents import NOT_RESPONDENTS, SIDES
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
    if settings.stance:
        asked = (~rows["status"].isin(NOT_RESPONDENTS) & (rows["stance_value"] != "")).to_numpy()
        known = rows["stance"].to_numpy()[asked], rows["weight"].to_numpy()[asked]
        columns = {"": pd.Series("Everyone", rows.index, "category")} | dict(
            prepared.covariates.items()
        )
        levels = {
            name: support_by_level(groups(column[asked]), *known)
            for name, column in columns.items()
        }
        writer.table("support", pd.concat(levels, names=["covariate"]).reset_index("covariate"))
