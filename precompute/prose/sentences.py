"""The pieces that sentences about results are made of."""

from dataclasses import dataclass

from precompute.settings import Settings
from precompute.study.reader import Study
from precompute.survey.respondents import NEITHER


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    side: str = ""  # whom it is about
    topic: str = ""  # the code of the topic that it is about, if it is about one
    category: str = ""  # the id of its topic, theme or code


def percent(share: float) -> str:
    """Never rounds to none or all."""
    if 0 < share < 0.005 or 0.995 <= share < 1 - 1e-9:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def interval(low: float, high: float) -> str:
    """Both ends as percentages, or a blank where there is no interval."""
    return f"{100 * low:.0f}–{100 * high:.0f}%" if low <= high else ""


def who(study: Study, side: str) -> str:
    """A side's name as it stands inside a sentence."""
    if side == NEITHER:
        return "people on neither side"
    name = study.settings.side_names[side]
    return name.lower() if name == Settings.model_fields[f"{side}_name"].default else name
