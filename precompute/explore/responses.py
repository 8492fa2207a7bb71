"""Searching, filtering and sorting every row of a study."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.explore.quotes import texts
from precompute.sharing import marked
from precompute.study.reader import Study


@dataclass(frozen=True)
class Filter:
    search: str = ""
    side: str = ""
    status: str = ""  # or "pinned", or "hidden"
    main_topic: int | None = None


def find_responses(
    study: Study, k: int, index: int, wanted: Filter, order: str, with_hidden: bool
) -> pd.DataFrame:
    """Matching rows, with each one's main topic and its share of the topic `index`."""
    rows, model = study.rows, study.model(k)
    found = rows[["row", "id", "stance", "status"]].assign(
        text=texts(study, with_hidden), main=-1, share=np.nan
    )
    found.loc[model.rows, "main"] = model.shares.argmax(axis=1)
    found.loc[model.rows, "share"] = model.shares[:, index]
    found.loc[model.others, "share"] = model.other_shares[:, index]
    chosen = np.ones(len(rows), bool)
    if wanted.side:
        chosen &= study.stances == wanted.side
    if wanted.status in ("pinned", "hidden"):
        chosen &= marked(study, getattr(study.notes, wanted.status))
    elif wanted.status:
        chosen &= (rows["status"] == wanted.status).to_numpy()
    if wanted.main_topic is not None:
        chosen &= (found["main"] == wanted.main_topic).to_numpy()
    found = found[chosen]
    for term in wanted.search.split()[:20]:
        found = found[
            found["text"].str.contains(term, case=False, regex=False) | (found["id"] == term)
        ]
    if order == "share":
        return found.sort_values("share", ascending=False, kind="stable")
    if order in ("longest", "shortest"):
        return found.sort_values(
            "text", key=lambda t: t.str.len(), ascending=order == "shortest", kind="stable"
        )
    return found
