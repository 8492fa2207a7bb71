"""Least squares on shares, with sandwich errors, and the rule for what counts as clear."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from precompute import limits
from precompute.analysis.sample import effective_size
from precompute.level import LEVEL, TAILS, Z

RATIO = 1.2


@dataclass(frozen=True)
class Estimate:
    """Combinations of a regression's coefficients. Arrays are (contrasts, outcomes)."""

    value: np.ndarray
    se: np.ndarray
    freedom: float

    @property
    def margin(self) -> np.ndarray:
        """Half the 95% interval."""
        return np.asarray(stdtrit(self.freedom, TAILS[1]) * self.se)

    @property
    def p(self) -> np.ndarray:
        return np.asarray(2 * stdtr(self.freedom, -np.abs(self.value) / np.maximum(self.se, 1e-12)))


class Regression:
    """Weighted least squares of several outcomes on one design.

    A sparse design marks each answer's one group, and is solved in time linear in the answers.
    `miss` (answers, outcomes) is the variance of one more coding error at each answer. Each
    estimate gets one such error, from among the answers that it rests on, so that a group whose few
    checks happened to show no error does not look certain.
    """

    def __init__(
        self,
        design: np.ndarray | csr_array,
        outcomes: np.ndarray,
        weights: np.ndarray,
        miss: np.ndarray | None = None,
    ) -> None:
        weighted = design * weights[:, None]
        if isinstance(design, csr_array):
            totals = weighted.sum(axis=0)
            inverse = np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 0)
            self.identified = np.diag((totals > 0).astype(float))
            self.influence = csr_array(weighted * inverse)
        else:
            gram = design.T @ weighted
            bread = np.linalg.pinv(gram, hermitian=True, rtol=1e-11)
            self.identified, self.influence = bread @ gram, weighted @ bread
        self.coefficients = self.influence.T @ outcomes
        leverage = (self.influence * design).sum(axis=1)[:, None]
        # HC3, which holds up in small groups.
        self.squares = (
            (outcomes - design @ self.coefficients) / np.maximum(1 - leverage, 1e-6)
        ) ** 2
        self.freedom = max(effective_size(weights) - design.shape[1], 1)
        self.miss = miss

    def _pull(self, contrasts: np.ndarray) -> np.ndarray | csr_array:
        """(contrasts, answers): the size of each answer's effect on each contrast."""
        sparse = isinstance(self.influence, csr_array)
        return abs((csr_array(contrasts) if sparse else contrasts) @ self.influence.T)

    def estimate(self, contrasts: np.ndarray) -> Estimate:
        """Combinations of the coefficients, blank where the data cannot separate them."""
        unseen = np.abs(contrasts @ self.identified - contrasts).max(axis=1, keepdims=True) > 1e-5
        pull = self._pull(contrasts)
        variance = pull**2 @ self.squares
        if self.miss is not None:
            variance += pull**3 @ self.miss / np.maximum(pull.sum(axis=1), 1e-300)[:, None]
        value = np.where(unseen, np.nan, contrasts @ self.coefficients)
        return Estimate(value, np.where(unseen, np.nan, np.sqrt(variance)), self.freedom)

    def answers_behind(self, contrasts: np.ndarray) -> np.ndarray:
        """How many answers each contrast's error rests on: about the size of its smallest group."""
        squares = self._pull(contrasts) ** 2
        return np.asarray(squares.sum(axis=1) ** 2 / np.maximum((squares**2).sum(axis=1), 1e-300))


def holm(p: np.ndarray) -> np.ndarray:
    """Adjusted for all the tests in the array."""
    order = np.argsort(p, axis=None)
    tests = np.isfinite(p).sum() - np.arange(p.size)
    adjusted = np.empty(p.size)
    adjusted[order] = np.maximum.accumulate(p.ravel()[order] * tests).clip(max=1)
    return adjusted.reshape(p.shape)


