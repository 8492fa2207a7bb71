"""Moved to precompute.prose.ideology."""

from precompute.prose.ideology import WORDING

__all__ = ["WORDING"]
