"""An engine is a module whose `fit` goes from documents, a design and settings to a `Fit`."""

from collections.abc import Callable
from importlib import import_module

from precompute.models.fit import Fit

VERSION = 5  # part of every cache key: raise it when a change moves any task's numbers
MODULES = {"native": "stm.engine", "r": "r", "lda": "lda"}


def engine(name: str) -> Callable[..., Fit]:
    fit: Callable[..., Fit] = import_module(f"precompute.models.{MODULES[name]}").fit
    return fit
