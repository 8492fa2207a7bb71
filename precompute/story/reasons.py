"""Slides on which reasons people give: overall, on each side, and as a tree."""

import math
from typing import Any

import numpy as np
import pandas as pd

from precompute.coding import Category, Coding
from precompute.coding.records import Record, records
from precompute.errors import listed
from precompute.explore.effects import side_names
from precompute.explore.sides import prevalence, sides
from precompute.prose.findings import is_unsteady, leading
from precompute.prose.sentences import interval, percent, who
from precompute.story import wording
from precompute.story.slide import Bars, Leaf, Point, Slide, Tree
from precompute.story.wording import capital, named
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import SIDES
from precompute.withheld import Analysis

MOST_LEAVES = 14
MOST_COMPARED = 6
BRANCH_LEVELS = 3
ROUGH = "* Rough: this reason changes when the analysis is repeated."
MOST_LEADERS = 3  # that a title names
LONGEST_LEADERS = 95  # characters, of their names and figures
NEARLY = 0.8  # of a rough reason's size, at which a steady one is told before it
SIZEABLE = 0.5  # of the largest reason's size, for one to be told as a side's own
LEADS = {
    "share": "write most about",
    "main": "most often put first",
    "mentions": "most often mention",
}
SECTION = "The reasons"


@remembered(12)
def ranked(study: Study, coding: Coding, side: str = "") -> pd.DataFrame:
    """The reasons of one side or of everyone, largest first, with any "Other" last."""
    table = sides(study, coding) if side else prevalence(study, coding)
    rests = {category.id for category in coding.categories if category.rest}
    rest = np.array([id in rests for id in table["category"].tolist()], bool)
    shares = table["share"].to_numpy()
    told = ~np.isnan(shares) & ((table["side"] == side).to_numpy() if side else True)
    order = np.lexsort((-shares, rest))
    return table.assign(rest=rest).iloc[order[told[order]]]


@remembered(12)
def _in_telling_order(study: Study, coding: Coding, side: str) -> list[Record]:
    return records(leading(coding, ranked(study, coding, side)))


def _leaders(study: Study, coding: Coding, side: str) -> list[Record]:
    """The reason to tell first, and all that the margin of error cannot place below it."""
    told = _in_telling_order(study, coding, side)
    reasons = sorted(told, key=lambda row: -row["share"])
    first = next(row for row in told if row["share"] >= NEARLY * reasons[0]["share"])

    def is_level(row: Record) -> bool:
        margin = np.hypot(first["share"] - first["low"], row["high"] - row["share"])
        return bool(
            row["category"] != first["category"] and first["share"] - row["share"] <= margin
        )

    return [first, *filter(is_level, reasons)]


def own_reasons(study: Study, coding: Coding, side: str) -> list[Record]:
    """The sizeable reasons that this side gives clearly more than the other, steady ones first."""
    if side not in SIDES:
        return []
    rows = _in_telling_order(study, coding, side)
    sizeable = SIZEABLE * ranked(study, coding, side)["share"].max()
    return [row for row in rows if row["leans"] == side and row["share"] >= sizeable]


def _column(table: pd.DataFrame, name: str, by: str = "category") -> dict[str, Any]:
    return dict(zip(table[by].tolist(), table[name].tolist(), strict=True))


def _sized(row: Record) -> str:
    return f"{named(row['name'])} ({percent(row['share'])})"


def _thing(coding: Coding) -> str:
    return "theme" if coding.kind == "themes" else "reason"


def _lead(study: Study, coding: Coding, side: str, people: str) -> tuple[str, list[Record]]:
    """A title that claims no more of a lead than there is, and the reasons that it names."""
    leaders, leads = _leaders(study, coding, side), capital(f"{people} {LEADS[coding.measure]}")
    first, among = leaders[0], f" among {people}" * bool(side)
    if len(leaders) == 1:
        return f"{leads} {named(first['name'])}: {wording.figure(first)}", leaders
    if len(leaders) <= MOST_LEADERS and len(listed(map(_sized, leaders))) <= LONGEST_LEADERS:
        return f"{leads} {listed(map(_sized, leaders))}", leaders
    undecided = f"No {_thing(coding)} clearly leads{among}"
    if own := own_reasons(study, coding, side):
        return f"{undecided}, but they stand out for {_sized(own[0])}", own[:1]
    return f"{undecided}, but {_sized(first)} is one of the largest", [first]


