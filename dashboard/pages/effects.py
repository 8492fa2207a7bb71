"""Who says what: a coding's percentages by stance, by any covariate, and over time."""

from dataclasses import replace
from typing import Any, NamedTuple

from dash import Input, State, html, set_props

from components import effects as charts
from components.controls import act, address_id, select, text_field
from components.markup import Content, tag
from components.trends import trend_chart
from components.widgets import message, toolbar
from dashboard.actions import action
from dashboard.callbacks import edit
from dashboard.page import Page, Section
from dashboard.pages.category_panel import examples_card
from dashboard.pages.positions import groups_tab
from dashboard.pages.shared import controls, grid, not_ready
from dashboard.view import View
from precompute.coding.estimator import NoAnswers
from precompute.edits import events
from precompute.explore import effects, trends
from precompute.explore.positions import models
from precompute.explore.questions import by_question, with_same_codes
from precompute.explore.sides import groups_with_answers, mixed_answers
from precompute.prose.findings import UNDERSTATED, UNSTEADY, footing, is_unsteady, weighting
from precompute.prose.sentences import percent, who
from precompute.study.reader import Study
from precompute.withheld import Analysis

BY_CODES = (
    "The groups come from the other question's codes as they stand, and the machine's mistakes "
    "there blur the difference."
)
Tab = tuple[Content, list[Content]]  # its controls, and its content


def applies(study: Study) -> bool:
    return bool(effects.all_variables(study)) or study.has("time")


def render(view: View) -> list[Content]:
    study = view.study
    if study.why_not(Analysis.SHARES):
        return [not_ready(view, Analysis.SHARES, "Prevalence by group")]
    compared = bool(effects.all_variables(study))
    has_terms = bool(study.settings.formula) and len(study.arrays("design")["terms"]) > 1
    tabs = {
        "groups": ("By group", compared, _groups),
        "crosstab": ("All at once", compared, _grid),
        "formula": ("The formula", has_terms, _formula),
        "trends": ("Over time", study.has("time"), _trends),
        "questions": ("By question", _shares_codes(view), _questions),
        "axis": ("On one axis", bool(models(study)), groups_tab),
    }
    titles = {name: title for name, (title, offered, _) in tabs.items() if offered}
    tab, buttons = view.choose("View", "tab", titles)
    try:
        extra, content = tabs[tab][2](view)
    except NoAnswers as error:
        extra, content = _split(view).menus if compared else [], [message("No answers", str(error))]
    return [controls(buttons, extra), *content]


PAGE = Page("effects", "Effects", render, Section.COMPARE, 10, applies, has_coding=True)


class Split(NamedTuple):
    by: str
    caption: str
    among: str  # a stance, or blank for everyone
    menus: list[Content]


def _split(view: View) -> Split:
    """The groups to compare, and whom among."""
    variables = effects.all_variables(view.study)
    by = view.one_of("by", variables)
    whom = {"all": "Everyone"}
    if view.study.sided and by != effects.STANCE:
        names = effects.side_names(view.study)
        whom |= {side: names[side] for side in groups_with_answers(view.study, view.coding)}
    among = view.one_of("among", whom)
    menus = [
        select("By", variables, by, id=address_id("by")),
        len(whom) > 1 and select("Among", whom, among, id=address_id("among")),
    ]
    return Split(by, variables[by], "" if among == "all" else among, menus)


def _groups(view: View) -> Tab:
    study, coding, (by, caption, among, menus) = view.study, view.coding, _split(view)
    category = view.category
    options = {"plain": "As observed"}
    if effects.held_equal(study, by):
        options["adjusted"] = "Other things equal"
    how, buttons = view.choose("Adjustment", "adjust", options)
    table = effects.effects(study, coding, by, how == "adjusted", among)
    own_footing = footing(study, coding, category, among)
    own = table[table["category"] == category.id]
    left = [view.card(charts.means_chart(own, coding, caption, own_footing))]
    if effects.has_curve(study, by):
        curves = effects.curves(study, coding, by, how == "adjusted", among)
        line = curves[curves["category"] == category.id]
        left.append(view.card(charts.curve_chart(line, coding, caption, own_footing)))
    left.append(examples_card(view, among))
    compared = table[(table["level"] != table["reference"]) & table["difference"].notna()]
    others = list(compared.sort_values("small_base", kind="stable")["level"].unique())
    right = message("Nothing to contrast", f"There is no second group by {caption} to compare.")
    if others:
        level = view.one_of("level", others)
        menu = select("Compare", {name: name for name in others}, level, id=address_id("level"))
        rows = table[table["level"] == level]
        chart = charts.contrast_chart(
            rows, coding, footing(study, coding, among=among, refits=False)
        )
        right = view.card(chart, len(others) > 1 and toolbar(menu))
    notes = [
        effects.untested(study, by) or "These are associations, not causes.",
        coding.measure == "share" and UNDERSTATED,
        is_unsteady(category) and UNSTEADY,
        by not in effects.variables(study) and BY_CODES,
        how == "adjusted"
        and own["share"][~own["small_base"]].isna().any()
        and f"Where a figure is missing, {caption} cannot be told apart from the other covariates.",
    ]
    content = [
        grid("columns", grid("stack", *left), grid("stack", right)),
        tag("p", " ".join(note for note in notes if note), class_="small"),
    ]
    return [menus, view.category_select(), buttons], content


