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
from precompute.models.fit import Arrays
from precompute.study.migration import upgraded
from precompute.withheld import Withheld

FORMAT = 2
MANIFEST = "study.json"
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


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"{str(folder)!r} is not a study: it has no {MANIFEST}. Give the folder that "
            "`stancetree fit --out` wrote."
        )
    with reading(folder / MANIFEST):
        content = json.loads((folder / MANIFEST).read_bytes())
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
