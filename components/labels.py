"""The topics against the user's own labels."""

import pandas as pd

from components import theme
from components.axes import axis, rows_axis, rows_height
from components.chart import Chart
from components.tables import Column
from components.theme import figure
from components.traces import dots, heat_map
from precompute.prose.sentences import percent

FEATURES = {"topics": "Topic shares", "pca": "PCA of the counts"}


def label_words_chart(table: pd.DataFrame) -> Chart:
    topics, labels = table.drop_duplicates("topic"), list(table["label"].unique())
    grid = table.pivot(index="topic", columns="label", values="correlation")
    grid = grid.loc[topics["topic"], labels]
    return Chart(
        "label-words",
        "Do the topics line up with your labels?",
        "Green: the answers with this label are the ones about this topic. Purple: they avoid it. "
        "A topic that matches a label has one strong green cell in its row.",
        "Correlation between the label and the topic's share.",
        heat_map(grid, list(topics["name"]), labels, ".2f", diverging=True),
        table,
        rows_height(len(topics)) + 90,
        {
            "name": "Topic",
            "label": "Your label",
            "correlation": Column("Correlation", "{:z.2f}".format),
            "part": Column("Part of the label's words", percent),
        },
    )


def label_prediction_chart(scores: pd.DataFrame) -> Chart:
    """At one K."""
    traces, labels = [], []
    for features, shift, marker in (
        ("topics", -0.12, {"color": theme.ACCENT}),
        ("pca", 0.12, {"symbol": "square"}),
    ):
        own = scores[scores["features"] == features].reset_index(drop=True)
        labels = [
            "All labels (accuracy)" if score == "accuracy" else f"{label} ({count:,})"
            for label, score, count in own[["label", "score", "answers"]].to_numpy()
        ]
        own = own.assign(low=own["mean"] - own["sd"], high=own["mean"] + own["sd"]).set_axis(
            own.index + shift
        )
        traces.append(
            dots(own, ("mean", "low", "high"), labels, ".2f", FEATURES[features], **marker)
        )
    return Chart(
        "label-prediction",
        "How well do the topics predict them?",
        "For a label, 0.5 is a coin toss and 1 is perfect. The comparison has as many "
        "dimensions as there are topics.",
        "AUC, five-fold cross-validation, ± one standard deviation.",
        figure(traces, xaxis=axis("Score"), yaxis=rows_axis(labels)),
        scores,
        rows_height(len(labels)) + 90,
        {
            "label": "Your label",
            "features": Column("Predicted from", FEATURES.__getitem__),
            "score": "Measure",
            "mean": Column("Score", "{:.2f}".format),
            "sd": Column("Standard deviation", "{:.2f}".format),
            "answers": "Answers",
        },
    )
