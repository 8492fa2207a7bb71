"""A stored study, read lazily. It is a snapshot: open it again to see what a running fit added."""

from collections.abc import Callable
from functools import lru_cache, wraps
from os import PathLike
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.errors import UserError
from precompute.options import format_ks
from precompute.study import folder as files
from precompute.study.grouping import regroup
from precompute.study.model import Model, model_name
from precompute.study.notes import Grouping, Signature, TopicNote, match_topics, signatures
from precompute.study.questions import find_question
from precompute.study.rows import StudyRows
from precompute.survey.table import caption
from precompute.survey.values import key

OPENING_K = 7
TOPIC_KEYS = ["family", "k", "index"]

Naming = tuple[tuple[TopicNote, ...], tuple[str, ...]]

P = ParamSpec("P")
R = TypeVar("R")


def remembered(
    size: int,
) -> Callable[[Callable[Concatenate[Any, P], R]], Callable[Concatenate[Any, P], R]]:
    """Keep a function's latest results on the study that is its first argument."""

    def decorate(function: Callable[Concatenate[Any, P], R]) -> Callable[Concatenate[Any, P], R]:
        @wraps(function)
        def recall(study: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
            if function not in study.memory:
                study.memory[function] = lru_cache(size)(function)
            result: R = study.memory[function](study, *args, **kwargs)
            return result

        return recall

    return decorate


class Study(StudyRows):
    """A study folder, as it stood when opened.

    Parameters
    ----------
    folder : str or path
        The folder that `fit`, `import_fits` or `scale` wrote.
    question : str, optional
        In a survey of several questions, the column of the one to open. By default, the first.
    """

    @classmethod
    def of(cls, study: "StudyOrPath") -> "Study":
        """The study in this folder, or this one: opened again if a fit has changed it since."""
        if not isinstance(study, Study):
            return cls(study)
        stale = type(study) is Study and files.read_manifest(study.folder) != study.manifest
        return cls(study.folder) if stale else study

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    def caption(self, column: str) -> str:
        """What to call a column in a sentence or on a chart."""
        grouping = self.notes.groups.get(column)
        return (grouping and grouping.name) or caption(column, self.manifest.questions)

    def levels(self, covariate: str) -> pd.Series:
        """Each row's group, as the user has arranged them. Blank where it is in none."""
        return self._levels(covariate, self.notes.groups.get(covariate, Grouping()))

    @remembered(16)
    def _levels(self, covariate: str, grouping: Grouping) -> pd.Series:
        column = self.covariates[covariate]
        return regroup(column[self.respondents], grouping).reindex(column.index)

    def check_topics(self) -> None:
        if self.is_scaling:
            raise UserError(
                "This is a scaling study, which has no topics. Give a study made by `fit`."
            )
        if not self.ks:
            raise UserError(
                "The study has no results yet. Wait for its fit, or run the same fit again."
            )

    def check_k(self, k: int) -> int:
        self.check_topics()
        if k not in self.ks:
            fitted = format_ks(tuple(self.ks))
            raise UserError(f"The study has no model with {k} topics. It has K={fitted}.")
        return k

    def model(self, k: int, family: str = COMBINED) -> Model:
        return self._model(self.check_k(k), family)

    @remembered(12)
    def _model(self, k: int, family: str) -> Model:
        return Model.from_arrays(self.arrays(model_name(family, k)))

    def topics(self, k: int | None = None, family: str | None = COMBINED) -> pd.DataFrame:
        """The topics at one K or at all, in tree order.

        `label` is a topic's top words. `name` is the user's name for it, or else the most central
        answer that is not hidden, or else its label.
        """
        return self._topics(k, family, self.naming).copy(deep=False)

    @remembered(16)
    def _topics(self, k: int | None, family: str | None, naming: Naming) -> pd.DataFrame:
        topics = self._named(naming)
        chosen = topics["k"].isin(self.ks) if k is None else topics["k"] == self.check_k(k)
        return topics[chosen & (topics["family"] == family) if family else chosen]

    @property
    def naming(self) -> Naming:
        """The part of the notes that topics' names depend on."""
        notes = self.notes
        return notes.topics, notes.hidden if self.has("names") else ()

    @remembered(2)
    def _named(self, naming: Naming) -> pd.DataFrame:
        (notes, hidden), topics = naming, self.table("topics")
        names, themes, named = topics["label"], [""] * len(topics), np.zeros(len(topics), bool)
        if self.has("names"):
            offered = self.table("names")
            best = offered[~offered["key"].isin(hidden)].drop_duplicates(TOPIC_KEYS)
            names = topics[TOPIC_KEYS].merge(best, how="left")["text"].fillna(names)
        names, spellings = names.tolist(), dict[str, str]()
        for note, place in zip(notes, self.matches(notes), strict=True):
            if place is not None:
                themes[place] = spellings.setdefault(key(note.theme), note.theme)
                if note.name:
                    names[place], named[place] = note.name, True
        steadiness = (
            topics[TOPIC_KEYS].merge(self.table("steadiness"), how="left")["steadiness"]
            if self.has("steadiness")
            else np.nan
        )
        return topics.assign(name=names, named=named, theme=themes, steadiness=steadiness)

    @remembered(32)
    def signatures(self, family: str, k: int) -> dict[int, Signature]:
        """What a note knows each topic by, by the topic's index."""
        return signatures(self.table("topic_words"), family, k)

    @remembered(32)
    def matches(self, notes: tuple[TopicNote, ...]) -> list[int | None]:
        """For each note on a topic, its row in the topics table, or None if it has no match."""
        former = self.table("former_topics") if self.has("former_topics") else None
        return match_topics(notes, self.table("topics"), self.signatures, former)

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """Replace a table's topic indexes by codes and names, in tree order."""
        keys = [name for name in TOPIC_KEYS if name in table]
        topics = self.topics(family=None if "family" in table else COMBINED)
        return topics[[*keys, "topic", "name"]].merge(table, on=keys).drop(columns="index")

    def by_code(self, k: int, who: pd.DataFrame, values: np.ndarray) -> pd.DataFrame:
        """`who`, and then a column for each topic in tree order."""
        topics = self.topics(k)
        ordered = values[:, topics["index"]].astype(float).round(7)
        return pd.concat([who, pd.DataFrame(ordered, columns=topics["topic"].tolist())], axis=1)

    def best_k(self, family: str = COMBINED) -> int | None:
        return self._best_k(family)

    @remembered(3)
    def _best_k(self, family: str) -> int | None:
        if not self.has("heldout"):
            return None
        curve = self.table("heldout")
        best = curve["k"][curve["best"] & (curve["family"] == family)]
        return int(best.iloc[0]) if len(best) else None

    @property
    def opening_k(self) -> int:
        """The K at which the user has named most topics or, before that, a modest one."""
        if self.notes.topics:
            topics = self.topics()
            if len(worked_on := topics["k"][topics["named"] | (topics["theme"] != "")]):
                return int(worked_on.mode().iloc[0])
        nearest = min(self.ks, key=lambda k: abs(k - OPENING_K))
        return min(nearest, self.best_k() or nearest)


StudyOrPath = Study | str | PathLike[str]


def open_study(folder: Path, question: str | None = None) -> Study:
    """The study as it stands: the same object, with all it remembers, until a fit changes it."""
    folder = (find_question(folder, question) if question else folder).absolute()
    return _opened(folder, files.manifest_bytes(folder))


@lru_cache(12)
def _opened(folder: Path, manifest: bytes) -> Study:
    return Study(folder)
