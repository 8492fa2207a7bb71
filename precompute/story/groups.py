"""Slides on how a reason differs between groups, and over time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from precompute import limits
from precompute.coding import Coding
from precompute.crosstabs.sheet import SUPPRESSED_MARK, column_label, footnotes
from precompute.crosstabs.table import Crosstab
from precompute.explore import trends
from precompute.explore.effects import STANCE, effects, side_names, variables
from precompute.prose.sentences import percent, who
from precompute.story import wording
from precompute.story.reasons import steadiness
from precompute.story.slide import Bars, Plot, Slide, Statements, Table
from precompute.story.wording import named
from precompute.study.reader import Study
from precompute.survey.covariates import MISSING
from precompute.withheld import Analysis

MOST_GROUPS = 12  # on a slide of the default story
CLEAR = (
    "Each group was compared with the largest. A difference is called clear where p, adjusted for "
    "all the comparisons (Holm), is at most 0.05 and one figure is at least 1.2 times the other. "
    "These are associations, not causes."
)


def sharpest_differences(study: Study, coding: Coding) -> list[tuple[str, str]]:
    """For each covariate with a clear difference, the category that has it. Sharpest first.

    A difference is ranked by the near end of its interval, so that a small group's luck does not
    lead.
    """
    reasons = {one.id for one in coding.categories if not one.rest}
    gaps: dict[tuple[str, str], float] = {}
    for by in variables(study).keys() - {STANCE, study.manifest.stance_covariate}:
        if not 2 <= study.levels(by).nunique() <= 2 * MOST_GROUPS:
            continue
        table = wording.large_groups(effects(study, coding, by))[0]
        clear = table[table["clear"] & table["category"].isin(reasons)]
        if table["level"].nunique() <= MOST_GROUPS:
            for row in clear[clear["reference"] != MISSING].to_dict("records"):
                gap = min(abs(row["difference_low"]), abs(row["difference_high"]))
                key = by, row["category"]
                gaps[key] = max(gaps.get(key, 0), gap * steadiness(coding, row["category"]))
    chosen: dict[str, str] = {}
    for by, category in sorted(gaps, key=lambda key: (-gaps[key], key)):
        if by not in chosen and category not in chosen.values():
            chosen[by] = category
    return list(chosen.items())


def no_differences(study: Study, coding: Coding) -> Slide | None:
    """What the story says where `sharpest_differences` finds none."""
    captions = [caption for by, caption in variables(study).items() if by != STANCE]
    if not captions or study.why_not(Analysis.SHARES) or sharpest_differences(study, coding):
        return None
    points = (
        ("We compared groups by:", f"{', '.join(captions)}."),
        ("Small differences may still exist.", "They would take more answers to find."),
    )
    base = f"answers from {coding.counted.sum():,} people"
    return Slide(
        "No reason stands out in one group",
        Statements(points),
        footer=wording.footer(study, base, coding),
        method=wording.method(coding, CLEAR),
    )


def by_group(
    study: Study, coding: Coding, category: str, by: str, adjusted: bool = False, among: str = ""
) -> Slide | None:
    """One reason's figure in each group."""
    table = effects(study, coding, by, adjusted, among)
    table, left_out = wording.large_groups(table[table["category"] == category])
    table = table.dropna(subset="share")
    if table.empty:
        return None
    name, caption = named(table["name"].iloc[0]), variables(study)[by]
    least, most = (table.sort_values("share").iloc[end] for end in (0, -1))
    title = (
        f"By {caption}, {name} ranges from {percent(least['share'])} ({least['level']}) to "
        f"{percent(most['share'])} ({most['level']})"
        if table["clear"].any()
        else f"{name} does not clearly differ by {caption}"
    )
    people = who(study, among) if among else "people"
    tones = {level: side for side, level in side_names(study).items()} if by == STANCE else {}
    labels = (f"{level} ({base:,})" for level, base in table[["level", "base"]].to_numpy())
    reading = [
        wording.reading(coding, f"{people} in each group", "this reason"),
        "Other known differences between the groups are held equal." * adjusted,
        wording.MARGINS,
    ]
    return Slide(
        title,
        Bars(
            tuple(labels),
            (wording.series(table["name"].iloc[0], table),),
            tones=tuple(map(tones.__getitem__, table["level"])) if tones else (),
        ),
        " ".join(filter(None, reading)),
        wording.footer(
            study, f"answers from {table['base'].sum():,} {people} (in brackets)", coding, left_out
        ),
        wording.method(coding, CLEAR, wording.spelled_out(table, "level")),
    )


