"""The child process that fits or updates one entry of the library."""

import os
import signal
import sys
from dataclasses import replace
from pathlib import Path
from threading import Thread

from dashboard.library import Entry


def end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(workplace: Path, study: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, whose end is ours
    from dashboard.job_work import carry_out

    # On Windows a pending read of standard input can hold up the loading of libraries.
    Thread(target=end_with_parent, daemon=True).start()
    entry = Entry(workplace.name, study, annex=workplace)
    carry_out(replace(entry, home=workplace) if entry.is_listed else entry)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
