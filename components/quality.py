"""Which K, and are the topics good?"""

from typing import Any

import pandas as pd

from components import theme
from components.axes import axis, k_axis, upright
from components.chart import Chart
from components.point_labels import point_labels
from components.tables import Column
from components.text import safe, shorten
from components.theme import figure, side_line, side_marker
from components.traces import across_k, hover, picks
from precompute.prose.findings import STEADY
from precompute.prose.sentences import percent

TRADED = {"exclusivity": "Exclusivity", "coherence": "Coherence"}


def _by_k(curve: pd.DataFrame, column: str, family: str, name: str) -> dict[str, Any]:
    style = {"line": side_line(family), "marker": side_marker(family, size=6)}
    return across_k(curve, column, name, ".3f") | {"mode": "lines+markers"} | style


def heldout_chart(curves: pd.DataFrame, k: int, names: dict[str, str]) -> Chart:
    """One family's curve, with every K that is as good shaded, or the two sides' curves."""
    traces, notes, shapes = [], [], [upright(k)]
    single = curves["family"].nunique() == 1
    for family, curve in curves.groupby("family", sort=False):
        traces.append(_by_k(curve, "mean", str(family), names[str(family)]))
        best = curve[curve["best"]].iloc[0]
        note = {"x": best["k"], "y": best["mean"], "text": f"Best: {best['k']}", "ax": 0, "ay": -24}
        notes.append(note | {"arrowcolor": side_line(str(family))["color"], "arrowwidth": 1})
        shapes += [
            upright(near)
            | {
                "type": "rect",
                "x0": near - 0.5,
                "x1": near + 0.5,
                "fillcolor": theme.BAND,
                "line": {"width": 0},
            }
            for near in curve["k"][curve["near_best"] & single]
        ]
    return Chart(
        "heldout" if single else "heldout-sides",
        "How many topics do the answers support?"
        if single
        else "How many does each side need alone?",
        "Higher means better at guessing words hidden from the fit. "
        + (
            "Shaded numbers are as good as the best, within noise."
            if single
            else "Compare each curve's shape, not the two heights."
        ),
        "Held-out log likelihood per word.",
        figure(
            traces,
            xaxis=k_axis(curves["k"]),
            yaxis=axis("Held-out likelihood"),
            shapes=shapes,
            annotations=notes,
            showlegend=not single,
        ),
        curves,
        columns={
            "family": "Fitted to",
            "k": "Number of topics",
            "mean": Column("Held-out likelihood", "{:.3f}".format),
            "sd": "Spread of the splits",
            "best": "Best",
            "near_best": "As good as the best",
        },
    )


def steadiness_chart(topics: pd.DataFrame, k: int) -> Chart:
    """Every topic's overlap with its matches in the refits, and the mean at each K."""
    by_k = topics.groupby("k")["steadiness"]
    steady = (topics["steadiness"] >= STEADY).groupby(topics["k"]).sum()
    means = pd.DataFrame({"steadiness": by_k.mean(), "steady": steady}).reset_index()
    here = topics[topics["k"] == k]
    points = {
        "x": list(here["k"]),
        "y": list(here["steadiness"]),
        "mode": "markers",
        "name": f"Topics at K = {k}",
        "marker": {"size": 8, "color": theme.ACCENT},
        **picks("topic", here["topic"]),
        **hover(safe(f"{row.name}: {percent(row.steadiness)}") for row in here.itertuples()),
    }
    mean = across_k(means, "steadiness", "Mean topic", ".0%") | {"mode": "lines+markers"}
    return Chart(
        "steadiness",
        "Do the topics come back?",
        "How many of a topic's answers it shares with its match, when the model is fitted again "
        "to nine answers in ten. Under half, treat the topic as rough.",
        "Mean Jaccard overlap.",
        figure(
            [mean | {"line": {"color": theme.NEUTRAL}, "marker": {"size": 6}}, points],
            xaxis=k_axis(means["k"]),
            yaxis=axis("Overlap with refits", tickformat=".0%", range=[0, 1.03], dtick=0.25),
            shapes=[upright(k)],
        ),
        means,
        columns={
            "k": "Number of topics",
            "steadiness": Column("Mean overlap with refits", percent),
            "steady": "Topics that overlap by half or more",
        },
    )


def trade_off_chart(topics: pd.DataFrame, means: pd.DataFrame, selected: str) -> Chart:
    """The topics at one K, over the path that the mean topic takes as K grows."""
    path = {
        "x": list(means["coherence"]),
        "y": list(means["exclusivity"]),
        "mode": "lines",
        "line": {"color": theme.NEUTRAL, "width": 1, "dash": "dot"},
        "name": "Mean topic, as K grows",
        **hover(f"Mean at K = {k}" for k in means["k"]),
    }
    topics = topics.sort_values("topic", key=lambda codes: codes != selected, kind="stable")
    chosen = topics["topic"] == selected
    labels = [shorten(name, 26 if len(topics) <= 12 else 16) for name in topics["name"]]
    points = {
        "x": list(topics["coherence"]),
        "y": list(topics["exclusivity"]),
        "name": f"Topics at K = {len(topics)}",
        **point_labels(topics["coherence"], topics["exclusivity"], labels, (360, 200)),
        "marker": {"size": 10, "color": [theme.ACCENT if one else theme.NEUTRAL for one in chosen]},
        **picks("topic", topics["topic"]),
        **hover(map(safe, topics["name"])),
    }

    def span(column: str, pad: float) -> list[float]:
        low, high = topics[column].min(), topics[column].max()
        return [low - pad * (high - low) - 0.01, high + pad * (high - low) + 0.01]

    return Chart(
        "trade-off",
        "Are the topics distinct and coherent?",
        "Better topics lie to the top right: their words are their own, and are used together.",
        "Exclusivity (FREX) against semantic coherence.",
        figure(
            [points, path],
            xaxis=axis("Coherence", range=span("coherence", 0.2)),
            yaxis=axis("Exclusivity", range=span("exclusivity", 0.15)),
        ),
        topics[["topic", "name", "exclusivity", "coherence"]],
        columns={"topic": "Code", "name": "Topic", **TRADED},
    )


def score_chart(scores: pd.DataFrame, k: int, names: dict[str, str]) -> Chart:
    traces = [
        _by_k(curve, "score", str(family), names[str(family)])
        for family, curve in scores.groupby("family")
    ]
    return Chart(
        "quality-score",
        "Whose topics are the better ones?",
        "Above zero, a model's topics beat the usual trade-off. It compares the sides; it "
        "does not choose K.",
        "Quality score.",
        figure(
            traces,
            xaxis=k_axis(scores["k"]),
            yaxis=axis("Quality score", zeroline=True),
            shapes=[upright(k)],
        ),
        scores,
        columns={
            "family": "Fitted to",
            "k": "Number of topics",
            "score": "Quality score",
            **TRADED,
        },
    )
