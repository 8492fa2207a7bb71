"""What a job does: a fit, a scaling or an update. Only the job's own process imports this."""

from typing import Any

from dashboard import readiness, updates
from dashboard.library import Entry
from precompute.errors import UserError, explain_system_error
from precompute.run.fitting import fit, update
from precompute.scaling.pipeline import scale
from precompute.updating.waves import read_waves


def carry_out(entry: Entry) -> None:
    job, study = entry.job, entry.folder
    assert job is not None
    try:
        if job.files:
            update(study, entry.paths(job.files), on_change=job.told.append, **job.options)
        elif "model" in job.options:
            scale(source=entry.upload[0], out=study, **job.options)
        else:
            _check_file_is_current(entry, job.options.get("sheet"))
            fit(entry.upload, study, **_beside_other_questions(job.options))
    except UserError as error:
        entry.save(job.ended("failed", (updates if job.files else readiness).explain(error)))
    except OSError as error:
        entry.save(job.ended("failed", explain_system_error(error)))
    else:
        if job.files:
            updates.adopt(entry, job)
        else:
            entry.save(job.ended("done"))


def _check_file_is_current(entry: Entry, sheet: str | None) -> None:
    """A command may have updated the study since, and a refit must not undo that."""
    study = entry.study
    if study and study.ks and study.manifest.checksum != read_waves(entry.upload, sheet).checksum:
        raise UserError(
            f"The study has since been updated to {study.manifest.source!r}, which was not "
            "uploaded here. Drop that file on the page Data, and then fit again."
        )


def _beside_other_questions(options: dict[str, Any]) -> dict[str, Any]:
    """Choosing other answers under Settings adds a question to the survey, and replaces none."""
    text = options.get("text", [])
    columns = [text] if isinstance(text, str) else text
    if len(columns) != 1 or options.get("clean_text"):
        return options
    return options | {"text": [], "question": columns}
