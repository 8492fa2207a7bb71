"""One fitted model as a study stores it."""

from dataclasses import dataclass, replace

import numpy as np

from precompute.analysis.projection import Projection
from precompute.models.fit import Arrays, Fit

OWN = "rows", "words", "shares", "others", "other_shares", "other_mixtures"


@dataclass(frozen=True)
class Model:
    """Topics are in the fit's own order; the topics table's `index` refers to it."""

    fit: Fit
    common: Fit  # the same topics under one prior for everybody, which scores answers
    rows: np.ndarray  # the fitted answers' positions in the file
    words: np.ndarray  # the fit's words' positions in the vocabulary
    shares: np.ndarray  # (rows, K)
    projection: Projection
    # Answers on neither side, scored under the model: their positions, shares and mixtures.
    others: np.ndarray
    other_shares: np.ndarray
    other_mixtures: np.ndarray

    def arrays(self) -> Arrays:
        prior = {"common_gamma": self.common.gamma, "common_sigma": self.common.sigma}
        own = {name: getattr(self, name) for name in OWN}
        return self.fit.arrays() | prior | own | vars(self.projection)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        fit = Fit.from_arrays(arrays)
        common = replace(
            fit, gamma=arrays["common_gamma"], sigma=arrays["common_sigma"], eta=fit.eta[:0]
        )
        projection = Projection(arrays["centre"], arrays["axes"], arrays["explained"])
        return cls(fit, common, projection=projection, **{name: arrays[name] for name in OWN})


def model_name(family: str, k: int) -> str:
    """What its arrays are stored under."""
    return f"{family}-{k}"
