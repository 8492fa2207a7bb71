"""Least squares on shares, with sandwich errors, and the rule for what counts as clear."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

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
        if isinstance(design, csr_array):
            totals = np.bincount(design.indices, weights, design.shape[1])
            inverse = np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 0)
            self.identified = np.diag((totals > 0).astype(float))
            parts = weights * inverse[design.indices]
            self.influence = csr_array((parts, design.indices, design.indptr), design.shape)
        else:
            weighted = design * weights[:, None]
            gram = design.T @ weighted
            bread = np.linalg.pinv(gram, hermitian=True, rtol=1e-11)
            self.identified, self.influence = bread @ gram, weighted @ bread
        self.design, self.outcomes, self.miss = design, outcomes, miss
        self.coefficients = self.influence.T @ outcomes
        self.freedom = max(effective_size(weights) - design.shape[1], 1)

    @cached_property
    def _squared_errors(self) -> np.ndarray:
        if isinstance(self.design, csr_array):
            leverage, errors = self.influence.data, self.coefficients.take(self.design.indices, 0)
        else:
            leverage = np.einsum("ij,ij->i", self.influence, self.design)
            errors = self.design @ self.coefficients
        errors -= self.outcomes  # in place, since it can be large
        errors *= 1 / np.maximum(1 - leverage, 1e-6)[:, None]  # HC3, which holds up in small groups
        return np.asarray(np.square(errors, out=errors))

    def _pulled(self, contrasts: np.ndarray, power: int, values: np.ndarray | None) -> np.ndarray:
        """The answers' values, or ones, summed by a power of their effect on each contrast."""
        values = np.ones((len(self.outcomes), 1)) if values is None else values
        if isinstance(self.influence, csr_array):
            return np.asarray(abs(contrasts) ** power @ (self.influence.power(power).T @ values))
        pull = contrasts @ self.influence.T
        np.abs(pull, out=pull)
        pull **= power
        return np.asarray(pull @ values)

    def value(self, contrasts: np.ndarray) -> np.ndarray:
        """Combinations of the coefficients, blank where the data cannot separate them."""
        unseen = np.abs(contrasts @ self.identified - contrasts).max(axis=1, keepdims=True) > 1e-5
        return np.where(unseen, np.nan, contrasts @ self.coefficients)

    def estimate(self, contrasts: np.ndarray) -> Estimate:
        """Their `value`, with its errors."""
        value, variance = self.value(contrasts), self._pulled(contrasts, 2, self._squared_errors)
        if self.miss is not None:
            pull = self._pulled(contrasts, 1, None)
            variance += self._pulled(contrasts, 3, self.miss) / np.maximum(pull, 1e-300)
        return Estimate(value, np.where(np.isnan(value), np.nan, np.sqrt(variance)), self.freedom)

    def answers_behind(self, contrasts: np.ndarray) -> np.ndarray:
        """How many answers each contrast's error rests on: about the size of its smallest group."""
        second, fourth = (self._pulled(contrasts, power, None)[:, 0] for power in (2, 4))
        return np.asarray(second**2 / np.maximum(fourth, 1e-300))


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
