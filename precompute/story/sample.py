"""Slides on who answered, and on how far to trust the rest."""

import math

import numpy as np

from precompute.analysis.effects import proportion
from precompute.coding import Coding
from precompute.errors import listed
from precompute.explore.effects import side_names
from precompute.explore.sides import prevalence
from precompute.explore.support import support
from precompute.prose.cautions import SYNTHETIC, cautions
from precompute.prose.ideology import ANSWERS, WORDING, headline, plain_findings, verdicts_on
from precompute.prose.methods import methods
from precompute.prose.sentences import percent, who
from precompute.story import wording
from precompute.story.slide import Bars, Cover, Series, Slide, Statements
from precompute.study.reader import Study
from precompute.survey.respondents import NEITHER, SIDES

WILSON = "Intervals are Wilson's, at the effective sample size."


def cover(study: Study, coding: Coding) -> Slide:
    questions = [study.question(name) for name in study.settings.text]
    asked = " / ".join(text for text in questions if " " in text)  # more than a column's code
    reasons = sum(not category.rest for category in coding.categories)
    figures = (
        (f"{study.respondents.sum():,}", "people took part"),
        (f"{coding.counted.sum():,}", "written answers analysed"),
        (f"{reasons}", "themes" if coding.kind == "themes" else "kinds of reason"),
    )
    question = f"“{asked}”" if asked else "The reasons that people gave, in their own words"
    return Slide(study.title, Cover(question, figures), method=methods(study))


def sides(study: Study) -> Slide | None:
    """How the respondents divide."""
    if not study.sided or (everyone := support(study).iloc[0])[list(SIDES)].isna().any():
        return None
    larger, smaller = sorted(SIDES, key=lambda side: -everyone[side])
    first, second = wording.capital(who(study, larger)), who(study, smaller)
    title = (
        f"{first} outnumber {second}, {percent(everyone[larger])} to {percent(everyone[smaller])}"
        if everyone[f"{larger}_low"] > everyone[f"{smaller}_high"]
        else f"{first} ({percent(everyone[larger])}) and {second} "
        f"({percent(everyone[smaller])}) are about as many"
    )
    shares = {side: float(everyone[side]) for side in SIDES}
    if (rest := 1 - sum(shares.values())) > 1e-9:
        shares[NEITHER] = rest
    asked = study.respondents & (study.rows["stance_value"] != "").to_numpy()
    on_side = study.stances[asked, None] == np.array(list(shares))
    low, high = (tuple(ends.tolist()) for ends in proportion(on_side, study.weights[asked])[1:])
    bars = Series("Share of respondents", tuple(shares.values()), low=low, high=high)
    return Slide(
        title,
        Bars(tuple(side_names(study)[side] for side in shares), (bars,), tones=tuple(shares)),
        f"Where respondents stand. {wording.MARGINS}",
        wording.footer(study, f"{everyone['base']:,} people who gave a view"),
        WILSON,
    )


def sides_by_group(study: Study, covariate: str) -> Slide | None:
    """Who is on which side."""
    if not study.sided or covariate not in study.covariates:
        return None
    table, left_out = wording.large_groups(support(study, covariate))
    if len(table) < 2:
        return None
    table = table.assign(neither=(1 - table["support"] - table["oppose"]).clip(0))
    least, most = (table.sort_values("support").iloc[end] for end in (0, -1))
    caption, names = study.caption(covariate), side_names(study)
    title = (
        f"By {caption}, {who(study, 'support')} range from {percent(least['support'])} "
        f"({least['level']}) to {percent(most['support'])} ({most['level']})"
        if most["support_low"] > least["support_high"]
        else f"The share of {who(study, 'support')} does not clearly differ by {caption}"
    )
    shown = [side for side in ("support", NEITHER, "oppose") if table[side].max() > 1e-9]
    stacks = tuple(Series(names[side], tuple(map(float, table[side])), side) for side in shown)
    labels = (f"{level} ({base:,})" for level, base in table[["level", "base"]].to_numpy())
    return Slide(
        title,
        Bars(tuple(labels), stacks, stacked=True),
        "The share of each group on each side. In brackets, the number of people.",
        wording.footer(study, f"{table['base'].sum():,} people who gave a view", None, left_out),
        f"{WILSON}\n{names['support']}. {wording.spelled_out(table, 'level', 'support')}",
    )


def reasoning(study: Study) -> Slide | None:
    """Whether the two sides reason in different ways, once that has been tested."""
    if not study.sided or not verdicts_on(study, ANSWERS):
        return None
    findings, verdict = plain_findings(study), headline(study)
    points = tuple((one.headline, one.detail) for one in findings)
    if findings == [verdict]:  # the title says it all
        aspects = listed(measure.aspect for measure in WORDING.values())
        points = (
            ("We compared the sides in several ways.", f"{wording.capital(aspects)}."),
            ("No difference was clearly more than chance would give.", "A small one may exist."),
        )
    return Slide(
        verdict.headline.partition(":")[0].rstrip("."),
        Statements(points),
        "Not which reasons each side gives, but how its members mix them.",
        wording.footer(study, f"{len(study.kept):,} answers from the two sides")
        + " Tested against chance, over many fits of a topic model.",
        methods(study),
    )


def trust(study: Study, coding: Coding) -> Slide:
    table = prevalence(study, coding)
    margin = max(math.ceil(100 * ((table["high"] - table["low"]) / 2).fillna(0).max()), 1)
    answers, people = int(coding.counted.sum()), int(study.respondents.sum())
    weighting = (
        "Figures are weighted."
        if study.settings.weight
        else "Figures are not weighted, so they describe these respondents."
    )
    rest = "The rest were blank, copied, or said too little. " * (answers < people)
    points = [
        (f"We analysed the answers of {answers:,} of {people:,} people.", f"{rest}{weighting}"),
        _how_found(coding),
        (
            f"The margin of error on a reason's overall figure is up to {margin} "
            f"{'point' if margin == 1 else 'points'}.",
            "It is wider for one side or one group: see the thin lines on each chart.",
        ),
        (
            "Quotes are clear examples, not a random sample.",
            "The percentages say how common a reason is.",
        ),
    ]
    if study.manifest.synthetic:
        points.insert(0, ("This survey is synthetic.", SYNTHETIC))
    return Slide(
        "How sure we are",
        Statements(tuple(points)),
        footer=wording.footer(study, f"{answers:,} written answers", coding),
        method="\n".join([methods(study), *cautions(study)]),
    )


def _how_found(coding: Coding) -> tuple[str, str]:
    if coding.measure == "mentions":
        return "A computer applied our list of reasons to every answer.", coding.rests_on
    repeats = (
        "Another run would divide them a little differently, and the margins allow for that."
        if coding.refits
        else "Another run may divide them differently, and the margins do not allow for that."
    )
    return "A computer found the reasons, by grouping similar answers.", repeats
