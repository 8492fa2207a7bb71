"""Writing the files that a user asks for, without ever replacing one of their own.

A hidden record in the destination folder holds the checksum of each file written there. A file is
replaced or removed only while it still has that checksum, so one that the user edited is safe too.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ValidationError

from precompute.errors import UserError
from precompute.files import write_atomically, write_json

RECORD = ".stancetree-files.json"


class Written(BaseModel):
    name: str
    checksum: str
    kind: str
    fit: str


class Record(BaseModel):
    files: list[Written] = []


def write_output(path: Path, content: bytes, kind: str) -> None:
    """Write one file. It may replace only an unedited file of the same `kind`, such as "report"."""
    write_outputs(path.parent, [(path.name, content)], kind)


def write_outputs(
    folder: Path, files: Iterable[tuple[str, bytes]], kind: str, fit: str = ""
) -> list[Path]:
    """Write all of these named files into a folder or, if any is refused, none.

    `fit` identifies the results that they come from. Unedited files of the same kind that came
    from another fit are removed, so that the folder holds the tables of one.
    """
    folder.mkdir(parents=True, exist_ok=True)
    earlier = _read_record(folder)
    with TemporaryDirectory(prefix=".partial-", dir=folder) as temporary:
        new = []
        for name, content in files:
            checksum = hashlib.sha256(content).hexdigest()
            new.append(Written(name=name, checksum=checksum, kind=kind, fit=fit))
            _check_replaceable(folder / name, kind, [*earlier, new[-1]])
            Path(temporary, name).write_bytes(content)
        # Recorded first, so that a run that is killed halfway leaves no file unaccounted for.
        write_json(folder / RECORD, Record(files=earlier + new))
        for file in new:
            write_atomically(folder / file.name, Path(temporary, file.name).replace)
    present = {path.name for path in folder.iterdir()} - {file.name for file in new}
    others = [file for file in earlier if file.name in present]
    stale = [file for file in others if file.kind == kind and file.fit != fit]
    for file in stale:
        if _is_unedited(folder / file.name, [file]):
            (folder / file.name).unlink()
    write_json(folder / RECORD, Record(files=[file for file in others if file not in stale] + new))
    return [folder / file.name for file in new]


def check_output(path: Path, kind: str) -> None:
    """Refuse now what `write_output` would refuse, before slow work is done for it."""
    _check_replaceable(path, kind, _read_record(path.parent))


def _check_replaceable(path: Path, kind: str, written: list[Written]) -> None:
    own = [file for file in written if file.name == path.name and file.kind == kind]
    if path.is_dir():
        raise UserError(f"{str(path)!r} is a folder. Give the name of a file.")
    if path.exists() and not _is_unedited(path, own):
        raise UserError(
            f"{str(path)!r} already exists, and this command did not write it as it now stands. "
            "Nothing was changed. Give --to another name, or move that file away."
        )


def _is_unedited(path: Path, written: list[Written]) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as content:
        checksum = hashlib.file_digest(content, "sha256").hexdigest()
    return checksum in {file.checksum for file in written}


def _read_record(folder: Path) -> list[Written]:
    try:
        return Record.model_validate_json((folder / RECORD).read_bytes()).files
    except (FileNotFoundError, ValidationError):  # then no file there is known to be ours
        return []
