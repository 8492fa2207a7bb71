"""A stored study, read lazily. It is a snapshot: open it again to see what a running fit added."""

from collections.abc import Callable
from functools import cached_property, lru_cache, wraps
from os import PathLike
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar
from zipfile import ZipFile

import numpy as np
import pandas as pd
from pyarrow import parquet
from scipy.sparse import csr_array

from precompute.analysis.sample import COMBINED
from precompute.errors import UserError
from precompute.files import from_bytes
from precompute.models.fit import Arrays
from precompute.options import format_ks
from precompute.settings import Settings
from precompute.study import folder as files
from precompute.study.model import Model, model_name
from precompute.study.notes import Notes, match_topics, read_notes
from precompute.survey.respondents import KEPT
from precompute.survey.table import caption
from precompute.text.corpus import Corpus, lengths

OPENING_K = 7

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


class Study:
    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        self.manifest = files.read_manifest(self.folder)
        self.memory: dict[Any, Any] = {}

    @classmethod
    def of(cls, study: "Study | str | PathLike[str]") -> "Study":
        return study if isinstance(study, Study) else cls(study)

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @cached_property
    def settings(self) -> Settings:
        with files.reading(self.folder / files.MANIFEST):
            return Settings.model_validate(self.manifest.settings)

    @property
    def title(self) -> str:
        return self.notes.title or self.manifest.settings.get("title") or self.manifest.source

    @property
    def notes(self) -> Notes:
        """What the user typed, as it stands now."""
        return read_notes(self.folder)

    @property
    def ks(self) -> list[int]:
        return self.manifest.ks

    @property
    def is_scaling(self) -> bool:
        return self.manifest.kind != "topics"

    @property
    def sided(self) -> bool:
        return self.manifest.settings.get("stance") is not None

    def has(self, table: str) -> bool:
        return table in self.manifest.tables

    def caption(self, column: str) -> str:
        return caption(column, self.manifest.questions)

    def check(self) -> None:
        """Refuse a study that lacks a file, or has one cut short, without reading them whole."""
        results = self.folder / self.manifest.results
        for path in (results / f"{name}.parquet" for name in self.manifest.tables):
            with files.reading(path):
                parquet.read_metadata(path)
        if not self.ks:
            return
        models = [model_name(family, k) for family in self.families for k in self.ks]
        for path in (results / f"{name}.npz" for name in [*models, "counts"]):
            with files.reading(path):
                ZipFile(path).close()

    def question(self, column: str) -> str:
        return self.manifest.questions.get(column, column)

    def table(self, name: str, /, **equal: Any) -> pd.DataFrame:
        """One of the stored tables that `manifest.tables` names, or its rows with these values."""
        table = self._table(name)
        for column, value in equal.items():
            table = table[table[column] == value]
        return table

    @remembered(64)
    def _table(self, name: str) -> pd.DataFrame:
        if not self.has(name):
            reason = self.manifest.withheld.get(name, "Its fit has not got that far.")
            raise UserError(f"The study has no table {name!r}. {reason}")
        path = self.folder / self.manifest.results / f"{name}.parquet"
        with files.reading(path):
            return pd.read_parquet(path)

    def arrays(self, name: str) -> Arrays:
        path = self.folder / self.manifest.results / f"{name}.npz"
        with files.reading(path):
            return from_bytes(path.read_bytes())

    @property
    def rows(self) -> pd.DataFrame:
        return self.table("rows")

    @cached_property
    def kept(self) -> np.ndarray:
        return np.flatnonzero(self.rows["status"] == KEPT)

    @cached_property
    def weights(self) -> np.ndarray:
        return self.rows["weight"].to_numpy()

    @cached_property
    def stances(self) -> np.ndarray:
        return self.rows["stance"].to_numpy(str)

    @cached_property
    def opposes(self) -> np.ndarray:
        """For each fitted answer."""
        return np.asarray(self.stances[self.kept] == "oppose")

    @cached_property
    def covariates(self) -> pd.DataFrame:
        return self.table("covariates") if self.has("covariates") else self.rows[[]]

    @cached_property
    def counts(self) -> csr_array:
        parts = self.arrays("counts")
        with files.reading(self.folder / self.manifest.results / "counts.npz"):
            counts = csr_array(
                (parts["data"].astype(float), parts["indices"], parts["indptr"]),
                tuple(parts["shape"]),
            )
            counts.check_format()
        return counts

    @cached_property
    def corpus(self) -> Corpus:
        """Word counts for every row of the file."""
        vocabulary = self.table("vocabulary")
        return Corpus(
            self.counts, *(vocabulary[name].to_numpy(object) for name in ("stem", "word"))
        )

    @cached_property
    def lengths(self) -> np.ndarray:
        return lengths(self.corpus.counts)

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

    @cached_property
    def families(self) -> list[str]:
        return list(self.table("topics")["family"].unique())

    def topics(self, k: int | None = None, family: str | None = COMBINED) -> pd.DataFrame:
        """Topics in tree order. `name` is the user's name for one, or else its top words."""
        topics = self._named(self.notes.topics)
        chosen = topics["k"].isin(self.ks) if k is None else topics["k"] == self.check_k(k)
        return topics[chosen & (topics["family"] == family) if family else chosen]

    @remembered(2)
    def _named(self, notes: tuple[Any, ...]) -> pd.DataFrame:
        topics = self.table("topics").assign(name=lambda t: t["label"], named=False, theme="")
        for note, place in zip(notes, self.matches(notes), strict=True):
            if place is not None:
                topics.loc[place, "theme"] = note.theme
                if note.name:
                    topics.loc[place, ["name", "named"]] = note.name, True
        return topics

    @remembered(2)
    def matches(self, notes: tuple[Any, ...]) -> list[int | None]:
        """For each note on a topic, its row in the topics table, or None if it has no match."""
        return match_topics(notes, self.table("topics"), self.table("topic_words"))

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """Replace a table's topic indexes by codes and names, in tree order."""
        keys = [key for key in ("family", "k", "index") if key in table]
        topics = self.topics(family=None if "family" in table else COMBINED)
        return topics[[*keys, "topic", "name"]].merge(table, on=keys).drop(columns="index")

    def by_code(self, k: int, who: pd.DataFrame, values: np.ndarray) -> pd.DataFrame:
        """`who`, and then a column for each topic in tree order."""
        topics = self.topics(k)
        ordered = values[:, topics["index"]].astype(float).round(7)
        return pd.concat([who, pd.DataFrame(ordered, columns=topics["topic"].tolist())], axis=1)

    def best_k(self, family: str = COMBINED) -> int | None:
        if not self.has("heldout"):
            return None
        curve = self.table("heldout")
        best = curve["k"][curve["best"] & (curve["family"] == family)]
        return int(best.iloc[0]) if len(best) else None

    @property
    def opening_k(self) -> int:
        nearest = min(self.ks, key=lambda k: abs(k - OPENING_K))
        return min(nearest, self.best_k() or nearest)
