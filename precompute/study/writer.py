"""Filling a study folder without ever harming what it holds.

A run writes to a results folder of its own. The manifest turns to that folder at once in a new
study, and only at the end where there are finished results to lose.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex

import pandas as pd
from filelock import FileLock, Timeout

from precompute.errors import UserError
from precompute.files import from_bytes, to_bytes, write_atomically, write_json
from precompute.models.fit import Arrays
from precompute.options import quote
from precompute.study import folder as files
from precompute.study.folder import DamagedStudy, Manifest, read_manifest
from precompute.study.questions import is_same_question, question_name
from precompute.study.tables import conformed

LIBRARIES = "numpy", "scipy", "numba", "pandas", "scikit-learn", "PyStemmer"
LEFT_BY_SYSTEMS = {".DS_Store", "Thumbs.db", "desktop.ini"}


class Writer:
    def __init__(self, folder: Path, manifest: Manifest, previous: Manifest | None) -> None:
        self.folder, self.manifest, self.previous = folder, manifest, previous
        manifest.results = f"results-{token_hex(4)}"
        manifest.versions = {name: version(name) for name in LIBRARIES}
        self.results = folder / manifest.results
        self.live = False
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

    def stored(self, name: str) -> Arrays:
        return from_bytes((self.results / f"{name}.npz").read_bytes())

    def publish(self, complete: bool = False) -> None:
        """Show readers what is written so far, unless the folder already offers them more."""
        new, old = self.manifest, self.previous
        new.complete, new.revision = complete, new.revision + 1
        if old is None or complete or (not old.complete and _extent(new) >= _extent(old)):
            write_json(self.folder / files.MANIFEST, new)
            self.live = True


def _extent(manifest: Manifest) -> tuple[int, int]:
    return len(manifest.ks), len(manifest.tables)


def is_being_written(folder: Path) -> bool:
    if not (folder / files.LOCK).exists():
        return False
    try:
        with FileLock(folder / files.LOCK, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that cannot be written to
        return False


@contextmanager
def writing(folder: Path, manifest: Manifest, related: bool = False) -> Iterator[Writer]:
    """`related` is as in `check_destination`."""
    check_destination(folder, manifest, related)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / files.LOCK, timeout=1)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(
            f"Another fit is writing to {str(folder)!r}. Wait for it, or choose another --out."
        ) from None
    writer = None
    try:
        writer = Writer(folder, manifest, check_destination(folder, manifest, related))
        yield writer
        writer.publish(complete=True)
    finally:
        if writer:
            stale = (
                set(folder.glob("results-*")) - {writer.results}
                if writer.live
                else {writer.results}
            )
            for path in stale:
                if _is_results(path):
                    shutil.rmtree(path, ignore_errors=True)
        lock.release()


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

    It must be of the same file, unless the caller has found that the new one is `related` to it:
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
