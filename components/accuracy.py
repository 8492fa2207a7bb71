"""How well words and topics predict the stance, always beside the baselines."""

from typing import Any

import pandas as pd

from components import theme
from components.axes import FULL_HEIGHT, axis
from components.chart import Chart
from components.tables import Column, Columns
from components.theme import figure
from components.traces import band, broken_line, hover

BASELINES = {
    "majority": ("Always the larger side", "dot"),
    "covariates": ("Background alone", "dash"),
    "words": ("All words", "dashdot"),
}
FEATURES = {kind: name for kind, (name, _) in BASELINES.items()} | {"words": "Words"}
COLUMNS: Columns = {
    "features": Column("Judged by", lambda kind: FEATURES.get(kind, "Topics")),
    "k": "Number of topics",
    "n": "Best ones used",
    "mean": Column("Placed correctly", "{:.1%}".format),
    "sd": Column("Give or take", lambda sd: f"{100 * sd:.1f} points"),
}
TECHNICAL = "Logistic regression over 20 random 2:1 splits; the band is one standard deviation."


def _baselines(accuracy: pd.DataFrame, last: int) -> list[dict[str, Any]]:
    scores = accuracy.groupby("features")["mean"].last()
    return [
        {
            "x": [1, max(last, 2)],
            "y": [scores[kind]] * 2,
            "mode": "lines",
            "line": {"color": theme.NEUTRAL, "dash": dash, "width": 1.5},
            "name": f"{name}: {scores[kind]:.0%}",
            "hoverinfo": "skip",
        }
        for kind, (name, dash) in BASELINES.items()
        if kind in scores
    ]


def _curve(curve: pd.DataFrame, name: str, what: str) -> list[dict[str, Any]]:
    line = {
        "x": list(curve["n"]),
        "y": list(curve["mean"]),
        "mode": "lines+markers",
        "line": {"color": theme.ACCENT, "width": 2.5},
        "name": name,
        **hover(
            f"Best {n:,} {what}: {mean:.1%}"
            for n, mean in zip(curve["n"], curve["mean"], strict=True)
        ),
    }
    return [
        band(
            curve["n"],
            curve["mean"] - curve["sd"],
            curve["mean"] + curve["sd"],
            "",
            theme.ACCENT_BAND,
        ),
        line,
    ]


def topic_accuracy_chart(accuracy: pd.DataFrame, k: int) -> Chart:
    topics = accuracy[accuracy["features"] == "topics"]
    others = topics[topics["k"] != k]
    faint: dict[str, Any] = {
        "x": broken_line(others, "k", "n"),
        "y": broken_line(others, "k", "mean"),
        "customdata": broken_line(others, "k", "k"),
        "mode": "lines",
        "line": {"color": theme.BAND, "width": 1.2},
        "name": "Other K",
        "meta": {"param": "k"},
    }
    faint |= hover(f"K = {other}" for other in faint["customdata"])
    own = topics[topics["k"] == k]
    traces = [
        *_curve(own, f"Topics at K = {k}: {own['mean'].iloc[-1]:.0%}", "topics"),
        *_baselines(accuracy, topics["n"].max()),
        faint,
    ]
    return Chart(
        "topic-accuracy",
        "How well do topics tell a respondent's side?",
        "The share of unseen respondents placed on the right side. These topic mixtures draw on "
        "people's background as well as their words.",
        TECHNICAL,
        figure(
            traces,
            xaxis=axis("Number of best topics used", tickformat="d"),
            yaxis=axis("Placed correctly", tickformat=".0%"),
        ),
        accuracy[(accuracy["features"] != "words") | ~accuracy.duplicated("features", keep="last")],
        FULL_HEIGHT,
        COLUMNS,
    )


def word_accuracy_chart(accuracy: pd.DataFrame) -> Chart:
    words = accuracy[accuracy["features"] == "words"]
    traces = [*_curve(words, "Best words", "words"), *_baselines(accuracy, words["n"].max())]
    return Chart(
        "word-accuracy",
        "How well do words tell a respondent's side?",
        "The share of unseen respondents placed on the right side, using only the best few words.",
        TECHNICAL,
        figure(
            traces,
            xaxis=axis("Number of best words used", type="log", tickvals=list(words["n"])),
            yaxis=axis("Placed correctly", tickformat=".0%"),
        ),
        accuracy[accuracy["features"] != "topics"].drop(columns="k"),
        columns=COLUMNS,
    )
