"""The page of a scaling study: where each speaker, user or account stands."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from components import positions as charts
from components.markup import embed, tag
from components.positions import HEIGHTS, MODELS, WORD_ERRORS
from components.quotes import whole
from components.text import shorten
from components.widgets import message, table, text_field
from dashboard.pages.shared import beside, controls, grid, side_card
from dashboard.view import View
from precompute.study.reader import Study

SCALES = {"position": "Raw score", "lbg": "Laver-Benoit-Garry", "mv": "Martin-Vanberg"}
FACTS = "coverage", "reference", "interest", "popularity", "reputation", "quantile"
DESCRIPTIVE = (
    "Positions were estimated from these same counts, so the weight of distance is descriptive: "
    "it is no test of whether distance matters."
)


def render(view: View) -> list[Any]:
    study, model = view.study, view.study.manifest.kind
    everything = study.table("positions")
    rows, columns = everything[: study.counts.shape[0]], everything[study.counts.shape[0] :]
    row_kind, column_kind = f"{rows['kind'].iloc[0]}s", f"{columns['kind'].iloc[0]}s"
    tabs = {"rows": row_kind.capitalize(), "columns": column_kind.capitalize()}
    if model == "news":
        tabs["weights"] = "Distance and attention"
    tab, buttons = view.choose("View", "tab", tabs)
    scale, scales = view.choose(
        "Scale", "scale", SCALES if model == "wordscores" and tab == "rows" else {"position": ""}
    )
    if tab == "rows":
        se = "se" if scale == "position" else f"{scale}_se"
        shown = [charts.dot_chart("positions", f"Where the {row_kind} stand", rows, scale, se)]
        if len(rows) > 20 or rows["group"].nunique() > 1:
            shown.append(charts.distribution_chart(rows.assign(position=rows[scale])))
    elif tab == "columns":
        shown = [charts.pull_chart(columns, column_kind, *HEIGHTS[model])]
        if row_kind == "users":
            title = f"Where the {column_kind} stand"
            shown.append(charts.dot_chart("column-positions", title, columns))
    else:
        shown = _weights(study, columns)
    descriptive = model == "news" and study.table("quantiles")["descriptive"].any()
    notes = " ".join([*study.manifest.notices, WORD_ERRORS if row_kind == "texts" else ""])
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
    place = "unscored" if pd.isna(record["position"]) else f"position {record['position']:.3g}"
    if pd.notna(record["se"]):
        place += f" (standard error {record['se']:.2g})"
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
