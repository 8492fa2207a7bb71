"""The study's findings as plain sentences. Each says no more than its numbers bear."""

from typing import Any

import pandas as pd

from precompute.analysis.chance import BEYOND, DEPENDS
from precompute.coding.topics import topic_coding
from precompute.errors import listed
from precompute.explore.accounting import sample_facts
from precompute.explore.measures import WORDING
from precompute.explore.sides import sides
from precompute.options import format_ks
from precompute.prose.sentences import Finding, percent, who
from precompute.study.reader import Study
from precompute.survey.respondents import SIDES

FEW_ANSWERS = 200
UNDERSTATED = "Shares understate differences between groups."
SYNTHETIC = "A generator wrote the answers, and no one holds these views."
NO_VERDICT_YET = "No verdict is in yet: the test against chance has not finished."


def sample_finding(study: Study) -> Finding:
    facts = sample_facts(study)
    detail = f"The topics rest on {facts['answers']:,} written answers."
    if study.settings.weight:
        detail += f" Figures are weighted; the effective sample size is {facts['effective']:,.0f}."
    if not study.sided:
        return Finding(f"The file has {facts['rows']:,} rows.", detail)
    everyone = study.table("support").iloc[0]
    parts = [f"{percent(everyone[side])} are {who(study, side)}" for side in SIDES]
    if (rest := 1 - everyone["support"] - everyone["oppose"]) > 1e-9:
        parts.append(f"{percent(rest)} are on neither side")
    return Finding(f"Of the {everyone['base']:,} who gave a stance, {listed(parts)}.", detail)


def reasons(study: Study, k: int, **equal: str) -> pd.DataFrame:
    """A row for each topic and side."""
    table = sides(study, topic_coding(study, k)).merge(
        study.topics(k)[["family", "index", "topic"]]
    )
    return table[table["side"] == equal["side"]] if equal else table


def reason_findings(study: Study, k: int) -> list[Finding]:
    topics = study.topics(k).sort_values("prevalence", ascending=False)
    if not study.sided:
        return [
            Finding(
                f"“{t.name}” makes up {percent(t.prevalence)} of the average answer.", topic=t.topic
            )
            for t in _records(topics.head(5))
        ]
    if reason := study.manifest.withheld.get("leans"):
        return [Finding("No reason is assigned to a side.", reason)]
    use = {(row.topic, row.side): row for row in _records(reasons(study, k))}
    found = []
    for side, other in SIDES, SIDES[::-1]:
        theirs = [use[code, side] for code in topics["topic"][topics["leans"] == side]]
        found += [
            Finding(
                f"“{own.name}” comes up more among {who(study, side)}.",
                f"It makes up {percent(own.share)} of their average answer, against "
                f"{percent(use[own.topic, other].share)} for {who(study, other)}, and is the main "
                f"reason for {percent(own.main)} of the {own.base:,} whose answers were used.",
                side,
                own.topic,
            )
            for own in sorted(theirs, key=lambda own: -own.share)
        ]
    if shared := [f"“{name}”" for name in topics["name"][topics["leans"] == ""]]:
        which = "any topic" if not found else f"{len(shared)} of the {k} topics"
        found.append(
            Finding(f"No clear difference between the sides on {which}.", listed(shared) + ".")
        )
    return found


def _records(table: pd.DataFrame) -> list[Any]:
    return list(table.itertuples(index=False))


def verdict_finding(study: Study, verdict: Any) -> Finding:
    """For one row of the verdicts table."""
    name, meaning = WORDING[verdict.measure].name, WORDING[verdict.measure].higher
    evidence = (
        f"Oppose minus support is {verdict.difference:+.2g} over K = {verdict.ks} "
        f"(p = {verdict.p:.2g}), and {verdict.splits_agreeing} of {verdict.splits} other fits "
        "agree on its sign."
    )
    if verdict.finding == DEPENDS:
        return Finding(
            f"The difference in {name} depends on the fit, so it is no finding.", evidence
        )
    if verdict.finding != BEYOND:
        return Finding(f"No clear difference in {name}.", evidence)
    higher, lower = SIDES[::-1] if verdict.above_shuffles else SIDES
    if verdict.cloud == "background":
        name = f"{name}, judged by backgrounds alone,"
    if verdict.above_shuffles != (verdict.difference > 0):
        return Finding(
            f"{name.capitalize()} is higher for {who(study, lower)}, but by less than their answer "
            "lengths and backgrounds alone would give.",
            f"That shortfall is beyond chance. {evidence}",
        )
    subject = study.settings.side_names[higher]
    if verdict.cloud == "background":
        subject = f"Judged by their backgrounds alone, {who(study, higher)}"
    detail = f"Their {name} is higher, beyond chance. {evidence}"
    return Finding(f"{subject} {meaning} than {who(study, lower)} do.", detail, higher)


def measure_findings(study: Study) -> list[Finding]:
    """Every verdict on the answers, and those on the background that are beyond chance."""
    if reason := study.manifest.withheld.get("verdicts"):
        return [Finding("No verdict is given on how the sides reason.", reason)]
    if not study.has("verdicts"):
        return [Finding(NO_VERDICT_YET)]
    verdicts = study.table("verdicts")
    verdicts = verdicts[(verdicts["cloud"] == "answers") | verdicts["beyond_chance"]]
    verdicts = verdicts.sort_values("finding", kind="stable")
    return [verdict_finding(study, verdict) for verdict in _records(verdicts)]


def findings(study: Study, k: int) -> pd.DataFrame:
    """All of them, as a table."""
    sections = {"sample": [sample_finding(study)], "reasons": reason_findings(study, k)}
    if study.sided:
        sections["measures"] = measure_findings(study)
    rows = [
        (k, name, one.headline, one.detail) for name, found in sections.items() for one in found
    ]
    return pd.DataFrame(rows, columns=["k", "about", "finding", "detail"])


def cautions(study: Study) -> list[str]:
    """What a reader should know about the fits themselves."""
    fits, found = study.table("fits"), []
    if ks := sorted(set(fits["k"][~fits["converged"]])):
        found.append(
            f"At K={format_ks(tuple(ks))} a fit stopped at the step limit before it had settled. "
            f"Raise {'max.em.its' if study.manifest.imported else '--max-steps'} to let it finish."
        )
    if reason := study.manifest.withheld.get("shares"):
        found.append(reason.rpartition(". ")[0] + ".")
    if (answers := len(study.kept)) < FEW_ANSWERS:
        found.append(
            f"With only {answers} answers, topics are rough and may change with a few more."
        )
    return found
