"""Moved to precompute.prose.methods."""

from precompute.prose.methods import CITATIONS, command, methods

__all__ = ["CITATIONS", "command", "methods"]
