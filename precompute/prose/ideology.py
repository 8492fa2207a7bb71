"""The measures of ideology, and the verdicts on them, in plain words."""

import math
from typing import Any, NamedTuple

import pandas as pd

from precompute.analysis.chance import BEYOND, DEPENDS, ERRORS_FROM_EDGE, TOO_CLOSE, UNCLEAR
from precompute.analysis.measures import ANSWERS, BACKGROUND
from precompute.errors import listed
from precompute.options import format_ks, parse_ks
from precompute.prose.sentences import Finding, who
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import SIDES
from precompute.withheld import Analysis

NO_VERDICT = "No verdict is given on how the sides reason."
NO_VERDICT_YET = "No verdict is in yet: the test against chance has not finished."
MOST_IN_HEADLINE = 2
STRONGEST_FIRST = BEYOND, TOO_CLOSE, DEPENDS, UNCLEAR


class Wording(NamedTuple):
    name: str
    question: str
    aspect: str  # what it is a measure of
    higher: str  # what the side that is higher on it does


WORDING = {
    "specificity": Wording(
        "specificity",
        "Who dwells on fewer reasons?",
        "dwelling on a few reasons",
        "dwell more on a few reasons",
    ),
    "variability": Wording(
        "variability",
        "Whose members differ more?",
        "variety among a side's members",
        "differ more from one another in their mix of reasons",
    ),
    "expressivity": Wording(
        "expressivity",
        "Who combines reasons more freely?",
        "freedom in combining reasons",
        "combine their reasons in more independent ways",
    ),
    "alignment_positive": Wording(
        "positive alignment",
        "Whose reasons come bundled?",
        "bundling of reasons",
        "tie their reasons together more tightly",
    ),
    "alignment_negative": Wording(
        "negative alignment",
        "Whose reasons exclude one another?",
        "giving one reason in place of another",
        "more often give one reason in place of another",
    ),
}


@remembered(4)
def verdicts_on(study: Study, cloud: str) -> tuple[Any, ...]:
    """The stored verdicts on a cloud, as named tuples, with those beyond chance first."""
    rows = study.table("verdicts", cloud=cloud).itertuples() if study.has("verdicts") else []
    return tuple(sorted(rows, key=lambda verdict: STRONGEST_FIRST.index(str(verdict.finding))))


def has_range(verdict: Any) -> bool:
    """Whether it comes with its range of chance, which a study of format 1 did not store."""
    return not math.isnan(verdict.chance_low)


def whisker(verdicts: pd.DataFrame) -> pd.Series:
    """How far each difference must lie from its range of chance, to count as beyond it."""
    return ERRORS_FROM_EDGE * verdicts["se"]


def tested_span(verdict: Any) -> str:
    ks = format_ks(tuple(parse_ks(verdict.ks)))
    return f"{ks.replace('-', ' to ').replace(',', ', ')} topics"


def _higher_side(verdict: Any) -> str:
    """The side that a verdict is about, or none if chance alone would give a larger gap."""
    if verdict.finding != BEYOND or verdict.above_shuffles != (verdict.difference > 0):
        return ""
    return SIDES[int(verdict.above_shuffles)]


def _strength(verdict: Any) -> float:
    """How many widths of the range of chance lie between its middle and the difference."""
    if not has_range(verdict):
        return float(1 - verdict.p)
    middle = (verdict.chance_low + verdict.chance_high) / 2
    return float(abs(verdict.difference - middle) / (verdict.chance_high - verdict.chance_low))


def _other(side: str) -> str:
    return SIDES[1 - SIDES.index(side)]


