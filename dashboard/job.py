"""The child process that fits one entry of the library."""

import os
import signal
import sys
from pathlib import Path
from threading import Thread

from dashboard.library import Entry, Job
from precompute.errors import UserError, explain_system_error


def end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(home: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, whose end is ours
    from precompute.run.fitting import fit
    from precompute.scaling.pipeline import scale

    # On Windows a pending read of standard input can hold up the loading of libraries.
    Thread(target=end_with_parent, daemon=True).start()
    entry = Entry(home.name, home / "study", home)
    job = entry.job
    assert job is not None
    try:
        (scale if "model" in job.options else fit)(
            source=entry.upload, out=entry.folder, **job.options
        )
    except (UserError, OSError) as error:
        message = explain_system_error(error) if isinstance(error, OSError) else str(error)
        entry.save(Job(options=job.options, state="failed", error=message))
    else:
        entry.save(Job(options=job.options, state="done"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
