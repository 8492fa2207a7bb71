"""From a table to a sparse matrix of counts: texts by words, or users by accounts or outlets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import scipy
from scipy.sparse import block_array, csr_array, hstack

from precompute.accounting import clean_answers
from precompute.errors import UserError, quoted
from precompute.scaling.resampling import Units
from precompute.scaling.settings import TextScaling
from precompute.settings import Cleaning, Settings
from precompute.survey.amounts import parse_amounts
from precompute.survey.table import Table
from precompute.survey.values import UnclearCell, is_no_answer, levels
from precompute.text.corpus import count_words, lengths
from precompute.text.sentences import sentences

MANY_ANSWERS = 10  # in the usual pooled text, for them to be resampled and not their sentences
CELLS_AT_ONCE = 250_000
DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}(/.*)?", re.IGNORECASE)


@dataclass
class Counts:
    matrix: csr_array
    rows: np.ndarray  # names
    columns: np.ndarray
    row_of: np.ndarray  # for each row of the file, its row here, or -1
    notices: list[str] = field(default_factory=list)
    units: Units | None = None  # where the file has more than the counts of each text


def dense_blocks(matrix: csr_array) -> Iterator[tuple[slice, np.ndarray]]:
    """A few rows at a time, so that no dense matrix is ever held whole."""
    step = max(1, CELLS_AT_ONCE // matrix.shape[1])
    for first in range(0, matrix.shape[0], step):
        block = matrix if step >= matrix.shape[0] else matrix[first : first + step]
        yield slice(first, first + step), block.toarray()


def pooled(
    matrix: csr_array, row_of: np.ndarray, size: int, weights: np.ndarray | None = None
) -> csr_array:
    used = np.flatnonzero(row_of >= 0)
    amounts = np.ones(len(used)) if weights is None else weights[used]
    return csr_array(csr_array((amounts, (row_of[used], used)), (size, len(row_of))) @ matrix)


def _factor(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place among the column's values, in order of appearance; -1 for a blank."""
    places, names = pd.factorize(levels(column).replace("", None))
    return places, np.asarray(names, object)


def _named_rows(table: Table, name: str | None, pool: str | None) -> tuple[np.ndarray, np.ndarray]:
    if pool:
        return _factor(table[pool])
    numbered = pd.Series([f"row {i + 1}" for i in range(len(table))])
    names = table[name].replace("", None).fillna(numbered) if name else numbered
    names = names.mask(names.duplicated(keep=False), names + " (" + numbered + ")")
    return np.arange(len(table)), names.to_numpy(object)


def _numbers(table: Table, name: str) -> tuple[pd.Series, list[str]]:
    """A column's numbers, and its values that are neither a number nor missing."""
    texts = [text for text in table[name].unique() if not is_no_answer(text)]
    usual = table.usual_mark or "."
    try:
        parsed = parse_amounts(texts, "", usual, table.stored_numbers)
    except UnclearCell as cell:
        table.refuse(name, table[name] == cell.value, f"{cell.complaint} Correct it.")
        raise
    return table[name].map(parsed).astype(float), [text for text in texts if text not in parsed]


def amounts(table: Table, name: str, counts: bool = False) -> pd.Series:
    """A column of numbers. As `counts`, blanks are zero, and negative numbers are refused."""
    values, words = _numbers(table, name)
    table.refuse(name, table[name].isin(words), "is not a number. Correct it.")
    table.refuse(name, counts & (values < 0), "is a negative count. Correct it.")
    return values.fillna(0) if counts else values


def wide_counts(
    table: Table, name: str | None, pool: str | None, others: list[str | None]
) -> Counts:
    """Every column of whole numbers holds counts, unless it has another job."""
    taken = {table.column(other) for other in [name, pool, *others] if other}
    parsed = {column: _numbers(table, column) for column in table.cells if column not in taken}
    mostly_numbers = {
        column: values for column, (values, words) in parsed.items() if values.count() > len(words)
    }
    columns = [
        column for column, values in mostly_numbers.items() if (values.dropna() % 1 == 0).all()
    ]
    domains = [column for column in columns if DOMAIN.fullmatch(column)]
    columns = domains if len(domains) > 0.8 * len(columns) else columns
    if len(columns) < 2:
        raise UserError(
            f"{table.name} has fewer than two columns of counts. If it holds texts or pairs, "
            "name their columns; see --help."
        )
    name = name or next(
        (c for c in parsed if c not in mostly_numbers and table[c].nunique() > 0.9 * len(table)),
        None,
    )
    row_of, rows = _named_rows(table, name, pool)
    matrix = hstack(
        [csr_array(amounts(table, column, counts=True).to_numpy()[:, None]) for column in columns],
        "csr",
    )
    skipped = [column for column in mostly_numbers if column not in columns]
    notices = [
        f"Read {len(columns):,} columns as counts, from {columns[0]!r} to {columns[-1]!r}; "
        "--ignore leaves one out."
    ]
    if skipped:
        notices.append(f"Not read as counts: {quoted(skipped)}.")
    return Counts(
        pooled(matrix, row_of, len(rows)), rows, np.array(columns, object), row_of, notices
    )


