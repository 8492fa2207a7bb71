"""Who says what: topic prevalence by stance, by any covariate, and over time."""

from typing import Any

from components import effects as charts
from components.markup import embed, tag
from components.widgets import act, message, select, text_field, toolbar
from dashboard.pages.positions import groups_tab
from dashboard.pages.shared import controls, grid, not_ready
from dashboard.view import View
from precompute.explore import effects, trends
from precompute.explore.codings import coding_of
from precompute.explore.findings import UNDERSTATED
from precompute.explore.positions import models
from precompute.study.reader import Study


def applies(study: Study) -> bool:
    return bool(effects.variables(study)) or study.has("time")


def render(view: View) -> list[Any]:
    study = view.study
    if "shares" in study.manifest.withheld:
        return [embed(not_ready(view, "shares", "Prevalence by group"))]
    tabs = {"groups": "By group", "crosstab": "Main reasons"} if effects.variables(study) else {}
    tabs |= (
        {"formula": "The formula"}
        if study.settings.formula and len(study.arrays("design")["terms"]) > 1
        else {}
    )
    tabs |= {"trends": "Over time"} if study.has("time") else {}
    tabs |= {"axis": "On one axis"} if models(study) else {}
    tab, buttons = view.choose("View", "tab", tabs)
    extra, content = {
        "groups": _groups,
        "crosstab": _crosstab,
        "formula": _formula,
        "trends": _trends,
        "axis": groups_tab,
    }[tab](view)
    return [controls(buttons, extra), *content]


def _variable(view: View) -> tuple[str, str, Any]:
    variables = effects.variables(view.study)
    by = view.one_of("by", variables)
    return by, variables[by], select("By", variables, by, data_param="by")


def _groups(view: View) -> tuple[Any, list[Any]]:
    study, code, (by, caption, chooser) = view.study, view.topic["topic"], _variable(view)
    options = {"plain": "As observed"} | (
        {"adjusted": "Other covariates held equal"} if set(study.covariates) - {by} else {}
    )
    how, buttons = view.choose("Adjustment", "adjust", options)
    table = effects.effects(study, view.k, by, how == "adjusted")
    left = [view.card(charts.means_chart(table[table["topic"] == code], caption))]
    if effects.has_curve(study, by):
        curves = effects.curves(study, view.k, by, how == "adjusted")
        left.append(view.card(charts.curve_chart(curves[curves["topic"] == code], caption)))
    others = list(table["level"][table["level"] != table["reference"]].unique())
    right: Any = message("Nothing to contrast", f"Every answer has the same {caption}.")
    if others:
        level = view.one_of("level", others)
        picker = len(others) > 1 and toolbar(
            select("Group", {name: name for name in others}, level, data_param="level")
        )
        right = view.card(charts.contrast_chart(table[table["level"] == level]), picker)
    note = effects.untested(study, by) or f"These are associations, not causes. {UNDERSTATED}"
    if table["share"].isna().any():
        note = (
            f"{caption.capitalize()} cannot be told apart from the other covariates, so it has "
            "no adjusted effect."
        )
    content = [
        grid("columns", grid("stack", *left), grid("stack", right)),
        embed(tag("p", note, class_="small")),
    ]
    return [chooser, view.topic_select("Topic", "topic", view.topic), buttons], content


def _crosstab(view: View) -> tuple[Any, list[Any]]:
    by, caption, chooser = _variable(view)
    return chooser, [
        view.card(charts.crosstab_chart(effects.effects(view.study, view.k, by), caption))
    ]


def _formula(view: View) -> tuple[Any, list[Any]]:
    terms = effects.coefficients(view.study, view.k)
    chart = charts.coefficient_chart(terms[terms["topic"] == view.topic["topic"]])
    return view.topic_select("Topic", "topic", view.topic), [view.card(chart)]


def _trends(view: View) -> tuple[Any, list[Any]]:
    study, table = view.study, trends.trends(view.study, coding_of(view.study, view.k))
    themes = {"": "No theme"} | {name: name for name in table["name"][table["kind"] == "theme"]}
    theme = view.one_of("theme", themes)
    chosen = (
        (table["kind"] == "theme") & (table["name"] == theme)
        if theme
        else table["topic"] == view.topic["topic"]
    )
    time = study.caption(str(study.settings.time))
    chart = charts.trend_chart(
        table[chosen], table[~chosen & (table["kind"] == "topic")], trends.events(study), time
    )
    markers = view.editable and toolbar(
        text_field(
            "Mark an event",
            "",
            data_act=["add_event", {}],
            placeholder=f"{table['period'].iloc[0]} = New law",
            data_size=len(study.notes.events),
        ),
        (
            act(f"{when}: {what} ✕", "remove_event", {"when": when, "what": what}, class_="chip")
            for when, what in study.notes.events
        ),
    )
    choosers = [
        view.topic_select("Topic", "topic", view.topic),
        len(themes) > 1 and select("or theme", themes, theme, data_param="theme"),
    ]
    return choosers, [view.card(chart, markers)]
