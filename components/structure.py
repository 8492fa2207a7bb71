"""Topic correlations, rank-abundance curves, word senses and the check against existing labels."""

from typing import Any

import numpy as np
import pandas as pd

from components import theme
from components.chart import Chart
from components.intervals import dots, heat_map, picks, rows_height
from components.theme import axis, figure, hover, safe

STRENGTHS = (0.01, 0.1, 1.0), (0.1, 0.25, 2.5), (0.25, 1.01, 5.0)  # from, to, and the line's width


def correlation_charts(pairs: pd.DataFrame, topics: pd.DataFrame, selected: str) -> list[Chart]:
    codes, names = list(topics["topic"]), list(topics["name"])
    grid = pairs.pivot(index="topic", columns="other", values="correlation").loc[codes, codes]
    grid = grid.mask(np.eye(len(codes), dtype=bool))
    technical = "Correlations of topic mixtures."
    reading = (
        "Green pairs come together, purple ones apart. Mixtures sum to one, so most are "
        "slightly negative."
    )
    heat = Chart(
        "correlations",
        "Every pair of topics",
        reading,
        technical,
        heat_map(grid, names, names, "+.2f", True),
        pairs,
        500,
    )
    reading = (
        "A line joins topics that the same people tend to use; thicker is stronger (over 0.01, "
        "0.1 and 0.25)."
    )
    return [
        Chart(
            "network",
            "Which topics go together?",
            reading,
            technical,
            _network(grid.to_numpy(), topics, selected),
            pairs,
            500,
        ),
        heat,
    ]


def _network(correlations: np.ndarray, topics: pd.DataFrame, selected: str) -> theme.Figure:
    """Topics stand on an arc in tree order, so that every name has a line of its own."""
    y = np.arange(len(topics))
    links = []
    for low, high, width in STRENGTHS:
        path: dict[str, list[Any]] = {"x": [], "y": []}
        turn = np.linspace(0, np.pi, 16)
        for i, j in zip(
            *np.nonzero(np.triu((correlations > low) & (correlations <= high))), strict=True
        ):
            path["x"] += [*(np.sin(turn) * ((j - i) / len(y)) ** 0.7).round(3), None]
            path["y"] += [*((i + j) / 2 - np.cos(turn) * (j - i) / 2).round(3), None]
        links.append(
            path
            | {
                "mode": "lines",
                "line": {"color": "rgba(23,128,109,0.55)", "width": width, "shape": "spline"},
                "hoverinfo": "skip",
            }
        )
    colours = [theme.ACCENT if code == selected else theme.NEUTRAL for code in topics["topic"]]
    marker = {
        "size": list(6 + 36 * np.sqrt(topics["prevalence"])),
        "color": colours,
        "opacity": 1,
        "line": {"width": 0},
    }
    nodes = {
        "x": [0] * len(y),
        "y": y.tolist(),
        "mode": "markers",
        "marker": marker,
        **hover(map(safe, topics["name"])),
        **picks("topic", topics["topic"]),
    }
    return figure(
        [*links, nodes],
        xaxis={"visible": False, "range": [-0.08, 1.02]},
        yaxis=theme.rows_axis(list(topics["name"]), 30) | {"showgrid": False},
        showlegend=False,
        margin={"t": 10, "b": 10},
    )


def _bundle(
    table: pd.DataFrame, by: str, value: str, chosen: str, names: tuple[str, str]
) -> list[dict[str, Any]]:
    """Faint lines by rank, and the chosen one in colour."""
    faint: dict[str, list[Any]] = {"x": [], "y": []}
    for _, line in table[table[by] != chosen].groupby(by):
        faint["x"] += [*line["rank"], None]
        faint["y"] += [*line[value], None]
    own = table[table[by] == chosen]
    return [
        faint
        | {
            "mode": "lines",
            "line": {"color": "rgba(134,140,150,0.5)", "width": 1},
            "name": names[1],
            "hoverinfo": "skip",
        },
        {
            "x": list(own["rank"]),
            "y": list(own[value]),
            "mode": "lines",
            "line": {"color": theme.ACCENT, "width": 3},
            "name": safe(names[0]),
            "hoverinfo": "x+y",
        },
    ]


def topic_abundance_chart(table: pd.DataFrame, topic: pd.Series) -> Chart:
    return Chart(
        "topic-abundance",
        "How many words carry a topic?",
        "A steep line is a topic of a few words; a flat one spreads over many.",
        "Rank-abundance of words.",
        figure(
            _bundle(table, "topic", "probability", topic["topic"], (topic["name"], "Other topics")),
            xaxis=axis("Rank of the word", type="log", dtick=1),
            yaxis=axis("Probability", type="log", range=[-5, 0], dtick=1, tickformat="~%"),
        ),
        table,
        420,
    )


def document_abundance_chart(table: pd.DataFrame) -> Chart:
    return Chart(
        "document-abundance",
        "How many topics carry an answer?",
        "An answer's largest share, its second largest, and so on.",
        "Rank-abundance of topics.",
        figure(
            _bundle(table, "answer", "share", "mean", ("Mean of all answers", "A few at random")),
            xaxis=axis("Rank of the topic", tickformat="d"),
            yaxis=axis("Share", tickformat=".0%"),
        ),
        table,
        420,
    )


def shares_chart(id: str, title: str, reading: str, table: pd.DataFrame, column: str) -> Chart:
    """A bar for each topic."""
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": list(table[column]),
        "y": list(range(len(table))),
        **picks("topic", table["topic"]),
        **hover(f"{share:.1%}" for share in table[column]),
    }
    drawn = figure(
        [trace],
        xaxis=axis("", tickformat=".0%"),
        yaxis=theme.rows_axis(list(table["name"])),
        margin={"t": 10},
        bargap=0.35,
    )
    return Chart(id, title, reading, "", drawn, table, 80 + 30 * max(len(table), 3))


def label_words_chart(table: pd.DataFrame) -> Chart:
    topics, labels = table.drop_duplicates("topic"), list(table["label"].unique())
    grid = table.pivot(index="topic", columns="label", values="words").loc[topics["topic"], labels]
    return Chart(
        "label-words",
        "Do the topics line up with your labels?",
        "Darker cells hold more words. A topic that matches a label has one dark cell in its row.",
        "Expected word counts.",
        heat_map(grid, list(topics["name"]), labels, ",.0f"),
        table,
        rows_height(len(topics)) + 90,
    )


def label_prediction_chart(scores: pd.DataFrame) -> Chart:
    """At one K."""
    traces, labels = [], []
    for features, name, shift, marker in (
        ("topics", "Topic shares", -0.12, {"color": theme.ACCENT}),
        ("pca", "PCA of the counts", 0.12, {"symbol": "square"}),
    ):
        own = scores[scores["features"] == features].reset_index(drop=True)
        labels = [
            "All labels (accuracy)" if score == "accuracy" else f"{label} ({count:,})"
            for label, score, count in own[["label", "score", "answers"]].to_numpy()
        ]
        own = own.assign(low=own["mean"] - own["sd"], high=own["mean"] + own["sd"]).set_axis(
            own.index + shift
        )
        traces.append(dots(own, ("mean", "low", "high"), labels, ".2f", name, **marker))
    return Chart(
        "label-prediction",
        "How well do the topics predict them?",
        "For a label, 0.5 is a coin toss and 1 is perfect. The comparison has as many "
        "dimensions as there are topics.",
        "AUC, five-fold cross-validation, ± one standard deviation.",
        figure(traces, xaxis=axis("Score"), yaxis=theme.rows_axis(labels)),
        scores,
        rows_height(len(labels)) + 90,
    )
