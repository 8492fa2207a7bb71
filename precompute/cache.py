"""Finished tasks, kept on disk so that a repeated or wider run pays only for what is new."""

import hashlib
import logging
import os
import sqlite3
import zipfile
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


class Cache:
    """A cache that fails is reported once and then done without: it only ever saves time."""

    def __init__(self) -> None:
        self.folder = cache_folder() / "fits"
        self.store: diskcache.Cache | None = None
        try:
            self.store = diskcache.Cache(self.folder, timeout=10, size_limit=SIZE_LIMIT)
        except UNUSABLE as error:
            self._give_up(error)

    def get(self, key: str) -> Arrays | None:
        try:
            data = None if self.store is None else self.store.get(key)
            return from_bytes(data) if isinstance(data, bytes) else None
        except (zipfile.BadZipFile, ValueError, EOFError):
            return None  # the task runs again and replaces the damaged entry
        except UNUSABLE as error:
            self._give_up(error)
            return None

    def put(self, key: str, arrays: Arrays) -> None:
        try:
            if self.store is not None:
                self.store.set(key, to_bytes(arrays))
        except UNUSABLE as error:
            self._give_up(error)

    def close(self) -> None:
        if self.store is not None:
            self.store.close()

    def _give_up(self, error: Exception) -> None:
        self.store = None
        log.warning(
            "Going on without the cache in %s (%s). Delete that folder, or set STANCETREE_CACHE.",
            self.folder,
            error,
        )