def is_clear(p: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.asarray((p <= LEVEL) & (np.maximum(one, other) >= RATIO * np.minimum(one, other)))


def wilson(share: np.ndarray, size: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval for a proportion of `size` people."""
    pull = Z**2 / size
    middle, margin = share + pull / 2, np.sqrt(pull * share * (1 - share).clip(0) + pull**2 / 4)
    return (middle - margin) / (1 + pull), (middle + margin) / (1 + pull)


def proportion(hits: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's weighted share of hits, and its interval at the effective size."""
    share = weights @ hits / weights.sum()
    return share, *wilson(share, effective_size(weights))


def by_level(
    shares: np.ndarray, groups: pd.Series, weights: np.ndarray, controls: np.ndarray | None = None
) -> pd.DataFrame:
    """For each level and topic: its mean share, and its contrast with the largest level.

    With `controls`, means are those of an average respondent in every other respect.
    """
    names, members = groups.cat.categories, groups.cat.codes.to_numpy()
    design = _with_controls(np.eye(len(names))[members], controls, weights)
    regression, picks = Regression(design, shares, weights), np.eye(len(names), design.shape[1])
    sizes = np.array([effective_size(weights[members == i]) for i in range(len(names))])
    reference = sizes.argmax()
    means, gaps = regression.estimate(picks), regression.estimate(picks - picks[reference])
    small = sizes < limits.THIN
    tested = ~small & (np.arange(len(names)) != reference)
    p = holm(np.where(tested[:, None], gaps.p, np.nan))
    margin = np.where(sizes[:, None] < 2, np.nan, means.margin)
    main = np.eye(shares.shape[1], dtype=bool)[shares.argmax(axis=1)]
    mains = [proportion(main[members == i], weights[members == i]) for i in range(len(names))]
    columns = {
        "level": np.asarray(names, object)[:, None],
        "index": np.arange(shares.shape[1]),
        "share": means.value,
        "low": (means.value - margin).clip(0),
        "high": (means.value + margin).clip(max=1),
        "reference": names[reference],
        "difference": gaps.value,
        "difference_low": np.where(np.isnan(margin), np.nan, gaps.value - gaps.margin),
        "difference_high": np.where(np.isnan(margin), np.nan, gaps.value + gaps.margin),
        "p": p,
        "clear": is_clear(p, means.value, means.value[reference]),
        **dict(zip(("main", "main_low", "main_high"), np.stack(mains, axis=1), strict=True)),
        "base": np.bincount(members)[:, None],
        "small_base": small[:, None],
    }
    return pd.DataFrame({n: np.broadcast_to(v, p.shape).ravel() for n, v in columns.items()})


def smooth_curve(
    shares: np.ndarray, x: np.ndarray, weights: np.ndarray, controls: np.ndarray | None
) -> pd.DataFrame:
    """For each topic, a natural cubic spline in x with up to five knots at its quantiles."""
    count = int(np.clip(min(len(np.unique(x)), len(x) // 50), 2, 5))
    knots = np.unique(np.quantile(x, np.linspace(0, 1, count)))
    basis = scipy.interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    grid = np.linspace(x.min(), x.max(), 40)
    design = _with_controls(basis(x), controls, weights)
    picks = np.pad(basis(grid), ((0, 0), (0, design.shape[1] - len(knots))))
    found = Regression(design, shares, weights).estimate(picks)
    index = pd.MultiIndex.from_product([grid, range(shares.shape[1])], names=["value", "index"])
    columns = {
        "share": found.value,
        "low": found.value - found.margin,
        "high": found.value + found.margin,
    }
    return pd.DataFrame(
        {name: values.clip(0, 1).ravel() for name, values in columns.items()}, index
    ).reset_index()


def _with_controls(
    design: np.ndarray, controls: np.ndarray | None, weights: np.ndarray
) -> np.ndarray:
    return (
        design if controls is None else np.c_[design, controls - weights @ controls / weights.sum()]
    )
