"""Finished tasks, kept on disk so that a repeated or wider run pays only for what is new."""

import hashlib
import logging
import os
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import diskcache
import numpy as np
from platformdirs import user_cache_path

from precompute.files import Arrays, from_bytes, to_bytes

SIZE_LIMIT = 2 * 1024**3
UNUSABLE = OSError, sqlite3.Error, diskcache.Timeout

log = logging.getLogger(__name__)


def digest(*parts: Any) -> str:
    """A hash of arrays, dictionaries of arrays, and values that their `repr` describes fully."""
    hashed = hashlib.sha256()
    for place, part in enumerate(parts):
        hashed.update(b"," if place else b"")  # so that 1, 12 is not 11, 2
        if isinstance(part, np.ndarray):
            hashed.update(repr((part.shape, part.dtype.str)).encode())
            hashed.update(np.ascontiguousarray(part).data)
        elif isinstance(part, dict):
            hashed.update(digest(*part, *part.values()).encode())
        else:
            hashed.update(repr(part).encode())
    return hashed.hexdigest()


def cache_folder() -> Path:
    return Path(
        os.environ.get("STANCETREE_CACHE") or user_cache_path("stancetree", appauthor=False)
    )


class ByteStore:
    """One folder of the cache. It only saves time, so if it fails we go on without it."""

    def __init__(self, name: str, size_limit: int) -> None:
        self.folder = cache_folder() / name
        self.store: diskcache.Cache | None = None
        with self._giving_up_on_failure():
            self.store = diskcache.Cache(self.folder, timeout=10, size_limit=size_limit)

    def read(self, key: str | bytes) -> bytes | None:
        with self._giving_up_on_failure():
            if self.store is not None and isinstance(data := self.store.get(key), bytes):
                return data
        return None

    def write(self, entries: Iterable[tuple[str | bytes, bytes]]) -> None:
        with self._giving_up_on_failure():
            if (store := self.store) is not None:
                with store.transact():
                    for key, data in entries:
                        store.set(key, data)

    def close(self) -> None:
        if self.store is not None:
            self.store.close()

    @contextmanager
    def _giving_up_on_failure(self) -> Iterator[None]:
        try:
            yield
        except UNUSABLE as error:
            self.close()
            self.store = None
            log.warning(
                "Going on without the cache in %s (%s). Delete that folder, or set "
                "STANCETREE_CACHE.",
                self.folder,
                error,
            )


class Cache(ByteStore):
    """Tasks' results."""

    def __init__(self) -> None:
        super().__init__("fits", SIZE_LIMIT)

    def get(self, key: str) -> Arrays | None:
        try:
            return from_bytes(data) if (data := self.read(key)) else None
        except (zipfile.BadZipFile, ValueError, EOFError):
            return None  # the task runs again and replaces the damaged entry

    def put(self, key: str, arrays: Arrays) -> None:
        self.write([(key, to_bytes(arrays))])
