"""The codings that a study offers, and the one that its results speak of."""

from precompute.codebook import coding as codebook
from precompute.coding import Coding, topics
from precompute.errors import UserError, listed
from precompute.sharing import unshared
from precompute.study.reader import Study

TITLES = {"codes": "Codes", "topics": "Topics", "themes": "Themes"}  # in order of preference


def _coding(study: Study, k: int, kind: str) -> Coding | None:
    study = unshared(study)  # a coding holds no answer's text
    if kind == "themes":
        return codebook.theme_coding(study) or topics.theme_coding(study, k)
    if kind == "codes":
        return codebook.code_coding(study)
    return topics.topic_coding(study, k) if kind == "topics" else None


def codings(study: Study, k: int) -> dict[str, Coding]:
    """Those on offer at this K, by kind. The first is the one that the study speaks of.

    Themes are the codebook's if it has any, and otherwise those of the topics.
    """
    return {kind: coding for kind in TITLES if (coding := _coding(study, k, kind))}


def coding_of(study: Study, k: int, kind: str | None = None) -> Coding:
    """The coding of this kind. By default, the codebook if there is one, or else the topics."""
    for wanted in [kind] if kind else TITLES:
        if coding := _coding(study, k, wanted):
            return coding
    raise UserError(f"The study has no {kind!r} at K={k}. It has {listed(codings(study, k))}.")


def coding_by_key(study: Study, key: str) -> Coding | None:
    """The coding whose `key` this is, or None if the study no longer has it."""
    kind, _, number = key.partition("-")
    k = int(number) if number.isdecimal() else study.opening_k
    if k not in study.ks:
        return None
    if number and kind == "themes":  # the topics' themes, even where a codebook has its own
        return topics.theme_coding(unshared(study), k)
    coding = _coding(study, k, kind)
    return coding if coding and coding.key == key else None
