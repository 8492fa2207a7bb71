"""Slides on which reasons people give: overall, on each side, and as a tree."""

import numpy as np
import pandas as pd

from precompute.coding import Coding
from precompute.explore.effects import side_names
from precompute.explore.sides import prevalence, sides
from precompute.prose.findings import is_unsteady, leading
from precompute.prose.sentences import percent, who
from precompute.story import wording
from precompute.story.slide import Bars, Leaf, Slide, Tree
from precompute.story.wording import capital, named
from precompute.study.reader import Study
from precompute.survey.respondents import SIDES

MOST_LEAVES = 14
MOST_COMPARED = 6
BRANCH_LEVELS = 3
ROUGH = "* Rough: this reason changes when the analysis is repeated."
LEADS = {
    "share": "{who} write most about {reasons}",
    "main": "{who} most often give {reasons} as their main reason",
    "mentions": "{who} most often mention {reasons}",
}


def ranked(study: Study, coding: Coding, side: str = "") -> pd.DataFrame:
    """The reasons of one side or of everyone, largest first, with any "Other" last."""
    table = sides(study, coding) if side else prevalence(study, coding)
    table = table[table["side"] == side] if side else table
    rest = {category.id: category.rest for category in coding.categories}
    table = table.assign(rest=table["category"].map(rest)).dropna(subset="share")
    return table.sort_values(["rest", "share"], ascending=[True, False], kind="stable")


def _lead(coding: Coding, table: pd.DataFrame, people: str) -> str:
    """The largest reason, and the next too where the margin of error cannot tell them apart."""
    first, *others = table[~table["rest"]].head(2).to_dict("records")
    steady = leading(coding, table).iloc[0]
    if steady["category"] != first["category"]:  # the largest may not survive a refit
        return f"{named(steady['name'])}: {coding.phrase(percent(steady['share']), people)}"
    leaders = [first, *(one for one in others if one["share"] >= first["low"])]
    if sum(len(one["name"]) for one in leaders) > 1.3 * wording.LONGEST_NAME:
        lead = LEADS[coding.measure].format(who=people, reasons=named(first["name"]))
        return capital(f"{lead}, by a narrow margin")
    reasons = " and ".join(f"{named(one['name'])} ({percent(one['share'])})" for one in leaders)
    return capital(LEADS[coding.measure].format(who=people, reasons=reasons))


def _smaller(count: int) -> str:
    return f"Not shown: {count} smaller {'reason' if count == 1 else 'reasons'}." * bool(count)


def ranking(study: Study, coding: Coding, side: str = "") -> Slide | None:
    """A bar for each of the largest reasons of one side, or of everyone."""
    table = ranked(study, coding, side)
    if table["rest"].all():
        return None
    people, what = who(study, side) if side else "people", f"each {coding.noun}"
    others = table[table["rest"]]
    shown = pd.concat([table[~table["rest"]].head(wording.MOST_BARS), others])
    base = f"answers from {table['base'].iloc[0]:,} {people}"
    few = "A small base: read with care." * bool(table["small_base"].any())
    rough = {one.id for one in coding.categories if is_unsteady(one)} & set(shown["category"])
    labels = (
        f"{name} *" if id in rough else name for id, name in shown[["category", "name"]].values
    )
    footnotes = _smaller(len(table) - len(shown)), ROUGH * bool(rough)
    reading = wording.reading(coding, people, what if coding.kind == "themes" else "each reason")
    return Slide(
        _lead(coding, table, people),
        Bars(tuple(labels), (wording.series(capital(people), shown, side or "accent"),)),
        " ".join(filter(None, [reading, wording.MARGINS, few])),
        wording.footer(study, base, coding, *footnotes),
        wording.method(coding, wording.spelled_out(table, "name")),
    )


def contrast(study: Study, coding: Coding) -> Slide | None:
    """The reasons on which the two sides differ most, side by side."""
    if not study.sided:
        return None
    first, second = (ranked(study, coding, side).set_index("category") for side in SIDES)
    gaps = (first["share"] - second["share"])[~first["rest"].reindex(second.index, fill_value=True)]
    if gaps.empty:
        return None
    widest = gaps.abs().nlargest(MOST_COMPARED).index
    order = gaps[widest].sort_values(ascending=False).index
    tables = dict(zip(SIDES, (first, second), strict=True))
    title = "No reason clearly belongs to one side"
    if clear := [category for category in widest if first["leans"][category]]:
        category = max(clear, key=lambda one: abs(gaps[one]) * steadiness(coding, one))
        side = first["leans"][category]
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
            f"Not shown: {alike} on which the sides differ less." * bool(alike),
        ),
        wording.method(coding, *figures),
    )


def steadiness(coding: Coding, category: str) -> float:
    """How well a topic survives refitting, so that a headline can prefer one that does."""
    return float(np.nan_to_num(coding.categories[coding.place(category)].steadiness, nan=1.0))


def tree(study: Study, coding: Coding) -> Slide | None:
    """The topics at one K, joined by the broader topics that they come from."""
    table = ranked(study, coding)
    if coding.kind != "topics" or table.empty:
        return None
    topics = study.topics().set_index("topic")
    broader = [k for k in study.ks if k < len(coding.categories)]
    places = np.linspace(0, len(broader), min(BRANCH_LEVELS, len(broader)), endpoint=False)
    levels = {broader[int(place)] for place in places}

    def ancestors(code: str) -> tuple[str, ...]:
        parent = topics["parent"][code]
        return (*ancestors(parent), *[parent] * (topics["k"][parent] in levels)) if parent else ()

    stances, names = study.stances[coding.rows], side_names(study)
    tones = [side for side in names if (stances[coding.counted] == side).any() and study.sided]
    amounts = np.nan_to_num(coding.values) * (coding.weights * coding.counted)[:, None]
    parts = {side: (stances == side) @ amounts / amounts.sum(axis=0).clip(1e-300) for side in tones}
    shares = table.head(MOST_LEAVES).set_index("category")["share"]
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
    return Slide(
        f"People give {len(table)} kinds of reason; the largest is "
        f"{named(table['name'].iloc[0])} ({percent(table['share'].iloc[0])})",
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
    )
