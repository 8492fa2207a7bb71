"""Who answered, what was left out and why, and what are the findings?"""

from typing import Any

from markupsafe import Markup

from components.findings import accounting_table, finding_list
from components.markup import embed, tag
from components.support import support_chart
from components.widgets import go, message, panel, select, tiles, toolbar
from dashboard.pages.shared import as_command, grid
from dashboard.view import View
from precompute.errors import listed
from precompute.explore import curation, findings
from precompute.explore.accounting import accounting, non_answers, sample_facts
from precompute.explore.methods import methods
from precompute.explore.story import telling_covariate
from precompute.study.reader import Study
from precompute.survey.respondents import NEITHER


def render(view: View) -> list[Any]:
    study = view.study
    left = finding_panels(study, view.k, linked=True)
    right = [_counted(view), *_who_supports(view), _method(view)]
    return [
        embed(lede(study), cautions(study)),
        grid("columns", grid("stack", *left), grid("stack", *right)),
    ]


def finding_panels(study: Study, k: int, linked: bool = False) -> list[Markup]:
    reasons = finding_list(findings.reason_findings(study, k), linked)
    panels = [panel(f"The reasons, at {k} topics", findings.UNDERSTATED, reasons)]
    if study.sided:
        reading = [
            "Judged by what people wrote, unless said otherwise. ",
            linked and go("See the curves", page="ideology"),
        ]
        measures = finding_list(findings.measure_findings(study))
        panels.append(panel("How the sides reason", reading, measures))
    return panels


def question(study: Study) -> str:
    """The question as it was asked, where the file has more than a column's code."""
    texts = [study.question(name) for name in study.settings.text]
    return " / ".join(text for text in texts if " " in text)


def lede(study: Study) -> Markup:
    facts, sample = sample_facts(study), findings.sample_finding(study)
    figures = [
        (f"{facts['answers']:,}", "answers used"),
        (f"{facts['words']:,}", "distinct words"),
        (f"{facts['median_words']:.0f}", "words counted in the median answer"),
    ]
    if study.settings.weight:
        figures.insert(1, (f"{facts['effective']:,.0f}", "effective sample size"))
    asked = question(study)
    return tag(
        "div",
        tag("h1", study.title),
        asked and tag("p", f"“{asked}”"),
        tag("p", sample.headline),
        tiles(figures),
        class_="lede",
    )


def cautions(study: Study) -> Markup:
    texts = findings.cautions(study)
    if study.manifest.synthetic:
        texts.insert(0, f"This survey is synthetic. {findings.SYNTHETIC}")
    if lost := curation.unmatched(study):
        texts.append(
            f"{len(lost)} of your topic names match no topic since the refit; see Topics, "
            "Names and themes."
        )
    return message("Keep in mind", " ".join(texts), "caution") if texts else Markup()


def _counted(view: View) -> Markup:
    study, rows = view.study, view.study.rows
    notes = list(study.manifest.notices)
    if len(declined := non_answers(rows)):
        notes.append(f"Non-answers: {_commonest(declined.set_index('text')['answers'])}.")
    if study.sided and len(
        others := rows["stance_value"][rows["stance"] == NEITHER].replace("", "blank")
    ):
        notes.append(f"On neither side: {_commonest(others.value_counts())}.")
    return panel(
        "Who was counted",
        "Every row of the file is used, or left out for one reason.",
        accounting_table(accounting(rows), view.groups if study.sided else None, linked=True),
        (tag("p", note, class_="small") for note in notes),
    )


def _commonest(counts: Any, most: int = 8) -> str:
    named = [f"“{text}” ({count:,})" for text, count in counts.head(most).items()]
    if len(counts) > most:
        named.append(f"{counts.iloc[most:].sum():,} others")
    return listed(named)


def _who_supports(view: View) -> list[Any]:
    study = view.study
    if not study.sided or not len(study.covariates.columns):
        return []
    name = view.one_of("by", [*filter(None, [telling_covariate(study)]), *study.covariates])
    levels = study.table("support", covariate=name)
    chooser = select(
        "Group by",
        {other: study.caption(other) for other in study.covariates},
        name,
        data_param="by",
    )
    return [view.card(support_chart(levels, study.caption(name), view.sides), toolbar(chooser))]


def _method(view: View) -> Markup:
    study = view.study
    refit = (
        view.editable
        and view.entry.home
        and toolbar(go("Change the settings and refit", "button", page="setup"))
    )
    text = tag("p", methods(study), class_="small")
    return panel(
        "How it was fitted",
        "",
        text,
        as_command(study.settings, study.manifest.source),
        refit,
    )
