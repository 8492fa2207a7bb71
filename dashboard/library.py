"""The studies that a server offers: the one it was asked to serve, and the user's own.

Each of the user's is a folder with the uploaded file, the settings being drafted, the state of
its job, and the study itself, which is the only part meant to be sent to anyone.
"""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal

from pathvalidate import sanitize_filename
from platformdirs import user_data_path
from pydantic import BaseModel

from precompute.cache import digest
from precompute.errors import UserError
from precompute.examples.catalogue import EXAMPLES
from precompute.files import write_json
from precompute.study import folder as files
from precompute.study.reader import Study, open_study
from precompute.study.writer import is_being_written

SERVED = "served"
LONGEST_NAME = 80  # bytes; Windows limits a whole path to 260 characters

JobState = Literal["running", "done", "cancelled", "failed"]


class Draft(BaseModel):
    name: str  # the uploaded file's
    files: list[str] = []  # since an update: the survey's files, one for each wave, under upload/
    options: dict[str, Any] = {}
    confirmed: bool = False  # that the stance values are on the right sides


class Job(BaseModel):
    options: dict[str, Any]
    state: JobState = "running"
    error: str = ""
    files: list[str] = []  # for an update: the survey's files, under upload/
    told: list[str] = []  # what it said of the new file, and of the work that was kept

    def ended(self, state: JobState, error: str = "") -> "Job":
        return self.model_copy(update={"state": state, "error": error})


@dataclass(frozen=True)
class Entry:
    id: str
    folder: Path  # the study's
    home: Path | None = None  # None for a study that lives outside the library
    annex: Path | None = None  # for such a study: where an update's files and job are kept

    @property
    def workplace(self) -> Path | None:
        return self.home or self.annex

    def path(self, name: str) -> Path:
        if self.workplace is None:
            raise UserError(
                "This study was fitted by a command. Run that command again to change it."
            )
        return self.workplace / name

    @property
    def is_listed(self) -> bool:
        return self.path("draft.json").exists()

    @property
    def added(self) -> datetime | None:
        """When its file was uploaded, in local time."""
        if self.home is None or not self.path("upload").exists():
            return None
        return datetime.fromtimestamp(self.path("upload").stat().st_mtime).astimezone()

    @property
    def files(self) -> list[str]:
        """The names under upload/ of the survey's files. A study outside the library has none."""
        return (self.draft.files or [self.draft.name]) if self.home else []

    def paths(self, files: list[str]) -> tuple[Path, ...]:
        return tuple(self.path("upload") / name for name in files)

    @property
    def upload(self) -> tuple[Path, ...]:
        return self.paths(self.files)

    @property
    def draft(self) -> Draft:
        with files.reading(self.path("draft.json")):
            return Draft.model_validate_json(self.path("draft.json").read_bytes())

    @property
    def job(self) -> Job | None:
        if self.workplace is None or not self.path("job.json").exists():
            return None
        with files.reading(self.path("job.json")):
            return Job.model_validate_json(self.path("job.json").read_bytes())

    def save(self, record: Draft | Job) -> None:
        write_json(self.path(f"{type(record).__name__.lower()}.json"), record)

    @property
    def busy(self) -> bool:
        job = self.job
        return bool(job and job.state == "running") or is_being_written(self.folder)

    @property
    def study(self) -> Study | None:
        """The study as it stands now, if its fit has begun."""
        if self.home and not (self.folder / files.MANIFEST).exists():
            return None
        return open_study(self.folder)

    @property
    def title(self) -> str:
        study = self.study
        return study.title if study else self.draft.options.get("title") or self.draft.name


def library_folder() -> Path:
    chosen = os.environ.get("STANCETREE_HOME")
    return Path(chosen or user_data_path("stancetree", appauthor=False)).resolve() / "studies"


class Library:
    def __init__(self, root: Path | None, served: Path | None = None, first: str = SERVED) -> None:
        """Without a `root`, only the served study can be reached."""
        self.root, self.served, self.first = root, served, first

    def entry(self, id: str | None) -> Entry:
        id = id or self.first
        if id == SERVED and self.served:
            annex = f"served-{digest(str(self.served.resolve()))[:12]}"
            return Entry(id, self.served, annex=self.root and self.root / annex)
        if self.root and re.fullmatch(r"[a-z0-9-]{1,40}", id) and self._at(id).is_listed:
            return self._at(id)
        raise UserError("There is no such study here. It may have been deleted.")

    @property
    def opens_a_study(self) -> bool:
        """Whether an address that names no study still has one to show."""
        return self.root is None or self.served is not None or self._at(self.first).is_listed

    def was_deleted(self, example: str) -> bool:
        return self._deletion_mark(example).exists()

    def _deletion_mark(self, example: str) -> Path:
        return self._at(example).path("").with_suffix(".deleted")

    def _at(self, id: str) -> Entry:
        if self.root is None:
            raise UserError(
                "This server shows one study only. Run `stancetree` on your own computer."
            )
        return Entry(id, self.root / id / "study", self.root / id)

    def entries(self) -> list[Entry]:
        drafts = self.root.glob("*/draft.json") if self.root else ()
        own = [
            self._at(path.parent.name) for path in sorted(drafts, key=lambda p: -p.stat().st_mtime)
        ]
        return [self.entry(SERVED), *own] if self.served else own

    def new_entry(self) -> Entry:
        """It is not listed until its draft is saved."""
        entry = self._at(token_hex(4))
        entry.path("upload").mkdir(parents=True)
        return entry

    def example(self, name: str) -> Entry:
        example, entry = EXAMPLES[name], self._at(name)
        if not entry.is_listed:
            self._deletion_mark(name).unlink(missing_ok=True)
            entry.path("upload").mkdir(parents=True, exist_ok=True)
            example.write(entry.path("upload") / example.file_name)
            entry.save(Draft(name=example.file_name, options=example.options, confirmed=True))
        return entry

    def delete(self, entry: Entry) -> None:
        """An example stays deleted until the user asks for it again."""
        if entry.home is None:
            raise UserError("This study is not in the library, so it cannot be deleted here.")
        shutil.rmtree(entry.home)
        if entry.id in EXAMPLES:
            self._deletion_mark(entry.id).touch()

    def titles(self) -> dict[str, str]:
        """Each entry's title by its id. Later entries of the same title are numbered."""
        seen: Counter[str] = Counter()
        titles = {}
        for entry in sorted(
            self.entries(), key=lambda one: one.added.timestamp() if one.added else 0
        ):
            try:
                title = entry.title
            except UserError:  # it is damaged, which its own page says
                title = entry.id
            seen[title] += 1
            titles[entry.id] = f"{title} ({seen[title]})" if seen[title] > 1 else title
        return titles


def store_upload(folder: Path, name: str, content: IO[bytes]) -> Path:
    """Under a name that is one file's on every system, and as near to the user's as can be."""
    plain = sanitize_filename(name, "_", max_len=LONGEST_NAME).strip(".")
    with (path := folder / (plain or "survey")).open("wb") as file:
        shutil.copyfileobj(content, file)
    return path


@contextmanager
def received(name: str, content: IO[bytes]) -> Iterator[Path]:
    """A dropped file that is read once and not kept. Messages call it by its own name."""
    with TemporaryDirectory() as folder:
        yield store_upload(Path(folder), name, content)
