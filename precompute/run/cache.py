"""Moved to precompute.cache."""

from precompute.cache import Cache, cache_folder, digest

__all__ = ["Cache", "cache_folder", "digest"]
