"""The files that a user has offered for updating a study, until the update is made or dropped."""

import shutil
from functools import lru_cache
from secrets import token_hex
from typing import IO

from pydantic import BaseModel

from dashboard import drafts
from dashboard.library import Entry, Job, store_upload
from dashboard.readiness import in_page_words
from precompute.errors import UserError
from precompute.files import write_json
from precompute.study.folder import reading
from precompute.study.reader import Study
from precompute.survey.proposal import Column
from precompute.survey.table import CellError, Table
from precompute.updating.differences import Differences, compare
from precompute.updating.plan import stored_questions

OFFER = "offer.json"


class Offer(BaseModel):
    """Files are named by their place under the entry's upload/."""

    files: list[str]  # the whole survey, a file for each wave
    before: list[str] = []  # those that the last one would follow, if it is a further wave


def offered(entry: Entry) -> Offer | None:
    if not (path := entry.path(OFFER)).exists():
        return None
    with reading(path):
        return Offer.model_validate_json(path.read_bytes())


def offer(entry: Entry, name: str, content: IO[bytes], before: list[str]) -> None:
    folder = entry.path("upload") / token_hex(4)
    folder.mkdir(parents=True)
    try:
        file = f"{folder.name}/{store_upload(folder, name, content).name}"
        table_of(entry, [file])  # which refuses what is no survey
        write_json(entry.path(OFFER), Offer(files=[file], before=before))
    finally:
        _remove_unused(entry)


def offer_as_wave(entry: Entry) -> None:
    if (wave := offered(entry)) and wave.before:
        table_of(entry, files := wave.before + wave.files)
        write_json(entry.path(OFFER), Offer(files=files))


def withdraw(entry: Entry) -> None:
    entry.path(OFFER).unlink(missing_ok=True)
    _remove_unused(entry)


def adopt(entry: Entry, job: Job) -> None:
    """After an update, the entry's draft takes its files and columns, for the next refit.

    The files go only once the job is done, so that a job that is stopped here can run again.
    """
    if entry.home and (study := entry.study):
        draft = entry.draft
        draft.files, draft.name = job.files, study.manifest.source
        draft.options |= {name: study.manifest.settings[name] for name in job.options}
        entry.save(draft)
    entry.path(OFFER).unlink(missing_ok=True)
    entry.save(job.ended("done"))
    _remove_unused(entry)


def _remove_unused(entry: Entry) -> None:
    """A replaced file may hold people who asked to be taken out, so no copy of it is kept."""
    pending, job = offered(entry), entry.job
    used = [*entry.files, *(pending.files + pending.before if pending else ())]
    used += job.files if job and job.state != "done" else []
    for path in set(entry.path("upload").glob("*")) - {
        *entry.paths([n.split("/")[0] for n in used])
    }:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def explain(error: UserError) -> str:
    """In the page's words. It has no way to mark a cell as missing, so that must be corrected."""
    if isinstance(error, CellError):
        return f"{error.problem} Correct it, and drop the file on the page Data."
    return in_page_words(str(error))


def table_of(entry: Entry, files: list[str]) -> tuple[Table, list[Column]]:
    study = entry.study
    return drafts.read(entry.paths(files), study.settings.sheet if study else None)


def differences_of(entry: Entry, files: list[str]) -> Differences:
    return _differences(entry, entry.study, tuple(files))


@lru_cache(2)
def _differences(entry: Entry, fitted: Study | None, files: tuple[str, ...]) -> Differences:
    """`fitted` is another object after each fit, which is when the answer may change."""
    return compare(stored_questions(entry.folder), table_of(entry, list(files))[0])
