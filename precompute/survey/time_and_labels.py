"""The two columns that describe a corpus rather than enter the model: time, and existing labels."""

import pandas as pd

from precompute import limits
from precompute.errors import UserError
from precompute.settings import Settings
from precompute.survey.columns import Reading, read_column
from precompute.survey.covariates import MISSING
from precompute.survey.table import Table
from precompute.survey.values import keys

MOST_WAVES = 60
TICKS = {"1": 1.0, "true": 1.0, "yes": 1.0, "x": 1.0, "0": 0.0, "false": 0.0, "no": 0.0, "": 0.0}


def read_time(table: Table, name: str, settings: Settings) -> Reading:
    """Dates, numbers such as years, or the names of waves."""
    time = read_column(table, name, settings, "time")
    if time.kind == "ticks":
        raise UserError(f"{name!r} has several values in a cell, so it cannot be the time.")
    what = f"different values in {name!r} that are neither dates nor numbers"
    limits.check(what, len(time.levels), MOST_WAVES, "Save the dates as year-month-day.")
    return time


def read_labels(table: Table, settings: Settings) -> pd.DataFrame:
    """A 0/1 column for each label. A row with a blank in a single label column is all NaN."""
    names = settings.label
    if len(names) == 1:
        reading = read_column(table, names[0], settings, "label")
        limits.check(f"labels in {names[0]!r}", len(reading.levels), limits.LEVELS, "Group them.")
        if reading.kind == "ticks":
            labels = (reading.table == "Ticked").set_axis(reading.levels, axis=1)
        else:
            labels = pd.DataFrame({level: reading.values == level for level in reading.levels})
        return (
            labels.astype(float).reindex(table.cells.index).where(reading.values != MISSING, axis=0)
        )
    labels = pd.DataFrame({table.column(name): keys(table[name]).map(TICKS) for name in names})
    remedy = "Give --label one column of labels, or several columns of 0 and 1."
    for name in labels:
        table.refuse(name, labels[name].isna(), f"is neither 0 nor 1. {remedy}")
    return labels
