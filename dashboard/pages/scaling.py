"""The page of a scaling study: where each speaker, user or account stands."""

from typing import Any

import numpy as np
import pandas as pd

from components import positions as charts
from components.controls import address_id, text_field
from components.markup import Content, embed, tag
from components.positions import COUNTED, MODELS, WORD_ERRORS, drawn_error
from components.quotes import whole
from components.text import shorten
from components.widgets import go, message, table
from dashboard.page import Page, Section
from dashboard.pages.shared import beside, controls, grid, side_card
from dashboard.view import View
from precompute.explore.positions import shares_by_band
from precompute.scaling.wordscores import ERRORS
from precompute.study.reader import Study, remembered
from precompute.text.search import folded, matches

SCALES = {"position": "Raw score", "lbg": "Laver-Benoit-Garry", "mv": "Martin-Vanberg"}
MOST_MATCHES, MOST_PARTNERS = 40, 15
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
        title = f"Where the {row_kind} stand"
        shown = [charts.dot_chart("positions", title, rows, scale, ERRORS[scale])]
        if len(rows) > 20 or rows["group"].nunique() > 1:
            shown.append(charts.distribution_chart(rows.assign(position=rows[scale])))
    elif tab == "columns":
        shown = [charts.pull_chart(columns, column_kind, model)]
        if row_kind == "users":
            title = f"Where the {column_kind} stand"
            shown.append(charts.dot_chart("column-positions", title, columns))
    else:
        shown = _weights(study, rows, columns)
    descriptive = model == "news" and study.table("quantiles")["descriptive"].any()
    classical = row_kind == "texts" and drawn_error(rows, "se") == "se"
    notes = " ".join([*study.manifest.notices, WORD_ERRORS if classical else ""])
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
    search = text_field(
        "Find a name", view.params.get("q", ""), type="search", id=address_id("q", item=None)
    )
    detail = _detail(view, everything, rows if tab == "rows" else columns, scale)
    return [
        embed(lede, descriptive and message("Keep in mind", DESCRIPTIVE, "caution")),
        controls(buttons, scales, search, download),
        beside(grid("stack", *map(view.card, shown)), detail),
    ]


def _weights(study: Study, users: pd.DataFrame, outlets: pd.DataFrame) -> list[Any]:
    quantiles = study.table("quantiles")
    return [
        charts.quantile_chart(
            quantiles,
            "weight",
            "Weight of distance",
            "How much does distance put people off?",
            "Further below zero, a band of users shares distant outlets less.",
        ),
        charts.quantile_chart(
            shares_by_band(users, quantiles),
            "shares",
            "Links shared by the average user",
            "Who shares most?",
            "Further right, a band's users shared more links each.",
        ),
        charts.quantile_chart(
            quantiles,
            "attention",
            "Attention",
            "Who would share most from an outlet at their own position?",
            "Further right, the model expects more shares from a band, once distance and "
            "reputation are set aside. It is not a count.",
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


@remembered(1)
def _searchable_names(study: Study) -> pd.Series:
    return folded(study.table("positions")["name"])


def _matches(view: View, everything: pd.DataFrame, typed: str, scale: str) -> Content:
    """The last word may be unfinished."""
    named = everything[matches(_searchable_names(view.study), typed + "*" * typed[-1].isalnum())]
    count = "1 name matches" if len(named) == 1 else f"{len(named):,} names match"
    return side_card(
        "Matches",
        typed,
        tag("h2", count),
        len(named) > MOST_MATCHES
        and tag("p", f"The {MOST_MATCHES} with the largest counts.", class_="small"),
        len(named) > 0 and _listing(named.nlargest(MOST_MATCHES, "count"), "count", "Count", scale),
    )


def _detail(view: View, everything: pd.DataFrame, listed: pd.DataFrame, scale: str) -> Content:
    study, size = view.study, view.study.counts.shape[0]
    if (typed := view.params.get("q", "").strip()) and "item" not in view.params:
        return _matches(view, everything, typed, scale)
    item = view.number("item", int(listed["count"].idxmax()), 0, len(everything) - 1)
    record, is_row = everything.iloc[item], item < size
    scale = scale if is_row else "position"
    place = "unscored" if pd.isna(record[scale]) else f"position {record[scale]:.3g}"
    if pd.notna(error := record[drawn_error(everything.iloc[[item]], ERRORS[scale])]):
        place += f" (standard error {error:.2g})"
    facts = [
        record["group"],
        place,
        *(f"{name} {record[name]:.3g}" for name in FACTS if pd.notna(record.get(name))),
    ]
    texts = study.table("texts", place=item)["text"] if is_row and study.has("texts") else []
    quotes = (tag("blockquote", whole(shorten(text, 500), text)) for text in texts[:5])
    head = tag(
        "header",
        tag("h2", record["name"]),
        tag("p", " · ".join(filter(None, facts)), class_="reading"),
    )
    return side_card(
        "Details",
        item,
        head,
        len(texts) > 5 and tag("p", f"The first 5 of {len(texts):,} texts.", class_="small"),
        tag("div", quotes, class_="quotes"),
        _partners(study, everything, item, view.one_of("scale", SCALES)),
    )


def _partners(study: Study, everything: pd.DataFrame, item: int, scale: str) -> Content:
    """A text's words or a user's accounts, or the other way round."""
    size, model = study.counts.shape[0], study.manifest.kind
    counts = study.counts[[item]] if item < size else study.counts[:, [item - size]]
    others = everything[size:] if item < size else everything[:size]
    partners = others.assign(here=counts.toarray().ravel()).query("here > 0")
    kind = f"{others['kind'].iloc[0]}s"
    if model == "follow":  # each is one follow, so their own counts rank them
        column, heading = "count", "Followers" if item < size else "Follows"
        which = "with most followers" if item < size else "who follow most accounts"
    else:
        column, heading, which = "here", COUNTED[model], "with the largest counts"
    caption = f"Its {len(partners):,} {kind}"
    if len(partners) > MOST_PARTNERS:
        caption = f"Of its {len(partners):,} {kind}, the {MOST_PARTNERS} {which}"
    return [
        tag("h3", caption),
        _listing(partners.nlargest(MOST_PARTNERS, column), column, heading, scale),
    ]


def _listing(named: pd.DataFrame, count: str, heading: str, scale: str) -> Content:
    """Texts are on the chosen scale. Words have only their raw scores."""
    places = named.get(scale, named["position"]).fillna(named["position"])
    rows = (
        [go(name, item=item), "" if np.isnan(place) else f"{place:+.2f}", f"{times:,.0f}"]
        for item, name, place, times in zip(
            named.index, named["name"], places, named[count], strict=True
        )
    )
    return table("Names", ["Name", "Position", heading], rows, [1, 2])


PAGE = Page("positions", "Positions", render, Section.SEE, 0, has_k=False)
