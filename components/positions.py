"""Scaling: who stands where, how groups spread, and what pulls each way."""

import numpy as np
import pandas as pd

from components import theme
from components.axes import axis, rows_axis, rows_height
from components.chart import Chart
from components.point_labels import point_labels
from components.tables import Column
from components.text import safe, shorten
from components.theme import figure
from components.traces import dots, hover, picks
from precompute.level import Z

NAMED_ROWS, MOST_DOTS, MOST_WORDS = 60, 400, 1000
INTERVAL: dict[str, Column | str] = {"low": "95% interval from", "high": "to"}


def drawn_error(table: pd.DataFrame, se: str) -> str:
    """The column of standard errors that intervals come from: the resampled, if there is one."""
    resampled = f"resampled_{se}"
    return resampled if resampled in table and table[resampled].notna().any() else se


def _with_intervals(table: pd.DataFrame, value: str, se: str) -> pd.DataFrame:
    se = drawn_error(table, se)
    return table.assign(low=table[value] - Z * table[se], high=table[value] + Z * table[se])


def _groups(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame, dict[str, str]]]:
    """The largest groups each get a colour and a shape; the rest share one."""
    column = table["group"] if "group" in table else pd.Series("", table.index)
    largest = column.value_counts().index[: len(theme.GROUP_COLOURS) - 1]
    grouped = table.groupby(column.where(column.isin(largest), "Others"))
    styles = zip(grouped, theme.GROUP_COLOURS, theme.GROUP_SYMBOLS, strict=False)
    return [
        (str(name), own, {"color": colour, "symbol": symbol})
        for (name, own), colour, symbol in styles
    ]


def dot_chart(
    id: str,
    title: str,
    table: pd.DataFrame,
    value: str = "position",
    se: str = "se",
    meaning: str = "Position",
) -> Chart:
    """A click puts the row's index in the address, as `item`."""
    ranked = (
        _with_intervals(table.dropna(subset=value), value, se)
        .sort_values(value)
        .reset_index(names="item")
    )
    shown = ranked.iloc[
        np.unique(np.linspace(0, len(ranked) - 1, min(len(ranked), MOST_DOTS)).astype(int))
    ].reset_index(drop=True)
    named = len(shown) <= NAMED_ROWS
    traces = [
        dots(own, (value, "low", "high"), own["name"], ".3g", name, size=9 if named else 4, **style)
        | picks("item", own["item"])
        for name, own, style in _groups(shown)
    ]
    for trace in traces if not named else ():
        trace["error_x"]["thickness"] = 0.6
    rows = rows_axis(list(shown["name"])) if named else {"visible": False, "autorange": "reversed"}
    thinned = (
        f" It shows {len(shown)} of {len(ranked):,}, evenly by rank."
        if len(shown) < len(ranked)
        else ""
    )
    return Chart(
        id,
        title,
        "Dots are estimates and lines 95% intervals. "
        f"{'Click one for more.' if named else 'Hover for a name, or click for more.'}{thinned}",
        "",
        figure(
            traces,
            xaxis=axis(meaning, zeroline=True),
            yaxis=rows,
            legend={"itemsizing": "constant"},
        ),
        _with_intervals(table, value, se).dropna(axis=1, how="all"),
        rows_height(len(shown)) if named else 480,
        {"name": "Name", "answers": "Answers", value: meaning} | INTERVAL,
    )


