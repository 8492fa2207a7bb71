"""Cutting time into periods."""

import numpy as np
import pandas as pd

from precompute.survey.covariates import MISSING, kind

MOST_PERIODS = 30
CALENDAR = (
    ("h", "%Y-%m-%d %H:00"),
    ("D", "%Y-%m-%d"),
    ("W", "%Y-%m-%d"),
    ("M", "%Y-%m"),
    ("Q", "%Y-%m"),
)


def periods(time: pd.Series) -> tuple[pd.Series, list[object]]:
    """Each answer's period, in the finest unit that gives at most 30, and where each one starts."""
    if kind(time) == "category":
        named = time.mask(time == MISSING).cat.remove_unused_categories()
        return named, list(named.cat.categories)
    known = time.dropna()
    if kind(time) == "number":
        starts = known if known.nunique() <= MOST_PERIODS else _rounded_down(known)
        name = "{:.10g}".format
    else:
        for unit, pattern in CALENDAR[int((known == known.dt.normalize()).all()) :]:
            starts, name = known.dt.to_period(unit).dt.start_time, f"{{:{pattern}}}".format
            if starts.nunique() <= MOST_PERIODS:
                break
        else:
            years = _rounded_down(known.dt.year.astype(float), 1).astype(int)
            starts, name = pd.to_datetime(years.map("{:04}-01-01".format)), "{:%Y}".format
    order = sorted(starts.unique())
    named = pd.Categorical(starts.reindex(time.index), order).rename_categories(
        list(map(name, order))
    )
    return pd.Series(named, time.index), list(order)


def _rounded_down(values: pd.Series, least: float = 0) -> pd.Series:
    rough = max((values.max() - values.min()) / (MOST_PERIODS - 1), least)
    widths = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    width = widths[widths >= rough][0]
    return values // width * width
