"""Each topic's or theme's share of words per period, and the user's event markers."""

import numpy as np
import pandas as pd

from precompute.analysis.effects import by_level
from precompute.analysis.periods import periods
from precompute.errors import UserError
from precompute.study.notes import edit_notes
from precompute.study.reader import Study, remembered
from precompute.survey.covariates import kind
from precompute.survey.values import dates, numbers


def _time(study: Study) -> pd.Series:
    return study.table("time").iloc[study.kept, 0].reset_index(drop=True)


@remembered(1)
def _periods(study: Study) -> tuple[pd.Series, list[object]]:
    return periods(_time(study))


def trends(study: Study, k: int) -> pd.DataFrame:
    """A row for each period and topic, and then for each period and theme."""
    named, starts = _periods(study)
    known, topics = named.notna().to_numpy(), study.topics(k)
    series = [
        ("topic", code, name, [index])
        for code, name, index in topics[["topic", "name", "index"]].to_numpy()
    ]
    series += [
        ("theme", "", theme, list(own["index"])) for theme, own in topics.groupby("theme") if theme
    ]
    shares = study.model(k).shares[known].astype(float)
    sums = np.column_stack([shares[:, indexes].sum(axis=1) for *_, indexes in series])
    words = (study.weights * study.lengths.clip(1))[study.kept][known]
    table = by_level(sums, named[known], words).rename(
        columns={"level": "period", "base": "answers"}
    )
    table["start"] = table["period"].map(dict(zip(named.cat.categories, starts, strict=True)))
    about = pd.DataFrame([one[:3] for one in series], columns=["kind", "topic", "name"]).assign(k=k)
    return about.join(
        table.set_index("index")[["period", "start", "share", "low", "high", "answers"]]
    ).reset_index(drop=True)


def _place(study: Study, when: str) -> object:
    """Where a typed moment lies on the time axis, or None."""
    typed, scale = pd.Series([when], name="the event"), kind(_time(study))
    if scale == "category":
        return when if when in _periods(study)[1] else None
    if scale == "number":
        found = numbers(typed)[0]
    else:
        found = dates(typed + "-01" if when.isdecimal() else typed)
    return None if found is None or pd.isna(found[0]) else found[0]


def events(study: Study) -> list[tuple[object, str]]:
    placed = ((_place(study, when), what) for when, what in study.notes.events)
    return [(place, what) for place, what in placed if place is not None]


def add_event(study: Study, when: str, what: str) -> None:
    if not what.strip() or _place(study, when.strip()) is None:
        example = _periods(study)[0].cat.categories[0]
        raise UserError(f"Write when and what, as “{example} = New law”.")
    edit_notes(study.folder, lambda notes: {"events": [*notes.events, (when, what)]})


def remove_event(study: Study, when: str, what: str) -> None:
    edit_notes(
        study.folder, lambda notes: {"events": [e for e in notes.events if e != (when, what)]}
    )
