"""What a question's next fit takes from the results that it replaces."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.analysis.sample import Sample
from precompute.analysis.steadiness import match_topics
from precompute.meaning.reading import EarlierReading
from precompute.study.meaning import meaning_of
from precompute.study.model import Model
from precompute.study.notes import fingerprint, signatures
from precompute.study.reader import Study
from precompute.study.tables import COLUMNS
from precompute.updating.matching import NOBODY

SAME_PEOPLE = 0.5  # the least overlap (Jaccard) between the answers of a topic and of its heir
START_ANSWERS = 20_000  # that a start is made from
START_STEPS = 15
BACKGROUND = 0.01  # the part of each starting topic that is the whole survey's


@dataclass(frozen=True)
class Earlier:
    study: Study
    rows: np.ndarray  # for each row of the new file, its position in the study, or NOBODY
    continues: bool  # whether the new topics start from the study's, rather than afresh

    @property
    def reading(self) -> EarlierReading | None:
        if (meaning := meaning_of(self.study)) is None:
            return None
        return EarlierReading(self.study.rows, meaning, self.study.settings.seed)

    def stand_in_ids(self, edition: int) -> pd.DataFrame:
        """Everyone keeps theirs, and a new person gets one that nobody has had."""
        new = [f"{row + 1} of file {edition + 1}" for row in range(len(self.rows))]
        kept = self.study.stand_in_ids.to_numpy()[self.rows]
        return pd.DataFrame({"id": np.where(self.rows == NOBODY, new, kept)})

    def start(self, family: str, k: int, sample: Sample) -> np.ndarray | None:
        """Topics over the new terms that best explain the old mixtures of the same people.

        Going through the people needs no word or token to be the same in both fits.
        """
        if not self.continues or (model := self._model(family, k)) is None:
            return None
        new, old = (places[:START_ANSWERS] for places in self._same_people(model, sample.rows))
        if len(new) < len(model.rows[:START_ANSWERS]) / 10:
            return None
        topics = _topics_of(model.fit.mixtures[old], csr_array(sample.terms[new]))
        background = sample.terms.sum(axis=0) / sample.terms.sum()
        return np.asarray((1 - BACKGROUND) * topics + BACKGROUND * background)

    def former_topics(self, new_model: Callable[[str, int], Model | None]) -> pd.DataFrame:
        """For each new topic that gathers an old one's people, the fingerprints of that one."""
        heirs, by_notes = [], self._fingerprints_in_notes()
        for family, k in product(self.study.families, self.study.ks):
            if not ((before := self._model(family, k)) and (model := new_model(family, k))):
                continue
            new, old = self._same_people(before, model.rows)
            partners, overlaps = match_topics(before.shares[old], model.shares[new])
            words = signatures(self.study.table("topic_words"), family, k)
            heirs += [
                (family, k, partners[index], one)
                for index in np.flatnonzero(overlaps >= SAME_PEOPLE).tolist()
                for one in {fingerprint(words[index]), *by_notes.get((family, k, index), ())}
            ]
        return pd.DataFrame(sorted(heirs), columns=COLUMNS["former_topics"])

    def _fingerprints_in_notes(self) -> dict[tuple[str, int, int], list[str]]:
        """The notes and slides of each old topic may know it by the words of a still older fit."""
        notes, topics = self.study.notes, self.study.table("topics")
        on_slides = [(slide.topic,) for slide in notes.slides or () if slide.topic]
        known: dict[tuple[str, int, int], list[str]] = {}
        for some in notes.topics, *on_slides:
            for note, place in zip(some, self.study.matches(some), strict=True):
                if place is not None:
                    topic = note.family, note.k, int(topics["index"].iloc[place])
                    known.setdefault(topic, []).append(fingerprint(note.words))
        return known

    def _model(self, family: str, k: int) -> Model | None:
        fitted = k in self.study.ks and family in self.study.families
        return self.study.model(k, family) if fitted else None

    def _same_people(self, model: Model, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Places among these new rows, and among the model's, in a fixed random order."""
        old = pd.Index(model.rows).get_indexer(pd.Index(self.rows[rows]))
        new = np.random.default_rng(0).permutation(np.flatnonzero(old >= 0))
        return new, old[new]


def _topics_of(mixtures: np.ndarray, terms: csr_array) -> np.ndarray:
    """EM for (K, terms) topics, with each answer's mixture held as it is."""
    answer, term = terms.nonzero()
    counts = terms[answer, term]
    by_topic = np.ascontiguousarray(mixtures.T)
    topics = np.ones((len(by_topic), terms.shape[1]))
    for _ in range(START_STEPS):
        expected = sum(
            own[answer] * topic[term] for own, topic in zip(by_topic, topics, strict=True)
        )
        topics *= by_topic @ csr_array((counts / expected, (answer, term)), terms.shape)
        topics /= topics.sum(axis=1, keepdims=True)
    return topics
