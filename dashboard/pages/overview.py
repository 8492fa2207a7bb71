"""Who answered, what reasons each side gives, and who was left out."""

import re

import pandas as pd

from components.campaigns import campaigns_panel
from components.controls import address_id, select
from components.findings import accounting_table, finding_list
from components.markup import Content, tag
from components.reasons import ranking
from components.support import support_chart, support_rows_chart
from components.widgets import go, message, panel, tiles, toolbar
from dashboard.page import Page, Section
from dashboard.pages.codebook.steps import invitation
from dashboard.pages.shared import as_command, grid
from dashboard.view import View
from precompute.coding import Category
from precompute.coding.records import records
from precompute.edits.topics import unmatched
from precompute.errors import listed
from precompute.explore.accounting import accounting, sample_facts, study_non_answers
from precompute.explore.campaigns import campaigns
from precompute.explore.sides import prevalence, sides, without_reason
from precompute.explore.support import support, telling_covariate
from precompute.prose import findings
from precompute.prose.cautions import SYNTHETIC, cautions
from precompute.prose.ideology import headline as ideology_headline
from precompute.prose.methods import methods
from precompute.prose.sentences import percent, who
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import NEITHER, SIDES
from precompute.withheld import Analysis

FIRST_REASONS = 7
ROUGH = "A topic marked “rough” changes when the model is fitted again."


def render(view: View) -> list[Content]:
    left = [_who_supports(view), _how_they_reason(view.study)]
    right = [_counted(view), _method(view)]
    columns = [grid("stack", *left), grid("stack", *right)] if any(left) else right
    return [
        _lede(view),
        _cautions(view.study),
        campaigns_panel(campaigns(view.study), view.sides, linked=True),
        *_reasons(view),
        invitation(view),
        grid("columns", *columns),
    ]


PAGE = Page("overview", "Overview", render, Section.SEE, 10, has_coding=True)


def _lede(view: View) -> Content:
    study = view.study
    facts, asked = sample_facts(study), study.asked
    fitted = "answers from the two sides" if study.sided else "answers used"
    figures = [(f"{facts['answers']:,}", fitted)]
    if view.coding.k is None:
        figures = [(f"{view.coding.counted.sum():,}", "answers coded")]
    elif study.settings.weight:
        figures.append((f"{facts['effective']:,.0f}", "their effective number, once weighted"))
    part, writers = without_reason(study)
    if part:
        weighted = " (weighted)" if study.settings.weight else ""
        whom = "on the two sides who wrote" if study.sided else "who wrote"
        figures.append((percent(part), f"of the {writers:,} {whom} gave no reason{weighted}"))
    words = tag(
        "div",
        tag("h1", study.title),
        asked and tag("p", f"“{asked}”"),
        tag("p", findings.sample_finding(study).headline),
        class_="lede",
    )
    return tag("div", words, tiles(figures), class_="opening")


def _cautions(study: Study) -> Content:
    texts = cautions(study)
    if study.manifest.synthetic:
        texts.insert(0, f"This survey is synthetic. {SYNTHETIC}")
    if lost := unmatched(study):
        texts.append(f"{len(lost)} of your topic names match no topic since the refit; see Names.")
    return bool(texts) and message("Keep in mind", " ".join(texts), "caution")


def _reasons(view: View) -> list[Content]:
    """A ranking for each side, all on one scale."""
    study, coding = view.study, view.coding
    if study.why_not(Analysis.SHARES):
        return []
    table = sides(study, coding) if study.sided else prevalence(study, coding).assign(side="")
    widest = max(table["high"].fillna(table["share"]).max(), 0.01)
    panels = [_group(view, table, side, widest) for side in table["side"].unique()]
    if coding.measure == "share":
        title = f"The reasons, at {view.k} topics{', by theme' if coding.kind == 'themes' else ''}"
        reading = f"How much of what each group wrote is about each {coding.noun}"
    else:
        title, reading = "The reasons", f"How many in each group mention each {coding.noun}"
    notes = [
        f"{reading}, with its 95% interval.",
        findings.footing(study, coding),
        ROUGH if any(map(findings.is_unsteady, coding.categories)) else "",
        findings.UNDERSTATED if study.sided and coding.measure == "share" else "",
        study.why_not(Analysis.SIDE_DIFFERENCES) if study.sided else "",
    ]
    head = tag("h2", title), tag("p", " ".join(filter(None, notes)), class_="reading")
    return [tag("header", head, class_="section-head"), tag("div", panels, class_="groups")]


