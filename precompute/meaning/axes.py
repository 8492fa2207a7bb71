"""The directions in which a survey's passages differ in what they say.

The encoder's vectors also vary with wording and with language. Principal components would keep all
of that. Here a direction counts for much if the survey varies along it and close neighbours, which
mostly give the same reason, do not: a locality preserving projection.
"""

import numpy as np
from scipy.linalg import eigh

from precompute.meaning.points import membership, unit

AXES = 50
MOST_PASSAGES = 4_000  # that the axes are learnt from; the search for neighbours is quadratic
NEIGHBOURS = 10
SEARCH_COMPONENTS = 150  # principal components in which neighbours are sought
RIDGE = 1.5  # times the mean variance between neighbours
FEWEST_OF_A_LANGUAGE = 20  # passages; the mean of fewer is their content, not their language


def learn_axes(centred: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """(width, AXES), from passages in random order as centred unit vectors, and their languages."""
    blind = _blind_to(centred, languages)
    points = centred[:MOST_PASSAGES] @ blind
    total = (points.T @ points).astype(float)
    shared = points.T @ points[_neighbours(points, total)].mean(axis=1)
    variances, directions = eigh(total - (shared + shared.T) / 2)
    variances = variances.clip(0)
    local = directions * (variances + RIDGE * variances.mean() + 1e-9) @ directions.T
    ratios, axes = eigh(total, local, subset_by_index=[len(total) - AXES, len(total) - 1])
    return np.asarray(blind @ (axes * np.sqrt(ratios.clip(0))), np.float32)


def _blind_to(centred: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """The projection under which all languages have the same mean."""
    _, numbers, sizes = np.unique(languages, return_inverse=True, return_counts=True)
    means = (membership(numbers, len(sizes)) @ centred / sizes[:, None])[
        sizes >= FEWEST_OF_A_LANGUAGE
    ]
    gaps = np.linalg.qr((means[1:] - means[:1]).T)[0]
    return np.asarray(np.eye(len(gaps)) - gaps @ gaps.T, np.float32)


def _neighbours(points: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Each point's nearest others, with the leading components damped so that details count."""
    variances, components = (part[..., -SEARCH_COMPONENTS:] for part in eigh(total))
    damped = unit(points @ (components / variances.clip(1e-6) ** 0.25))
    distance = -damped @ damped.T
    np.fill_diagonal(distance, np.inf)
    count = max(1, min(NEIGHBOURS, len(points) // NEIGHBOURS))
    return np.argpartition(distance, count - 1, axis=1)[:, :count]
