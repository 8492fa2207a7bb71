"""Is a difference between the sides more than chance? Two shuffle tests and the other starts."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.analysis.measures import CLOUDS, MEASURES
from precompute.level import LEVEL, TAILS

FEWEST_SHUFFLES = 19  # with fewer, p cannot reach the level
STANCE_SHUFFLES = 999
GROUP_SIZE = 20
AGREEING = 0.9

BEYOND, DEPENDS, UNCLEAR = "beyond chance", "depends on the fit", "no clear difference"


def tested_ks(ks: tuple[int, ...], best: int) -> tuple[int, ...]:
    """Five K, two apart, as nearly centred on the best as the fitted ones allow."""
    windows = [tuple(range(k, k + 9, 2)) for k in ks]
    fitting = [w for w in windows if set(w) <= set(ks) and w[0] <= best <= w[-1]]
    if fitting:
        return min(fitting, key=lambda window: abs(window[2] - best))
    return tuple(sorted(sorted(ks, key=lambda k: abs(k - best))[:5]))


def shuffle_stance(
    opposes: np.ndarray, lengths: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """(shuffles, answers): the stance shuffled inside groups of answers of similar length."""
    order = np.lexsort((rng.random(len(lengths)), lengths))
    shuffled = np.empty((STANCE_SHUFFLES, len(order)), bool)
    for group in np.array_split(order, max(1, len(order) // GROUP_SIZE)):
        shuffled[:, group] = rng.permuted(np.tile(opposes[group], (STANCE_SHUFFLES, 1)), axis=1)
    return shuffled


@dataclass(frozen=True)
class Differences:
    """Oppose minus support. The last three axes are (tested Ks, clouds, measures)."""

    ks: tuple[int, ...]
    real: np.ndarray
    answers_shuffled: np.ndarray
    stance_shuffled: np.ndarray
    splits: np.ndarray


def _over_ks(values: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # blank measures
        return np.asarray(np.nanmean(values, axis=-3))


def _max_t(real: np.ndarray, shuffled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """p adjusted over a cloud's measures, and which side of the shuffles' mean `real` is on.

    The real value enters the mean and sd as each shuffle does. Otherwise it alone could stray
    far from them, and with few shuffles the test would pass too often.
    """
    everything = np.concatenate([shuffled, real[None]])
    mean, sd = everything.mean(axis=0), np.maximum(everything.std(axis=0, ddof=1), 1e-12)
    extremes = np.nan_to_num(np.abs(shuffled - mean) / sd).max(axis=-1, keepdims=True)
    as_extreme = ~(extremes < np.abs(real - mean) / sd)  # a blank measure counts against it
    return (1 + as_extreme.sum(axis=0)) / (1 + len(shuffled)), np.sign(real - mean)


def verdicts(found: Differences) -> pd.DataFrame:
    real = _over_ks(found.real)
    p_answers, side = _max_t(real, _over_ks(found.answers_shuffled))
    p_stance, other_side = _max_t(real, _over_ks(found.stance_shuffled))
    p = np.maximum(p_answers, p_stance)
    passes = (p <= LEVEL) & (side == other_side)
    agreeing = (np.sign(_over_ks(found.splits)) == np.sign(real)).sum(axis=0)
    beyond = passes & (agreeing >= AGREEING * len(found.splits) - 1e-9)
    columns = {
        "difference": real,
        "p": p,
        "splits_agreeing": agreeing,
        "beyond_chance": beyond,
        "finding": np.select([beyond, passes], [BEYOND, DEPENDS], UNCLEAR),
        "above_shuffles": side > 0,
        "p_answers_shuffled": p_answers,
        "p_stance_shuffled": p_stance,
    }
    index = pd.MultiIndex.from_product([CLOUDS, MEASURES], names=["cloud", "measure"])
    table = pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index)
    table.insert(0, "k_from", found.ks[0])
    table.insert(1, "k_to", found.ks[-1])
    table = table.assign(splits=len(found.splits), ks=", ".join(map(str, found.ks)))
    return table.dropna(subset="difference").reset_index()


def chance_band(found: Differences) -> pd.DataFrame:
    """At each tested K, the envelope of both tests' 95% ranges."""
    tests = found.answers_shuffled, found.stance_shuffled
    ranges = np.concatenate([np.quantile(test, TAILS, axis=0) for test in tests])
    index = pd.MultiIndex.from_product(
        [found.ks, CLOUDS, MEASURES], names=["k", "cloud", "measure"]
    )
    band = {"chance_low": ranges.min(axis=0).ravel(), "chance_high": ranges.max(axis=0).ravel()}
    return pd.DataFrame(band, index).reset_index()
