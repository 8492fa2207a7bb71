"""The Map: principal components of the mixtures."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Projection:
    centre: np.ndarray
    axes: np.ndarray  # (K, 2)
    explained: np.ndarray  # each axis's share of the variance

    def __call__(self, mixtures: np.ndarray) -> np.ndarray:
        return np.asarray((mixtures - self.centre) @ self.axes)


def principal_plane(mixtures: np.ndarray, weights: np.ndarray, opposes: np.ndarray) -> Projection:
    """Axes point toward the opponents, or else toward their heaviest topic, so maps never flip."""
    centre = np.average(mixtures, axis=0, weights=weights)
    variances, axes = np.linalg.eigh(np.cov(mixtures, rowvar=False, aweights=weights))
    axes, explained = axes[:, :-3:-1], variances[:-3:-1].clip(0) / max(variances.sum(), 1e-300)
    toward = (weights * opposes) @ (mixtures - centre) @ axes
    if not opposes.any():
        toward = axes[np.abs(axes).argmax(axis=0), [0, 1]]
    return Projection(centre, axes * np.where(toward < 0, -1, 1), explained)
