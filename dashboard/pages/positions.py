"""Where each speaker stands: the page of a scaling study, and a survey's groups on one axis."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from components import positions as charts
from components.markup import embed, tag
from components.quotes import whole
from components.theme import shorten
from components.widgets import message, select, table, text_field
from dashboard.pages.shared import beside, controls, grid, side_card
from dashboard.view import View
from precompute.errors import UserError
from precompute.explore import positions
from precompute.explore.quotes import quotes_at
from precompute.explore.responses import using_word
from precompute.study.reader import Study
from precompute.survey.covariates import groups

MODELS = {
    "wordscores": "Wordscores",
    "wordfish": "Wordfish",
    "follow": "The following model",
    "news": "The news-sharing model",
}
SCALES = {"position": "Raw score", "lbg": "Laver-Benoit-Garry", "mv": "Martin-Vanberg"}
HEIGHTS = {
    "wordscores": ("count", "Uses"),
    "wordfish": ("frequency", "Frequency (log scale)"),
    "follow": ("popularity", "Popularity"),
    "news": ("reputation", "Reputation"),
}
FACTS = "coverage", "reference", "interest", "popularity", "reputation", "quantile"
WORD_ERRORS = "The intervals treat words as independent, so they are too narrow for real text."
DESCRIPTIVE = (
    "Positions were estimated from these same counts, so the weight of distance is descriptive: "
    "it is no test of whether distance matters."
)


def groups_tab(view: View) -> tuple[Any, list[Any]]:
    """In a survey study, where it is a tab of the Effects page."""
    study = view.study
    model, buttons = view.choose(
        "Model", "model", {name: MODELS[name] for name in positions.models(study)}, item=None
    )
    by = view.one_of("by", study.covariates)
    top = [
        buttons,
        select("By", {name: study.caption(name) for name in study.covariates}, by, data_param="by"),
    ]
    level_of = groups(study.covariates[by].iloc[study.kept]).cat
    anchors = {
        "": "As stated",
        **{name: name for name in level_of.categories if model == "wordfish"},
    }
    left = view.one_of("left", anchors)
    top += [select("On the left", anchors, left, data_param="left")] * (len(anchors) > 1)
    try:
        levels, words, direction = positions.level_positions(study, model, by, left)
    except UserError as error:
        return top, [embed(message("These groups cannot be placed", str(error)))]
    if levels["position"].isna().all():
        return top, [
            embed(
                message(
                    "These groups cannot be placed",
                    "Without a group's own answers, one side has none left to score it by.",
                )
            ),
        ]
    words = words.set_axis(words.index + len(levels))
    item = view.number("item", int(levels["answers"].idxmax()), 0, len(levels) + len(words) - 1)
    if item < len(levels):
        name, found = (
            levels["name"][item],
            study.kept[level_of.codes == item],
        )
    else:
        name, found = words["name"][item], using_word(study, item - len(levels))
    answers = side_card(
        "Answers",
        item,
        tag("header", tag("h2", f"“{name}”: {len(found):,} answers")),
        view.quotes(quotes_at(study, found, 12), with_sides=True),
    )
    dots = charts.dot_chart("positions", f"Where groups stand, by {study.caption(by)}", levels)
    cards = (
        view.card(dots, tag("p", direction, " ", WORD_ERRORS, class_="small")),
        view.card(charts.pull_chart(words, "words", *HEIGHTS[model])),
    )
    return top, [beside(grid("stack", *cards), answers)]


def render_study(view: View) -> list[Any]:
    """In a scaling study."""
    study, model = view.study, view.study.manifest.kind
    everything = study.table("positions")
    rows, columns = everything[: study.counts.shape[0]], everything[study.counts.shape[0] :]
    row_kind, column_kind = f"{rows['kind'].iloc[0]}s", f"{columns['kind'].iloc[0]}s"
    tabs = {"rows": row_kind.capitalize(), "columns": column_kind.capitalize()} | (
        {"weights": "Distance and attention"} if model == "news" else {}
    )
    tab, buttons = view.choose("View", "tab", tabs)
    scale, scales = view.choose(
        "Scale", "scale", SCALES if model == "wordscores" and tab == "rows" else {"position": ""}
    )
    if tab == "rows":
        se = "se" if scale == "position" else f"{scale}_se"
        shown = [
            charts.dot_chart("positions", f"Where the {row_kind} stand", rows, scale, se),
            *[charts.distribution_chart(rows.assign(position=rows[scale]))]
            * (len(rows) > 20 or rows["group"].nunique() > 1),
        ]
    elif tab == "columns":
        shown = [charts.pull_chart(columns, column_kind, *HEIGHTS[model])]
        shown += [
            charts.dot_chart("column-positions", f"Where the {column_kind} stand", columns)
        ] * (row_kind == "users")
    else:
        shown = _weights(study, columns)
    descriptive = model == "news" and study.table("quantiles")["descriptive"].any()
    notes = " ".join([*study.manifest.notices, WORD_ERRORS * (row_kind == "texts")])
    lede = tag(
        "div",
        tag("h1", study.title),
        tag("span", f"{MODELS[model]}. {notes}", class_="small"),
        class_="lede",
    )
    download = tag(
        "a",
        "Download the tables",
        href=view.link("download/tables.xlsx"),
        download="tables.xlsx",
        class_="button small end",
    )
    search = text_field("Find a name", view.params.get("q", ""), type="search", data_param="q")
    detail = _detail(view, everything, rows if tab == "rows" else columns)
    return [
        embed(lede, descriptive and message("Keep in mind", DESCRIPTIVE, "caution")),
        controls(buttons, scales, search, download),
        beside(grid("stack", *map(view.card, shown)), detail),
    ]


def _weights(study: Study, outlets: pd.DataFrame) -> list[Any]:
    quantiles = study.table("quantiles")
    return [
        charts.quantile_chart(
            quantiles,
            "weight",
            "How much does distance put people off?",
            "Further below zero, a band of users shares distant outlets less.",
        ),
        charts.quantile_chart(
            quantiles,
            "attention",
            "Who shares most?",
            "Further right, a band of users shares more, whatever the outlet.",
        ),
        charts.dot_chart(
            "reputation",
            "Which outlets are shared beyond what closeness explains?",
            outlets,
            "reputation",
            "reputation_se",
            "Reputation",
        ),
    ]


def _detail(view: View, everything: pd.DataFrame, listed: pd.DataFrame) -> Markup:
    study, size = view.study, view.study.counts.shape[0]
    if (typed := view.params.get("q")) and "item" not in view.params:
        matches = everything[everything["name"].str.contains(typed, case=False, regex=False)]
        return side_card(
            "Matches",
            typed,
            tag("h2", f"{len(matches):,} names match"),
            _listing(matches.head(40), "count"),
        )
    item = view.number("item", int(listed["count"].idxmax()), 0, len(everything) - 1)
    record = everything.iloc[item]
    counts = (
        (study.counts[[item]] if item < size else study.counts[:, [item - size]]).toarray().ravel()
    )
    partners = (everything[size:] if item < size else everything[:size]).assign(here=counts)[
        counts > 0
    ]
    place = (
        "unscored"
        if pd.isna(record["position"])
        else f"position {record['position']:.3g}"
        + f" (standard error {record['se']:.2g})" * bool(pd.notna(record["se"]))
    )
    facts = [
        record["group"],
        place,
        *(f"{name} {record[name]:.3g}" for name in FACTS if pd.notna(record.get(name))),
    ]
    texts: Any = ()
    if item < size and study.has("texts"):
        own = study.table("texts", place=item)["text"].head(5)
        texts = tag(
            "div",
            (tag("blockquote", whole(shorten(text, 500), text)) for text in own),
            class_="quotes",
        )
    head = tag(
        "header",
        tag("h2", record["name"]),
        tag("p", " · ".join(filter(None, facts)), class_="reading"),
    )
    return side_card("Details", item, head, texts, _listing(partners.nlargest(15, "here"), "here"))


def _listing(found: pd.DataFrame, count: str) -> Markup:
    rows = (
        [
            tag("button", name, class_="link", data_go={"item": item}),
            "" if np.isnan(place) else f"{place:+.2f}",
            f"{times:,.0f}",
        ]
        for item, name, place, times in zip(
            found.index, found["name"], found["position"], found[count], strict=True
        )
    )
    return table("Names", ["Name", "Position", "Count"], rows, [1, 2])