def _gist(study: Study, coding: Coding, side: str, people: str) -> Point:
    """The reason that a side stands out for, or else the largest."""
    first, *level = _leaders(study, coding, side)
    if own := own_reasons(study, coding, side):
        first, other = own[0], next(one for one in SIDES if one != side)
        theirs = _column(ranked(study, coding, other), "share").get(first["category"])
        sentence = capital(f"{people} stand out for {named(first['name'])}")
        more = "." if theirs is None else f", against {percent(theirs)} on the other side."
    elif level:
        sentence = f"{named(first['name'])} is a leading {_thing(coding)}"
        sentence, more = (
            sentence + f" for {people}" * bool(side),
            f". Another is {_sized(level[0])}.",
        )
    else:
        sentence, more = capital(f"{people} {LEADS[coding.measure]} {named(first['name'])}"), "."
    share, span = percent(first["share"]), interval(first["low"], first["high"])
    backing = (
        wording.phrase(coding, first["share"]) if side else capital(coding.phrase(share, people))
    )
    return Point(sentence, backing + (span and f" ({span})") + more, share, side or "accent")


def _smaller(count: int) -> str:
    return f"Not shown: {count} smaller {'reason' if count == 1 else 'reasons'}." * bool(count)


def ranking(study: Study, coding: Coding, side: str = "") -> Slide | None:
    """A bar for each of the largest reasons of one side, or of everyone."""
    table = ranked(study, coding, side)
    if table["rest"].all():
        return None
    people = who(study, side) if side else "people"
    shown = table[table["rest"].to_numpy() | (np.arange(len(table)) < wording.MOST_BARS)]
    names = _column(shown, "name")
    base = f"answers from {table['base'].iloc[0]:,} {people}"
    few = "A small base: read with care." * bool(table["small_base"].any())
    rough = {one.id for one in coding.categories if is_unsteady(one)} & set(names)
    labels = (f"{name} *" if id in rough else name for id, name in names.items())
    footnotes = _smaller(len(table) - len(shown)), ROUGH * bool(rough)
    them = people if not side else "they" if coding.measure == "share" else "of them"
    reading = wording.reading(coding, them, f"each {_thing(coding)}")
    title, told = _lead(study, coding, side, people)
    faint = (all(id != one["category"] for one in told) for id in names)
    tone = side or "accent"
    return Slide(
        title,
        Bars(tuple(labels), (wording.series(capital(people), shown, tone),), faint=tuple(faint)),
        " ".join(filter(None, [reading, wording.MARGINS, few])),
        wording.footer(study, base, coding, *footnotes),
        wording.method(coding, wording.spelled_out(table, "name")),
        section=side_names(study)[side] if side else SECTION,
        gist=None if few else _gist(study, coding, side, people),
    )


