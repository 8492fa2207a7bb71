"""A stored study, read lazily. It is a snapshot: open it again to see what a running fit added."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
from precompute.errors import UserError, quoted
from precompute.files import from_bytes
from precompute.models.fit import Arrays
from precompute.options import format_ks
from precompute.settings import Settings
from precompute.study import folder as files
from precompute.study.grouping import regroup
from precompute.study.model import Model, model_name
from precompute.study.notes import Grouping, Notes, TopicNote, match_topics, read_notes
from precompute.study.questions import find_question, question_folders, question_name, survey_folder
from precompute.study.tables import COLUMNS, conformed
from precompute.survey.respondents import KEPT, NOT_RESPONDENTS
from precompute.survey.table import caption
from precompute.survey.values import key
from precompute.text.campaigns import CAMPAIGN_COPY
from precompute.text.corpus import Corpus, lengths
from precompute.withheld import Analysis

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


class Study:
    """A study folder, as it stood when opened.

    Parameters
    ----------
    folder : str or path
        The folder that `fit`, `import_fits` or `scale` wrote.
    question : str, optional
        In a survey of several questions, the column of the one to open. By default, the first.
    """

    def __init__(self, folder: str | PathLike[str], question: str | None = None) -> None:
        self.folder = find_question(Path(folder), question) if question else Path(folder)
        self.manifest = files.read_manifest(self.folder)
        self.memory: dict[Any, Any] = {}

    @classmethod
    def of(cls, study: "Study | str | PathLike[str]") -> "Study":
        """The study in this folder, or this one: opened again if a fit has changed it since."""
        if not isinstance(study, Study):
            return cls(study)
        stale = type(study) is Study and files.read_manifest(study.folder) != study.manifest
        return cls(study.folder) if stale else study

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @property
    def settings(self) -> Settings:
        """Those of the fit, with any names that the user has since given to the sides."""
        names = {f"{side}_name": name for side, name in self.notes.sides.items() if name}
        return self._settings.model_copy(update=names) if names else self._settings

    @cached_property
    def _settings(self) -> Settings:
        with files.reading(self.folder / files.MANIFEST):
            return Settings.model_validate(self.manifest.settings)

    @property
    def survey(self) -> Path:
        """The folder that holds every question."""
        return survey_folder(self.folder)

    @property
    def questions(self) -> list[str]:
        """The columns of the survey's questions, each of which `Study(folder, question)` opens."""
        return list(question_folders(self.folder))

    @property
    def question_name(self) -> str:
        """This one's entry in `questions`."""
        return question_name(self.manifest)

    @property
    def question_caption(self) -> str:
        """A short name for this question, which the survey's others do not have."""
        captions = [
            caption(name, files.read_manifest(folder).questions)
            for name, folder in question_folders(self.folder).items()
        ]
        own = caption(self.question_name, self.manifest.questions)
        return own if captions.count(own) == 1 else self.question_name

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

    def why_not(self, analysis: Analysis) -> str | None:
        """The reason that the study goes without this analysis, if it does."""
        return self.manifest.withheld.get(analysis)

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

    def check(self) -> None:
        """Refuse a study that lacks a file, or has one cut short, without reading them whole."""
        for name in self.manifest.tables:
            with self._reading(f"{name}.parquet") as path:
                parquet.read_metadata(path)
        if not self.ks:
            return
        arrays = ["counts", *(model_name(family, k) for family in self.families for k in self.ks)]
        if self.has("steadiness"):
            arrays += [f"refits-{k}" for k in self.table("steadiness")["k"].unique()]
        if self.manifest.settings.get("read") == "meaning":
            arrays.append("meaning")
        for name in arrays:
            with self._reading(f"{name}.npz") as path:
                ZipFile(path).close()

    @contextmanager
    def _reading(self, file: str) -> Iterator[Path]:
        path = self.folder / self.manifest.results / file
        if not path.exists() and files.read_manifest(self.folder).results != self.manifest.results:
            raise UserError(
                "The study has been fitted again since it was opened. Open it again: "
                f"Study({str(self.folder)!r})."
            )
        with files.reading(path):
            yield path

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
            raise UserError(f"The study has no table {name!r}. {self._why_no_table(name)}")
        with self._reading(f"{name}.parquet") as path:
            table = pd.read_parquet(path)
            return conformed(name, table) if name in COLUMNS else table

    def _why_no_table(self, name: str) -> str:
        if name in self.manifest.withheld:
            return self.manifest.withheld[Analysis(name)]
        stored = quoted(self.manifest.tables, most=len(self.manifest.tables))
        unfinished = "" if self.manifest.complete else " so far: its fit has not finished"
        return f"It stores {stored}{unfinished}. `precompute.tables(study)` gives the exports."

    def arrays(self, name: str) -> Arrays:
        with self._reading(f"{name}.npz") as path:
            return from_bytes(path.read_bytes())

    @property
    def rows(self) -> pd.DataFrame:
        return self.table("rows")

    @cached_property
    def kept(self) -> np.ndarray:
        return np.flatnonzero(self.rows["status"] == KEPT)

    @cached_property
    def respondents(self) -> np.ndarray:
        """Whether each row is a respondent's, rather than a test or one without a weight."""
        return np.asarray(~self.rows["status"].isin(NOT_RESPONDENTS))

    @cached_property
    def answered(self) -> np.ndarray:
        """Whether each row is a respondent's who wrote something."""
        return np.asarray(self.respondents & (self.rows["text"] != ""))

    @cached_property
    def originals(self) -> np.ndarray:
        """Each row's own position or, for a campaign's copy, that of the one answer that counts."""
        originals = np.arange(len(self.rows))
        senders = self.rows.loc[self.rows["campaign"] > 0, ["campaign", "status"]]
        copies = senders["status"] == CAMPAIGN_COPY
        counted = senders.index[~copies].to_series().groupby(senders["campaign"]).first()
        originals[senders.index[copies]] = senders["campaign"][copies].map(counted)
        return originals

    @property
    def copies(self) -> np.ndarray:
        """Whether each row repeats a campaign's text, which another row counts for."""
        return np.asarray(self.originals != np.arange(len(self.rows)))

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
        with self._reading("counts.npz"):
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
        """The topics at one K or at all, in tree order.

        `label` is a topic's top words. `name` is the user's name for it, or else the most central
        answer that is not hidden, or else its label.
        """
        topics = self._named(self.naming)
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

    @remembered(2)
    def matches(self, notes: tuple[TopicNote, ...]) -> list[int | None]:
        """For each note on a topic, its row in the topics table, or None if it has no match."""
        return match_topics(notes, self.table("topics"), self.table("topic_words"))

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


def open_study(folder: Path, question: str | None = None) -> Study:
    """The study as it stands: the same object, with all it remembers, until a fit changes it."""
    folder = (find_question(folder, question) if question else folder).absolute()
    with files.reading(folder / files.MANIFEST):
        return _opened(folder, (folder / files.MANIFEST).read_bytes())


@lru_cache(12)
def _opened(folder: Path, manifest: bytes) -> Study:
    return Study(folder)
