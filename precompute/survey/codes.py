"""The two columns that describe a corpus rather than enter the model: time, and existing labels."""

import pandas as pd

from precompute import limits
from precompute.survey.covariates import MISSING, kind, read_covariate
from precompute.survey.table import Table
from precompute.survey.values import keys

TICKS = {"1": 1.0, "true": 1.0, "yes": 1.0, "x": 1.0, "0": 0.0, "false": 0.0, "no": 0.0, "": 0.0}


def read_time(table: Table, name: str) -> pd.DataFrame:
    """Dates, numbers such as years, or the names of waves."""
    time = read_covariate(table, name)
    if kind(time) == "category":
        what = f"different values in {name!r} that are neither dates nor numbers"
        limits.check(what, time.nunique(), 60, "Save the dates as year-month-day.")
    return time.to_frame()


def read_labels(table: Table, names: tuple[str, ...]) -> pd.DataFrame:
    """A 0/1 column for each label. A row with a blank in a single label column is all NaN."""
    if len(names) == 1:
        column = read_covariate(table, names[0], categorical=True)
        limits.check(f"labels in {names[0]!r}", column.nunique(), limits.LEVELS, "Group them.")
        labels = pd.get_dummies(column, dtype=float).drop(columns=MISSING, errors="ignore")
        return labels.set_axis(list(labels.columns), axis=1).where(column != MISSING, axis=0)
    labels = pd.DataFrame({table.column(name): keys(table[name]).map(TICKS) for name in names})
    remedy = "Give --label one column of labels, or several columns of 0 and 1."
    for name in labels:
        table.refuse(name, labels[name].isna(), f"is neither 0 nor 1. {remedy}")
    return labels
