"""Filling a study folder without ever harming what it holds.

A run writes to a results folder of its own. The manifest turns to that folder at once in a new
study, and only at the end where there are finished results to lose. When a survey's file is
replaced, all its questions turn in one write (see `folder.manifest_bytes`).
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex

import pandas as pd
from filelock import FileLock, Timeout

from precompute.errors import UserError
from precompute.files import Arrays, from_bytes, to_bytes, write_atomically, write_json
from precompute.options import quote
from precompute.study import folder as files
from precompute.study.folder import DamagedStudy, Manifest, read_manifest
from precompute.study.model import Model, model_name
from precompute.study.questions import begun_folders, is_same_question, question_name, survey_folder
from precompute.study.tables import conformed

LIBRARIES = "numpy", "scipy", "numba", "pandas", "scikit-learn", "PyStemmer"
PATIENCE = 1  # seconds to wait for the lock, which a dashboard takes for a moment as it polls
LEFT_BY_SYSTEMS = {".DS_Store", "Thumbs.db", "desktop.ini"}


class Writer:
    def __init__(self, folder: Path, manifest: Manifest, previous: Manifest | None) -> None:
        self.folder, self.manifest, self.previous = folder, manifest, previous
        manifest.results = _new_results()
        manifest.versions = {name: version(name) for name in LIBRARIES}
        self.results = folder / manifest.results
        self.turns_survey = previous is not None and previous.edition != manifest.edition
        folder.mkdir(parents=True, exist_ok=True)
        self.publish()
        self.results.mkdir()
        (self.results / f"{manifest.checksum}.source").touch()

    def table(self, name: str, table: pd.DataFrame) -> None:
        """Store one of the tables that study/tables.py declares."""
        table = conformed(name, table)
        write_atomically(
            self.results / f"{name}.parquet", lambda to: table.to_parquet(to, index=False)
        )
        self.manifest.tables = sorted({*self.manifest.tables, name})

    def arrays(self, name: str, arrays: Arrays) -> None:
        write_atomically(self.results / f"{name}.npz", lambda to: to.write_bytes(to_bytes(arrays)))

    def keep_results(self) -> None:
        """Start from a copy of the previous results."""
        assert self.previous is not None
        shutil.copytree(self.folder / self.previous.results, self.results, dirs_exist_ok=True)
        self.manifest.versions = self.previous.versions

    def stored(self, name: str) -> Arrays:
        return from_bytes((self.results / f"{name}.npz").read_bytes())

    def model(self, family: str, k: int) -> Model | None:
        """One that this run has stored."""
        name = model_name(family, k)
        return (
            Model.from_arrays(self.stored(name))
            if (self.results / f"{name}.npz").exists()
            else None
        )

    def publish(self, complete: bool = False) -> None:
        """Show readers what is written so far, unless the folder already offers them more."""
        new, old = self.manifest, self.previous
        new.complete, new.revision = complete, new.revision + 1
        offers_more = old is not None and (old.complete or _extent(new) < _extent(old))
        if complete or not (offers_more or self.turns_survey):
            waits = self.turns_survey and survey_folder(self.folder) != self.folder
            write_json(self.folder / (files.NEXT_MANIFEST if waits else files.MANIFEST), new)


def finish(writers: list[Writer]) -> None:
    """Publish the complete results of a survey's questions. The first question's go last."""
    for writer in sorted(writers, key=lambda one: survey_folder(one.folder) == one.folder):
        writer.publish(complete=True)


def _extent(manifest: Manifest) -> tuple[int, int]:
    return len(manifest.ks), len(manifest.tables)


def is_being_written(folder: Path, patience: float = 0) -> bool:
    """Whether a fit is at work on this question, or on another of its survey."""
    if not (lock := survey_folder(folder) / files.LOCK).exists():
        return False
    try:
        with FileLock(lock, timeout=patience):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that cannot be written to
        return False


def refuse_if_busy(survey: Path) -> None:
    if is_being_written(survey, PATIENCE):
        raise _busy(survey)


def _busy(survey: Path) -> UserError:
    return UserError(
        f"Another fit is writing to {str(survey)!r}. Wait for it, or choose another --out."
    )


@contextmanager
def writing(folder: Path, manifest: Manifest) -> Iterator[Writer]:
    """Write one study, into a new folder or over an earlier study of the same file."""
    check_destination(folder, manifest)
    with holding(survey_folder(folder)):
        previous = check_destination(folder, manifest)
        manifest.edition = previous.edition if previous else 0
        yield (writer := Writer(folder, manifest, previous))
        finish([writer])


@contextmanager
def holding(survey: Path) -> Iterator[None]:
    """Keep other fits out of the survey's folder, and clear away what a stopped one left."""
    survey.mkdir(parents=True, exist_ok=True)
    lock = FileLock(survey / files.LOCK, timeout=PATIENCE)
    try:
        lock.acquire()
    except Timeout:
        raise _busy(survey) from None
    try:
        _tidy(survey)
        yield
    finally:
        _tidy(survey)
        lock.release()


