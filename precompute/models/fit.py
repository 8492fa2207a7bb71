"""The one result type that every engine returns."""

from dataclasses import Field, dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from precompute.files import Arrays


@dataclass(frozen=True)
class Fit:
    beta: np.ndarray  # (K, words) each topic's word probabilities
    gamma: np.ndarray  # (design columns, K - 1); mu = design @ gamma
    sigma: np.ndarray  # (K - 1, K - 1)
    eta: np.ndarray  # (documents, K - 1) log ratios to the last topic
    bound: float = float("nan")
    steps: int = 0
    converged: bool = False
    # LDA only: each topic's expected count of words, its prior included.
    words_per_topic: np.ndarray = field(
        default_factory=lambda: np.zeros(0), metadata={"stored": "mass"}
    )

    @property
    def is_lda(self) -> bool:
        """Then there is no mu: gamma has no rows, and sigma is just the covariance of eta."""
        return len(self.words_per_topic) > 0

    def arrays(self) -> Arrays:
        return {_stored_name(one): np.asarray(getattr(self, one.name)) for one in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Fit":
        values: list[Any] = [arrays[_stored_name(one)] for one in fields(cls)]
        return cls(*(value if value.ndim else value.item() for value in values))

    @property
    def k(self) -> int:
        return len(self.beta)

    @cached_property
    def mixtures(self) -> np.ndarray:
        """Theta, (documents, K). In place, since SciPy's softmax copies it three times."""
        theta = with_reference(self.eta)
        theta -= theta.max(axis=1, keepdims=True)
        np.exp(theta, out=theta)
        theta /= theta.sum(axis=1, keepdims=True)
        return theta


def _stored_name(attribute: Field[Any]) -> str:
    """What the study format calls it."""
    return str(attribute.metadata.get("stored", attribute.name))


def with_reference(log_ratios: np.ndarray) -> np.ndarray:
    """Append the last topic's zero."""
    full = np.zeros((len(log_ratios), log_ratios.shape[1] + 1))
    full[:, :-1] = log_ratios
    return full
