"""Crosstabs as survey agencies publish them: reasons down the side, and groups across the top."""
