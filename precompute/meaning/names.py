"""Names for topics: short passages that people wrote, each central to one topic and no other."""

from typing import Any

import numpy as np
import pandas as pd

from precompute.meaning.passages import cut
from precompute.meaning.points import unit, word_points
from precompute.meaning.reading import Meaning
from precompute.survey.respondents import KEPT
from precompute.text.corpus import Corpus
from precompute.text.known_words import count_known_words
from precompute.text.non_answers import gist, is_stock_phrase

CANDIDATES = 8  # for each topic, so that a hidden answer's place can be taken
SHORTEST, IDEAL, LONGEST = 8, 35, 80  # characters
MOST_ANSWERS = 20_000  # that names are taken from
RIVALRY = 0.3  # how much closeness to another topic counts against a passage
WORDINESS = 0.002  # what each character past the ideal costs


class Namer:
    def __init__(
        self, rows: pd.DataFrame, corpus: Corpus, language: str, meaning: Meaning | None
    ) -> None:
        """`rows` and `corpus` have every row of the file; `language` is the survey's main one."""
        self.pool, self.answers, self.points = _pool(rows, corpus, language, meaning)

    def candidates(self, positions: np.ndarray, shares: np.ndarray) -> pd.DataFrame:
        """Each topic's best names in order: `index`, `rank`, the answer's `position`, and `text`.

        `shares` has a row for each of the answers at `positions`.
        """
        place = pd.Index(positions).get_indexer(self.pool["position"])
        pool, own = self.pool[place >= 0], shares[place[place >= 0]]
        centres = unit((self.answers[positions].T @ np.nan_to_num(shares) ** 2).T)
        closeness = self.points[np.flatnonzero(place >= 0)] @ centres.T
        topic = closeness.argmax(axis=1)
        rival, best = np.sort(closeness, axis=1)[:, -2:].T
        score = best - RIVALRY * rival - pool["cost"] + 0.1 * own[np.arange(len(own)), topic]
        ranked = pool.assign(index=topic, score=score)[best > 0]
        ranked = ranked.sort_values(["score", "text"], ascending=False).drop_duplicates("gist")
        ranked["rank"] = ranked.groupby("index").cumcount() + 1
        chosen = ranked[ranked["rank"] <= CANDIDATES].sort_values(["index", "rank"])
        return chosen[["index", "rank", "position", "text"]].reset_index(drop=True)


def _pool(
    rows: pd.DataFrame, corpus: Corpus, language: str, meaning: Meaning | None
) -> tuple[pd.DataFrame, Any, Any]:
    usable = np.flatnonzero((rows["status"] == KEPT) & (rows["language"] == language))
    usable = np.sort(np.random.default_rng(0).permutation(usable)[:MOST_ANSWERS])
    texts = rows["text"].to_numpy(object)
    if meaning:
        passages = meaning.passages
        chosen = np.flatnonzero(np.isin(passages.position, usable) & passages.reason)
        pool = pd.DataFrame(
            {n: getattr(passages, n)[chosen] for n in ("position", "start", "end")}, chosen
        )
        pool["text"] = pd.Series([texts[p][s:e] for p, s, e in pool.to_numpy()], chosen, object)
    else:
        pool = cut(texts[usable])
        pool["position"] = usable[pool["position"]]
    size = pool["text"].map(len)
    last = ~pool["position"].duplicated(keep="last")
    whole = ~(last & rows["cut"].to_numpy(bool)[pool["position"]])
    pool = pool[size.between(SHORTEST, LONGEST) & whole]
    pool = pool[~pool["text"].map(is_stock_phrase).astype(bool)]
    pool = pool.assign(gist=pool["text"].map(gist), cost=WORDINESS * (size - IDEAL).clip(0))
    if meaning:
        projected = meaning.quantiser.project(passages.vectors)
        answers, points = (
            unit(passages.by_answer(only_reasons=True) @ projected),
            projected[pool.index],
        )
    else:
        counts = count_known_words(pool["text"].tolist(), corpus.stems, language)
        answers, points = (word_points(one, corpus.counts) for one in (corpus.counts, counts))
    return pool.assign(text=pool["text"].map(_as_name)), answers, points


def _as_name(passage: str) -> str:
    """On one line, with a capital first and no shouting."""
    text = " ".join((passage.lower() if passage.isupper() else passage).split())
    return text[0].upper() + text[1:]
