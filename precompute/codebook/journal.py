"""The codebook's file: one line of JSON for each step, only ever added to.

A step counts once its line has ended, so a crash while saving loses that step and nothing else.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from precompute.codebook.answers import Answers
from precompute.codebook.book import Codebook
from precompute.codebook.steps import Step
from precompute.errors import UserError, explain_system_error

FILE = "codebook.jsonl"


class Journal:
    def __init__(self, folder: Path, answers: Answers) -> None:
        self.path, self.answers = folder / FILE, answers
        self._lock = threading.RLock()
        self._file_lock = FileLock(folder / ".codebook.lock", timeout=10)
        self._forget()

    def _forget(self) -> None:
        self._content = b""
        self._book = Codebook(self.answers)
        self._tokens: set[str] = set()
        self._ids: set[str] = set()

    def read(self) -> Codebook:
        """The codebook as the file has it now: the same object until the file changes."""
        with self._lock:
            content = self.path.read_bytes() if self.path.exists() else b""
            content = content[: content.rfind(b"\n") + 1]
            if not content.startswith(self._content):  # restored from a copy
                self._forget()
            if len(content) > len(self._content):
                self._take(content[len(self._content) :].splitlines())
                self._content = content
            return self._book

    def _take(self, lines: list[bytes]) -> None:
        try:
            steps = [Step.model_validate_json(line) for line in lines]
            book, fresh = self._book, steps
            if any(step.undo for step in steps):
                book, fresh = Codebook(self.answers), list(book.steps)
                for step in steps:
                    fresh = fresh[:-1] if step.undo else [*fresh, step]
            self._book = book.after(fresh)
        except (ValidationError, UserError, KeyError) as error:
            raise UserError(
                f"The codebook {str(self.path)!r} is damaged, or was written by a newer "
                "stancetree. Update stancetree, or restore that file from a copy."
            ) from error
        self._tokens |= {step.token for step in steps if step.token}
        self._ids |= {code.id for step in steps for code in step.codes or ()}

    def new_ids(self, count: int) -> list[str]:
        """Ids that no code has had, even one since deleted or undone."""
        return [f"c{len(self._ids) + number + 1}" for number in range(count)]

    def add(self, make: Callable[[Codebook], Step | None], token: str = "") -> Codebook:
        """Save the step made from the codebook as it stands, so that two editors lose nothing."""
        with self._editing():
            book = self.read()
            if token not in self._tokens and (step := make(book)):
                line = step.model_copy(update={"token": token}).model_dump_json(
                    exclude_defaults=True
                )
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
