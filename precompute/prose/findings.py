"""The study's findings as plain sentences. Each says no more than its numbers bear."""

from types import SimpleNamespace
from typing import Any

import pandas as pd

from precompute.coding import Category, Coding
from precompute.coding.records import records
from precompute.errors import listed
from precompute.explore.accounting import sample_facts
from precompute.explore.sides import prevalence, sides
from precompute.explore.support import support
from precompute.prose.sentences import Finding, interval, percent, who
from precompute.study.reader import Study
from precompute.survey.respondents import NEITHER, SIDES
from precompute.withheld import Analysis

STEADY = 0.5  # a topic that overlaps its matches in the refits by less is never put first
MOST_LISTED = 5  # without sides
MOST_UNDECIDED = 3
UNDERSTATED = "Short answers make topics understate the differences between groups."
AS_FITTED = "Groups are compared on the topics as fitted; these intervals are for sampling alone."
UNSTEADY = "This topic changes when the model is fitted again, so treat it as rough."


def sample_finding(study: Study) -> Finding:
    facts = sample_facts(study)
    detail = f"The topics rest on {facts['answers']:,} written answers."
    if study.settings.weight:
        detail += f" Figures are weighted; the effective sample size is {facts['effective']:,.0f}."
    if not study.sided:
        return Finding(f"The file has {facts['rows']:,} rows.", detail)
    everyone = support(study).iloc[0]
    parts = [f"{percent(everyone[side])} are {who(study, side)}" for side in SIDES]
    if (rest := 1 - everyone["support"] - everyone["oppose"]) > 1e-9:
        parts.append(f"{percent(rest)} are on neither side")
    weighted = " (weighted)" if study.settings.weight else ""
    headline = f"Of the {everyone['base']:,} who gave a stance, {listed(parts)}{weighted}."
    return Finding(headline, detail)


def is_unsteady(category: Category) -> bool:
    return category.steadiness < STEADY  # False where it is unknown


def leading(coding: Coding, table: pd.DataFrame) -> pd.DataFrame:
    """One group's rows in the order to tell them: the steady ones first, each from the largest.

    What is left over (Other, or the topics in no theme) and what has no figure are dropped.
    """
    categories = {one.id: one for one in coding.categories if not one.rest}
    ids, shares = table["category"].tolist(), table["share"].to_numpy()
    told = [place for place, id in enumerate(ids) if id in categories and pd.notna(shares[place])]
    told.sort(key=lambda place: (is_unsteady(categories[ids[place]]), -shares[place]))
    return table.iloc[told]


def statement(coding: Coding, row: Any, group: str) -> str:
    """One percentage in a sentence, from a row of one of the coding's tables."""
    span = interval(row.low, row.high)
    figure, within = percent(row.share), span and f" ({span})"
    if coding.measure == "share":
        return f"“{row.name}” makes up {coding.phrase(figure, group)}{within}."
    people = f"{figure.capitalize()} of {group}{within}"
    if coding.measure == "main":
        return f"{people} give “{row.name}” as their main reason."
    basis = coding.categories[coding.place(row.category)].basis  # it differs from code to code
    return f"{people} mention “{row.name}”; {basis}."


def group_headline(study: Study, coding: Coding, rows: pd.DataFrame, side: str) -> str:
    """One group's first finding: its leading reason, among those that are its own if any are."""
    told = [row for row in _records(leading(coding, rows)) if not row.small_base]
    own = [row for row in told if side in SIDES and row.leans == side]
    group = who(study, side) if side else "respondents"
    return statement(coding, (own or told)[0], group) if told else ""


def reason_findings(study: Study, coding: Coding) -> list[Finding]:
    """Each side's own reasons, then the reasons that they share, then those of the undecided."""
    if not study.sided:
        rows = _records(leading(coding, prevalence(study, coding)).head(MOST_LISTED))
        return [_finding(study, coding, row, "") for row in rows]
    if reason := study.why_not(Analysis.SIDE_DIFFERENCES):
        return [Finding("No reason is assigned to a side.", reason)]
    table = sides(study, coding)
    by_side = {side: leading(coding, table[table["side"] == side]) for side in (*SIDES, NEITHER)}
    findings = []
    for side, other in SIDES, SIDES[::-1]:
        others = by_side[other].set_index("category")["share"]
        findings += [
            _finding(
                study,
                coding,
                row,
                side,
                f"That is clearly more than for {who(study, other)} "
                f"({percent(others[row.category])}).",
            )
            for row in _records(by_side[side][by_side[side]["leans"] == side])
        ]
    common = by_side[SIDES[0]]
    if names := [f"“{name}”" for name in common["name"][common["leans"] == ""]]:
        which = (
            f"{len(names)} of the {len(common)} {coding.kind}" if findings else f"any {coding.noun}"
        )
        findings.append(
            Finding(f"No clear difference between the sides on {which}.", listed(names) + ".")
        )
    undecided = by_side[NEITHER][~by_side[NEITHER]["small_base"]].head(MOST_UNDECIDED)
    return findings + [_finding(study, coding, row, NEITHER) for row in _records(undecided)]


def _finding(study: Study, coding: Coding, row: Any, side: str, contrast: str = "") -> Finding:
    category = coding.categories[coding.place(row.category)]
    base = f"Base: {row.base:,} answers{', weighted' if study.settings.weight else ''}."
    detail = " ".join(filter(None, [contrast, base, UNSTEADY if is_unsteady(category) else ""]))
    headline = statement(coding, row, who(study, side) if side else "respondents")
    return Finding(headline, detail, side, category.topic)


def _records(table: pd.DataFrame) -> list[Any]:
    return [SimpleNamespace(**row) for row in records(table)]


def weighting(study: Study) -> str:
    return "Percentages are weighted; counts of answers are not." if study.settings.weight else ""


def footing(
    study: Study,
    coding: Coding,
    category: Category | None = None,
    among: str = "",
    refits: bool = True,
) -> str:
    """The small print under a figure: who is counted, how, and what the number rests on.

    `refits` is False for differences between groups, whose intervals leave the refits out.
    """
    basis = category.basis if category else ""
    rests_on = f"{basis[0].upper()}{basis[1:]}." if basis else coding.rests_on
    if coding.refits and not refits:
        rests_on = AS_FITTED
    return " ".join(
        filter(None, [among and f"Among {who(study, among)}.", weighting(study), rests_on])
    )
