"""Wordfish and Wordscores, from a table to their results."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.errors import UserError
from precompute.scaling import counts as matrices
from precompute.scaling.counts import Counts, amounts, check_connected, one_each, pooled
from precompute.scaling.resampling import resampled_se
from precompute.scaling.results import Result, frame, orient
from precompute.scaling.settings import Scaling, TextScaling, Wordscores
from precompute.scaling.wordfish import refitted_positions, wordfish
from precompute.scaling.wordscores import ERRORS, text_scores, with_rescalings, word_scores
from precompute.survey.table import Table
from precompute.text.corpus import presence


def fit_wordfish(counts: Counts, settings: Scaling) -> Result:
    """On the words that at least two texts use. A text with none of them is unscored."""
    words = np.flatnonzero(presence(counts.matrix) >= 2)
    texts = np.flatnonzero(counts.matrix[:, words].sum(axis=1))
    matrix = csr_array(counts.matrix[texts][:, words])
    if min(matrix.shape):
        check_connected(csr_array(matrix.T), counts.rows[texts], "texts")
    fit = wordfish(matrix, settings.max_steps)
    sign, direction = orient(
        pd.Series(fit.positions, counts.rows[texts]), settings, counts.rows[texts[0]]
    )
    rows = frame("text", len(counts.rows), texts, position=sign * fit.positions, se=fit.se)
    if units := counts.units:
        own = csr_array(units.counts[:, words])

        def again(drawn: np.ndarray) -> np.ndarray:
            return refitted_positions(fit, pooled(own, units.text_of, len(rows), drawn)[texts])

        rows.loc[texts, "resampled_se"] = resampled_se(units.text_of, again, fit.se)
    columns = frame(
        "word",
        len(counts.columns),
        words,
        position=sign * fit.weights,
        se=fit.weight_se,
        frequency=fit.frequency,
    )
    return Result(counts, rows, columns, direction, _about_intervals(counts))


def scale_wordfish(table: Table, settings: TextScaling) -> Result:
    return fit_wordfish(matrices.text_counts(table, settings, None), settings)


def scale_wordscores(table: Table, settings: Wordscores) -> Result:
    counts = matrices.text_counts(table, settings, settings.reference)
    reference = one_each(amounts(table, str(settings.reference)), counts.row_of, counts.rows)
    known = ~np.isnan(reference)
    scores = word_scores(csr_array(counts.matrix[known]), reference[known])
    rows = with_rescalings(text_scores(counts.matrix, scores), reference).assign(kind="text")
    if units := counts.units:

        def again(drawn: np.ndarray) -> np.ndarray:
            matrix = pooled(units.counts, units.text_of, len(rows), drawn)
            try:
                raw = text_scores(matrix, word_scores(matrix[known], reference[known]))
                return with_rescalings(raw, reference)[list(ERRORS)].to_numpy()
            except UserError:  # this draw has left the references alike
                return np.full((len(rows), len(ERRORS)), np.nan)

        classical = list(ERRORS.values())
        errors = resampled_se(units.text_of, again, rows[classical].to_numpy())
        rows[[f"resampled_{name}" for name in classical]] = errors
    columns = pd.DataFrame({"position": scores, "se": np.nan, "kind": "word"})
    return Result(
        counts,
        rows,
        columns,
        "The reference scores fix the direction: higher is toward the higher references.",
        _about_intervals(counts),
    )


def _about_intervals(counts: Counts) -> list[str]:
    return (
        [f"The intervals come from resampling each text's {counts.units.noun}."]
        if counts.units
        else []
    )
