"""What a job does: a fit, a scaling or an update. Only the job's own process imports this."""

from typing import Any

from dashboard import readiness, updates
from dashboard.library import Entry
from precompute.errors import UserError, explain_system_error
from precompute.run.fitting import fit, update
from precompute.scaling.pipeline import scale


def carry_out(entry: Entry) -> None:
    job, study = entry.job, entry.folder
    assert job is not None
    try:
        if job.files:
            update(study, entry.paths(job.files), on_change=job.told.append, **job.options)
        elif "model" in job.options:
            scale(source=entry.upload[0], out=study, **job.options)
        else:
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


def _beside_other_questions(options: dict[str, Any]) -> dict[str, Any]:
    """Choosing other answers under Settings adds a question to the survey, and replaces none."""
    text = options.get("text", [])
    columns = [text] if isinstance(text, str) else text
    if len(columns) != 1 or options.get("clean_text"):
        return options
    return options | {"text": [], "question": columns}
