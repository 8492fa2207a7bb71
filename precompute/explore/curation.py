"""Moved to precompute.edits and precompute.explore.themes."""

from precompute.edits.quotes import mark_quote, toggled  # noqa: F401
from precompute.edits.topics import blank_note, label_topic, unmatched  # noqa: F401
from precompute.explore.themes import themes  # noqa: F401
