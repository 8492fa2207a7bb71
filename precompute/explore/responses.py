"""Searching, filtering and sorting every row of a study."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.coding import Coding
from precompute.explore.quotes import UNREADABLE, texts
from precompute.sharing import marked
from precompute.study.reader import Study, remembered
from precompute.text.campaigns import CAMPAIGN_COPY
from precompute.text.search import folded, matches

NO_CATEGORY = -1


@dataclass(frozen=True)
class Filter:
    search: str = ""
    side: str = ""
    status: str = ""  # a row's status, "pinned", "hidden", or such as "campaign 2"
    category: int | None = None  # the coding's column that answers are listed under, or NO_CATEGORY


def filter_rows(study: Study, coding: Coding, wanted: Filter) -> np.ndarray:
    """Which rows of the file pass."""
    rows = study.rows
    chosen = np.ones(len(rows), bool)
    if wanted.search.strip():
        chosen &= search_rows(study, wanted.search) | (rows["id"] == wanted.search.strip())
    if wanted.side:
        chosen &= study.stances == wanted.side
    campaign = wanted.status.removeprefix("campaign ")
    if wanted.status in ("pinned", "hidden"):
        chosen &= marked(study, getattr(study.notes, wanted.status))
    elif campaign.isdecimal():
        chosen &= rows["campaign"] == int(campaign)
    elif wanted.status:
        chosen &= rows["status"] == wanted.status
    if wanted.category is not None:
        listed = (
            ~coding.members.any(axis=1)
            if wanted.category == NO_CATEGORY
            else coding.members[:, wanted.category]
        )
        if not (campaign.isdecimal() or wanted.status == CAMPAIGN_COPY):
            listed = listed & ~study.copies[coding.rows]  # as in every percentage
        chosen &= np.isin(np.arange(len(rows)), coding.rows[listed])
    return np.asarray(chosen)


def search_rows(study: Study, query: str) -> np.ndarray:
    """Which rows hold the query's whole words and phrases: see `text.search.matches`."""
    return matches(_searchable(study), query) & readable(study)


@remembered(1)
def _searchable(study: Study) -> pd.Series:
    return folded(study.answers)


def readable(study: Study) -> np.ndarray:
    """Which rows have a text that this reader of the study may see."""
    return ~study.answers.isin(UNREADABLE).to_numpy()


def can_read(study: Study, position: int) -> bool:
    """`readable` for one row, so that a shared study need not screen the others."""
    return study.answer(position) not in UNREADABLE


def values_by_row(study: Study, coding: Coding, column: int) -> np.ndarray:
    """How much each row of the file belongs to one category; NaN where it is not coded."""
    values = np.full(len(study.rows), np.nan)
    values[coding.rows] = coding.values[:, column]
    return values


def category_names(coding: Coding, positions: np.ndarray) -> list[list[str]]:
    """What each of these rows is listed under: its main topic, its theme, or its codes."""
    names = np.array([category.name for category in coding.categories], object)
    places = pd.Index(coding.rows).get_indexer(pd.Index(positions))
    return [names[coding.members[place]].tolist() if place >= 0 else [] for place in places]


def answers_table(study: Study, coding: Coding, positions: np.ndarray) -> pd.DataFrame:
    """These rows, to download. A hidden answer stays hidden."""
    table = study.rows[["row", "id", "stance", "status"]].assign(text=texts(study)).iloc[positions]
    heading = "codes" if coding.measure == "mentions" else f"main_{coding.noun}"
    return table.assign(**{heading: list(map(";".join, category_names(coding, positions)))})
