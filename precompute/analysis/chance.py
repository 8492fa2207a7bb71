"""Is a difference between the sides more than chance?

One fit's difference is mostly the luck of its start, so what is tested is the mean over many fits.
docs/method.md gives the rule in full.
"""

import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.analysis.measures import MEASURES
from precompute.level import LEVEL

FEWEST_SHUFFLES = 19  # with fewer, p cannot reach the level
STANCE_SHUFFLES = 999
GROUP_SIZE = 20
FITS_PER_ROUND = 45  # a round is added only while a verdict could still turn
ERRORS_FROM_EDGE = 3  # within so many standard errors of chance's edge, other fits could turn it
ROUNDING = 1e-5  # differences are summed in single precision, so a smaller spread is not real

BEYOND, TOO_CLOSE, UNCLEAR = "beyond chance", "too close to call", "no clear difference"
DEPENDS = "depends on the fit"  # only in studies of format 1, whose verdicts rest on single fits


def tested_ks(ks: tuple[int, ...], near_best: Iterable[int]) -> tuple[int, ...]:
    """The fitted K from half to twice the largest of those with the best held-out likelihood.

    The very best K would not do. On a flat curve it is luck, and the verdicts would follow it.
    """
    middle = max(near_best, default=ks[0])
    return tuple(k for k in ks if middle / 2 <= k <= 2 * middle)


def shuffle_stance(
    opposes: np.ndarray, lengths: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """(shuffles, answers): the stance shuffled inside groups of answers of similar length."""
    order = np.lexsort((rng.random(len(lengths)), lengths))
    shuffled = np.empty((STANCE_SHUFFLES, len(order)), bool)
    for group in np.array_split(order, max(1, len(order) // GROUP_SIZE)):
        shuffled[:, group] = rng.permuted(np.tile(opposes[group], (STANCE_SHUFFLES, 1)), axis=1)
    return shuffled


def mean_over_fits(values: np.ndarray) -> np.ndarray:
    """Along the first axis, without the fits at K=2 where a measure is blank."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return np.asarray(np.nanmean(values, axis=0))


@dataclass(frozen=True)
class ShuffleTest:
    """Each array has a value for each measure. p <= LEVEL exactly outside low to high."""

    p: np.ndarray
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


def max_t(real: np.ndarray, shuffled: np.ndarray) -> ShuffleTest:
    """Test the measures against (shuffles, measures), adjusting for their number.

    The real value enters the mean and sd as each shuffle does. Otherwise it alone could stray
    far from them, and with few shuffles the test would pass too often.
    """
    everything = np.concatenate([shuffled, real[None]])
    mean, sd = everything.mean(axis=0), np.maximum(everything.std(axis=0, ddof=1), ROUNDING)
    extremes = np.sort(np.nan_to_num(np.abs(shuffled - mean) / sd).max(axis=1))
    extremes = extremes.clip(1)  # where no shuffle changes anything, rounding is no finding
    as_extreme = ~(extremes[:, None] < np.abs(real - mean) / sd)  # a blank measure never passes
    p = (1 + as_extreme.sum(axis=0)) / len(everything)
    reach = sd * extremes[-math.floor(LEVEL * len(everything) + 1e-9)]
    return ShuffleTest(p, mean, mean - reach, mean + reach)


def standard_error(values: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Of the mean of (fits, measures), where the fits of one cluster share some of their luck."""
    residuals = pd.DataFrame(values - mean_over_fits(values))
    sums = residuals.groupby(clusters).sum(min_count=1)
    return np.asarray(sums.sem() * sums.count() / residuals.count())


def verdicts(
    real: np.ndarray,
    clusters: np.ndarray,
    stance_shuffled: np.ndarray,
    answers_shuffled: np.ndarray | None = None,
) -> pd.DataFrame:
    """A row for each measure of one cloud, from values of oppose minus support.

    `real` is (fits, measures) and `stance_shuffled` is (fits, shuffles, measures), with the same
    shuffles in every fit. The background cloud also needs `answers_shuffled`, (shuffles, measures).
    `clusters` has each fit's draw of the meaning tokens.
    """
    difference = mean_over_fits(real)
    by_stance = max_t(difference, mean_over_fits(stance_shuffled))
    by_answers = None if answers_shuffled is None else max_t(difference, answers_shuffled)
    tests = [test for test in (by_stance, by_answers) if test]
    low, high = np.min([t.low for t in tests], axis=0), np.max([t.high for t in tests], axis=0)
    gaps = difference - np.array([test.mean for test in tests])
    one_way = np.ptp(np.sign(gaps), axis=0) == 0
    se = standard_error(real - stance_shuffled.mean(axis=1), clusters)
    outside_by = np.maximum(difference - high, low - difference)
    could_turn = np.abs(outside_by) < ERRORS_FROM_EDGE * se
    finding = np.select([could_turn, outside_by > 0], [TOO_CLOSE, BEYOND], UNCLEAR)
    table = pd.DataFrame(
        {
            "measure": MEASURES,
            "difference": difference,
            "p": np.where(one_way, np.max([test.p for test in tests], axis=0), 1.0),
            "splits_agreeing": (np.sign(real) == np.sign(difference)).sum(axis=0),
            "beyond_chance": finding == BEYOND,
            "finding": finding,
            "splits": np.isfinite(real).sum(axis=0),
            "se": se,
            "chance_low": low,
            "chance_high": high,
            "above_shuffles": gaps[0] > 0,
            "p_answers_shuffled": by_answers.p if by_answers else np.nan,
            "p_stance_shuffled": by_stance.p,
        }
    )
    return table.dropna(subset="difference")