def _tidy(survey: Path) -> None:
    """Leave each question with one manifest, and only the results that it names."""
    for folder in begun_folders(survey):
        with suppress(UserError, OSError, ValueError):  # what is damaged is left as it is
            if content := files.next_in_force(folder):
                write_atomically(folder / files.MANIFEST, partial(Path.write_bytes, data=content))
            (folder / files.NEXT_MANIFEST).unlink(missing_ok=True)
            in_force = folder / read_manifest(folder).results
            for path in set(filter(_is_results, folder.glob("results-*"))) - {in_force}:
                shutil.rmtree(path, ignore_errors=True)


def discard(question: Path) -> None:
    """Take a further question away in one step, while `holding` its survey.

    Its folder becomes results that no manifest names, which are cleared away even after a crash.
    """
    question.rename(survey_folder(question) / _new_results())


def _new_results() -> str:
    return f"results-{token_hex(4)}"


def _is_results(path: Path) -> bool:
    name = path.name.removeprefix("results-")
    return (
        path.is_dir()
        and len(name) == 8
        and name != path.name
        and not name.strip("0123456789abcdef")
    )


def check_destination(folder: Path, new: Manifest, related: bool = False) -> Manifest | None:
    """The study of the same question that is there, if any. Anything else there is refused.

    It must be of the same file, unless the caller sees to it that the new one is `related` to it:
    a corrected copy, or one with a further wave.
    """
    if folder.exists() and not folder.is_dir():
        raise UserError(f"--out {str(folder)!r} is a file. Give a new folder.")
    others = [
        path
        for path in folder.glob("*")
        if path.name not in {files.LOCK, files.PROGRESS, *LEFT_BY_SYSTEMS}
        and not path.name.startswith(".partial-")
    ]
    if not others:
        return None
    previous = None
    if (folder / files.MANIFEST).exists():
        try:
            previous = read_manifest(folder)
        except DamagedStudy:
            for results in filter(_is_results, others):  # each records its input
                if (results / f"{new.checksum}.source").exists():
                    return None
    if previous is None:
        raise UserError(f"--out {str(folder)!r} holds files and is not a study. Give a new folder.")
    if previous.checksum != new.checksum and not related:
        raise UserError(
            f"--out {str(folder)!r} holds a study of other data ({previous.source!r}). "
            "Give a new folder for this file."
        )
    if previous.kind != new.kind:
        raise UserError(f"--out {str(folder)!r} holds a {previous.kind} study. Give a new folder.")
    if previous.ks and not is_same_question(previous, new):
        old, other = question_name(previous), question_name(new)
        raise UserError(
            f"--out {str(folder)!r} holds the question {old!r}, which {other!r} would replace. "
            f"Add it beside that one with --question {quote(other)}, or give a new folder."
        )
    return previous
