"""The part of a long document that says most about a topic or a word."""

from collections.abc import Callable

import numpy as np
import Stemmer

from precompute.study.reader import Study, remembered
from precompute.text.cleaning import split_words
from precompute.text.languages import NAMES

PASSAGE_WORDS = 50


@remembered(32)
def topic_weights(study: Study, k: int, index: int, family: str) -> dict[str, float]:
    """The stems that are mostly this topic's, each with the topic's part of its uses."""
    model = study.model(k, family)
    uses = model.fit.beta * model.shares.mean(axis=0)[:, None]
    part = uses[index] / np.maximum(uses.sum(axis=0), 1e-300)
    chosen = part > 1 / k
    return dict(zip(study.corpus.stems[model.words[chosen]], part[chosen].tolist(), strict=True))


def passage(text: str, language: str, weights: dict[str, float], mask: Callable[[str], str]) -> str:
    """The best run of words. It is masked first, since a cut could split a phone number."""
    if len(text.split(maxsplit=2 * PASSAGE_WORDS)) <= 1.5 * PASSAGE_WORDS:
        return text
    pieces, first = mask(text).split(), 0
    if weights and len(pieces) > PASSAGE_WORDS:
        stem = Stemmer.Stemmer(NAMES[language].lower()).stemWord if language in NAMES else str
        worth = {p: sum(weights.get(stem(word), 0) for word in split_words(p)) for p in set(pieces)}
        # Words in the middle count more, so that the best ones come with their context.
        window = 1 + np.hanning(PASSAGE_WORDS)
        first = int(np.convolve([worth[piece] for piece in pieces], window, "valid").argmax())
    last = first + PASSAGE_WORDS
    return "… " * (first > 0) + " ".join(pieces[first:last]) + " …" * (last < len(pieces))
