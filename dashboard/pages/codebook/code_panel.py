"""The side panel of one code or theme: its percentage, its answers, and what can be done to it."""

import dash_mantine_components as dmc
import numpy as np

from components.codebook import headline
from components.controls import act, action_id, address_id, select
from components.markup import Content, tag
from components.text import shorten
from components.widgets import bar, go, side_mark, toolbar
from dashboard.actions import Outcome, action
from dashboard.pages.answer_list import answer_list, lists
from dashboard.pages.shared import side_card
from dashboard.view import View
from precompute import codebook
from precompute.codebook.coding import OTHER, code_coding, theme_coding
from precompute.codebook.names import LONGEST_DEFINITION
from precompute.codebook.suggestions import typical_first
from precompute.codebook.workspace import workspace
from precompute.coding import Coding
from precompute.coding.records import records
from precompute.explore.sides import prevalence, sides
from precompute.prose.sentences import interval, percent


def _codings(view: View) -> dict[str, Coding]:
    """The coding of each code and theme, by its id. Only the results show themes."""
    shows_themes = view.params.get("step") == "use" or not view.editable
    codings = code_coding(view.study), theme_coding(view.study) if shows_themes else None
    return {one.id: coding for coding in codings if coding for one in coding.categories}


def chosen(view: View) -> str:
    return view.one_of("category", [*_codings(view), OTHER])


def members(view: View, category: str) -> np.ndarray:
    """The positions of its answers, with the most typical first."""
    if category == OTHER:
        return typical_first(view.study, view.codings["codes"], None)
    coding = _codings(view)[category]
    return typical_first(view.study, coding, coding.place(category))


@lists("codebook")
def listed(view: View) -> np.ndarray:
    return members(view, chosen(view))


def read_only(view: View) -> Content:
    category = chosen(view)
    if category == OTHER:
        return side_card("Other", category, tag("h2", "Other"), _answers(view, category))
    coding = _codings(view)[category]
    one = coding.categories[coding.place(category)]
    about = tag("h2", one.name), one.definition and tag("p", one.definition, class_="small")
    return side_card(one.name, category, about, _figures(view, category), _answers(view, category))


def editable(view: View) -> Content:
    category, book = chosen(view), workspace(view.study).book
    names = {code.id: shorten(code.name, 70) for code in book.codes}
    menu = select(
        "Code", names | {OTHER: "Other"}, category, id=address_id("category", propose=None)
    )
    if category == OTHER:
        suggest = toolbar(go("Suggest codes from these", "button", propose="yes"))
        return side_card("Other", category, menu, suggest, _answers(view, category))
    code = book.codes[book.column(category)]
    definition = dmc.Textarea(
        id=action_id("define_code", code=code.id),
        value=code.definition,
        placeholder="Definition: when does it apply?",
        debounce=True,
        autosize=True,
        inputProps={"maxLength": LONGEST_DEFINITION},
        my=6,
        **{"aria-label": "Definition"},
    )
    others = {id_: name for id_, name in names.items() if id_ != code.id}
    merging = action_id("merge_into_code", code=code.id, codes=len(names))
    tools = toolbar(
        go("Split", "button", page="codebook", category=code.id, propose="yes"),
        go("Teach it", "button", page="codebook", step="teach", focus=code.id),
        act("Delete", "delete_code", {"code": code.id}),
    )
    return side_card(
        code.name,
        category,
        menu,
        definition,
        others and select("Merge with", others, "", id=merging, placeholder="Another code"),
        tools,
        _figures(view, category),
        _answers(view, category),
    )


def _figures(view: View, category: str) -> Content:
    coding = _codings(view)[category]
    column = coding.place(category)
    everyone = prevalence(view.study, coding).iloc[column].to_dict()
    if np.isnan(everyone["share"]):
        return None
    return [
        headline(everyone, coding.categories[column].basis),
        view.sides and _by_side(view, coding, category),
    ]


def _by_side(view: View, coding: Coding, category: str) -> Content:
    rows = sides(view.study, coding).query("category == @category").dropna(subset="share")
    by_side = (
        tag(
            "li",
            side_mark(row["side"], view.groups[row["side"]]),
            bar(row["share"], row["side"]),
            tag("b", percent(row["share"])),
            tag("span", interval(row["low"], row["high"])),
        )
        for row in records(rows)
    )
    return tag("ul", by_side, class_="by-side")


def _answers(view: View, category: str) -> Content:
    title = "Answers with no code" if category == OTHER else "Its answers, typical ones first"
    doubtful = category != OTHER and tag(
        "p", "Doubtful ones are listed too, so their number is not the percentage.", class_="small"
    )
    return [tag("h3", title), doubtful, answer_list(view, members(view, category))]


@action
def define_code(view: View, code: str, value: str) -> Outcome:
    codebook.edit_code(view.study, code, definition=value or "")
    return {"redraw": False}


@action
def merge_into_code(view: View, code: str, codes: int, value: str | None) -> Outcome | None:
    """`codes` only gives the menu a new id after a merge, so that it starts empty."""
    if not value:
        return None
    book = workspace(view.study).book
    kept, merged = (book.names[book.column(one)] for one in (code, value))
    codebook.merge_codes(view.study, [code, value])
    return {"say": f"Merged “{merged}” into “{kept}”."}


@action
def delete_code(view: View, code: str) -> Outcome:
    codebook.delete_codes(view.study, [code])
    return {"say": "Deleted. Undo brings it back.", "go": {"category": None}}