def contrast(study: Study, coding: Coding) -> Slide | None:
    """The reasons on which the two sides differ most, side by side."""
    if not study.sided:
        return None
    first, second = (ranked(study, coding, side).set_index("category") for side in SIDES)
    gaps = (first["share"] - second["share"])[~first["rest"].reindex(second.index, fill_value=True)]
    if gaps.empty:
        return None
    gap_of, leans = gaps.abs().to_dict(), first["leans"].to_dict()
    by_size = gaps.abs().sort_values(ascending=False, kind="stable").index.tolist()
    widest = sorted(by_size, key=lambda one: not leans[one])[:MOST_COMPARED]
    clear = [coding.categories[coding.place(one)] for one in widest if leans[one]]
    order = gaps[widest].sort_values(ascending=False).index
    tables = dict(zip(SIDES, (first, second), strict=True))
    title = study.why_not(Analysis.SIDE_DIFFERENCES) and "The reasons that each side gives"
    title = title or "No reason clearly belongs to one side"
    if clear:
        category = max(clear, key=lambda one: gap_of[one.id] * steadiness(one)).id
        side = leans[category]
        other = next(name for name in SIDES if name != side)
        title = (
            f"{named(first['name'][category])} sets {who(study, side)} "
            f"({percent(tables[side]['share'][category])}) apart from {who(study, other)} "
            f"({percent(tables[other]['share'][category])})"
        )
    names = side_names(study)
    bars = tuple(wording.series(names[side], tables[side].loc[order], side) for side in SIDES)
    base = " and ".join(f"{tables[side]['base'].iloc[0]:,} {who(study, side)}" for side in SIDES)
    alike = len(gaps) - len(order)
    figures = (f"{names[s]}. {wording.spelled_out(tables[s], 'name')}" for s in SIDES)
    return Slide(
        title,
        Bars(tuple(first["name"][order]), bars),
        f"{wording.reading(coding, 'people on each side')} {wording.MARGINS}",
        wording.footer(
            study,
            f"answers from {base}",
            coding,
            f"Not shown: {alike} more, on which the sides differ less clearly." * bool(alike),
        ),
        wording.method(coding, *figures),
        section=SECTION,
    )


def steadiness(category: Category) -> float:
    """How well a topic survives refitting, so that a headline can prefer one that does."""
    return 1.0 if math.isnan(category.steadiness) else float(category.steadiness)


def tree(study: Study, coding: Coding) -> Slide | None:
    """The topics at one K, joined by the broader topics that they come from."""
    table = ranked(study, coding, "")
    if coding.kind != "topics" or table.empty:
        return None
    parents, ks = (_column(study.topics(), name, by="topic") for name in ("parent", "k"))
    broader = [k for k in study.ks if k < len(coding.categories)]
    places = np.linspace(0, len(broader), min(BRANCH_LEVELS, len(broader)), endpoint=False)
    levels = {broader[int(place)] for place in places}

    def ancestors(code: str) -> tuple[str, ...]:
        parent = parents[code]
        return (*ancestors(parent), *[parent] * (ks[parent] in levels)) if parent else ()

    stances, names = study.stances[coding.rows[coding.counted]], side_names(study)
    tones = [side for side in names if (stances == side).any() and study.sided]
    values, weights = coding.values[coding.counted].astype(float), coding.weights[coding.counted]
    totals = (weights @ values).clip(1e-300)
    parts = {side: (weights * (stances == side)) @ values / totals for side in tones}
    shares = dict(list(_column(table, "share").items())[:MOST_LEAVES])
    leaves = tuple(
        Leaf(
            one.name,
            float(shares[one.id]),
            tuple((side, float(parts[side][place])) for side in tones) or (("accent", 1.0),),
            ancestors(one.topic),
        )
        for place, one in enumerate(coding.categories)
        if one.id in shares
    )
    whose = ", and its slices show who writes it" * study.sided
    first, *level = _leaders(study, coding, "")
    return Slide(
        f"People give {wording.in_words(len(table))} kinds of reason; {_sized(first)} is "
        f"{'one of ' * bool(level)}the largest",
        Tree(leaves, tuple((side, names[side]) for side in tones)),
        f"A circle's area is its share of what people wrote{whose}. Lines join related reasons.",
        wording.footer(
            study,
            f"answers from {table['base'].iloc[0]:,} people",
            coding,
            _smaller(len(table) - len(leaves)),
        ),
        wording.method(
            coding,
            "Topics are joined where they descend from one topic of a model with fewer topics. A "
            "circle on a branch is the sum of the topics to its right.",
            wording.spelled_out(table, "name"),
        ),
        section=SECTION,
        gist=_gist(study, coding, "", "people"),
    )
