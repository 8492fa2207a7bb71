"""Slides on who answered, and where they stand."""

import numpy as np
import pandas as pd

from precompute import limits
from precompute.analysis.effects import proportion
from precompute.coding.records import records
from precompute.explore.effects import side_names
from precompute.explore.support import support
from precompute.prose.sentences import percent, who
from precompute.story import wording
from precompute.story.slide import Bars, Lists, Point, Series, Slide
from precompute.study.reader import Study
from precompute.survey.covariates import MISSING
from precompute.survey.respondents import NEITHER, SIDES

WILSON = "Intervals are Wilson's, at the effective sample size."
SECTION = "Who answered"
MOST_PROFILED, MOST_PROFILED_LEVELS, MOST_PROFILE_BARS = 8, 8, 14
LONGEST_PROFILE_LABEL = 40  # characters


def profile(study: Study) -> Slide | None:
    """The make-up of the sample, before any weighting: as bars or, if they are many, as lists."""
    people, shares = int(study.respondents.sum()), dict[str, pd.Series]()
    for by in study.covariates:
        sizes = study.levels(by).value_counts(sort=False).drop(MISSING, errors="ignore")
        sizes = sizes[sizes >= limits.THIN]
        readable = 2 <= len(sizes) <= MOST_PROFILED_LEVELS and not wording.is_in_codes(study, by)
        if readable and len(shares) < MOST_PROFILED:
            shares[wording.capital(study.caption(by))] = sizes / people
    if not shares:
        return None
    rows = [
        (f"{caption}: {level}", float(share), bool(place % 2))
        for place, (caption, own) in enumerate(shares.items())
        for level, share in own.items()
    ]
    labels, values, alternate = zip(*rows, strict=True)
    lists = (
        (caption, tuple(f"{level}: {percent(share)}" for level, share in own.items()))
        for caption, own in shares.items()
    )
    unweighted = ", before weighting" * bool(study.settings.weight)
    return Slide(
        f"The survey heard from {people:,} people",
        Bars(labels, (Series("Share of respondents", values),), faint=alternate)
        if len(rows) <= MOST_PROFILE_BARS and max(map(len, labels)) <= LONGEST_PROFILE_LABEL
        else Lists(tuple(lists)),
        f"The share of respondents in each group{unweighted}.",
        f"Base: {people:,} respondents. Not weighted. Groups of under {limits.THIN} people and "
        "those who did not say are not listed.",
        "These are counts of the respondents, so they have no margin of error.",
        section=SECTION,
    )


def sides(study: Study) -> Slide | None:
    """How the respondents divide."""
    if not study.sided or (everyone := support(study).iloc[0])[list(SIDES)].isna().any():
        return None
    larger, smaller = sorted(SIDES, key=lambda side: -everyone[side])
    first, second = wording.capital(who(study, larger)), who(study, smaller)
    ahead = everyone[f"{larger}_low"] > everyone[f"{smaller}_high"]
    finding = f"{first} outnumber {second}" if ahead else f"{first} and {second} are about level"
    title = f"{finding}, {percent(everyone[larger])} to {percent(everyone[smaller])}"
    shares = {side: float(everyone[side]) for side in SIDES}
    if (rest := 1 - sum(shares.values())) > 1e-9:
        shares[NEITHER] = rest
    asked = study.respondents & (study.rows["stance_value"] != "").to_numpy()
    on_side = study.stances[asked, None] == np.array(list(shares))
    low, high = (tuple(ends.tolist()) for ends in proportion(on_side, study.weights[asked])[1:])
    bars = Series("Share of respondents", tuple(shares.values()), low=low, high=high)
    names = tuple(side_names(study)[side] for side in shares)
    table = pd.DataFrame({"name": names, "share": bars.values, "low": low, "high": high})
    backing = " ".join(f"{row['name']}: {wording.figure(row)}." for _, row in table.iterrows())
    return Slide(
        title,
        Bars(names, (bars,), tones=tuple(shares)),
        f"Where respondents stand. {wording.MARGINS}",
        wording.footer(study, f"{everyone['base']:,} people who gave a view"),
        f"{WILSON}\n{wording.spelled_out(table, 'name')}",
        section=SECTION,
        gist=Point(finding, backing, percent(everyone[larger]), larger),
    )


def sides_by_group(study: Study, covariate: str) -> Slide | None:
    """Who is on which side."""
    if not study.sided or covariate not in study.covariates:
        return None
    table, left_out = wording.large_groups(support(study, covariate))
    if len(table) < 2:
        return None
    table = table.assign(neither=(1 - table["support"] - table["oppose"]).clip(0))
    least, most = wording.extremes(records(table), "support")
    lowest, highest = (wording.level_name(study, covariate, row["level"]) for row in (least, most))
    caption, names = study.caption(covariate), side_names(study)
    title = (
        f"The share of {who(study, 'support')} varies by {caption}, from "
        f"{percent(least['support'])} ({lowest}) to {percent(most['support'])} ({highest})"
        if most["support_low"] > least["support_high"]
        else f"The share of {who(study, 'support')} does not clearly differ by {caption}"
    )
    shown = [side for side in ("support", NEITHER, "oppose") if table[side].max() > 1e-9]
    stacks = tuple(Series(names[side], tuple(map(float, table[side])), side) for side in shown)
    return Slide(
        title,
        Bars(wording.group_labels(study, covariate, table), stacks, stacked=True),
        "The share of each group on each side.",
        wording.footer(study, f"{table['base'].sum():,} people who gave a view", None, left_out),
        "\n".join(
            [WILSON, *(f"{names[s]}. {wording.spelled_out(table, 'level', s)}" for s in SIDES)]
        ),
        section=SECTION,
    )
