"""The Map page: answers as points, their density and segments, and how well they predict a side."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from components import maps as charts
from components.accuracy import topic_accuracy_chart
from components.markup import Content, embed, tag
from components.quotes import quote_list
from components.text import wrapped
from components.widgets import go, message, side_mark, table
from dashboard.page import Page, Section
from dashboard.pages.answer_list import answer_list, lists
from dashboard.pages.shared import beside, controls, not_ready, side_card
from dashboard.view import View
from precompute.coding.records import records
from precompute.explore import maps, quotes, segments
from precompute.prose.sentences import percent
from precompute.study.reader import Study, remembered
from precompute.withheld import Analysis

MOST_POINTS = 4000
MOST_CORNERS = 100


def render(view: View) -> list[Any]:
    tabs = {
        "answers": "Answers",
        "density": "Density",
        "plane": "Two topics",
        "segments": "Segments",
    }
    if view.sides:
        tabs["prediction"] = "Prediction"
    tab, buttons = view.choose("View", "tab", tabs)
    extra, content = {
        "answers": _answers,
        "density": _density,
        "plane": _plane,
        "segments": _segments,
        "prediction": _prediction,
    }[tab](view)
    warning = Markup()
    if (name := view.study.manifest.stance_covariate) and tab != "prediction":
        text = (
            f"The covariate “{name}” tells the model each respondent's side, so the sides would "
            "separate here whatever they wrote."
        )
        warning = message("This separation is built in", text, "caution")
    return [controls(buttons, extra), embed(warning), content]


@remembered(4)
def _hover_texts(study: Study, positions: tuple[int, ...], hidden: tuple[str, ...]) -> list[str]:
    return [wrapped(text) or "(no text)" for text in quotes.texts_at(study, positions, hidden)]


def drawable(view: View, points: pd.DataFrame) -> pd.DataFrame:
    """As many of the points as a browser draws quickly, each with its `hover` text."""
    points = maps.thinned(points, MOST_POINTS)
    hover = _hover_texts(view.study, tuple(points["position"]), view.study.notes.hidden)
    return points.assign(hover=hover)


def _table(points: pd.DataFrame) -> pd.DataFrame:
    return points.assign(row=points["position"] + 1)[["row", "side", "x", "y"]]


def principal_axes(view: View) -> tuple[np.ndarray, list[tuple[str, str]]]:
    """What each axis explains, and the topics that pull hardest toward its two ends."""
    plane, names = view.study.model(view.k).projection, view.topics.set_index("index")["name"]
    return plane.explained, [(names[axis.argmin()], names[axis.argmax()]) for axis in plane.axes.T]


def _polygon(view: View) -> np.ndarray | None:
    try:
        corners = np.array(view.params["lasso"].split("_")[: 2 * MOST_CORNERS], float).reshape(
            -1, 2
        )
    except (KeyError, ValueError):
        return None
    return corners if np.isfinite(corners).all() else None


def _points(view: View) -> pd.DataFrame:
    """Every answer that has a place on the present tab's plane, of the group that is shown."""
    if view.params.get("tab") == "plane":
        pair = int(view.topic["index"]), int(view.other_topic["index"])
        points = maps.topic_points(view.study, view.k, *pair)
    else:
        points = maps.principal_points(view.study, view.k)
    shown = points[points["side"] == view.params.get("side")]
    return shown if len(shown) else points


def _side_choice(view: View) -> Content:
    groups = view.sides if view.params.get("tab") == "plane" else view.groups
    present = {side: name for side, name in groups.items() if side in view.study.stances}
    return view.sides and view.choose("Show", "side", {"all": "Everyone", **present})[1]


@lists("map")
def lassoed(view: View) -> np.ndarray:
    """The answers inside the lasso, and first those that are drawn."""
    points, polygon = _points(view), _polygon(view)
    if polygon is None:
        return np.array([], int)
    caught = maps.inside(points, polygon)["position"]
    drawn = caught.isin(maps.thinned(points, MOST_POINTS)["position"])
    return np.concatenate([caught[drawn], caught[~drawn]])


def _lasso_panel(view: View, drawn: pd.DataFrame, otherwise: list[Content]) -> Content:
    """The answers in the lasso, or `otherwise` while there is none."""
    if _polygon(view) is None:
        return side_card("Answers", "", otherwise)
    positions = lassoed(view)
    points = int(drawn["position"].isin(positions).sum())
    unseen = len(positions) > points and (
        f"The map draws a sample: {len(positions) - points:,} more lie there, and are listed "
        "after them. "
    )
    heading = tag(
        "header",
        tag("h2", f"{points:,} {'answer' if points == 1 else 'answers'} in the lasso"),
        tag("p", unseen, go("Clear the lasso", lasso=None), class_="reading"),
    )
    about = view.params["lasso"], view.params.get("offset")
    return side_card("Answers in the lasso", about, heading, answer_list(view, positions))