def distribution_chart(table: pd.DataFrame) -> Chart:
    table = table.dropna(subset="position")
    groups = _groups(table)
    traces = [
        {
            "type": "violin" if len(own) >= 20 else "box",
            "x": own["position"].sort_values().iloc[:: 1 + len(own) // 2000].round(3).tolist(),
            "y0": place,
            "orientation": "h",
            "line": {"color": style["color"], "width": 1.5},
            "hoverinfo": "skip",
        }
        | (
            {"points": False, "spanmode": "hard", "box": {"visible": True}}
            if len(own) >= 20
            else {"boxpoints": "all", "pointpos": 0, "jitter": 0}
        )
        for place, (_, own, style) in enumerate(groups)
    ]
    labels = [f"{name or 'All'} ({len(own):,})" for name, own, _ in groups]
    return Chart(
        "distributions",
        "How each group spreads",
        "The box holds the middle half of a group, and its line the median.",
        "",
        figure(
            traces,
            xaxis=axis("Position", zeroline=True),
            yaxis=rows_axis(labels),
            showlegend=False,
            margin={"t": 10},
        ),
        table.groupby("group")["position"].describe().reset_index(),
        130 + 70 * len(groups),
        {"group": "Group", "count": "Members", "min": "Lowest", "25%": "First quarter up to"}
        | {"50%": "Median", "75%": "Last quarter from", "max": "Highest"},
    )


def pull_chart(features: pd.DataFrame, what: str, model: str) -> Chart:
    """Words or accounts by position and by count. Those that pull hardest are named."""
    across = "Weight" if model == "wordfish" else "Position"
    shown = features[features["count"] > 0].dropna(subset="position").nlargest(MOST_WORDS, "count")
    offset = shown["position"] - shown["position"].median()
    pull = (offset.abs() * np.sqrt(shown["count"])).groupby(offset > 0).rank(ascending=False)
    shown = shown.loc[pull.sort_values().index]  # the two sides take turns
    labels = [shorten(name, 20) for name in shown["name"][:36]]
    spread = shown["count"].max() / shown["count"].min()
    named, rest = shown[: len(labels)], shown[len(labels) :]
    placed = point_labels(shown["position"], np.log10(shown["count"]), labels, (520, 300))
    traces = [
        {
            "x": own["position"].round(3).tolist(),
            "y": own["count"].round(3).tolist(),
            "mode": "markers",
            "marker": marker,
            **hover(map(safe, own["name"])),
            **picks("item", own.index),
            **text,
        }
        for own, marker, text in (
            (rest, {"size": 4, "opacity": 0.35, "color": theme.NEUTRAL}, {}),
            (named, {"size": 6, "color": theme.ACCENT}, placed),
        )
    ]
    return Chart(
        "pull",
        f"The {what} that pull each way",
        "Those far to one side mark that side; those higher up are commoner."
        + f" The {MOST_WORDS:,} commonest are drawn." * (len(shown) == MOST_WORDS),
        "",
        figure(
            traces,
            xaxis=axis(across, zeroline=True),
            yaxis=axis(
                COUNTED[model], type="log", dtick="D2" if spread < 100 else 1, tickformat=",~f"
            ),
            showlegend=False,
            margin={"t": 20, "r": 50},
        ),
        features.dropna(axis=1, how="all").sort_values("count", ascending=False),
        460,
        {"name": "Name", "position": across, "count": COUNTED[model]},
    )


def quantile_chart(
    quantiles: pd.DataFrame, column: str, meaning: str, title: str, reading: str
) -> Chart:
    table = _with_intervals(quantiles, column, f"{column}_se")
    labels = [
        f"{low:+.2f} to {high:+.2f} ({users:,})"
        for low, high, users in zip(table["lowest"], table["highest"], table["users"], strict=True)
    ]
    drawn = figure(
        [dots(table, (column, "low", "high"), labels, ".2f")],
        xaxis=axis(meaning, zeroline=True),
        yaxis=rows_axis(labels) | axis("Users, left to right"),
        margin={"t": 10},
    )
    return Chart(
        column,
        title,
        reading,
        "95% intervals, clustered by user.",
        drawn,
        table,
        rows_height(len(table)),
        {"lowest": "Positions from", "highest": "to", "users": "Users", column: meaning} | INTERVAL,
    )


MODELS = {
    "wordscores": "Wordscores",
    "wordfish": "Wordfish",
    "follow": "The following model",
    "news": "The news-sharing model",
}

# What the count of a word, an account or an outlet is.
COUNTED = {"wordscores": "Uses", "wordfish": "Uses", "follow": "Followers", "news": "Times shared"}

WORD_ERRORS = (
    "With no sentences to resample, the intervals treat words as independent, so they are too "
    "narrow for real text."
)
