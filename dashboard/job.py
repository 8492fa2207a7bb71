"""The child process that fits or updates one entry of the library."""

import os
import signal
import sys
from dataclasses import replace
from pathlib import Path
from threading import Thread

from dashboard.library import Entry
from precompute.errors import UserError, explain_system_error


def end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(workplace: Path, study: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, whose end is ours
    from dashboard.updates import adopt
    from precompute.run.fitting import fit, update
    from precompute.scaling.pipeline import scale

    # On Windows a pending read of standard input can hold up the loading of libraries.
    Thread(target=end_with_parent, daemon=True).start()
    entry = Entry(workplace.name, study, annex=workplace)
    entry = replace(entry, home=workplace) if entry.is_listed else entry
    job = entry.job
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


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
