"""The four measures of ideology (alignment has two parts), on clouds of one point per answer."""

import numpy as np
import pandas as pd
import scipy  # its submodules load when first used, which keeps the dashboard quick to start

from precompute.models.fit import Fit, with_reference

CLOUDS = "answers", "background"
MEASURES = "specificity", "variability", "expressivity", "alignment_positive", "alignment_negative"
CELLS_AT_ONCE = 4_000_000


def centred(log_ratios: np.ndarray) -> np.ndarray:
    """Centred log-ratio coordinates, in which no topic is the reference."""
    full = with_reference(log_ratios)
    return np.asarray(full - full.mean(axis=1, keepdims=True))


def measures(cloud: np.ndarray, weights: np.ndarray, members: np.ndarray) -> np.ndarray:
    """(groups, measures) for the groups of points that `members`, (groups, points), marks."""
    k, origin = cloud.shape[1], cloud.mean(axis=0)
    left, right = np.triu_indices(k)
    points = cloud - origin
    sums, products = np.zeros((len(members), k + 2)), np.zeros((len(members), k, k))
    step = max(1, CELLS_AT_ONCE // max(len(left), len(members)))
    for first in range(0, len(points), step):
        part, weight = points[first : first + step], weights[first : first + step]
        weighted = members[:, first : first + step] * weight
        sums += weighted @ np.c_[np.ones(len(part)), weight, part]
        if len(members) > 2:
            products[:, left, right] += weighted @ (part[:, left] * part[:, right])
        else:
            products += (weighted[:, None] * part.T) @ part
    products[:, right, left] = products[:, left, right]
    with np.errstate(invalid="ignore", divide="ignore"):
        total = sums[:, 0, None, None]
        mean = sums[:, 2:] / total[:, 0]
        scatter = products - total * mean[:, :, None] * mean[:, None]
        return _from_moments(mean + origin, scatter / (total - sums[:, 1, None, None] / total))


def _from_moments(mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    k = mean.shape[1]
    variances = covariance.diagonal(axis1=1, axis2=2).clip(0)
    trace, (i, j) = variances.sum(axis=1), np.triu_indices(k, 1)
    correlations = covariance[:, i, j] / np.sqrt(variances[:, i] * variances[:, j])
    result = np.column_stack(
        [
            np.linalg.norm(mean, axis=1) / np.sqrt(k - 1),
            np.sqrt(trace) / (k - 1),
            trace**2 / (covariance**2).sum(axis=(1, 2)) / (k - 1),
            correlations.clip(0).mean(axis=1),
            (-correlations).clip(0).mean(axis=1),
        ]
    )
    result[(trace < 1e-12) | (k == 2), 2:] = np.nan  # a point or a line has no shape
    return result


def measure_fit(
    fit: Fit, design: np.ndarray, weights: np.ndarray, members: np.ndarray
) -> np.ndarray:
    """(groups, clouds, measures). The background is blank where there are no covariates."""
    result = np.full((len(members), len(CLOUDS), len(MEASURES)), np.nan)
    result[:, 0] = measures(centred(fit.eta), weights, members)
    if len(fit.gamma) > 1:
        result[:, 1] = measures(centred(design @ fit.gamma), weights, members)
    return result


def measure_table(values: np.ndarray, ks: tuple[int, ...]) -> pd.DataFrame:
    """A row for each split, from (splits, Ks, sides, clouds, measures)."""
    index = pd.MultiIndex.from_product(
        [range(len(values)), ks, CLOUDS, MEASURES], names=["split", "k", "cloud", "measure"]
    )
    support, oppose = values[:, :, 0].ravel(), values[:, :, 1].ravel()
    table = pd.DataFrame(
        {"support": support, "oppose": oppose, "difference": oppose - support}, index
    )
    known = table.groupby("cloud")["support"].transform("count") > 0
    return table[known].reset_index()


def measure_curves(by_split: pd.DataFrame) -> pd.DataFrame:
    grouped = by_split.groupby(["family", "cloud", "k", "measure"], sort=False)
    curves = grouped[["support", "oppose", "difference"]].mean()
    return curves.assign(sd=grouped["difference"].std()).reset_index()


def background_check(mu: np.ndarray, sigma: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """Do the covariates' predictions, mu, lie further apart than respondents scatter around them?

    `beyond_variance` is the paper's test: the share of pairwise distances that exceed Sigma's
    total variance per dimension. `beyond_scatter` compares like with like: the share that exceed
    the typical distance between two respondents who have the same covariates.
    """
    chosen = slice(None, None, 1 + len(mu) // 1500)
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
