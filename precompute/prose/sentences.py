"""The pieces that sentences about results are made of."""

import re
from dataclasses import dataclass

from precompute.settings import Settings
from precompute.study.reader import Study
from precompute.survey.respondents import NEITHER

# A name that is already a plural for people, such as "Remainers" or "Those who agree".
PEOPLE = re.compile(r"(?i)^(those|people)\b|(ers|ors|ents|ants|ists|ans|ics|ats|als|ives|men)$")


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    side: str = ""  # whom it is about
    topic: str = ""  # the code of the topic that it is about, if it is about one


def percent(share: float) -> str:
    """Never rounds to none or all."""
    if 0 < share < 0.005 or 0.995 <= share < 1 - 1e-9:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def interval(low: float, high: float) -> str:
    """Both ends as percentages, or a blank where there is no interval."""
    return f"{100 * low:.0f}–{100 * high:.0f}%" if low <= high else ""


def who(study: Study, side: str) -> str:
    """A side's name as a plural inside a sentence: "opponents", or "people on the “No” side"."""
    if side == NEITHER:
        return "people on neither side"
    name = study.settings.side_names[side]
    if name == Settings.model_fields[f"{side}_name"].default:
        return name.lower()
    return name if PEOPLE.search(name) else f"people on the “{name}” side"
