"""Sums over a thousand subsets of the same rows, a few times sooner than by a matrix product.

This is the method of the Four Russians. For each run of eight rows, the sums of all 256 of its
subsets are tabled, and one byte then picks a subset's part.
"""

import numpy as np

from precompute.models.stm.algebra import TILE, add_multiple, read_four, write_four
from precompute.models.stm.blocks import aligned, round_up
from precompute.models.stm.compiling import kernel
from precompute.models.stm.lanes import LANES, as_numbers, as_rows, fill, skip

RUNS_AT_ONCE = 4  # whose tables stay in the processor's cache


def subset_sums(members: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`members @ values` in single precision, where `members` is boolean (subsets, rows)."""
    rows, columns = values.shape
    padded = aligned(round_up(rows, 8 * RUNS_AT_ONCE), round_up(columns, TILE * LANES))
    padded[:rows, :columns] = values
    picks = np.zeros((len(members), len(padded) // 8), np.uint8)
    picks[:, : round_up(rows, 8) // 8] = np.packbits(members, axis=1, bitorder="little")
    sums = aligned(len(members), padded.shape[1])
    _add_up(picks, padded, aligned(RUNS_AT_ONCE, 256, TILE, LANES), sums)
    return sums[:, :columns]


@kernel
def _add_up(picks: np.ndarray, values: np.ndarray, tables: np.ndarray, sums: np.ndarray) -> None:
    (subsets, runs), wide, one = picks.shape, values.shape[1] // LANES, fill(1.0)
    for column in range(0, wide, TILE):
        for first in range(0, runs, RUNS_AT_ONCE):
            for run in range(RUNS_AT_ONCE):
                table = skip(as_rows(tables), run * 256 * TILE)
                for bit in range(8):
                    row = skip(as_rows(values), (8 * (first + run) + bit) * wide + column)
                    for without in range(1 << bit):
                        less = read_four(skip(table, without * TILE))
                        more = add_multiple(less, one, read_four(row))
                        write_four(skip(table, (without + (1 << bit)) * TILE), more)
            for subset in range(subsets):
                place = skip(as_rows(sums), subset * wide + column)
                total = read_four(place)
                for run in range(RUNS_AT_ONCE):
                    pick = run * 256 + as_numbers(picks)[subset * runs + first + run]
                    total = add_multiple(total, one, read_four(skip(as_rows(tables), pick * TILE)))
                write_four(place, total)
