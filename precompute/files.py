"""Writing files so that none is ever seen in part, and arrays as bytes that hold no pickle."""

import io
import time
from collections.abc import Callable
from pathlib import Path
from secrets import token_hex

import numpy as np
from pydantic import BaseModel

Arrays = dict[str, np.ndarray]


def write_atomically(path: Path, write: Callable[[Path], object]) -> None:
    """Readers see the old file or the new one, never a part."""
    partial = path.with_name(f".partial-{token_hex(4)}-{path.name}")
    try:
        write(partial)
        for last_try in [False] * 40 + [True]:
            try:
                partial.replace(path)
                return
            except PermissionError:  # Windows refuses while a reader has the file open
                if last_try:
                    raise
                time.sleep(0.05)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, content: BaseModel) -> None:
    write_atomically(path, lambda to: to.write_text(content.model_dump_json(indent=1), "utf-8"))


def to_bytes(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def from_bytes(data: bytes) -> Arrays:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return dict(archive)
