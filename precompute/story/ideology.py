"""Slides on whether the two sides reason in different ways. No default story has them."""

import math

from precompute.analysis.measures import ANSWERS
from precompute.errors import listed
from precompute.prose.ideology import (
    WORDING,
    has_range,
    headline,
    plain_findings,
    verdict_finding,
    verdicts_on,
)
from precompute.prose.methods import methods
from precompute.prose.sentences import who
from precompute.story import wording
from precompute.story.slide import Bars, Point, Series, Slide, Statements
from precompute.study.reader import Study

SECTION = "How the sides reason"


def _footer(study: Study) -> str:
    tested = "Tested against chance, over many repeats of the analysis."
    return wording.footer(study, f"{len(study.kept):,} answers from the two sides", None, tested)


def reasoning(study: Study) -> Slide | None:
    """Whether the two sides reason in different ways, once that has been tested."""
    if not study.sided or not verdicts_on(study, ANSWERS):
        return None
    findings, verdict = plain_findings(study), headline(study)
    points = tuple(Point(one.headline, one.detail, tone=one.side or "accent") for one in findings)
    if findings == [verdict]:  # the title says it all
        aspects = listed(measure.aspect for measure in WORDING.values())
        points = (
            Point("We compared the sides in several ways.", f"{wording.capital(aspects)}."),
            Point(
                "No difference was clearly more than chance would give.", "A small one may exist."
            ),
        )
    return Slide(
        verdict.headline.partition(":")[0].rstrip("."),
        Statements(points),
        "Not which reasons each side gives, but how its members mix them.",
        _footer(study),
        methods(study),
        section=SECTION,
    )


def measure(study: Study, name: str) -> Slide | None:
    """One measure's difference between the sides, beside what chance would give."""
    verdicts = [one for one in verdicts_on(study, ANSWERS) if one.measure == name]
    if not verdicts or not has_range(verdict := verdicts[0]):
        return None
    finding, middle = (
        verdict_finding(study, verdict),
        (verdict.chance_low + verdict.chance_high) / 2,
    )
    low, high = ((math.nan, float(end)) for end in (verdict.chance_low, verdict.chance_high))
    gaps = Series("Difference", (float(verdict.difference), float(middle)), low=low, high=high)
    return Slide(
        finding.headline.rstrip("."),
        Bars(("In this survey", "By chance alone"), (gaps,), percent=False, faint=(False, True)),
        f"The gap in {WORDING[name].aspect}: above zero, {who(study, 'oppose')} are higher. The "
        "thin line shows the range that chance would give.",
        _footer(study),
        f"{finding.detail}\n{methods(study)}",
        section=SECTION,
    )