def _group(view: View, table: pd.DataFrame, side: str, widest: float) -> Content:
    study, coding, own = view.study, view.coding, table[table["side"] == side]
    title = view.groups[side] if side else "Everyone"
    base = f"{own['base'].iloc[0]:,} answers"
    if own["share"].isna().all():
        return panel(title, base, message("Too few people to show"))
    if own["small_base"].iloc[0]:
        base += "; too few to conclude from" + (", once weighted" if study.settings.weight else "")
    categories = {category.id: category for category in coding.categories}
    ranked = records(own.sort_values("share", ascending=False, kind="stable"))
    ranked.sort(key=lambda row: categories[row["category"]].rest)
    headline = findings.group_headline(study, coding, own, side)
    everything = view.params.get("reasons") == "all"
    rows, notes = ranked if everything else ranked[:FIRST_REASONS], _notes(view, table, side)
    for row in rows:
        one = categories[row["category"]]
        row |= {"note": notes[one.id], "rough": findings.is_unsteady(one), "link": _link(view, one)}
    more = len(ranked) > FIRST_REASONS and go(
        "Show fewer" if everything else f"Show all {len(ranked)}",
        "button small",
        reasons=None if everything else "all",
    )
    parts = re.split(r"(\(\d+–\d+%\))", headline)  # so that no line breaks inside the interval
    unbroken = (tag("span", part) if i % 2 else part for i, part in enumerate(parts))
    lead = headline and tag("p", unbroken, class_="finding")
    return panel(title, base, lead, ranking(rows, side, widest), more)


def _notes(view: View, table: pd.DataFrame, side: str) -> dict[str, str]:
    """By each category's id, what this group's percentage needs said beside it."""
    contrasts = {}
    if side in SIDES:
        other = SIDES[1 - SIDES.index(side)]
        people = who(view.study, other)
        contrasts = {
            row["category"]: f"Clearly more than {people} ({percent(row['share'])})."
            for row in records(table)
            if row["side"] == other and row["leans"] == side
        }
    categories = view.coding.categories
    bases_differ = len({one.basis for one in categories}) > 1
    return {
        one.id: f"{contrasts.get(one.id, '')} {f'{one.basis.capitalize()}.' * bases_differ}".strip()
        for one in categories
    }


def _link(view: View, category: Category) -> dict[str, str]:
    return (
        {"page": "topics", "topic": category.topic} if category.topic else view.answers_of(category)
    )


def _how_they_reason(study: Study) -> Content:
    if not study.sided:
        return None
    link = go("See the evidence", page="ideology")
    return panel("How the sides reason", link, finding_list([ideology_headline(study)]))


def _counted(view: View) -> Content:
    study, names = view.study, tuple(view.groups.items()) if view.sides else ()
    others = len(study.model(view.k).others)
    coded = int(view.coding.counted.sum()) if view.coding.k is None else 0
    return _counted_panel(study, names, others, coded)


@remembered(1)  # it is the same at every K
def _counted_panel(
    study: Study, names: tuple[tuple[str, str], ...], others: int, coded: int
) -> Content:
    """`coded` is the number of answers behind a codebook's figures, where those are shown."""
    rows, notes = study.rows, list(study.manifest.notices)
    if coded:
        notes.append(f"This table is about the topics. The codes cover all {coded:,} answers.")
    if len(declined := study_non_answers(study)):
        notes.append(f"Non-answers: {_commonest(declined.set_index('text')['answers'])}.")
    undecided = rows["stance_value"][rows["stance"] == NEITHER].replace("", "blank")
    if study.sided and len(undecided):
        notes.append(
            f"On neither side: {_commonest(undecided.value_counts())}. Their answers do not shape "
            f"the topics. The {others:,} in which a reason could be read are counted as a group of "
            "their own."
        )
    return panel(
        "Who was counted",
        "Every row of the file is here once: it was used, or there is a reason why not.",
        accounting_table(accounting(rows), dict(names), linked=True),
        (tag("p", note, class_="small") for note in notes),
    )


def _commonest(counts: pd.Series, most: int = 8) -> str:
    named = [f"“{text}” ({count:,})" for text, count in counts.head(most).items()]
    if len(counts) > most:
        named.append(f"{counts.iloc[most:].sum():,} others")
    return listed(named)


def _who_supports(view: View) -> Content:
    study = view.study
    if not study.sided or not len(study.covariates.columns):
        return None
    name = view.one_of("by", [*filter(None, [telling_covariate(study)]), *study.covariates])
    captions = {other: study.caption(other) for other in study.covariates}
    shape, buttons = view.choose("Shape", "figure", {"bars": "Bars", "plane": "Points"})
    controls = toolbar(select("Group by", captions, name, id=address_id("by")), buttons)
    if (levels := support(study, name)).empty:
        return panel("Who is on which side", "Every group is hidden.", controls)
    draw = support_rows_chart if shape == "bars" else support_chart
    return view.card(
        draw(levels, captions[name], view.sides, bool(study.settings.weight)), controls
    )


def _method(view: View) -> Content:
    study = view.study
    read = "by their meaning" if study.settings.read == "meaning" else "by their words"
    refit = view.editable and view.entry.home
    details = tag(
        "details",
        tag("summary", "The method, to quote in a report"),
        tag("p", methods(study), class_="small"),
        as_command(study.settings, study.manifest.source),
    )
    return panel(
        "How it was fitted",
        f"A topic model read the answers {read}, with no codes or examples to go on.",
        details,
        bool(refit) and toolbar(go("Change the settings and refit", "button", page="setup")),
        class_="method",
    )
