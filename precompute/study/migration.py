"""Reading a study of an earlier format. Its files are never rewritten, and its results stay."""

from typing import Any


def upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    """A manifest in today's terms. `format` keeps saying which format wrote the results.

    Format 1 had no settings for what it always did: it read by words, counted every copy of a
    letter, and fitted topics and covariates jointly. Its tables lack a few columns, which
    `tables.conformed` fills with blanks.
    """
    if manifest["format"] > 1 or manifest.get("kind", "topics") != "topics":
        return manifest
    settings = manifest["settings"]
    if not manifest.get("imported"):
        joint = settings.get("engine") != "lda"
        settings = settings | {"read": "words", "keep_copies": True, "joint": joint}
    return manifest | {"settings": settings}
