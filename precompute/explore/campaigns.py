"""The campaigns that a study found: who sent each, and what it says."""

import numpy as np
import pandas as pd

from precompute.explore.quotes import texts_at
from precompute.study.reader import Study
from precompute.survey.respondents import NEITHER, SIDES
from precompute.text.campaigns import CAMPAIGN_COPY

COLUMNS = ["campaign", "senders", "part", *SIDES, NEITHER, "versions", "row", "text"]


def campaigns(study: Study) -> pd.DataFrame:
    """A row for each campaign, the largest first.

    `part` is its senders' part of everyone who answered, `versions` its number of distinct texts,
    and `row` and `text` are those of the one answer that is counted.
    """
    rows = study.rows
    if not rows["campaign"].any():
        return pd.DataFrame(columns=COLUMNS)
    senders = rows[rows["campaign"] > 0]
    senders = senders.assign(text=texts_at(study, senders.index, study.notes.hidden))
    table = pd.crosstab(senders["campaign"], senders["stance"])
    table = table.reindex(columns=[*SIDES, NEITHER], fill_value=0).rename_axis(columns=None)
    table["senders"] = table.sum(axis=1)
    table["part"] = table["senders"] / np.count_nonzero(study.answered)
    table["versions"] = senders.groupby("campaign")["text"].nunique()
    counted = senders[senders["status"] != CAMPAIGN_COPY].set_index("campaign")
    return table.join(counted[["row", "text"]]).reset_index()[COLUMNS]
