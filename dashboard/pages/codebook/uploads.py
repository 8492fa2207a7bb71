"""A dropped sheet, as a file that the codebook can read."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from pathvalidate import sanitize_filename


@contextmanager
def received(name: str, content: BinaryIO) -> Iterator[Path]:
    """It keeps its name, which messages and the comparison of readers show."""
    with TemporaryDirectory() as folder:
        path = Path(folder, sanitize_filename(name).strip(".") or "sheet")
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        yield path
