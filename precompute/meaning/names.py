"""Names for topics: short passages that people wrote, each typical of one topic and of no other."""

from collections import Counter

import numpy as np
import pandas as pd
import regex

from precompute.meaning.passages import cut
from precompute.meaning.points import unit, word_points
from precompute.meaning.reading import Meaning
from precompute.survey.respondents import KEPT
from precompute.text.corpus import Corpus
from precompute.text.known_words import count_known_words
from precompute.text.non_answers import gist, is_stock_phrase

CANDIDATES = 8  # for each topic, so that a hidden answer's place can be taken
MOST_ANSWERS = 3_000  # that names are compared with, and the most passages that are tried
MOST_SEARCHED = 1_000_000  # characters, for passages of the right length
SHORTEST, LONGEST = 8, 80  # letters
IDEAL = 22, 45  # letters; fewer seldom make a statement, and more crowd the tree
ODD_WORD = 0.8  # the worth that is left for each word that nobody else used, often a misspelling
DENSE_SCRIPT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")  # three letters each


class Namer:
    def __init__(
        self, rows: pd.DataFrame, corpus: Corpus, language: str, meaning: Meaning | None
    ) -> None:
        """`rows` and `corpus` have every row of the file; `language` is the survey's main one."""
        kept = np.random.default_rng(0).permutation(np.flatnonzero(rows["status"] == KEPT))
        self.pool = pool = _pool(rows, kept, language, meaning)
        self.answers = answers = kept[:MOST_ANSWERS]
        self.in_language = rows["language"].to_numpy()[answers] == language
        counts = count_known_words(pool["text"].tolist(), corpus.stems, language)
        own, others = (word_points(one, corpus.counts) for one in (counts, corpus.counts[answers]))
        self.likeness = (own @ others.T).astype(np.float32).toarray()  # (pool, answers)
        if meaning:
            points = meaning.quantiser.project(meaning.passages.vectors)
            others = unit(meaning.passages.by_answer(only_reasons=True)[answers] @ points)
            self.likeness += (points[pool.index] @ others.T).clip(0) ** 2
        # "It cuts emissions" and "It cuts no emissions" look alike, but not to the people who
        # wrote them. So a passage speaks for its own side only.
        sides = pd.factorize(rows["stance"])[0]
        self.likeness *= sides[pool["position"], None] == sides[answers]

    def candidates(self, positions: np.ndarray, shares: np.ndarray) -> pd.DataFrame:
        """Each topic's best names in order: `index`, `rank`, the answer's `position`, and `text`.

        `shares` has a row for each of the answers at `positions`.
        """
        by_position = pd.DataFrame(shares, positions, dtype=np.float32)
        own, members = (
            by_position.reindex(some).fillna(0).to_numpy()
            for some in (self.pool["position"], self.answers)
        )
        members = members**2 / (members**2).sum(axis=0).clip(1e-12)
        typical = self.likeness @ members
        # By words, a topic can be another language. No passage in the main one would describe it.
        typical *= self.in_language @ members >= self.in_language.mean() / 3
        topic = (own * typical).argmax(axis=1)
        chosen = np.arange(len(topic)), topic
        best = typical[chosen]
        typical[chosen] = 0
        distinct = best / (best + typical.max(axis=1)).clip(1e-12)
        score = best * distinct * own[chosen] ** 0.5 * self.pool["worth"]
        ranked = self.pool.assign(index=topic, score=score)[score > 0]
        ranked = ranked.sort_values(["score", "text"], ascending=False).drop_duplicates("gist")
        ranked["rank"] = ranked.groupby("index").cumcount() + 1
        names = ranked[ranked["rank"] <= CANDIDATES].sort_values(["index", "rank"])
        return names[["index", "rank", "position", "text"]].reset_index(drop=True)


def _pool(
    rows: pd.DataFrame, kept: np.ndarray, language: str, meaning: Meaning | None
) -> pd.DataFrame:
    """The passages that could be names, and the `worth` of each as one, up to 1.

    By meaning, the index is a passage's place among the study's.
    """
    texts, usable = rows["text"].to_numpy(object), kept[rows["language"].iloc[kept] == language]
    characters = np.cumsum([len(text) for text in texts[usable]])
    searched = np.sort(usable[: np.searchsorted(characters, MOST_SEARCHED) + 1])
    if meaning:
        passages = meaning.passages
        pool = pd.DataFrame({n: getattr(passages, n) for n in ("position", "start", "end")})
        pool = pool[np.isin(passages.position, searched) & passages.reason]
        pool["text"] = pd.Series([texts[p][s:e] for p, s, e in pool.to_numpy()], pool.index, object)
    else:
        pool = cut(texts[searched])
        pool["position"] = searched[pool["position"]]
    pool["gist"] = pool["text"].map(gist)
    uses = Counter(word for words in pool["gist"] for word in set(words.split()))
    pool["letters"] = [len(text) + 2 * len(DENSE_SCRIPT.findall(text)) for text in pool["text"]]
    last = ~pool["position"].duplicated(keep="last")
    broken_off = last & rows["cut"].to_numpy(bool)[pool["position"]]
    pool = pool[pool["letters"].between(SHORTEST, LONGEST) & ~broken_off]
    pool = pool[~pool["text"].map(is_stock_phrase).astype(bool)]
    pool = pool.sample(min(len(pool), MOST_ANSWERS), random_state=0)
    odd = np.array([sum(uses[word] == 1 for word in words.split()) for words in pool["gist"]])
    length = np.interp(pool["letters"], [SHORTEST, *IDEAL, LONGEST], [0.5, 1, 1, 0.6])
    return pool.assign(text=pool["text"].map(_as_name), worth=length * ODD_WORD**odd)


def _as_name(passage: str) -> str:
    """On one line, with a capital first and no shouting."""
    text = " ".join((passage.lower() if passage.isupper() else passage).split())
    return text[0].upper() + text[1:]