def _top(view: View, topic: pd.Series, count: int) -> list[quotes.Quote]:
    return quotes.responses(view.study, view.k, topic["index"], count=count)


def _answers(view: View) -> tuple[Any, Any]:
    points = _points(view)
    drawn = drawable(view, points)
    chart = charts.map_chart(
        drawn, _table(points), *principal_axes(view), view.groups, _polygon(view)
    )
    hint = [
        tag(
            "header",
            tag("h2", "Read a region"),
            tag("p", "Draw around points on the map to list their answers here.", class_="reading"),
        ),
        tag("h3", f"Meanwhile, the top answers for “{view.topic['name']}”"),
        view.quotes(_top(view, view.topic, 4), with_sides=True),
    ]
    return _side_choice(view), beside(view.card(chart), _lasso_panel(view, drawn, hint))


def _density(view: View) -> tuple[Any, Any]:
    grid = maps.density(maps.principal_points(view.study, view.k)[: len(view.study.kept)])
    return "", view.card(charts.density_chart(grid, *principal_axes(view), view.groups))


def _plane(view: View) -> tuple[Any, Any]:
    study, pair = view.study, (view.topic, view.other_topic)
    first, second = (int(topic["index"]) for topic in pair)
    points = _points(view)
    drawn = drawable(view, points)
    withheld = study.why_not(Analysis.STANCE_PREDICTION)
    boundary = None if withheld else maps.boundary(study, view.k, first, second)
    tops = [_top(view, topic, 1) for topic in pair]
    examples = points[points["position"].isin([quote.position for top in tops for quote in top])]
    chart = charts.plane_chart(
        drawn,
        _table(points),
        (pair[0]["name"], pair[1]["name"]),
        boundary,
        examples.assign(hover=_hover_texts(study, tuple(examples["position"]), study.notes.hidden)),
        view.groups,
        _polygon(view),
    )
    listing = [tag("h2", "A top answer for each")] + [
        tag("div", tag("h3", topic["name"]), view.quotes(top, with_sides=True))
        for topic, top in zip(pair, tops, strict=True)
    ]
    note = (
        view.sides
        and withheld
        and tag("p", f"No dividing line is drawn. {withheld}", class_="small")
    )
    selects = [
        view.topic_select("Across", "topic", pair[0]),
        view.topic_select("Up", "other", pair[1]),
    ]
    return [selects, _side_choice(view)], beside(
        view.card(chart, note), _lasso_panel(view, drawn, listing)
    )


def _segments(view: View) -> tuple[Any, Any]:
    study, k = view.study, view.k
    if not study.has("segments"):
        return "", embed(not_ready(view, Analysis.SHARES, "The segmentation"))
    groups, fitted = segments.segments(study, k), segments.membership(study, k)
    points = maps.principal_points(study, k)[: len(fitted)].assign(segment=fitted)
    listing = []
    for one in groups.itertuples():
        split = (
            f", {percent(one.oppose_share)} of them {view.sides['oppose']}" if view.sides else ""
        )
        heading = tag("h3", f"Segment {one.segment}: {percent(one.size)} of respondents{split}")
        listing.append(
            [
                heading,
                tag("p", one.topics, class_="small"),
                quote_list(segments.typical(study, k, one.segment, 2), view.sides and view.groups),
            ]
        )
    chart = charts.segments_chart(drawable(view, points), groups, *principal_axes(view))
    return "", beside(
        view.card(chart),
        side_card("Segments", k, tag("h2", "Each segment, with typical answers"), listing),
    )


def _prediction(view: View) -> tuple[Any, Any]:
    if not view.study.has("accuracy"):
        return "", embed(not_ready(view, Analysis.STANCE_PREDICTION, "Prediction of the stance"))
    effects = view.study.table("predictive_topics", k=view.k)
    names = dict(zip(view.topics["index"], view.topics["name"], strict=True))
    marks = {side: side_mark(side, name) for side, name in view.sides.items()}
    rows = (
        [names[row["index"]], marks["oppose" if row["effect"] > 0 else "support"]]
        for row in sorted(records(effects), key=lambda row: -abs(row["effect"]))
    )
    ranking = side_card(
        "Best topics",
        "",
        tag("h2", "The best topics, in order"),
        table("Topics by predictive weight", ["Topic", "Points to"], rows),
    )
    return "", beside(
        view.card(topic_accuracy_chart(view.study.table("accuracy"), view.k)), ranking
    )


PAGE = Page("map", "Map", render, Section.SEE, order=30)
