"""The study folder's layout and manifest. docs/architecture.md describes them."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from scipy.sparse import csr_array

from precompute.errors import UserError
from precompute.files import Arrays
from precompute.study.migration import upgraded
from precompute.withheld import Withheld

FORMAT = 2
MANIFEST = "study.json"
NEXT_MANIFEST = "study.next.json"  # see `manifest_bytes`
PROGRESS = "progress.json"
NOTES = "notes.json"
LOCK = ".lock"


class Manifest(BaseModel):
    format: int = FORMAT
    kind: str = Field(default="topics", pattern="^(topics|wordscores|wordfish|follow|news)$")
    source: str
    checksum: str
    imported: bool = False
    synthetic: bool = False
    settings: dict[str, Any]
    versions: dict[str, str] = {}
    results: str = Field(default="results-0", pattern=r"^results-[0-9a-f]+$")
    revision: int = 0
    complete: bool = False
    ks: list[int] = []  # those ready to read
    tables: list[str] = []
    withheld: Withheld = {}
    notices: list[str] = []
    questions: dict[str, str] = {}
    languages: list[str] = []
    stance_covariate: str | None = None
    groups: list[str] = []  # the columns of the table "covariates" that the model was not told
    sheet: str = ""  # the one that was read, of a workbook
    columns: list[str] = []  # the names of all the file's columns, chosen or not
    edition: int = 0  # how many times the survey's file has been replaced
    changes: list[str] = []  # what the latest file changed, in sentences
    continued: bool = False  # whether the topics started from those of an earlier file


def manifest_bytes(folder: Path) -> bytes:
    """The content of the manifest that is in force.

    An update gives each further question its next manifest, and then replaces the first question's.
    That one write turns the whole survey to the new file.
    """
    with reading(folder / MANIFEST):
        return next_in_force(folder) or (folder / MANIFEST).read_bytes()


def next_in_force(folder: Path) -> bytes | None:
    """A further question's next manifest, if it has one and the survey has turned to its file."""
    try:
        content = (folder / NEXT_MANIFEST).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    survey = read_manifest(folder.absolute().parents[1])
    return content if json.loads(content)["edition"] == survey.edition else None


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"{str(folder)!r} is not a study: it has no {MANIFEST}. Give the folder that "
            "`stancetree fit --out` wrote."
        )
    with reading(folder / MANIFEST):
        content = json.loads(manifest_bytes(folder))
        if (version := content["format"]) > FORMAT:
            raise UserError(
                f"{str(folder)!r} was written by a newer stancetree (format {version}; this one "
                f"reads up to {FORMAT}). Update stancetree to open it."
            )
        return Manifest.model_validate(upgraded(content))


class DamagedStudy(UserError):
    pass


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn any sign of a damaged file into a message."""
    try:
        yield
    except UserError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        KeyError,
        TypeError,
        zipfile.BadZipFile,
        ValidationError,
    ) as error:
        raise DamagedStudy(
            f"The study's file {str(path)!r} is missing or damaged. Restore it from a copy, or run "
            "the same fit again: that rebuilds the results and keeps your notes."
        ) from error


def matrix_arrays(counts: csr_array) -> Arrays:
    parts = counts.data.astype(np.float32), counts.indices, counts.indptr, np.array(counts.shape)
    return dict(zip(("data", "indices", "indptr", "shape"), parts, strict=True))
