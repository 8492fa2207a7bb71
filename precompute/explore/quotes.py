"""Answers as people read them: top responses, typical ones, and those that the user pinned."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.coding import Coding
from precompute.explore.passages import passage, topic_weights
from precompute.sharing import HIDDEN, WITHHELD, marked, quote_keys, shared
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import NEITHER
from precompute.text.masking import mask

SURE_ENOUGH_TO_QUOTE = 0.8  # the least chance that an answer has the code that it illustrates
LONGEST_RETYPED = 500  # characters; longer answers count as the same only if they are identical


@dataclass(frozen=True)
class Quote:
    position: int  # in the file
    text: str
    passage: str  # all of a short text, the relevant part of a long one
    side: str
    times: int  # how many on its side wrote the same
    key: str

    def masked(self) -> "Quote":
        return replace(self, text=mask(self.text), passage=mask(self.passage))


@remembered(1)
def _written(study: Study) -> pd.DataFrame:
    """Each row's text, its `group` of rows that say the same, and how many `times` its side did."""
    rows = study.rows
    text, short = rows["text"], rows["text"].str.len() <= LONGEST_RETYPED
    plain = text[short].str.lower().str.replace(r"\s+", " ", regex=True).str.strip(" .!")
    group = pd.factorize(text.mask(short, plain))[0]
    times = rows.groupby([group, rows["stance"]])["row"].transform("size")
    if "campaign" in rows:  # its letter stands for every sender on its side
        senders = rows.groupby(["campaign", "stance"])["row"].transform("size")
        times = times.mask(rows["campaign"] > 0, senders)
    text = text.mask(rows["cut"], text[rows["cut"]] + "…")
    return pd.DataFrame({"text": text, "group": group, "times": times})


def texts(study: Study, with_hidden: bool = False) -> pd.Series:
    """Every row's answer. One that the export cut short ends in an ellipsis."""
    text: pd.Series = _written(study)["text"]
    return text if with_hidden else _without_hidden(study, study.notes.hidden)


@remembered(1)
def _without_hidden(study: Study, hidden: tuple[str, ...]) -> pd.Series:
    return texts(study, with_hidden=True).mask(marked(study, hidden), HIDDEN)


def quotes_at(
    study: Study, positions: Iterable[int], count: int, relevance: dict[str, float] | None = None
) -> list[Quote]:
    """The first `count` distinct answers at these positions that may be quoted."""
    written, hidden, seen = _written(study), marked(study, study.notes.hidden), set()
    groups = written["group"].to_numpy()

    def distinct() -> Iterable[int]:
        for position in map(int, positions):
            alike = groups[position], study.stances[position]
            if alike not in seen and not hidden[position]:
                seen.add(alike)
                if written["text"].iat[position] not in ("", HIDDEN, WITHHELD):
                    yield position

    return quotes_of(study, islice(distinct(), count), relevance, with_times=True)


def quotes_of(
    study: Study,
    positions: Iterable[int],
    relevance: dict[str, float] | None = None,
    with_times: bool = False,
) -> list[Quote]:
    """One quote for each position. A hidden or withheld answer says so in place of its text."""
    chosen, written = list(map(int, positions)), _written(study)
    shown, languages = texts(study), study.rows["language"]
    return [
        Quote(
            position,
            text := shown.iat[position],
            passage(text, languages.iat[position], relevance or {}),
            str(study.stances[position]),
            int(written["times"].iat[position]) if with_times else 1,
            key,
        )
        for position, key in zip(chosen, quote_keys(study, chosen), strict=True)
    ]


def responses(
    study: Study,
    k: int,
    index: int,
    side: str | None = None,
    count: int = 5,
    family: str = COMBINED,
    typical: bool = False,
) -> list[Quote]:
    """A topic's top responses, or with `typical` a random draw of those whose main topic it is."""
    model = study.model(k, family)
    undecided = study.sided and side == NEITHER
    rows, shares = (model.others, model.other_shares) if undecided else (model.rows, model.shares)
    # An answer that is hardly about the topic is no example of it, even if it is a side's best.
    score, eligible = _clarity(study, rows, shares[:, index]), shares[:, index] > 1 / k
    if typical:
        score = np.random.default_rng([study.settings.seed, k, index]).random(len(score))
        eligible = shares.argmax(axis=1) == index
    positions = _best_first(study, rows[eligible], score[eligible], side)
    return quotes_at(study, positions, count, topic_weights(study, k, index, family))


def clearest_first(study: Study, coding: Coding, category: str, side: str = "") -> np.ndarray:
    """The positions of the answers listed under a topic, theme or code, best examples first."""
    column = coding.place(category)
    listed = coding.members[:, column] & coding.counted
    if coding.measure == "mentions":  # where the machine is unsure, it is often wrong
        listed &= coding.values[:, column] >= SURE_ENOUGH_TO_QUOTE
    rows = coding.rows[listed]
    return _best_first(study, rows, _clarity(study, rows, coding.values[listed, column]), side)


def _clarity(study: Study, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """How good an example each answer is. One of a word or two says little, whatever its value."""
    return np.asarray(values * study.lengths[rows] / (study.lengths[rows] + 2))


def _best_first(study: Study, rows: np.ndarray, score: np.ndarray, side: str | None) -> np.ndarray:
    ordered = rows[np.argsort(-score, kind="stable")]
    return ordered[study.stances[ordered] == side] if side else ordered


def pinned(study: Study, k: int, index: int | None = None) -> list[Quote]:
    """Pinned quotes in the order of their pins; with `index`, those whose main topic that is."""
    pins = study.notes.pinned
    positions = np.flatnonzero(marked(study, pins))
    if len(positions):
        order = pd.Index(dict.fromkeys(pins)).get_indexer(quote_keys(study)[positions])
        positions = positions[np.argsort(order, kind="stable")]
    if index is None or not len(positions):
        return quotes_at(study, positions, len(positions))
    model = study.model(k)
    scored = np.r_[model.rows, model.others]
    shares = np.r_[model.shares, model.other_shares]
    positions = positions[np.isin(positions, scored[shares.argmax(axis=1) == index])]
    return quotes_at(study, positions, len(positions), topic_weights(study, k, index, COMBINED))


def showcase(study: Study, k: int, index: int, side: str | None, count: int) -> list[Quote]:
    """Quotes fit to be shared: the pinned ones first, then whole top responses."""
    study = shared(study)
    chosen = [quote for quote in pinned(study, k, index) if side in (None, quote.side)]
    keys = {quote.key for quote in chosen}
    others = [
        quote for quote in responses(study, k, index, side, 3 * count) if quote.key not in keys
    ]
    others.sort(key=lambda quote: study.rows["cut"].iat[quote.position])
    return (chosen + others)[:count]
