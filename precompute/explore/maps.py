"""Where each answer lies: on the principal plane of the mixtures, or on that of two topics."""

import numpy as np
import pandas as pd
import scipy

from precompute.study.reader import Study, remembered

DENSITY_BINS = 40


def _points(study: Study, positions: np.ndarray, places: np.ndarray) -> pd.DataFrame:
    columns = {"x": places[:, 0], "y": places[:, 1], "side": study.rows["stance"].array[positions]}
    return pd.DataFrame({"position": positions, **columns, "weight": study.weights[positions]})


@remembered(8)
def principal_points(study: Study, k: int) -> pd.DataFrame:
    """Each answer on the first two principal components, the fitted answers first."""
    model = study.model(k)
    if study.manifest.stance_covariate:  # the others have no place among mixtures that know it
        return _points(study, model.rows, model.projection(model.fit.mixtures))
    mixtures = np.concatenate([model.fit.mixtures, model.other_mixtures])
    return _points(study, np.r_[model.rows, model.others], model.projection(mixtures))


def topic_points(study: Study, k: int, first: int, second: int) -> pd.DataFrame:
    """Each fitted answer, placed by its mixture of the topics with these two indexes."""
    model = study.model(k)
    return _points(study, model.rows, model.fit.mixtures[:, [first, second]])


@remembered(32)
def boundary(study: Study, k: int, first: int, second: int) -> tuple[float, float, float]:
    """(a, b, c): a respondent is predicted to oppose where a x + b y + c > 0."""
    from precompute.analysis.prediction import MOST_ANSWERS, classifier  # slow to import

    points = thinned(topic_points(study, k, first, second), MOST_ANSWERS)
    places = points[["x", "y"]].to_numpy()
    mean, sd = places.mean(axis=0), np.maximum(places.std(axis=0), 1e-12)
    model = classifier(
        (places - mean) / sd, (points["side"] == "oppose").to_numpy(), points["weight"].to_numpy()
    )
    slopes = model.coef_[0] / sd
    return float(slopes[0]), float(slopes[1]), float(model.intercept_[0] - slopes @ mean)


def thinned(points: pd.DataFrame, most: int) -> pd.DataFrame:
    """The same random answers at every K."""
    return points if len(points) <= most else points.sample(most, random_state=0).sort_index()


def density(points: pd.DataFrame) -> pd.DataFrame:
    """The share of each side in each cell of a common grid, lightly smoothed."""
    spans = [(points[axis].min(), points[axis].max()) for axis in "xy"]
    edges = [
        low + (high - low + 1e-6) * np.linspace(-0.1, 1.1, DENSITY_BINS + 1) for low, high in spans
    ]
    x, y = np.meshgrid(*((edge[1:] + edge[:-1]) / 2 for edge in edges), indexing="ij")
    grids = []
    for side, own in points.groupby("side"):
        counts = np.histogram2d(own["x"], own["y"], edges, weights=own["weight"])[0]
        counts = scipy.ndimage.gaussian_filter(counts, 1, mode="constant")
        grids.append(
            pd.DataFrame(
                {
                    "side": side,
                    "x": x.ravel(),
                    "y": y.ravel(),
                    "share": counts.ravel() / counts.sum(),
                }
            )
        )
    return pd.concat(grids)


def inside(points: pd.DataFrame, polygon: np.ndarray) -> pd.DataFrame:
    """The points in a lasso, (corners, 2), by the even-odd rule."""
    x, y, odd = points["x"].to_numpy(), points["y"].to_numpy(), np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return points[odd]
