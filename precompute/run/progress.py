"""How far a fit has got, and how long it has left."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel

from precompute.files import write_json
from precompute.meaning import Report
from precompute.study import folder as files

SECONDS_BETWEEN_REPORTS = 0.25


class Progress(BaseModel):
    stage: str = "Starting"
    fraction: float = 0.0
    seconds_left: float | None = None

    @property
    def time_left(self) -> str:
        if self.seconds_left is None:
            return ""
        if self.seconds_left < 90:
            return f"about {max(5, round(self.seconds_left / 5) * 5)} seconds left"
        return f"about {round(self.seconds_left / 60)} minutes left"


Listener = Callable[[Progress], None]


class Meter:
    """Counts work in the tasks' own units of cost. Work found in the cache takes no time."""

    def __init__(self, total: float, folder: Path, listener: Listener | None) -> None:
        self.total, self.folder, self.listener = total, folder, listener
        self.stage = ""
        self.done = self.stage_end = self.timed = self.reported = 0.0
        self.started: float | None = None

    def begin(self, stage: str, cost: float) -> None:
        """A stage fills exactly its own part of the bar, even where its cost was a guess."""
        self.stage, self.done, self.stage_end = stage, self.stage_end, self.stage_end + cost
        self._report()

    def advance(self, cost: float, computed: bool) -> None:
        self.done = min(self.done + cost, self.stage_end)
        if computed and self.started is None:
            self.started = time.monotonic()  # the first task's time includes compiling
        elif computed:
            self.timed += cost
        if time.monotonic() - self.reported > SECONDS_BETWEEN_REPORTS:
            self._report()

    def _report(self) -> None:
        self.reported = time.monotonic()
        progress = Progress(stage=self.stage, fraction=min(self.done / self.total, 1))
        if self.started and self.timed and self.reported - self.started > 1:
            rate = (self.reported - self.started) / self.timed
            progress.seconds_left = max(self.total - self.done, 0) * rate
        write_json(self.folder / files.PROGRESS, progress)
        if self.listener:
            self.listener(progress)


@contextmanager
def reporting_before_the_fit(folder: Path, listener: Listener | None) -> Iterator[Report]:
    """For the slow steps of reading. If they fail, no trace is left in a folder with no study."""
    is_new, started = not folder.exists(), dict[str, float]()

    def report(stage: str, fraction: float) -> None:
        seconds = time.monotonic() - started.setdefault(stage, time.monotonic())
        progress = Progress(stage=stage, fraction=fraction)
        if fraction and seconds > 1:
            progress.seconds_left = seconds * (1 - fraction) / fraction
        folder.mkdir(parents=True, exist_ok=True)
        write_json(folder / files.PROGRESS, progress)
        if listener:
            listener(progress)

    try:
        yield report
    except BaseException:
        with suppress(OSError):
            (folder / files.PROGRESS).unlink()
            if is_new:
                folder.rmdir()
        raise


def read_progress(folder: Path) -> Progress:
    try:
        return Progress.model_validate_json((folder / files.PROGRESS).read_bytes())
    except (OSError, ValueError):
        return Progress()