def _dated(study: Study, coding: Coding) -> pd.DataFrame:
    """The trends, without the figures of periods that have too few answers."""
    table = trends.trends(study, coding)
    return table.assign(**{n: table[n].mask(table["small_base"]) for n in ("share", "low", "high")})


def most_changed(study: Study, coding: Coding) -> str:
    """The category that moved most between the first and last periods, if there are periods."""
    if not study.has("time") or study.why_not(Analysis.SHARES):
        return ""
    reasons = [one.id for one in coding.categories if not one.rest]
    table = _dated(study, coding)
    shares = table[table["category"].isin(reasons)].groupby("category")["share"]
    change = (shares.last() - shares.first()).abs()[shares.count() > 1]
    return str(change.idxmax()) if len(change) else ""


def over_time(study: Study, coding: Coding, category: str) -> Slide | None:
    table = _dated(study, coding)
    table = table[table["category"] == category]
    if len(known := table.dropna(subset="share")) < 2:
        return None
    first, last, name = known.iloc[0], known.iloc[-1], table["name"].iloc[0]
    moved = first["high"] < last["low"] or last["high"] < first["low"]
    title = (
        f"{named(name)} {'rose' if last['share'] > first['share'] else 'fell'} from "
        f"{percent(first['share'])} in {first['period']} to {percent(last['share'])} in "
        f"{last['period']}"
        if moved
        else f"{named(name)} was about as common in {last['period']} as in {first['period']}"
    )
    line = replace(wording.series(name, table), x=tuple(map(float, range(len(table)))))
    events = "; ".join(
        f"{when}: {what}"
        for when, what in study.notes.events
        if trends.is_near_periods(study, when)
    )
    gaps = f"Not shown: periods with under {limits.THIN} answers." * (len(known) < len(table))
    return Slide(
        title,
        Plot((line,), tuple(map(str, table["period"]))),
        f"{wording.reading(coding, 'people', 'this reason')} {wording.MARGINS} {events}".strip(),
        wording.footer(study, f"{known['answers'].sum():,} dated answers", coding, gaps),
        wording.method(
            coding,
            "Over time, a topic's share is of each period's words." * (coding.measure == "share"),
            wording.spelled_out(table, "period"),
        ),
    )


def crosstab_slides(study: Study, table: Crosstab) -> list[Slide]:
    """A table for each heading of the banner, with the total beside it."""
    blocks = table.blocks[1:] or [range(0)]
    return [_crosstab_block(study, table, [0, *block]) for block in blocks]


def _crosstab_block(study: Study, table: Crosstab, places: list[int]) -> Slide:
    shown = [place for place in places if not table.columns[place].suppressed] or [0]
    columns, heading = [table.columns[place] for place in shown], table.columns[places[-1]].heading
    value, letters = table.value[shown].T, table.letters[shown].T
    rows = [
        (
            row.label,
            *(
                SUPPRESSED_MARK if np.isnan(share) else f"{share:.0%} {marks}".strip()
                for share, marks in zip(value[place], letters[place], strict=True)
            ),
        )
        for place, row in enumerate(table.rows)
        if row.kind != "no answer"
    ]
    large = [place for place, one in enumerate(columns) if place and not one.small]
    spreads = {
        row.category.name: np.ptp(value[place, large])
        for place, row in enumerate(table.rows)
        if any(letters[place]) and not row.category.rest
    }
    title = f"{heading}: no reason clearly differs" if heading else "The reasons that people give"
    if spreads:
        title = f"{heading}: groups differ most on {named(max(spreads, key=spreads.__getitem__))}"
    header = (f"{column_label(one)} ({one.letter})".removesuffix(" ()") for one in columns)
    bases = "Answers", *(f"{column.base:,}" for column in columns)
    notes = footnotes(study, table)
    return Slide(
        title,
        Table(
            ("", *header),
            (bases, *rows),
            (False, *(row.kind == "net" for row in table.rows[:-1])),
        ),
        f"{wording.reading(table.coding, 'people')} Letters name the "
        "columns that a figure is clearly higher than.",
        wording.footer(
            study,
            "the answers in the first row",
            table.coding,
            f"† Under {limits.THIN} people." * any(column.small for column in columns),
            "The smallest groups are not shown." * (len(shown) < len(places)),
        ),
        wording.method(table.coding, notes[0]),
    )
