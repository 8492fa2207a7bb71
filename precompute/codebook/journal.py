"""The file of a survey's codebooks: one line of JSON for each step, only ever added to.

A step counts once its line has ended, so a crash while saving loses that step and nothing else.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from precompute.codebook import history
from precompute.codebook.answers import Answers
from precompute.codebook.book import Codebook
from precompute.codebook.steps import Step
from precompute.errors import UserError, explain_system_error

FILE = "codebook.jsonl"


class Journal:
    """One question's view of the file."""

    def __init__(self, survey: Path, question: str, answers: Answers) -> None:
        self.path, self.question, self.answers = survey / FILE, question, answers
        self._lock = threading.RLock()
        self._file_lock = FileLock(survey / ".codebook.lock", timeout=10)
        self._stamp: tuple[int, ...] | None = None
        self._forget()

    def _forget(self) -> None:
        self._content = b""
        self._steps: list[Step] = []
        self._book = Codebook(self.answers)
        self._tokens: set[str] = set()
        self._ids: set[str] = set()

    def read(self) -> Codebook:
        """The codebook as the file has it now: the same object until a step changes it."""
        with self._lock:
            status = self.path.stat() if self.path.exists() else None
            stamp = (status.st_size, status.st_mtime_ns, status.st_ino) if status else ()
            if stamp != self._stamp:
                content = self.path.read_bytes() if status else b""
                content = content[: content.rfind(b"\n") + 1]
                if not content.startswith(self._content):  # restored from a copy
                    self._forget()
                self._take(content[len(self._content) :].splitlines())
                self._content, self._stamp = content, stamp
            return self._book

    def _take(self, lines: list[bytes]) -> None:
        try:
            steps = [Step.model_validate_json(line) for line in lines]
            wanted = history.steps_of(self.question, history.standing(self._steps + steps))
            book = self._book
            if [s.number for s in book.steps] != [s.number for s in wanted[: len(book.steps)]]:
                book = Codebook(self.answers)  # after an undo
            if fresh := wanted[len(book.steps) :]:
                book = book.after(step.seen_from(self.question) for step in fresh)
        except (ValueError, KeyError) as error:
            raise UserError(
                f"The codebook {str(self.path)!r} is damaged, or was written by a newer "
                "stancetree. Update stancetree, or restore that file from a copy."
            ) from error
        self._book = book
        self._steps += steps
        self._tokens |= {step.token for step in steps if step.token}
        self._ids |= {code.id for step in steps for code in step.codes or ()}

    def partners(self, since: int = 0) -> list[str]:
        """The questions that share this one's codes, and have a step after the number `since`."""
        with self._lock:
            self.read()
            steps = history.standing(self._steps)
        active = {step.question for step in steps if step.number > since}
        return [other for other in history.partners(self.question, steps) if other in active]

    def new_ids(self, count: int) -> list[str]:
        """Ids that no code has had, even one since deleted or undone."""
        return [f"c{len(self._ids) + number + 1}" for number in range(count)]

    def add(self, make: Callable[[Codebook], Step | None], token: str = "") -> Codebook:
        """Save the step made from the codebook as it stands, so that two editors lose nothing."""
        with self._editing():
            book = self.read()
            if token not in self._tokens and (step := make(book)):
                marks = {"token": token, "number": len(self._steps) + 1, "question": self.question}
                line = step.model_copy(update=marks).model_dump_json(exclude_defaults=True)
                self._write(len(self._content), line.encode() + b"\n")
            return self.read()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Keep the steps added inside only if nothing is refused there."""
        with self._editing():
            self.read()
            length = len(self._content)
            try:
                yield
            except (UserError, OSError):
                if length:
                    self._write(length, b"")
                else:
                    self.path.unlink(missing_ok=True)
                raise

    @contextmanager
    def _editing(self) -> Iterator[None]:
        try:
            with self._lock, self._file_lock:
                self._stamp = None  # a clock's tick is too coarse to write by
                yield
        except Timeout as error:
            raise UserError("Another program is saving this codebook. Try again.") from error
        except OSError as error:
            raise UserError(explain_system_error(error)) from error

    def _write(self, start: int, content: bytes) -> None:
        with self.path.open("ab") as file:
            file.truncate(start)  # which also drops a line that a crash cut short
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        self._stamp = None
