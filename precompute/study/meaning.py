"""What a stored study knows of its answers' meaning, and new text in the same terms."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from precompute.errors import UserError
from precompute.meaning import Report, model, quietly
from precompute.meaning.passages import as_encoded
from precompute.meaning.points import unit
from precompute.meaning.reading import Meaning, Passages
from precompute.meaning.tokens import CHUNK
from precompute.meaning.vectors import encode
from precompute.study import folder
from precompute.study.reader import Study, remembered


@remembered(1)
def meaning_of(study: Study) -> Meaning | None:
    """None for a study that was read by words."""
    if study.settings.read != "meaning":
        return None
    with folder.reading(study.folder / study.manifest.results / "meaning.npz"):
        return Meaning.from_arrays(study.arrays("meaning"))


@remembered(1)
def answer_vectors(study: Study) -> np.ndarray | None:
    """A unit vector for each row of the file, and zeros for a blank. This needs no model."""
    meaning = meaning_of(study)
    return meaning.passages.answer_vectors() if meaning else None


def embed(study: Study, texts: Iterable[str]) -> np.ndarray:
    """Vectors for new answers, like those of `answer_vectors`. This needs the model."""
    return Passages.read(texts, study.settings).answer_vectors()


def can_search(study: Study) -> bool:
    return study.settings.read == "meaning" and model.is_ready()


def search(study: Study, query: str) -> np.ndarray:
    """For each row of the file, the cosine of the query and its closest passage; NaN if blank."""
    if (meaning := meaning_of(study)) is None:
        raise UserError("This study was read by words. To search it by meaning, fit it by meaning.")
    wanted, passages = unit(encode([as_encoded(query)]))[0], meaning.passages
    chunks = np.array_split(passages.vectors, len(passages.vectors) // CHUNK + 1)
    best = np.full(passages.answers, np.nan)
    np.fmax.at(best, passages.position, np.concatenate([unit(one) @ wanted for one in chunks]))
    return best


def with_tokens(
    study: Study, counts: csr_array, texts: Iterable[str], report: Report = quietly
) -> csr_array:
    """New answers' word counts, and then their tokens if the study was read by meaning.

    An answer that gives no reason is left with nothing, as the fit left it out.
    """
    if (meaning := meaning_of(study)) is None:
        return counts
    tokens = Passages.read(texts, study.settings, report).tokens(meaning.quantiser)
    has_reason = diags_array(np.sign(tokens.sum(axis=1)))
    return csr_array(hstack([has_reason @ counts, tokens], format="csr"))
