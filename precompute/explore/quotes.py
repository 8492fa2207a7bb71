"""Answers as people read them: top responses, typical ones, and those that the user pinned."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.coding import Coding
from precompute.explore.passages import passage, topic_weights
from precompute.sharing import HIDDEN, marked, quote_keys, shared, unshared
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import NEITHER
from precompute.text.screening import WITHHELD

UNREADABLE = "", HIDDEN, WITHHELD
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


@remembered(1)
def _repeats(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group of rows that say the same, and how many times its side did."""
    rows, text = study.rows, study.answers
    short = text.str.len() <= LONGEST_RETYPED
    plain = text[short].str.lower().str.replace(r"\s\s+|[^\S ]", " ", regex=True).str.strip(" .!")
    group = pd.factorize(text.mask(short, plain))[0]
    times = rows.groupby([group, rows["stance"]])["row"].transform("size")
    # A campaign's letter stands for every sender on its side.
    senders = rows.groupby(["campaign", "stance"])["row"].transform("size")
    return group, times.mask(rows["campaign"] > 0, senders).to_numpy()


def texts(study: Study, with_hidden: bool = False) -> pd.Series:
    """Every row's answer. One that the export cut short ends in an ellipsis."""
    return _texts(study, () if with_hidden else study.notes.hidden)


@remembered(2)
def _texts(study: Study, hidden: tuple[str, ...]) -> pd.Series:
    text = study.answers.copy()
    changed = np.flatnonzero(study.rows["cut"] | marked(study, hidden))
    text.iloc[changed] = texts_at(study, changed, hidden)
    return text


def texts_at(study: Study, positions: Iterable[int], hidden: tuple[str, ...]) -> list[str]:
    """`texts` for some rows alone, with these answers hidden."""
    cut, is_hidden = study.rows["cut"].to_numpy(), marked(study, hidden)

    def read(position: int) -> str:
        text = HIDDEN if is_hidden[position] else study.answer(position)
        return text + "…" if cut[position] and text not in (HIDDEN, WITHHELD) else text

    return list(map(read, map(int, positions)))


def quotes_at(
    study: Study, positions: Iterable[int], count: int, relevance: dict[str, float] | None = None
) -> list[Quote]:
    """The first `count` distinct answers at these positions that may be quoted."""
    groups, hidden = _repeats(unshared(study))[0], marked(study, study.notes.hidden)

    def distinct() -> Iterable[int]:
        seen = set[tuple[str, object]]()
        for position in map(int, positions):
            side, text = study.stances[position], study.answer(position)
            alike = {(side, groups[position]), (side, text)}  # sharing can make two texts the same
            if not (alike & seen or hidden[position] or text in UNREADABLE):
                seen |= alike
                yield position

    return quotes_of(study, islice(distinct(), count), relevance, with_times=True)


def quotes_of(
    study: Study,
    positions: Iterable[int],
    relevance: dict[str, float] | None = None,
    with_times: bool = False,
) -> list[Quote]:
    """One quote for each position. A hidden or withheld answer says so in place of its text."""
    if not (chosen := list(map(int, positions))):
        return []
    shown, keys = texts_at(study, chosen, study.notes.hidden), quote_keys(study, chosen)
    languages = study.rows["language"].array
    return [
        Quote(
            position,
            text,
            passage(text, languages[position], relevance or {}),
            str(study.stances[position]),
            int(_repeats(unshared(study))[1][position]) if with_times else 1,
            key,
        )
        for position, text, key in zip(chosen, shown, keys, strict=True)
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
    if typical:
        eligible = np.flatnonzero(shares.argmax(axis=1) == index)
        score = np.random.default_rng([study.settings.seed, k, index]).random(len(rows))[eligible]
    else:
        # An answer that is hardly about the topic is no example of it, even if it is a side's best.
        eligible = np.flatnonzero(shares[:, index] > 1 / k)
        score = _clarity(study, rows[eligible], shares[eligible, index])
    positions = _best_first(study, rows[eligible], score, side)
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
    lengths = study.lengths[rows]
    return np.asarray(values * lengths / (lengths + 2))


def _best_first(study: Study, rows: np.ndarray, score: np.ndarray, side: str | None) -> np.ndarray:
    if side:
        on_side = _on_side(unshared(study), side)[rows]
        rows, score = rows[on_side], score[on_side]
    return rows[np.argsort(-score, kind="stable")]


@remembered(3)
def _on_side(study: Study, side: str) -> np.ndarray:
    return np.asarray(study.stances == side)


def pinned(study: Study, k: int, index: int | None = None) -> list[Quote]:
    """Pinned quotes in the order of their pins; with `index`, those whose main topic that is."""
    if not (pins := study.notes.pinned):
        return []
    positions = np.flatnonzero(marked(study, pins))
    order = pd.Index(dict.fromkeys(pins)).get_indexer(quote_keys(study, positions))
    positions = positions[np.argsort(order, kind="stable")]
    if index is None:
        return quotes_at(study, positions, len(positions))
    model = study.model(k)
    under = np.zeros(len(positions), bool)
    for rows, shares in (model.rows, model.shares), (model.others, model.other_shares):
        own = np.isin(rows, positions)
        under |= np.isin(positions, rows[own][shares[own].argmax(axis=1) == index])
    positions = positions[under]
    return quotes_at(study, positions, len(positions), topic_weights(study, k, index, COMBINED))


def showcase(study: Study, k: int, index: int, side: str | None, count: int) -> list[Quote]:
    """Quotes fit to be shared: the pinned ones first, then whole top responses."""
    study = shared(study)
    chosen = [quote for quote in pinned(study, k, index) if side in (None, quote.side)]
    keys = {quote.key for quote in chosen}
    others = [
        quote for quote in responses(study, k, index, side, 3 * count) if quote.key not in keys
    ]
    cut = study.rows["cut"].to_numpy()
    others.sort(key=lambda quote: cut[quote.position])
    return (chosen + others)[:count]
