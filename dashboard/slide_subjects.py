"""Which slides a view offers, judged by the charts that it has drawn."""

from typing import Any, NamedTuple

from components.chart import Chart
from components.slides.from_figure import can_redraw
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.crosstabs.table import banner_of
from precompute.prose.ideology import WORDING
from precompute.story import ideology
from precompute.story.outline import Subject
from precompute.study.notes import Banner


class Redrawn(NamedTuple):
    """A chart whose slide is its own figure, drawn again for a room."""

    reading: str = ""  # in place of the page's, which may speak of clicking and hovering
    at_one_k: bool = True
    about_topic: bool = False  # whether it is of the selected topic
    title: str = ""
    only_sides: bool = False  # whether its other marks are aids that only an analyst needs


POINTS = "Each point is one of a sample of the answers. Those with similar reasons lie close."
HELD_OUT = "Higher means better at guessing words that were hidden from the computer."
REDRAWN = {
    "map": Redrawn(POINTS),
    "segments": Redrawn(POINTS),
    "plane": Redrawn(
        "Each point is one of a sample of the answers.", about_topic=True, only_sides=True
    ),
    "correlations": Redrawn(
        "Above zero, two reasons tend to be given together; below it, apart.",
        title="The reasons that go together, or apart, most strongly",
    ),
    "heldout": Redrawn(HELD_OUT, at_one_k=False),
    "heldout-sides": Redrawn(HELD_OUT, at_one_k=False),
    **dict.fromkeys(WORDING, Redrawn(at_one_k=False)),  # until they have been tested
}


def subjects(view: View) -> dict[str, Subject]:
    """Each slide's subject, by its name in a menu. The first is the view's main one.

    A subject names its `coding` where that is not the view's: the tree is always of topics.
    """
    if view.own_study is None or not view.study.ks:
        return {}
    offered: dict[str, Subject] = {}
    combined = view.family == COMBINED
    if view.page == "crosstabs":
        banner = banner_of(view.study).model_dump_json()
        offered["This table"] = {"show": "crosstab", "banner": banner}
    elif view.page == "overview":
        offered["The largest reasons"] = {"show": "ranking"}
        if view.study.sided:
            offered["Where the sides differ most"] = {"show": "contrast"}
    elif view.page == "ideology" and view.study.has("verdicts"):
        offered["The verdicts, in plain words"] = {"show": "differ"}
    for chart in view.charts.values():
        if chart.id in WORDING and ideology.measure(view.study, chart.id):
            offered[chart.title] = {"show": "measure", "of": chart.id}
        elif chart.id in REDRAWN and can_redraw(chart.figure):
            offered[REDRAWN[chart.id].title or chart.title] = {"chart": chart.id}
        elif combined and (subject := _subject_of(view, chart)):
            offered[chart.title] = subject
    if view.page in ("", "topics") and combined:
        quotes = {"show": "quotes", "category": view.topic["topic"], "coding": f"topics-{view.k}"}
        if view.params.get("tab") == "compare":
            offered["These two topics"] = quotes | {"other": view.other_topic["topic"]}
        elif "tree" in view.charts:
            offered["The selected topic, with quotes"] = quotes
    return offered


def _subject_of(view: View, chart: Chart) -> Subject | None:
    row: dict[Any, Any] = chart.table.iloc[0].to_dict() if len(chart.table) else {}
    category, by, side = (row.get(name, "") for name in ("category", "covariate", "among"))
    of_topics = {"coding": f"topics-{view.k}"} if row.get("topic") else {}
    match chart.id:
        case "tree":
            return {"show": "tree", "coding": f"topics-{view.k}"}
        case "code-tree":
            return {"show": "ranking", "coding": "codes"}
        case "reasons":
            return {"show": "contrast", **of_topics}
        case "main-reasons":
            return {"show": "contrast", "measure": "main", **of_topics}
        case "support" | "support-rows" if by:
            return {"show": "who", "by": by}
        case "level-means" if category:
            adjusted = {"adjusted": "yes"} if row.get("adjusted") else {}
            return {"show": "group", "category": category, "by": by, "side": side} | adjusted
        case "crosstab" if by and not side:
            return {"show": "crosstab", "banner": Banner(groups=(by,), main=True).model_dump_json()}
        case "by-question":
            return {"show": "questions", "side": side}
        case "trend" if category:
            return {"show": "trend", "category": category}
    return None
