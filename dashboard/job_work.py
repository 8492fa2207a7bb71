"""What a job does: a fit, a scaling or an update. Only the job's own process imports this."""

from dashboard.library import Entry
from dashboard.updates import adopt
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
            fit(entry.upload, study, **job.options)
    except (UserError, OSError) as error:
        message = explain_system_error(error) if isinstance(error, OSError) else str(error)
        entry.save(job.ended("failed", message))
    else:
        if job.files:
            adopt(entry, job)
        else:
            entry.save(job.ended("done"))
