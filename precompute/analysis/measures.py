"""The four measures of ideology (alignment has two parts), on clouds of one point per answer."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import scipy  # its submodules load when first used, which keeps the dashboard quick to start

from precompute.models.fit import with_reference

ANSWERS = "answers"  # eta from a fit that has seen nothing but the text
BACKGROUND = "background"  # mu, which is what a respondent's covariates predict
CLOUDS = ANSWERS, BACKGROUND
MEASURES = "specificity", "variability", "expressivity", "alignment_positive", "alignment_negative"
CELLS_AT_ONCE = 4_000_000
MOST_PAIRED = 500  # respondents, whose pairs stand for everybody's


def centred(log_ratios: np.ndarray) -> np.ndarray:
    """Centred log-ratio coordinates, in which no topic is the reference."""
    full = with_reference(log_ratios)
    return np.asarray(full - full.mean(axis=1, keepdims=True))


def measure_sides(log_ratios: np.ndarray, weights: np.ndarray, opposes: np.ndarray) -> np.ndarray:
    """(sides, measures) of a cloud, supporters first. A side with nobody on it is blank."""
    cloud = centred(log_ratios)
    origin = cloud.mean(axis=0)
    sums = _moment_sums(cloud - origin, weights, np.array([~opposes, opposes]), np.matmul)
    return _from_moment_sums(sums, origin)


def differences(log_ratios: np.ndarray, weights: np.ndarray, stances: np.ndarray) -> np.ndarray:
    """Oppose minus support, (stances, measures), for each row of `stances`: who opposes."""
    from precompute.analysis.subset_sums import subset_sums  # numba is slow to import

    cloud = centred(log_ratios)
    origin = cloud.mean(axis=0)
    points = (cloud - origin).astype(np.float32)  # twice as fast, and good to six digits
    everyone = np.ones((1, len(points)), bool)
    sums = _moment_sums(points, weights, np.concatenate([everyone, stances]), subset_sums)
    oppose, support = sums[1:], sums[0] - sums[1:]
    return np.asarray(_from_moment_sums(oppose, origin) - _from_moment_sums(support, origin))


def _moment_sums(
    points: np.ndarray, weights: np.ndarray, members: np.ndarray, product: Callable[..., np.ndarray]
) -> np.ndarray:
    """Each group's weighted sums of: 1, the weight, the coordinates, and their pairs' products."""
    k = points.shape[1]
    first, second = np.triu_indices(k)
    sums = np.zeros((len(members), 2 + k + len(first)), points.dtype)
    step = max(1, CELLS_AT_ONCE // max(sums.shape))
    for start in range(0, len(points), step):
        part = slice(start, start + step)
        columns, weight = points[part].T.copy(), weights[part].astype(points.dtype)
        weighted = columns * weight
        terms = np.vstack([weight, weight**2, weighted, weighted[first] * columns[second]])
        sums += product(members[:, part], terms.T)
    return sums


def _from_moment_sums(sums: np.ndarray, origin: np.ndarray) -> np.ndarray:
    k = len(origin)
    first, second = np.triu_indices(k)
    total, squared_weights, coordinates, products = np.split(sums.T.copy(), [1, 2, 2 + k])
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = coordinates / total
        covariance = (products - coordinates[first] * mean[second]) / (
            total - squared_weights / total
        )
        variances, pairs = covariance[first == second].clip(0), first != second
        trace, sd = variances.sum(axis=0), np.sqrt(variances)
        correlations = covariance[pairs] / (sd[first[pairs]] * sd[second[pairs]])
        squares = 2 * (covariance**2).sum(axis=0) - (variances**2).sum(axis=0)
        result = np.column_stack(
            [
                np.linalg.norm(mean.T + origin, axis=1) / np.sqrt(k - 1),
                np.sqrt(trace) / (k - 1),
                trace**2 / squares / (k - 1),
                correlations.clip(0).mean(axis=0),
                (-correlations).clip(0).mean(axis=0),
            ]
        )
    result[(trace < 1e-12) | (k == 2), 2:] = np.nan  # a point or a line has no shape
    return result


def measure_table(cloud: str, fits: Sequence[tuple[int, int]], values: np.ndarray) -> pd.DataFrame:
    """A row for each fit and measure, from each fit's (K, number) and (fits, sides, measures)."""
    ks, numbers = np.repeat(fits, len(MEASURES), axis=0).T
    support, oppose = values[:, 0].ravel(), values[:, 1].ravel()
    keys = {"split": numbers, "k": ks, "cloud": cloud, "measure": np.tile(MEASURES, len(fits))}
    return pd.DataFrame(
        keys | {"support": support, "oppose": oppose, "difference": oppose - support}
    )


def measure_curves(by_fit: pd.DataFrame) -> pd.DataFrame:
    """The mean of the fits at each K."""
    grouped = by_fit.groupby(["family", "cloud", "k", "measure"], sort=False)
    curves = grouped[["support", "oppose", "difference"]].mean()
    return curves.assign(sd=grouped["difference"].std()).reset_index()


def background_check(mu: np.ndarray, sigma: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """Do the covariates' predictions, mu, lie further apart than respondents scatter around them?

    `beyond_variance` is the paper's test: the share of pairwise distances that exceed Sigma's
    total variance per dimension. `beyond_scatter` compares like with like: the share that exceed
    the typical distance between two respondents who have the same covariates.
    """
    chosen = slice(None, None, 1 + len(mu) // MOST_PAIRED)
    distances = scipy.spatial.distance.pdist(centred(mu[chosen]))
    first, second = np.triu_indices(len(mu[chosen]), 1)
    pairs = weights[chosen][first] * weights[chosen][second]
    variance = np.trace(centred(centred(sigma).T))
    scatter = np.sqrt(2 * variance)
    return {
        "mean_distance": float(np.average(distances, weights=pairs)),
        "variance_per_dimension": variance / len(sigma),
        "scatter_distance": scatter,
        "beyond_variance": float(np.average(distances > variance / len(sigma), weights=pairs)),
        "beyond_scatter": float(np.average(distances > scatter, weights=pairs)),
    }
