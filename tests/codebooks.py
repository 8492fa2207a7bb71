"""A made-up researcher, whose code for an answer is the theme that it was planted from."""

import numpy as np
import pandas as pd

from precompute import codebook
from precompute.codebook.workspace import workspace


def true_codes(survey, position):
    theme = survey["Theme"].iloc[position]
    return [theme] if theme else []


def sheet_of(survey, positions):
    rows = survey.iloc[list(positions)]
    return pd.DataFrame({"id": rows["id"], "codes": rows["Theme"].replace("", "none")})


def teach_and_check(study, survey, taught=40, checked=40):
    """Teaches the first rows, and returns the positions of the checked ones."""
    codebook.teach(study, sheet_of(survey, range(taught)))
    drawn = codebook.draw_sample(study, checked)
    codebook.read_check(study, sheet_of(survey, drawn), names=["first"])
    return drawn


def decisions(study):
    """The codes of each id that a person coded."""
    table = codebook.coded_table(study)
    return table[table["by"] == "person"].set_index("id")["codes"].to_dict()


def saved(study):
    path = workspace(study).journal.path
    return path.read_bytes() if path.exists() else b""


def state(study):
    """All that a codebook's results depend on, in a form that can be compared."""
    book = workspace(study).book
    arrays = book.presumed, book.applies, book.source, book.drawn, book.stratum, book.before_draw
    return book.codes, [np.asarray(array).tolist() for array in arrays]
