"""Whether a fit reads by meaning or by words."""

import json
from os import PathLike
from pathlib import Path
from typing import Literal

from precompute.errors import UserError
from precompute.meaning import Report, encoder, model, quietly
from precompute.settings import Settings
from precompute.survey.respondents import answers
from precompute.survey.table import Table

Reading = Literal["meaning", "words"]
LONG_DOCUMENT = 1_000  # characters, on average: about 170 words
AS_BEFORE = "The study in this folder was read by words, so its refit is too."


def default_reading(
    table: Table, settings: Settings, out: str | PathLike[str] | None = None
) -> tuple[Reading, str]:
    """The reading that suits these answers, and why if it is words. `out` is the study."""
    if settings.engine != "native":
        return "words", f"The engine {settings.engine!r} reads by words."
    if settings.clean_text:
        return "words", "The answers come with their words already cleaned."
    if settings.text:
        lengths = answers(table, settings.text).str.len()
        if lengths[lengths > 0].mean() > LONG_DOCUMENT:
            return "words", "Long documents have words enough to show their topics."
    if out is not None and not settings.encoder and _was_read_by_words(Path(out)):
        return "words", AS_BEFORE
    return "meaning", ""


def _was_read_by_words(folder: Path) -> bool:
    try:
        return bool(
            json.loads((folder / "study.json").read_bytes())["settings"].get("read") != "meaning"
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False  # no study is there, or one that the writer will speak of


def choose_reading(
    table: Table,
    settings: Settings,
    out: str | PathLike[str] | None = None,
    report: Report = quietly,
) -> tuple[Settings, list[str]]:
    """The settings with `read` filled in, and any notice of why. This gets the model if needed."""
    reading, why = (settings.read, "") if settings.read else default_reading(table, settings, out)
    notices = [f"{why} Use --read meaning to change that."] if why == AS_BEFORE else []
    if reading == "meaning" and settings.text:
        try:
            model.install(settings.encoder, report)
            encoder.load()
        except model.Unavailable as error:
            if settings.read or settings.encoder:
                raise UserError(f"{error} Or use --read words.") from error
            reading = "words"
            notices.append(
                f"The answers were read by words, not by meaning. {error.cause} To read them by "
                "meaning, fit again with --read meaning."
            )
    # The model's folder is this computer's affair: a study that is passed on must not need it.
    return settings.model_copy(update={"read": reading, "encoder": None}), notices
