"""Answers like a given one, and the topic of each passage of an answer. Neither needs the model."""

import numpy as np
from scipy.sparse import csr_array, hstack

from precompute.meaning.passages import spans
from precompute.meaning.points import word_points
from precompute.models.documents import Documents
from precompute.models.shares import shares
from precompute.sharing import unshared
from precompute.study.meaning import answer_vectors, meaning_of
from precompute.study.reader import Study, remembered
from precompute.text.known_words import count_known_words

NO_TOPIC = -1


def more_like(study: Study, position: int) -> np.ndarray:
    """Each row's cosine with the answer at `position`: by meaning, or else by shared words.

    It is NaN for a row with nothing to compare.
    """
    vectors = answer_vectors(unshared(study))
    if vectors is not None:
        return np.where(vectors.any(axis=1), vectors @ vectors[position], np.nan)
    points = _word_points(unshared(study))
    return np.where(study.lengths > 0, points @ points[[position]].toarray()[0], np.nan)


@remembered(1)
def _word_points(study: Study) -> csr_array:
    return word_points(study.corpus.counts, study.corpus.counts)


def passage_topics(study: Study, k: int, position: int) -> list[tuple[int, int, int]]:
    """Each passage's start and end in the answer, and its main topic's index, or NO_TOPIC.

    A passage's words and tokens go to topics as they do within the whole answer, so the passages
    agree with the answer's shares. Where sharing has changed the text, there are no passages.
    """
    text, own = study.answer(position), unshared(study)
    if text != own.answer(position):
        return []
    places, terms = _passage_terms(own, position)
    if not terms.nnz:
        return [(start, end, NO_TOPIC) for start, end in places]
    common = own.model(k).common
    mixture = shares(common, Documents(csr_array(terms.sum(axis=0)[None])))[0]
    uses = common.beta * (mixture[:, None] + 1e-6)
    drawn = terms @ (uses / uses.sum(axis=0).clip(1e-300)).T
    topics = np.where(drawn.any(axis=1), drawn.argmax(axis=1), NO_TOPIC)
    return [(start, end, int(topic)) for (start, end), topic in zip(places, topics, strict=True)]


def _passage_terms(study: Study, position: int) -> tuple[list[tuple[int, int]], csr_array]:
    text, language = (study.rows[name].iat[position] for name in ("text", "language"))
    if (meaning := meaning_of(study)) is None:
        places = spans(text)
    else:
        passages = meaning.passages
        own = slice(*np.searchsorted(passages.position, [position, position + 1]))
        places = list(zip(passages.start[own].tolist(), passages.end[own].tolist(), strict=True))
    if not places:
        return places, csr_array((0, 0))
    counts = count_known_words([text[a:b] for a, b in places], study.corpus.stems, language)
    counts = counts * study.corpus.counts[[position]].sign().toarray()  # only words that counted
    if meaning:
        counts = hstack([counts, meaning.quantiser.tokens(passages.vectors[own])])
        counts = counts * passages.reason[own, None]
    terms = csr_array(counts)
    terms.eliminate_zeros()
    return places, terms
