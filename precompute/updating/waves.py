"""One table from the files of several waves."""

from dataclasses import replace
from itertools import combinations
from typing import TypeAlias

import numpy as np
import pandas as pd

from precompute import limits
from precompute.cache import digest
from precompute.errors import UserError, quoted
from precompute.survey.reading import Source, read_table
from precompute.survey.table import Table
from precompute.survey.values import key

WAVE = "wave"

Sources: TypeAlias = Source | list[Source] | tuple[Source, ...]


def read_waves(sources: Sources, sheet: str | None = None) -> Table:
    """The rows of one file, or those of several in turn, lined up by the columns' names.

    Several files that have no column `wave` are given one, which numbers them from "Wave 1".
    """
    several = sources if isinstance(sources, list | tuple) else [sources]
    if not several:
        raise UserError("Give at least one file.")
    tables = [read_table(source, sheet) for source in several]
    return tables[0] if len(tables) == 1 else _stacked(tables)


def _stacked(tables: list[Table]) -> Table:
    first = tables[0]
    waves = [_in_the_names_of(first, table) for table in tables]
    for earlier, later in combinations(waves, 2):
        _refuse_overlap(earlier, later)
    cells = pd.concat([wave.cells for wave in waves], ignore_index=True).fillna("")
    limits.check_shape(*cells.shape)
    codes = pd.concat([wave.cells.assign(**wave.codes) for wave in waves], ignore_index=True)
    stacked = Table(
        cells,
        questions={name: text for wave in reversed(waves) for name, text in wave.questions.items()},
        codes={name: codes[name].fillna("") for wave in waves for name in wave.codes},
        stored_numbers=set().union(*(wave.stored_numbers for wave in waves)),
        notices=[notice for wave in waves for notice in wave.notices],
        sheets=first.sheets,
        name=" + ".join(wave.name for wave in waves),
        checksum=digest(*(wave.checksum for wave in waves)),
    )
    for wave in waves:
        if lacking := [name for name in cells if name not in wave.cells]:
            stacked.notices.append(
                f"{wave.name} lacks {quoted(lacking)}, so its rows are blank there."
            )
    if not stacked.has(WAVE):
        names = [f"Wave {number + 1}" for number in range(len(waves))]
        cells[WAVE] = pd.Series(np.repeat(names, list(map(len, waves))), dtype=str)
    return stacked


def _refuse_overlap(earlier: Table, later: Table) -> None:
    shared = earlier.cells.columns.intersection(later.cells.columns)
    if shared.empty:
        raise UserError(
            f"{earlier.name} and {later.name} have no column in common, so they are not waves "
            "of one survey."
        )
    before, after = (
        set(pd.util.hash_pandas_object(wave.cells[shared], index=False))
        for wave in (earlier, later)
    )
    if (repeated := len(before & after)) > min(len(before), len(after)) / 2:
        raise UserError(
            f"{repeated:,} rows of {earlier.name} are in {later.name} too, and would count twice. "
            "If one file holds the whole survey, give that one alone."
        )


def _in_the_names_of(first: Table, table: Table) -> Table:
    """A column that differs from one of the first file's only in case or spacing is that column."""
    known = {key(name): name for name in first.cells if name not in table.cells}
    names = {name: known.pop(key(name), name) for name in table.cells}
    return replace(
        table,
        cells=table.cells.rename(columns=names),
        questions={names[name]: text for name, text in table.questions.items() if name in names},
        codes={names[name]: codes for name, codes in table.codes.items()},
    )
