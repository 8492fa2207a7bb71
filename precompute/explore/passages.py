"""The part of a long document that says most about a topic or a word."""

import numpy as np

from precompute.study.reader import Study, remembered
from precompute.text.cleaning import split_words
from precompute.text.languages import stemmer
from precompute.text.masking import mask

PASSAGE_WORDS = 50


@remembered(32)
def topic_weights(study: Study, k: int, index: int, family: str) -> dict[str, float]:
    """The stems that are mostly this topic's, each with the topic's part of its uses."""
    model, part = study.model(k, family), _parts_of_uses(study, k, family)[index]
    chosen = part > 1 / k
    return dict(zip(study.corpus.stems[model.words[chosen]], part[chosen].tolist(), strict=True))


@remembered(2)
def _parts_of_uses(study: Study, k: int, family: str) -> np.ndarray:
    model = study.model(k, family)
    uses = model.fit.beta * model.shares.mean(axis=0)[:, None]
    return np.asarray(uses / np.maximum(uses.sum(axis=0), 1e-300))


def passage(text: str, language: str, weights: dict[str, float]) -> str:
    """The best run of words. It is masked first, since a cut could split a phone number."""
    if len(text.split(maxsplit=2 * PASSAGE_WORDS)) <= 1.5 * PASSAGE_WORDS:
        return text
    pieces, first = mask(text).split(), 0
    if weights and len(pieces) > PASSAGE_WORDS:
        stem = stemmer(language)
        worth = {p: sum(weights.get(stem(word), 0) for word in split_words(p)) for p in set(pieces)}
        # Words in the middle count more, so that the best ones come with their context.
        window = 1 + np.hanning(PASSAGE_WORDS)
        first = int(np.convolve([worth[piece] for piece in pieces], window, "valid").argmax())
    last = first + PASSAGE_WORDS
    return (
        ("… " if first > 0 else "")
        + " ".join(pieces[first:last])
        + (" …" if last < len(pieces) else "")
    )
