"""Fits as child processes, so that the pages stay quick and a reload loses nothing."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from threading import RLock, Thread
from typing import Any

from dashboard.library import Entry, Job, Library
from precompute.errors import UserError
from precompute.study.folder import PROGRESS
from precompute.study.writer import is_being_written

ROOT = Path(__file__).resolve().parents[1]
STOPPED = "The fit stopped unexpectedly, perhaps for want of memory. Try again with fewer topics."


class Jobs:
    def __init__(self) -> None:
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self.lock = RLock()

    def start(self, entry: Entry, options: dict[str, Any], files: Sequence[str] = ()) -> None:
        """A fit of the entry's file or, with `files`, an update of its study from those."""
        job = Job(options=options, files=list(files))
        with self.lock:
            if entry.id in self.running and (last := entry.job) and last.state != "running":
                self.running.pop(entry.id).communicate()  # its work is done, and it is exiting
            if entry.id in self.running and entry.job == job:
                return  # asked twice
            if entry.id in self.running or is_being_written(entry.folder):
                raise UserError("This study is being fitted already. Wait, or cancel that fit.")
            (entry.folder / PROGRESS).unlink(missing_ok=True)
            entry.save(job)
            paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
            self.running[entry.id] = process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "dashboard.job",
                    str(entry.workplace),
                    str(entry.folder),
                ],
                stdin=subprocess.PIPE,  # the child ends when this closes, even if we are killed
                env=os.environ | {"PYTHONPATH": paths},
            )
        Thread(target=self._watch, args=(entry, process), daemon=True).start()

    def _watch(self, entry: Entry, process: subprocess.Popen[bytes]) -> None:
        process.wait()
        with self.lock:
            if self.running.get(entry.id) is process:
                del self.running[entry.id]
                if (job := entry.job) and job.state == "running":
                    entry.save(job.ended("failed", STOPPED))

    def cancel(self, entry: Entry) -> None:
        with self.lock:
            if process := self.running.pop(entry.id, None):
                process.kill()
                process.communicate()
            elif is_being_written(entry.folder):
                raise UserError("Another stancetree is running this fit. Stop it there.")
            if (job := entry.job) and job.state == "running":
                entry.save(job.ended("cancelled"))

    def resume(self, library: Library) -> None:
        """Restart the fits that were under way when the last server ended."""
        for entry in library.entries():
            try:
                if (job := entry.job) and job.state == "running":
                    self.start(entry, job.options, job.files)
            except UserError:
                continue  # it runs elsewhere, or is damaged, which its own page says

    def fit_example(self, entry: Entry) -> None:
        job = entry.job
        if (
            not is_being_written(entry.folder)
            and entry.id not in self.running
            and not (job and job.state == "done")
        ):
            self.start(entry, entry.draft.options)