def _grid(view: View) -> Tab:
    study, coding, (by, caption, among, menus) = view.study, view.coding, _split(view)
    table, note = effects.effects(study, coding, by, among=among), ""
    options = {"share": "Share of what was written", "main": "Main reason"}
    shown, buttons = view.choose("Figure", "figure", options)
    if coding.measure != "share":
        buttons = None
    elif shown == "main":
        mixed = percent(mixed_answers(study, view.k))
        coding, note = coding.main_reasons(), f"In {mixed} of answers, that topic is half or less."
    chart = charts.grid_chart(table, coding, caption, footing(study, coding, among=among), note)
    return [menus, buttons], [view.card(chart)]


def _shares_codes(view: View) -> bool:
    return view.coding.kind == "codes" and bool(with_same_codes(view.study, view.coding))


def _questions(view: View) -> Tab:
    study, coding = view.study, view.coding
    whom = {"all": "Everyone"} | view.sides
    among = view.one_of("among", whom)
    side = "" if among == "all" else among
    table = by_question(study, coding, side).assign(covariate="", among=side, adjusted=False)
    bases = table.drop_duplicates(["level", "basis"]).groupby("level", sort=False)["basis"]
    notes = [f"{question}: {'; '.join(basis)}." for question, basis in bases]
    small_print = " ".join(filter(None, [weighting(study), *notes]))
    note = side and f"Among {who(study, side)}, by each question's own stance."
    chart = charts.grid_chart(table, coding, "question", small_print, note)
    menu = len(whom) > 1 and select("Among", whom, among, id=address_id("among"))
    return menu, [view.card(replace(chart, id="by-question"))]


def _formula(view: View) -> Tab:
    terms, category = effects.coefficients(view.study, view.coding), view.category
    weighted = "Weighted least squares." if view.study.settings.weight else "Least squares."
    return view.category_select(), [
        view.card(charts.coefficient_chart(terms[terms["category"] == category.id], weighted))
    ]


def _trends(view: View) -> Tab:
    study, coding, category = view.study, view.coding, view.category
    chart = trend_chart(
        trends.trends(study, coding),
        coding,
        category.id,
        trends.events(study),
        study.caption(str(study.settings.time)),
        trends.undated(study, coding),
        footing(study, coding, category),
    )
    return view.category_select(), [view.card(chart, view.editable and _event_form(study))]


def _event_form(study: Study) -> Content:
    def field(id: str, label: str, example: str) -> Content:
        return text_field(label, "", id=id, placeholder=example, debounce=False, persistence=False)

    def chip(when: str, what: str) -> Content:
        drawn = "" if trends.is_near_periods(study, when) else " (outside the chart)"
        arguments = {"when": when, "what": what}
        return act(f"{when}: {what}{drawn} ✕", "remove_event", arguments, class_="chip")

    return toolbar(
        field("event-when", "Mark an event on", trends.first_period(study)),
        field("event-what", "called", "New law"),
        html.Button("Add", id="event-add", className="button control", n_clicks=0),
        (chip(when, what) for when, what in study.notes.events),
    )


@edit(
    Input("event-add", "n_clicks"),
    Input("event-what", "n_submit"),
    State("event-when", "value"),
    State("event-what", "value"),
)
def save_event(view: View, clicks: int, submits: int, when: Any, what: Any) -> None:
    if (clicks or submits) and (when or what):
        events.add_event(view.study, when or "", what or "")
        for field in "event-when", "event-what":
            set_props(field, {"value": ""})


@action
def remove_event(view: View, when: str, what: str) -> None:
    events.remove_event(view.study, when, what)
