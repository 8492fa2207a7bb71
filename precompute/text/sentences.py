"""Cutting a text at the ends of its sentences."""

import regex

# A full stop after an initial or a title, as in "J. Roe" or "Dr. Roe", ends no sentence.
_ABBREVIATION = r"\b(?:\p{Lu}|(?i:mrs?|ms|dr|st|mme|sra?|prof|vs|bzw|e\.g|i\.e))"
SENTENCE = regex.compile(
    rf"""(?s).+?(?:(?:(?<!{_ABBREVIATION})\.|[!?…])["”’)]*\s+|[。！？]\s*|\n\s*|\Z)"""
)


def sentences(text: str) -> list[str]:
    """Each sentence with the space after it, so that together they are the text."""
    return SENTENCE.findall(text)
