"""The topics against the user's own labels."""

import pandas as pd

from components import theme
from components.axes import axis, rows_axis, rows_height
from components.chart import Chart
from components.theme import figure
from components.traces import dots, heat_map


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
        figure(traces, xaxis=axis("Score"), yaxis=rows_axis(labels)),
        scores,
        rows_height(len(labels)) + 90,
    )