def long_counts(
    table: Table, row: str, column: str, count: str | None
) -> tuple[Counts, np.ndarray]:
    """From a row for each pair. Also gives each row of the file's column."""
    (row_of, rows), (column_of, columns) = _factor(table[row]), _factor(table[column])
    values = amounts(table, count, counts=True).to_numpy() if count else np.ones(len(table))
    whole = (row_of >= 0) & (column_of >= 0)
    matrix = csr_array(
        (values[whole], (row_of[whole], column_of[whole])), (len(rows), len(columns))
    )
    matrix.eliminate_zeros()
    notices = (
        [f"{(~whole).sum():,} rows lack {row!r} or {column!r}, and are left out."]
        if not whole.all()
        else []
    )
    return Counts(matrix, rows, columns, row_of, notices), column_of


def text_counts(table: Table, settings: TextScaling, reference: str | None) -> Counts:
    """Texts are cleaned as survey answers are."""
    if not (source := settings.clean_text or settings.text):
        return wide_counts(
            table, settings.name, settings.pool, [settings.group, reference, *settings.ignore]
        )
    cleaning = Settings(**settings.model_dump(include={*Cleaning.model_fields, "clean_text"}))
    answers = pd.DataFrame({"text": table[source], "status": ""})
    corpus = clean_answers(answers, table[source], cleaning)[0]
    row_of, rows = _named_rows(table, settings.name, settings.pool)
    blank = int((row_of < 0).sum())
    notices = [f"{blank:,} texts have no {settings.pool!r}, and are left out."] if blank else []
    used = np.flatnonzero((row_of >= 0) & (lengths(corpus.counts) > 0))
    units = None
    if len(used) and np.median(np.unique(row_of[used], return_counts=True)[1]) >= MANY_ANSWERS:
        units = Units(csr_array(corpus.counts[used]), row_of[used], "answers")
    elif len(used) and not settings.clean_text:
        parts = answers["text"][used].map(sentences).explode()
        languages = answers["language"][parts.index].tolist()
        counted = count_words(parts.tolist(), languages, cleaning, False)
        units = Units(counted.on_vocabulary(corpus.stems), row_of[parts.index], "sentences")
    matrix = pooled(corpus.counts, row_of, len(rows))
    return Counts(matrix, rows, corpus.words, row_of, notices, units)


def one_each(values: pd.Series, place_of: np.ndarray, names: np.ndarray) -> np.ndarray:
    """The number that each name has, on however many rows of the file it is written."""
    grouped = values[place_of >= 0].groupby(place_of[place_of >= 0])
    if len(unclear := grouped.nunique().loc[lambda count: count > 1]):
        raise UserError(
            f"{names[unclear.index[0]]!r} has more than one value of {values.name!r}. Give it one."
        )
    return np.asarray(grouped.first().reindex(range(len(names))), float)


def check_connected(matrix: csr_array, names: np.ndarray, what: str) -> None:
    """Parts that share nothing cannot be placed on one axis. `names` are the columns'."""
    count, parts = scipy.sparse.csgraph.connected_components(
        block_array([[None, matrix], [matrix.T, None]]), directed=False
    )
    if count > 1:
        apart = names[parts[matrix.shape[0] :] != np.bincount(parts).argmax()]
        raise UserError(
            f"The network falls into {count} disconnected parts: nothing links the {what} "
            f"{quoted(apart, 4)} to the rest. Scale each part on its own."
        )


def groups_of(table: Table, column: str, counts: Counts) -> np.ndarray:
    """Each row's group: the first that the file gives it."""
    values = levels(table[column]).replace("", None)[counts.row_of >= 0]
    return np.asarray(
        values.groupby(counts.row_of[counts.row_of >= 0])
        .first()
        .reindex(range(len(counts.rows)))
        .fillna("")
    )
