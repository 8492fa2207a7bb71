"""One fitted model as a study stores it."""

from dataclasses import dataclass, replace

import numpy as np

from precompute.analysis.projection import Projection
from precompute.files import Arrays
from precompute.models.fit import Fit

OWN = "rows", "words", "shares", "others", "other_shares", "other_mixtures"


@dataclass(frozen=True)
class Model:
    """Topics are in the fit's own order; the topics table's `index` refers to it."""

    fit: Fit  # its topics are over words alone, so that no meaning token is ever shown
    common: Fit  # the topics, tokens included, under one prior for everybody: it scores answers
    rows: np.ndarray  # the fitted answers' positions in the file
    words: np.ndarray  # the fit's words' positions in the vocabulary
    shares: np.ndarray  # (rows, K)
    projection: Projection
    # Answers on neither side, scored under the model: their positions, shares and mixtures.
    others: np.ndarray
    other_shares: np.ndarray
    other_mixtures: np.ndarray

    @property
    def whole(self) -> Fit:
        """The fit with its topics over words and meaning tokens."""
        return replace(self.fit, beta=self.common.beta)

    def arrays(self) -> Arrays:
        prior = {"common_gamma": self.common.gamma, "common_sigma": self.common.sigma}
        own = {name: getattr(self, name) for name in OWN}
        return self.whole.arrays() | prior | own | vars(self.projection)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        fit = Fit.from_arrays(arrays)
        common = replace(
            fit, gamma=arrays["common_gamma"], sigma=arrays["common_sigma"], eta=fit.eta[:0]
        )
        projection = Projection(arrays["centre"], arrays["axes"], arrays["explained"])
        shown = without_tokens(fit, len(arrays["words"]))
        return cls(shown, common, projection=projection, **{name: arrays[name] for name in OWN})


def without_tokens(fit: Fit, words: int) -> Fit:
    """The same fit, with each topic's probabilities over its first `words` terms alone."""
    if fit.beta.shape[1] == words:
        return fit
    beta = fit.beta[:, :words]
    return replace(fit, beta=beta / beta.sum(axis=1, keepdims=True))


def model_name(family: str, k: int) -> str:
    """What its arrays are stored under."""
    return f"{family}-{k}"
