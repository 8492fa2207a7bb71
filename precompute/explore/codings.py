"""The codings that a study offers, and the one that its results speak of."""

from precompute.coding import Coding
from precompute.coding.topics import theme_coding, topic_coding
from precompute.errors import UserError, listed
from precompute.sharing import unshared
from precompute.study.reader import Study

TITLES = {"codes": "Codes", "topics": "Topics", "themes": "Themes"}


def codings(study: Study, k: int) -> dict[str, Coding]:
    """Those on offer at this K, by kind. The first is the one that the study speaks of."""
    study = unshared(study)  # a coding holds no answer's text
    offered = {"topics": topic_coding(study, k), "themes": theme_coding(study, k)}
    return {kind: coding for kind, coding in offered.items() if coding}


def coding_of(study: Study, k: int, kind: str | None = None) -> Coding:
    """The coding of this kind. By default, the codebook if there is one, or else the topics."""
    offered = codings(study, k)
    if kind and kind not in offered:
        raise UserError(f"The study has no {kind} at K={k}. It has {listed(offered)}.")
    return offered[kind or next(iter(offered))]


def coding_by_key(study: Study, key: str) -> Coding | None:
    """The coding whose `key` this is, or None if the study no longer has it."""
    kind, _, number = key.partition("-")
    k = int(number) if number.isdecimal() else study.opening_k
    if k not in study.ks:
        return None
    if number and kind == "themes":  # the topics' themes, even where a codebook has its own
        return theme_coding(unshared(study), k)
    coding = codings(study, k).get(kind)
    return coding if coding and coding.key == key else None
