"""One fitted model as a study stores it."""

from dataclasses import dataclass, replace

import numpy as np

from precompute.analysis.projection import Projection
from precompute.models.fit import Arrays, Fit


@dataclass(frozen=True)
class Model:
    """Topics are in the fit's own order; the topics table's `index` refers to it."""

    fit: Fit
    common: Fit  # the same topics under one prior for everybody, which scores answers
    rows: np.ndarray  # the fitted answers' positions in the file
    words: np.ndarray  # the fit's words' positions in the vocabulary
    shares: np.ndarray  # (rows, K)
    projection: Projection

    def arrays(self) -> Arrays:
        prior = {"common_gamma": self.common.gamma, "common_sigma": self.common.sigma}
        own = {"rows": self.rows, "words": self.words, "shares": self.shares}
        return self.fit.arrays() | prior | own | vars(self.projection)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        fit = Fit.from_arrays(arrays)
        common = replace(
            fit, gamma=arrays["common_gamma"], sigma=arrays["common_sigma"], eta=fit.eta[:0]
        )
        projection = Projection(arrays["centre"], arrays["axes"], arrays["explained"])
        return cls(fit, common, arrays["rows"], arrays["words"], arrays["shares"], projection)
