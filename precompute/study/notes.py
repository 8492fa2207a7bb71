"""What the user typed: a title, topic names and themes, pinned and hidden quotes, slides.

Nothing here is keyed by a topic's code or a row's number, so it all outlives a refit. A note on a
topic carries that topic's top words and finds it again by them; a quote is known by its text.
Where a refit changes the words but gathers the same respondents, the study records the former
words' fingerprint, and the note follows that.
"""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
from filelock import FileLock
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from precompute.errors import UserError, explain_system_error
from precompute.files import write_json
from precompute.study import folder as files
from precompute.study.questions import survey_folder
from precompute.survey.values import key

SAME_TOPIC = 0.8  # the least cosine between top words
LONGEST = 200
OF_THE_SURVEY = "title", "slides", "groups", "banner", "events"  # the rest are one question's

Signature = tuple[tuple[str, float], ...]  # a topic's top stems, with their probabilities
Short = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST)]
Long = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10 * LONGEST)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class TopicNote(Frozen):
    family: str
    k: int
    words: Signature
    name: Short = ""
    theme: Short = ""


class Slide(Frozen):
    id: str
    view: str = ""  # the address of an added view; blank for a slide of the built-in story
    title: Short = ""
    topic: TopicNote | None = None  # the added view's selected topic
    takeaway: Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)] = ""
    reading: Short = ""  # how to read its chart
    question: str = ""  # the column of the question that it is about; blank for the first
    coding: str = ""  # the key of the coding that it was made with


class QuoteEdit(Frozen):
    translation: Long = ""
    excerpt: Long = ""


class Grouping(Frozen):
    """How the user wants a covariate shown."""

    name: Short = ""
    # Each level and the name to show, in the order to show. Equal names merge; a blank one hides.
    levels: tuple[tuple[str, Short], ...] = ()
    cuts: tuple[float, ...] = ()  # for a number: the lowest value of each band but the first


class Banner(Frozen):
    """The crosstab's columns."""

    groups: tuple[str, ...] = ()
    nested: tuple[str, ...] = ()  # each is also shown within the levels of `within`
    within: str = ""
    main: bool = False  # count main reasons, not shares of text


class Notes(Frozen):
    title: Short = ""
    topics: tuple[TopicNote, ...] = ()
    pinned: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    slides: tuple[Slide, ...] | None = None  # None until the story is edited
    events: tuple[tuple[Short, Short], ...] = ()  # when, and what
    sides: dict[str, Short] = {}  # new names for "support" and "oppose"
    quote_edits: dict[str, QuoteEdit] = {}  # by the quote's key
    groups: dict[str, Grouping] = {}  # by the covariate's column
    banner: Banner | None = None


def quote_key(text: str) -> str:
    return hashlib.sha256(key(text).strip(" .!").encode()).hexdigest()[:16]


def read_notes(folder: Path, survey: Path) -> Notes:
    """A question's own notes, with those that its whole survey shares."""
    notes = _read(folder)
    return notes if survey == folder else notes.model_copy(update=_survey_part(_read(survey)))


def _survey_part(notes: Notes) -> dict[str, object]:
    return {name: getattr(notes, name) for name in OF_THE_SURVEY}


def _read(folder: Path) -> Notes:
    path = folder / files.NOTES
    try:
        return _parse(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return _parse(b"{}")
    except ValidationError as error:
        raise UserError(
            f"The notes in {str(path)!r} are damaged. Restore that file from a copy, or move it "
            "away to start without them."
        ) from error


@lru_cache(16)
def _parse(content: bytes) -> Notes:
    return Notes.model_validate_json(content)


def edit_notes(folder: Path, change: Callable[[Notes], dict[str, object]]) -> None:
    """Apply a change to the notes as they stand on disk, so that two editors lose nothing."""
    survey = survey_folder(folder)
    try:
        with FileLock(survey / ".notes.lock", timeout=10):
            notes = read_notes(folder, survey)
            changes = change(notes)
            changed = Notes.model_validate(dict(notes) | changes)
            homes = {name: survey if name in OF_THE_SURVEY else folder for name in changes}
            for home in set(homes.values()):
                own = {name: getattr(changed, name) for name in changes if homes[name] == home}
                write_json(home / files.NOTES, _read(home).model_copy(update=own))
    except ValidationError as error:
        if most := error.errors()[0].get("ctx", {}).get("max_length"):
            raise UserError(f"That text is too long. Use at most {most:,} characters.") from error
        raise
    except OSError as error:
        raise UserError(f"The change was not saved. {explain_system_error(error)}") from error


def signatures(topic_words: pd.DataFrame, family: str, k: int) -> dict[int, Signature]:
    """Each topic's most probable stems, by its index."""
    chosen = topic_words[topic_words["k"] == k]
    chosen = chosen[(chosen["family"] == family) & (chosen["list"] == "probability")]
    words = list(zip(chosen["stem"].tolist(), chosen["probability"].round(6), strict=True))
    places = chosen.groupby("index").indices
    return {int(index): tuple(words[place] for place in own) for index, own in places.items()}


def fingerprint(words: Signature) -> str:
    plain = " ".join(f"{stem} {probability:.6f}" for stem, probability in words)
    return hashlib.sha256(plain.encode()).hexdigest()[:16]


def match_topics(
    notes: tuple[TopicNote, ...],
    topics: pd.DataFrame,
    signatures_at: Callable[[str, int], dict[int, Signature]],
    former: pd.DataFrame | None,
) -> list[int | None]:
    """Pair notes with topics of their family and K, most alike first and each at most once."""
    pairs = []
    heirs = set() if former is None else set(former.itertuples(index=False, name=None))

    def likeness_of(note: TopicNote, index: int, words: Signature) -> float:
        is_heir = (note.family, note.k, index, fingerprint(note.words)) in heirs
        return is_heir + _cosine(dict(note.words), dict(words))

    for family, k in {(note.family, note.k) for note in notes}:
        level = topics["index"][(topics["family"] == family).to_numpy() & (topics["k"] == k)]
        words = signatures_at(family, k)
        pairs += [
            (likeness_of(note, index, words[index]), number, place)
            for number, note in enumerate(notes)
            if (note.family, note.k) == (family, k)
            for place, index in level.items()
        ]
    matched: list[int | None] = [None] * len(notes)
    for likeness, number, place in sorted(pairs, reverse=True):
        if likeness >= SAME_TOPIC and matched[number] is None and place not in matched:
            matched[number] = place
    return matched


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    """Of the square roots, so that one dominant word does not decide."""
    shared = sum(np.sqrt(one[stem] * other[stem]) for stem in one.keys() & other.keys())
    return float(shared / np.sqrt(sum(one.values()) * sum(other.values()) + 1e-300))