def verdict_finding(study: Study, verdict: Any) -> Finding:
    """For one row of the verdicts table."""
    wording, background = WORDING[verdict.measure], verdict.cloud == BACKGROUND
    aspect = wording.aspect + (", judged by backgrounds alone" if background else "")
    by_chance = ""
    if has_range(verdict):
        by_chance = f", where chance gives {verdict.chance_low:+.2g} to {verdict.chance_high:+.2g}"
    evidence = (
        f"In {wording.name}, {who(study, 'oppose')} minus {who(study, 'support')} is "
        f"{verdict.difference:+.2g} over {tested_span(verdict)}{by_chance} "
        f"(p = {verdict.p:.2g}). {verdict.splits_agreeing} of {verdict.splits} fits agree on "
        "its sign."
    )
    if side := _higher_side(verdict):
        subject = who(study, side)[0].upper() + who(study, side)[1:]
        if background:
            subject = f"Judged by their backgrounds alone, {who(study, side)}"
        sentence = f"{subject} {wording.higher} than {who(study, _other(side))} do."
        return Finding(sentence, f"This is beyond chance. {evidence}", side)
    if verdict.finding == BEYOND:
        return Finding(
            f"The sides differ less in {aspect} than their answers' lengths"
            f"{' and their backgrounds' if background else ''} would suggest.",
            f"That shortfall is beyond chance. {evidence}",
        )
    headlines = {
        TOO_CLOSE: f"Too close to call: {aspect}.",
        DEPENDS: f"It depends on the fit, so it is no finding: {aspect}.",
        UNCLEAR: f"No clear difference in {aspect}.",
    }
    if verdict.finding == TOO_CLOSE:
        evidence += " That is so near the edge of chance that other fits could turn the verdict."
    elif verdict.finding == UNCLEAR and verdict.chance_low * verdict.chance_high > 0:
        evidence += " Even chance gives a gap, where the sides or their answers differ in size."
    return Finding(headlines[verdict.finding], evidence)


def _without_verdicts(study: Study, cloud: str) -> Finding:
    reason = study.why_not(Analysis.VERDICTS)
    if cloud == BACKGROUND:
        reason = reason or study.why_not(Analysis.BACKGROUND_VERDICTS)
    return Finding(NO_VERDICT, reason) if reason else Finding(NO_VERDICT_YET)


def headline(study: Study, cloud: str = ANSWERS) -> Finding:
    """One line that answers "do the two sides reason differently?"."""
    if not (verdicts := verdicts_on(study, cloud)):
        return _without_verdicts(study, cloud)
    beyond = sorted(filter(_higher_side, verdicts), key=_strength, reverse=True)
    named, further = beyond[:MOST_IN_HEADLINE], beyond[MOST_IN_HEADLINE:]
    claims = [
        f"{who(study, side)} {listed(habits)}"
        for side in SIDES[::-1]
        if (habits := [WORDING[v.measure].higher for v in named if _higher_side(v) == side])
    ]
    line = "We found no clear difference in how the two sides reason"
    if claims:
        line = f"The two sides reason differently: {'; '.join(claims)}"
    if cloud == BACKGROUND:
        line = f"Judged by their backgrounds alone, {line[0].lower()}{line[1:]}"
    detail = f"Tested against chance at {tested_span(verdicts[0])}."
    if further:
        detail += f" They also differ in {listed(WORDING[v.measure].aspect for v in further)}."
    for verdict in verdicts:
        if verdict.finding == BEYOND and not _higher_side(verdict):
            detail += f" {verdict_finding(study, verdict).headline}"
    if close := [WORDING[v.measure].aspect for v in verdicts if v.finding == TOO_CLOSE]:
        detail += f" Too close to call: {listed(close)}."
    return Finding(f"{line}.", detail)


def measure_findings(study: Study) -> list[Finding]:
    """Every verdict on the answers, and those on the background that are beyond chance."""
    verdicts = list(verdicts_on(study, ANSWERS))
    verdicts += [one for one in verdicts_on(study, BACKGROUND) if one.beyond_chance]
    verdicts.sort(key=lambda verdict: STRONGEST_FIRST.index(verdict.finding))
    findings = [verdict_finding(study, verdict) for verdict in verdicts]
    return findings or [_without_verdicts(study, ANSWERS)]


def plain_findings(study: Study) -> list[Finding]:
    """For slides: each difference in the answers that is beyond chance, with no statistics."""
    verdicts = verdicts_on(study, ANSWERS)
    findings = [
        Finding(
            verdict_finding(study, verdict).headline,
            f"More than chance would give. {verdict.splits_agreeing} of {verdict.splits} repeats "
            "of the analysis agree.",
            side,
        )
        for verdict in verdicts
        if (side := _higher_side(verdict))
    ]
    if not findings:
        return [headline(study)]
    for finding, opening in (TOO_CLOSE, "Too close to call:"), (UNCLEAR, "No clear difference in"):
        if aspects := [WORDING[v.measure].aspect for v in verdicts if v.finding == finding]:
            findings.append(Finding(f"{opening} {listed(aspects)}."))
    return findings
