"""From a survey's answers to their passages, vectors and tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.errors import UserError
from precompute.files import Arrays
from precompute.meaning import Report, quietly
from precompute.meaning.no_reason import give_no_reason
from precompute.meaning.passages import as_encoded, cut
from precompute.meaning.points import membership, unit
from precompute.meaning.tokens import CHUNK, Quantiser
from precompute.meaning.vectors import encode
from precompute.settings import Cleaning, Settings
from precompute.survey.respondents import KEPT, NO_REASON
from precompute.text.non_answers import gist


@dataclass(frozen=True)
class Passages:
    """The passages of some answers, in order."""

    answers: int
    position: np.ndarray  # of each passage's answer
    start: np.ndarray  # in its answer's text
    end: np.ndarray
    vectors: np.ndarray  # as bytes
    reason: np.ndarray  # False for such as "I don't know"

    @classmethod
    def read(
        cls,
        texts: Iterable[str],
        cleaning: Cleaning,
        report: Report = quietly,
        threads: int | None = None,
        known: dict[str, np.ndarray] | None = None,
    ) -> "Passages":
        texts = list(texts)
        table = cut(texts)
        position, start, end = (table[name].to_numpy() for name in ("position", "start", "end"))
        plain = list(map(as_encoded, table["text"]))
        vectors = encode(plain, report, threads, known)
        reason = ~give_no_reason(plain, vectors)
        for phrases, verdict in (cleaning.non_answer, False), (cleaning.keep_answer, True):
            if gists := set(map(gist, phrases)):
                reason[np.array([gist(text) in gists for text in texts], bool)[position]] = verdict
        return cls(len(texts), position, start, end, vectors, reason)

    def vectors_by_text(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """Each passage's vector under the text that was encoded. `texts` are the answers."""
        places = zip(self.position, self.start, self.end, self.vectors, strict=True)
        return {as_encoded(texts[at][start:end]): vector for at, start, end, vector in places}

    def by_answer(self, only_reasons: bool = False) -> csr_array:
        """(answers, passages), whose product with the passages' rows sums them by answer."""
        members = membership(self.position, self.answers)
        if only_reasons:
            members.data *= self.reason[members.indices]
            members.eliminate_zeros()
        return members

    def answer_vectors(self) -> np.ndarray:
        """Unit vectors, and zeros for an answer with no passage.

        Passages that give no reason count only where there is no other.
        """
        weight = np.where(self.reason, 1, 1e-4).astype(np.float32)
        sums = np.zeros((self.answers, self.vectors.shape[1]), np.float32)
        for first in range(0, len(weight), CHUNK):
            some = slice(first, first + CHUNK)
            answers, which = np.unique(self.position[some], return_inverse=True)
            weighted = unit(self.vectors[some]) * weight[some, None]
            sums[answers] += membership(which, len(answers)) @ weighted
        return unit(sums)

    def tokens(self, quantiser: Quantiser) -> csr_array:
        """(answers, tokens)."""
        tokens = csr_array(self.by_answer(only_reasons=True) @ quantiser.tokens(self.vectors))
        tokens.sort_indices()
        return tokens


@dataclass(frozen=True)
class Meaning:
    """All that a study keeps of the reading. It is enough to work without the model."""

    passages: Passages  # of every row of the file
    quantiser: Quantiser

    @cached_property
    def tokens(self) -> csr_array:
        """A row for every row of the file."""
        return self.passages.tokens(self.quantiser)

    def other_tokens(self, kept: np.ndarray, rng: np.random.Generator) -> csr_array:
        """`tokens` as another seed might give them. `kept` has the fitted answers' positions."""
        vectors = self.passages.vectors[_used(self.passages, kept)]
        return self.passages.tokens(self.quantiser.with_other_cells(vectors, rng))

    def arrays(self) -> Arrays:
        parts = vars(self.passages) | vars(self.quantiser)
        return {name: np.asarray(value) for name, value in parts.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Meaning":
        answers, *passages = (arrays[one.name] for one in fields(Passages))
        quantiser = Quantiser(*(arrays[one.name] for one in fields(Quantiser)))
        return cls(Passages(int(answers), *passages), quantiser)


class EarlierReading(NamedTuple):
    """What an earlier fit of the same question read. None of it is encoded again."""

    rows: pd.DataFrame
    meaning: Meaning
    seed: int


def read_meaning(
    rows: pd.DataFrame,
    settings: Settings,
    report: Report = quietly,
    threads: int | None = None,
    earlier: EarlierReading | None = None,
) -> Meaning:
    """Also turns the `status` of kept answers that give no reason to NO_REASON."""
    known = (
        earlier.meaning.passages.vectors_by_text(earlier.rows["text"].tolist()) if earlier else None
    )
    passages = Passages.read(rows["text"], settings, report, threads, known)
    reasons = passages.by_answer(only_reasons=True).sum(axis=1)
    rows.loc[(rows["status"] == KEPT) & (reasons == 0), "status"] = NO_REASON
    if not len(used := _used(passages, _kept(rows))):
        raise UserError("No answer gives a reason. Check that --text names the open-ended answers.")
    vectors = passages.vectors[used]
    if earlier and earlier.seed == settings.seed:
        before = earlier.meaning.passages
        if np.array_equal(vectors, before.vectors[_used(before, _kept(earlier.rows))]):
            # Another computer could learn slightly other cells, and every topic would then move.
            return Meaning(passages, earlier.meaning.quantiser)
    languages = rows["language"].to_numpy(str)[passages.position[used]]
    rng = np.random.default_rng([settings.seed, *b"meaning"])
    return Meaning(passages, Quantiser.learn(vectors, languages, rng))


def _kept(rows: pd.DataFrame) -> np.ndarray:
    return np.flatnonzero(rows["status"] == KEPT)


def _used(passages: Passages, kept: np.ndarray) -> np.ndarray:
    """The passages that cells are learnt from.

    They are distinct and sorted by vector, so neither a much repeated answer nor the file's order
    shapes the cells.
    """
    used = np.flatnonzero(passages.reason & np.isin(passages.position, kept))
    vectors = passages.vectors[used]
    return used[np.unique(vectors.view(f"V{vectors.shape[1]}").ravel(), return_index=True)[1]]
