"""What each slide says, for people who will never read a methods section."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from components.chart import drawing
from components.findings import finding_list
from components.markup import embed, tag
from components.quotes import quote_list
from components.support import support_rows_chart
from components.theme import larger
from components.widgets import tiles
from dashboard.pages.overview import question
from dashboard.pages.shared import tree
from dashboard.view import View
from precompute.analysis.chance import BEYOND
from precompute.errors import listed
from precompute.explore import findings, story
from precompute.explore.accounting import sample_facts
from precompute.explore.findings import Finding, percent, who
from precompute.explore.measures import WORDING
from precompute.explore.quotes import showcase
from precompute.explore.story import telling_covariate
from precompute.study.notes import Slide
from precompute.study.reader import Study

REASONS, QUOTES = 3, 2
QUOTE_ROOM = 330  # characters in a column
TREE_TITLES = {
    "tree-coarse": "At the broadest, {} kinds of reason",
    "tree-finer": "Look closer, and they split into {}",
    "tree": "The full picture: {} reasons",
}


@dataclass(frozen=True)
class Content:
    title: str
    subtitle: str
    body: Callable[[], Any]


def _tree_levels(view: View) -> dict[str, int]:
    """The K of each slide of the growing tree. Near the top there are too few for all three."""
    coarser = [k for k in view.study.ks if k < view.k]
    levels = {"tree": view.k}
    if coarser:
        levels["tree-coarse"] = coarser[0]
    if len(coarser) > 1:
        levels["tree-finer"] = coarser[len(coarser) // 2]
    return levels


def unseen_slides(view: View) -> set[str]:
    return TREE_TITLES.keys() - _tree_levels(view).keys()


def shown_slides(view: View) -> list[Slide]:
    unseen = unseen_slides(view)
    return [slide for slide in story.slides(view.study) if slide.id not in unseen]


def built_in_slide(view: View, id: str) -> Content:
    study, k = view.study, view.k
    if id in TREE_TITLES:
        level = _tree_levels(view)[id]
        whose = "; the slices show who gives them" if study.sided else ""
        return Content(
            TREE_TITLES[id].format(level),
            f"Each circle is a reason. Larger circles are given more often{whose}.",
            lambda: drawing(tree(study, level, level, for_room=True)),
        )
    if id.startswith("reasons"):
        side = id.partition("-")[2] or None
        title = f"The main reasons of {who(study, side)}" if side else "The main reasons"
        return Content(
            title,
            "In their own words.",
            lambda: embed(_main_reasons(study, k, side), className="reasons"),
        )
    if id == "who":
        name = telling_covariate(study)
        chart = support_rows_chart(
            study.table("support", covariate=name), study.caption(name), view.sides
        )
        chart.figure = larger(chart.figure)
        return Content(chart.title, chart.reading, lambda: drawing(chart))
    title, make = {
        "question": (study.title, _question),
        "differ": ("Do the sides reason differently?", _differences),
        "trust": ("How this was measured, and how far to trust it", _trust),
    }[id]
    return Content(title, "", lambda: embed(make(study), className="centred"))


def _question(study: Study) -> list[Any]:
    figures = [(f"{sample_facts(study)['answers']:,}", "written answers analysed")]
    if study.sided:
        everyone = study.table("support").iloc[0]
        figures = [
            (f"{everyone['base']:,}", "people gave a view"),
            *((percent(everyone[side]), name) for side, name in study.settings.side_names.items()),
            *figures,
        ]
    asked = question(study)
    return [
        tag(
            "p",
            f"“{asked}”"
            if asked
            else "People were asked to give their reasons in their own words.",
            class_="question",
        ),
        tiles(figures),
    ]


def _main_reasons(study: Study, k: int, side: str | None) -> list[Markup]:
    if side:
        use = findings.reasons(study, k, side=side).nlargest(REASONS, "main")
        figures = zip(
            use["main"],
            (f"of {base:,} {who(study, side)} make this their main reason" for base in use["base"]),
            strict=True,
        )
    else:
        use = study.topics(k).nlargest(REASONS, "prevalence")
        figures = zip(
            use["prevalence"], ["of the average answer is about this"] * len(use), strict=True
        )
    columns = []
    for (index, name), (share, meaning) in zip(
        use[["index", "name"]].to_numpy(), figures, strict=True
    ):
        quotes = showcase(study, k, index, side, QUOTES)
        fitting = (
            quotes if sum(len(quote.passage) for quote in quotes) <= QUOTE_ROOM else quotes[:1]
        )
        parts = (
            tag("h2", name),
            tag("p", percent(share), class_=f"figure {side}"),
            tag("p", meaning, class_="small"),
        )
        columns.append(tag("section", parts, quote_list(fitting, opens=False)))
    return columns


def _differences(study: Study) -> Markup:
    if not study.has("verdicts"):
        return finding_list(findings.measure_findings(study))
    verdicts = [row for row in study.table("verdicts").itertuples() if row.cloud == "answers"]
    found = []
    for verdict in (row for row in verdicts if row.finding == BEYOND):
        finding = findings.verdict_finding(study, verdict)
        agreeing = f"{verdict.splits_agreeing} of {verdict.splits} repeats of the analysis agree"
        found.append(
            Finding(
                finding.headline,
                f"More than chance would give, and {agreeing} (at {verdict.k_from} to "
                f"{verdict.k_to} reasons).",
                finding.side,
            )
        )
    if rest := [WORDING[row.measure].aspect for row in verdicts if row.finding != BEYOND]:
        headline = (
            "Their answers show no other dependable difference in how they reason."
            if found
            else "We found no dependable difference in how the sides reason."
        )
        found.append(
            Finding(
                headline,
                f"{listed(rest).capitalize()}: each is within chance, or changes when the "
                "analysis is repeated.",
            )
        )
    return finding_list(found)


def _trust(study: Study) -> Markup:
    facts = sample_facts(study)
    weighted = (
        " Figures are weighted."
        if study.settings.weight
        else " Figures are not weighted, so they describe these respondents."
    )
    found = [
        Finding(
            f"A computer sorted {facts['answers']:,} answers by the words that appear together.",
            f"The other {facts['rows'] - facts['answers']:,} rows were left out, each for a "
            f"recorded reason.{weighted}",
        ),
        Finding(
            "The reasons are a summary, not a census.",
            "It counts words and misses irony. Another run may divide the finer reasons "
            "differently, so trust the large ones most.",
        ),
        Finding(
            "Quotes are the clearest examples, not a random sample.",
            "The percentages say how common a reason is.",
        ),
    ]
    if study.has("verdicts"):
        found.append(
            Finding(
                "Differences were tested against chance.",
                f"We shuffled the answers {study.settings.shuffles} times, and report only "
                "what shuffling did not produce.",
            )
        )
    if study.manifest.synthetic:
        found[2] = Finding("This survey is synthetic.", findings.SYNTHETIC)
    return finding_list(found)


def added_view(view: View, slide: Slide) -> View:
    """The view that a slide was made from. Its topic is found again by its words."""
    inner = View(view.site, slide.view, shared=True)
    inner.params["study"] = view.entry.id
    if slide.topic:
        place = view.study.matches((slide.topic,))[0]
        inner.params["topic"] = "" if place is None else view.study.table("topics")["topic"][place]
    return inner


def added_title(view: View, slide: Slide) -> str:
    inner = added_view(view, slide)
    if slide.topic and not inner.params["topic"]:
        return "This slide's topic has no match since the refit"
    return (
        inner.topic["name"]
        if inner.page in ("", "topics") and slide.topic
        else inner.page.capitalize()
    )
