"""Slides on how a reason differs between groups, and over time."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd

from precompute import limits
from precompute.analysis.effects import RATIO
from precompute.coding import Coding
from precompute.coding.records import Record, records
from precompute.errors import listed
from precompute.explore import trends
from precompute.explore.effects import STANCE, all_variables, effects, side_names
from precompute.level import LEVEL
from precompute.prose.sentences import percent, who
from precompute.story import wording
from precompute.story.reasons import steadiness
from precompute.story.slide import Bars, Plot, Point, Slide, Statements
from precompute.story.wording import named
from precompute.study.reader import Study, remembered
from precompute.survey.covariates import MISSING
from precompute.withheld import Analysis

MOST_GROUPS = 12  # on a slide of the default story
SECTION = "Differences between groups"
CLEAR = (
    "Each group was compared with the largest. A difference is called clear where p, adjusted for "
    f"all the comparisons (Holm), is at most {LEVEL} and one figure is at least {RATIO} times the "
    "other. These are associations, not causes."
)


def _comparable(study: Study) -> list[str]:
    """The covariates whose large groups are few enough to chart."""
    return _comparable_under(study, tuple(study.notes.groups.items()))


@remembered(1)
def _comparable_under(study: Study, _groupings: object) -> list[str]:
    sizes = {by: study.levels(by).value_counts() for by in study.covariates}
    return [
        by
        for by, people in sizes.items()
        if by != study.manifest.stance_covariate
        and 2 <= (people >= limits.THIN).sum() <= MOST_GROUPS
    ]


def sharpest_differences(study: Study, coding: Coding) -> list[tuple[str, str]]:
    """For each covariate with a clear difference, the category that has it. Sharpest first.

    A difference is ranked by the near end of its interval, so that a small group's luck does not
    lead. Unless there is no other, it must also be plain to see against the margins of error.
    """
    reasons = {one.id: steadiness(one) for one in coding.categories if not one.rest}
    gaps, groups = dict[tuple[str, str], float](), defaultdict(list)
    for by in _comparable(study):
        table = effects(study, coding, by, with_main=False)
        for row in records(wording.large_groups(table)[0]) if table["clear"].any() else ():
            key = by, row["category"]
            groups[key].append(row)
            if row["clear"] and row["category"] in reasons and row["reference"] != MISSING:
                near_end = min(abs(row["difference_low"]), abs(row["difference_high"]))
                gaps[key] = max(gaps.get(key, 0), near_end * reasons[row["category"]])
    sharpest = sorted(gaps, key=lambda key: (-gaps[key], key))
    chosen: dict[str, str] = {}
    for by, category in sharpest:
        is_new = by not in chosen and category not in chosen.values()
        if is_new and _is_plain(groups[by, category]):
            chosen[by] = category
    return list(chosen.items()) or sharpest[:1]


def _is_plain(groups: list[Record]) -> bool:
    """Whether the highest and lowest figures each lie outside the other's interval."""
    least, most = wording.extremes(groups, "share")
    return bool(least["high"] < most["share"] and most["low"] > least["share"])


def no_differences(study: Study, coding: Coding) -> Slide | None:
    """What the story says where `sharpest_differences` finds none."""
    compared = _comparable(study)
    if not compared or study.why_not(Analysis.SHARES) or sharpest_differences(study, coding):
        return None
    captions = [study.caption(by) for by in compared if not wording.is_in_codes(study, by)]
    if unnamed := len(compared) - len(captions):
        captions.append(f"{unnamed} {'more ' * bool(captions)}of the survey's questions")
    points = (
        Point(
            "We compared the reasons of each group with those of the largest.",
            f"By {listed(captions)}.",
        ),
        Point("Small differences may still exist.", "They would take more answers to find."),
    )
    base = f"answers from {coding.counted.sum():,} people"
    return Slide(
        "No group clearly stands out for any reason",
        Statements(points),
        footer=wording.footer(study, base, coding),
        method=wording.method(coding, CLEAR),
        section=SECTION,
    )


def by_group(
    study: Study, coding: Coding, category: str, by: str, adjusted: bool = False, among: str = ""
) -> Slide | None:
    """One reason's figure in each group."""
    table = effects(study, coding, by, adjusted, among, with_main=False)
    table, left_out = wording.large_groups(table[table["category"] == category])
    table = table[table["share"].notna()]
    if not (rows := records(table)):
        return None
    name, caption = named(rows[0]["name"]), all_variables(study)[by]
    least, most = wording.extremes(rows, "share")
    lowest, highest = (wording.level_name(study, by, row["level"]) for row in (least, most))
    people = who(study, among) if among else "people"
    title, gist, faint = f"{name} does not clearly differ by {caption}", None, []
    if table["clear"].any():
        finding = f"{name} varies by {caption}" + f" among {people}" * bool(among)
        title = (
            f"{finding}, from {percent(least['share'])} ({lowest}) to "
            f"{percent(most['share'])} ({highest})"
        )
        backing = f"{wording.figure(most)}, against {wording.figure(least)} for “{lowest}”."
        gist = Point(f"{finding}, and is highest for “{highest}”", backing, percent(most["share"]))
        faint = [row is not least and row is not most for row in rows]
    tones = {level: side for side, level in side_names(study).items()} if by == STANCE else {}
    reading = [
        wording.reading(coding, f"{people} in each group", "this reason"),
        "Other known differences between the groups are held equal." * adjusted,
        wording.MARGINS,
        wording.DOUBT * bool(gist and coding.refits and least["high"] > most["low"]),
    ]
    return Slide(
        title,
        Bars(
            wording.group_labels(study, by, table),
            (wording.series(rows[0]["name"], table),),
            tones=tuple(map(tones.__getitem__, table["level"])) if tones else (),
            faint=() if tones else tuple(faint),
        ),
        " ".join(filter(None, reading)),
        wording.footer(study, f"answers from {table['base'].sum():,} {people}", coding, left_out),
        wording.method(coding, CLEAR, wording.spelled_out(table, "level")),
        section=SECTION,
        gist=gist,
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
        else f"{named(name)} shows no clear change from {first['period']} to {last['period']}"
    )
    line = replace(wording.series(name, table), x=tuple(map(float, range(len(table)))))
    events = "; ".join(
        f"{when}: {what}"
        for when, what in study.notes.events
        if trends.is_near_periods(study, when)
    )
    reading = wording.reading(coding, "people", "this reason")
    gaps = f"Not shown: periods with under {limits.THIN} answers." * (len(known) < len(table))
    return Slide(
        title,
        Plot((line,), tuple(map(str, table["period"]))),
        f"{reading} {wording.MARGINS} {events}".strip(),
        wording.footer(study, f"{known['answers'].sum():,} dated answers", coding, gaps),
        wording.method(
            coding,
            "Over time, a topic's share is of each period's words." * (coding.measure == "share"),
            wording.spelled_out(table, "period"),
        ),
        section="Over time",
    )
