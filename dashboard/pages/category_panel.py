"""The selected topic, theme or code, in the words of those who give it."""

from components import topic as parts
from components.markup import Content, tag
from components.widgets import go, panel, side_mark, toolbar
from dashboard.pages.shared import side_card
from dashboard.view import View
from precompute.explore import quotes
from precompute.explore.sides import prevalence, sides
from precompute.prose.findings import footing
from precompute.prose.sentences import percent
from precompute.survey.respondents import SIDES


def category_panel(view: View) -> Content:
    """The side panel of a theme or a code. A topic has its own, with its words and lineage."""
    study, coding, category = view.study, view.coding, view.category
    everyone = prevalence(study, coding).iloc[coding.place(category.id)]
    by_side = sides(study, coding)
    by_side = by_side[by_side["category"] == category.id]
    return side_card(
        category.name,
        category.id,
        tag("p", coding.noun.capitalize(), class_="small"),
        tag("h2", category.name, dir="auto"),
        tag("p", category.definition, class_="small"),
        parts.lead_figure(
            percent(everyone["share"]), coding.phrase("", "people").strip(), everyone["base"]
        ),
        parts.sides(by_side, view.groups),
        tag("p", footing(study, coding, category), class_="small"),
        # Where a group may not give it at all, an example is likely to be the machine's mistake.
        _examples(view, list(by_side["side"][by_side["low"] > 0]) or [""], 2),
    )


def examples_card(view: View, side: str = "") -> Content:
    """Two of the category's clear answers: from `side`, or else from the side it leans to."""
    shown = [side]
    if view.sides and not side:
        by_side = sides(view.study, view.coding)
        by_side = by_side[(by_side["category"] == view.category.id) & by_side["side"].isin(SIDES)]
        shown = [one for one in SIDES if by_side["leans"].isin([one, ""]).all()]
    reading = f"Clear examples of this {view.coding.noun}, not a random sample."
    return panel("In their own words", reading, _examples(view, shown, 2 // len(shown), side))


def _examples(view: View, groups: list[str], count: int, only: str = "") -> Content:
    """`count` quotes from each group, with the pinned ones first, and a link to all the answers."""
    study, coding, category = view.study, view.coding, view.category
    pins = quotes.pinned(study, view.k)
    content: list[Content] = []
    for side in groups:
        positions = quotes.clearest_first(study, coding, category.id, side)
        pinned = [quote.position for quote in pins if quote.position in positions]
        examples = quotes.quotes_at(study, [*pinned, *positions], max(count, len(pinned)))
        heading = side and tag("h3", side_mark(side, view.groups[side]))
        if examples:
            content += [heading, view.quotes(examples, with_sides=not side)]
    every = go("All its answers", "button small", **view.answers_of(category), side=only)
    return [content, toolbar(every)]
