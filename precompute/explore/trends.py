"""A coding's percentages in each period, and where the user's events fall among them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from precompute.analysis.periods import periods
from precompute.coding import Coding
from precompute.coding.estimator import estimate, long_table
from precompute.errors import UserError
from precompute.sharing import without_small_groups
from precompute.study.reader import Study, remembered
from precompute.survey.amounts import typed_amount
from precompute.survey.covariates import kind
from precompute.survey.dates import typed_date
from precompute.text.corpus import length_cap


def _time(study: Study) -> pd.Series:
    if not study.has("time"):
        raise UserError("The study has no column of dates or waves. Fit it again with --time.")
    return study.table("time").iloc[:, 0]


@remembered(1)
def _periods(study: Study) -> tuple[pd.Series, list[Any]]:
    """Each row's period, and where each period starts."""
    time = _time(study)
    written = study.answered | np.isin(time.index, study.kept)
    named, starts = periods(time[written])
    return named.reindex(time.index), starts


def first_period(study: Study) -> str:
    return str(_periods(study)[0].cat.categories[0])


def undated(study: Study, coding: Coding) -> int:
    """How many answers are in no period, and so are left out."""
    return int(_periods(study)[0].iloc[coding.rows[coding.counted]].isna().sum())


@remembered(8)
def trends(study: Study, coding: Coding) -> pd.DataFrame:
    """A row for each category and period. A topic's share is of the period's words."""
    named, starts = _periods(study)
    if coding.measure == "share":
        capped = study.lengths[coding.rows].clip(1, length_cap(study.lengths[study.kept]))
        coding = replace(coding, weights=coding.weights * capped)
    means = estimate(coding, named)
    start_of = dict(zip(named.cat.categories, starts, strict=True))
    table = long_table(
        coding,
        period=np.array(means.levels, object)[:, None],
        share=means.value,
        low=means.low,
        high=means.high,
        answers=means.base[:, None],
        small_base=means.small[:, None],
    )
    table.insert(0, "kind", coding.noun)
    return without_small_groups(study, table).assign(start=table["period"].map(start_of))


def place_in_time(study: Study, when: str) -> Any:
    """Where a typed moment lies on the time axis, or None if it cannot be read as one."""
    scale = kind(_time(study))
    if scale == "category":
        return when if when in _periods(study)[1] else None
    return typed_amount(when) if scale == "number" else typed_date(when)


def events(study: Study) -> list[tuple[object, str]]:
    """The events that fall in or near the periods, each with its place on the time axis."""
    return [
        (place_in_time(study, when), what)
        for when, what in study.notes.events
        if is_near_periods(study, when)
    ]


def is_near_periods(study: Study, when: str) -> bool:
    """An event far outside the periods would squeeze them into a corner of the chart."""
    place, (named, starts) = place_in_time(study, when), _periods(study)
    if place is None or kind(_time(study)) == "category":
        return place is not None
    first, last = starts[0], _time(study)[named.notna()].max()
    margin = (last - first) / 4
    return bool(first - margin <= place <= last + margin)
