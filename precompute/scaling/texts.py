"""Wordfish and Wordscores, from a table to their results."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.scaling import counts as matrices
from precompute.scaling.counts import Counts, amounts, check_connected, one_each
from precompute.scaling.results import Result, frame, orient
from precompute.scaling.settings import Scaling, TextScaling, Wordscores
from precompute.scaling.wordfish import wordfish
from precompute.scaling.wordscores import text_scores, with_rescalings, word_scores
from precompute.survey.table import Table
from precompute.text.corpus import presence


def fit_wordfish(counts: Counts, settings: Scaling) -> Result:
    """On the words that at least two texts use. A text with none of them is unscored."""
    words = np.flatnonzero(presence(counts.matrix) >= 2)
    texts = np.flatnonzero(counts.matrix[:, words].sum(axis=1))
    matrix = csr_array(counts.matrix[texts][:, words])
    if min(matrix.shape):
        check_connected(csr_array(matrix.T), counts.rows[texts], "texts")
    found = wordfish(matrix, settings.max_steps)
    sign, direction = orient(
        pd.Series(found.positions, counts.rows[texts]), settings, counts.rows[texts[0]]
    )
    rows = frame("text", len(counts.rows), texts, position=sign * found.positions, se=found.se)
    columns = frame(
        "word",
        len(counts.columns),
        words,
        position=sign * found.weights,
        se=found.weight_se,
        frequency=found.frequency,
    )
    return Result(counts, rows, columns, direction)


def scale_wordfish(table: Table, settings: TextScaling) -> Result:
    return fit_wordfish(matrices.text_counts(table, settings, None), settings)


def scale_wordscores(table: Table, settings: Wordscores) -> Result:
    counts = matrices.text_counts(table, settings, settings.reference)
    reference = one_each(amounts(table, str(settings.reference)), counts.row_of, counts.rows)
    known = ~np.isnan(reference)
    scores = word_scores(csr_array(counts.matrix[known]), reference[known])
    rows = with_rescalings(text_scores(counts.matrix, scores), reference).assign(kind="text")
    columns = pd.DataFrame({"position": scores, "se": np.nan, "kind": "word"})
    return Result(
        counts,
        rows,
        columns,
        "The reference scores fix the direction: higher is toward the higher references.",
    )
