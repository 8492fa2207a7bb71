"""What a study folder holds: its settings, questions, notes, tables and arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pandas as pd
from pyarrow import parquet

from precompute.errors import UserError, quoted
from precompute.files import Arrays, from_bytes
from precompute.settings import Settings
from precompute.study import folder as files
from precompute.study.model import model_name
from precompute.study.notes import Notes, read_notes
from precompute.study.questions import find_question, question_folders, question_name, survey_folder
from precompute.study.tables import COLUMNS, conformed
from precompute.survey.table import caption
from precompute.withheld import Analysis


class StudyContents:
    """The part of `Study` that reads files."""

    def __init__(self, folder: str | PathLike[str], question: str | None = None) -> None:
        self.folder = find_question(Path(folder), question) if question else Path(folder)
        self.manifest = files.read_manifest(self.folder)
        self.memory: dict[Any, Any] = {}
        self._tables: dict[str, pd.DataFrame] = {}

    @cached_property
    def fitted_settings(self) -> Settings:
        with files.reading(self.folder / files.MANIFEST):
            return Settings.model_validate(self.manifest.settings)

    @property
    def settings(self) -> Settings:
        """Those of the fit, with any names that the user has given the sides since."""
        names = {f"{side}_name": name for side, name in self.notes.sides.items() if name}
        return self.fitted_settings.model_copy(update=names) if names else self.fitted_settings

    @cached_property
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
        if (typed := self.notes.groups.get(self.question_name)) and typed.name:
            return typed.name
        captions = [
            caption(name, files.read_manifest(folder).questions)
            for name, folder in question_folders(self.folder).items()
        ]
        own = caption(self.question_name, self.manifest.questions)
        return own if captions.count(own) == 1 else self.question_name

    @property
    def asked(self) -> str:
        """The question as it was put, or a blank where the file has only its column's code."""
        wordings = map(self.question, self.settings.text)
        return " / ".join(text for text in wordings if " " in text)

    @property
    def title(self) -> str:
        return self.notes.title or self.manifest.settings.get("title") or self.manifest.source

    @property
    def notes(self) -> Notes:
        """What the user typed, as it stands now."""
        return read_notes(self.folder, self.survey)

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

    @cached_property
    def families(self) -> list[str]:
        return list(self.table("topics")["family"].unique())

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
        if name not in self._tables:
            self._tables[name] = self._read_table(name)
        table = self._tables[name]
        for column, value in equal.items():
            table = table[table[column] == value]
        return table

    def _read_table(self, name: str) -> pd.DataFrame:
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
