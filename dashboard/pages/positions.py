"""A survey's groups on one axis: a tab of the Effects page."""

from typing import Any

from components import positions as charts
from components.controls import address_id, select
from components.markup import embed, tag
from components.positions import MODELS
from components.widgets import message
from dashboard.pages.shared import beside, grid, side_card
from dashboard.view import View
from precompute.errors import UserError
from precompute.explore import positions
from precompute.explore.effects import level_of
from precompute.explore.quotes import quotes_at
from precompute.explore.words import using_word
from precompute.sharing import FEWEST_PEOPLE, is_shared


def groups_tab(view: View) -> tuple[Any, list[Any]]:
    study = view.study
    model, buttons = view.choose(
        "Model", "model", {name: MODELS[name] for name in positions.models(study)}, item=None
    )
    by = view.one_of("by", study.covariates)
    top = [
        buttons,
        select(
            "By", {name: study.caption(name) for name in study.covariates}, by, id=address_id("by")
        ),
    ]
    members = level_of(study, by).cat
    anchors = {
        "": "As stated",
        **{name: name for name in members.categories if model == "wordfish"},
    }
    left = view.one_of("left", anchors)
    if len(anchors) > 1:
        top.append(select("On the left", anchors, left, id=address_id("left")))
    try:
        levels, words, direction = positions.level_positions(study, model, by, left)
    except UserError as error:
        return top, [embed(message("These groups cannot be placed", str(error)))]
    words = words.set_axis(words.index + len(levels))
    item = view.number("item", int(levels["answers"].idxmax()), 0, len(levels) + len(words) - 1)
    if item < len(levels):
        name = levels["name"][item]
        rows = study.kept[members.codes == item]
    else:
        name, rows = words["name"][item], using_word(study, item - len(levels))
    too_few = is_shared(study) and item < len(levels) and len(rows) < FEWEST_PEOPLE
    answers = side_card(
        "Answers",
        item,
        tag("header", tag("h2", f"“{name}”: {len(rows):,} answers")),
        tag("p", "Too few to show.", class_="small")
        if too_few
        else view.quotes(quotes_at(study, rows, 12), with_sides=True),
    )
    dots = charts.dot_chart("positions", f"Where groups stand, by {study.caption(by)}", levels)
    cards = (
        view.card(
            dots,
            tag("p", direction, " The intervals come from resampling the answers.", class_="small"),
        ),
        view.card(charts.pull_chart(words, "words", model)),
    )
    return top, [beside(grid("stack", *cards), answers)]
