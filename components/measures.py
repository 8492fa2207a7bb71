"""The measures of ideology: each against chance, and each across K."""

from typing import Any

import pandas as pd

from components import theme
from components.axes import axis, k_axis, rows_axis, upright
from components.chart import Chart
from components.tables import Column, Columns, p_value
from components.text import safe
from components.theme import figure
from components.traces import across_k, band, hover
from precompute.prose.ideology import WORDING, has_range, whisker
from precompute.prose.sentences import percent

HEIGHT = 240
CHANCE = "Range of chance"


def _signed(value: float) -> str:
    return f"{value:+z.4f}"


def _four_places(value: float) -> str:
    return f"{value:z.4f}"


def _gap(names: dict[str, str]) -> Column:
    return Column(f"{names['oppose']} minus {names['support']}", _signed)


def _curve_columns(names: dict[str, str]) -> Columns:
    sides = {side: Column(name, _four_places) for side, name in names.items()}
    spread = Column("Spread of the fits", _four_places)
    return {"k": "Number of topics", **sides, "difference": _gap(names), "sd": spread}


def verdict_chart(verdicts: pd.DataFrame, names: dict[str, str]) -> Chart:
    """Each tested mean, on a scale where its own range of chance runs from -1 to 1."""
    low, high = verdicts["chance_low"], verdicts["chance_high"]
    place = (2 * verdicts["difference"] - low - high) / (high - low)
    error = 2 * whisker(verdicts) / (high - low)
    beyond, reach = verdicts["beyond_chance"], max((place.abs() + error).max() * 1.1, 2.5)
    colours = [
        theme.COLOURS["oppose" if x > 0 else "support"] if clear else theme.NEUTRAL
        for x, clear in zip(place, beyond, strict=True)
    ]
    means = {
        "x": list(place),
        "y": list(range(len(place))),
        "mode": "markers",
        "marker": {"size": 11, "color": colours},
        "error_x": {"array": list(error), "color": theme.NEUTRAL, "thickness": 1.5, "width": 0},
        **hover(
            f"{row.finding}: {row.difference:+.2g}, against {row.chance_low:+.2g} to "
            f"{row.chance_high:+.2g} by chance"
            for row in verdicts.itertuples()
        ),
    }
    chance = upright(-1) | {"type": "rect", "x1": 1, "fillcolor": theme.BAND, "line": {"width": 0}}
    ends = [
        {"text": safe(text), "x": x, "xanchor": anchor, "xref": "paper", "y": 0, "yref": "paper"}
        | {"yanchor": "top", "showarrow": False}
        for text, x, anchor in (
            (f"← {names['support']}", 0, "left"),
            (f"{names['oppose']} →", 1, "right"),
        )
    ]
    labels = [WORDING[measure].name.capitalize() for measure in verdicts["measure"]]
    return Chart(
        "verdicts",
        "Which differences are more than chance?",
        "Grey is what shuffling gives. A difference counts if its dot and whisker are clear of it.",
        "",
        figure(
            [means],
            xaxis=axis("", range=[-reach, reach], showticklabels=False, showgrid=False),
            yaxis=rows_axis(labels),
            shapes=[chance],
            annotations=ends,
            showlegend=False,
            margin={"t": 10, "b": 30},
        ),
        verdicts,
        HEIGHT + 60,
        {
            "measure": Column("Measure", lambda measure: WORDING[measure].name.capitalize()),
            "finding": "Finding",
            "difference": _gap(names),
            "chance_low": Column("Chance, from", _signed),
            "chance_high": Column("Chance, to", _signed),
            "p": Column("p-value", p_value),
            "splits_agreeing": "Fits that agree",
            "splits": "Fits",
        },
    )


def _dots(fits: pd.DataFrame, column: str, colour: str) -> dict[str, Any]:
    """Each fit as a faint dot. Dots on one path draw far quicker than as many markers."""
    x = [value for k in fits["k"] for value in (k - 0.04, k + 0.04, None)]
    y = [value for one in fits[column].round(6) for value in (one, one, None)]
    line = {"color": colour, "width": 3, "simplify": False}
    return {
        "x": x,
        "y": y,
        "mode": "lines",
        "line": line,
        "opacity": 0.4,
        "name": "Single fits",
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _line(curve: pd.DataFrame, column: str, name: str, line: dict[str, Any]) -> dict[str, Any]:
    mode = "lines" if curve[column].count() > 1 else "markers"
    return across_k(curve, column, name, ".3g") | {"mode": mode, "line": line}


def _tested_mean(verdict: Any, k_scale: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The verdict's mean inside or outside its range, and the K axis with room for them."""
    left, right = k_scale["range"]
    step = (right - left) / 16
    place = right + 1.5 * step
    mean = {
        "x": [place],
        "y": [verdict.difference],
        "mode": "markers",
        "marker": {"color": theme.GREEN, "size": 10, "symbol": "diamond"},
        "showlegend": False,
        **hover([f"Mean at K = {verdict.k_from} to {verdict.k_to}: {verdict.difference:+.2g}"]),
    }
    ticks = k_scale["tickvals"][:: 1 + len(k_scale["tickvals"]) // 9]
    wider = {
        "range": [left, place + step],
        "tickvals": [*ticks, place],
        "ticktext": [*map(str, ticks), "Mean"],
        "tickangle": 0,
    }
    edges = [verdict.chance_low] * 2, [verdict.chance_high] * 2
    return [band([place - step / 2, place + step / 2], *edges, CHANCE), mean], k_scale | wider


def difference_chart(
    measure: str,
    curve: pd.DataFrame,
    fits: pd.DataFrame,
    k: int,
    names: dict[str, str],
    verdict: Any = None,
) -> Chart:
    """Oppose minus support in the model of both sides, with the measure's row of the verdicts."""
    traces: list[dict[str, Any]] = []
    k_scale = k_axis(curve["k"])
    if verdict and has_range(verdict):
        traces, k_scale = _tested_mean(verdict, k_scale)
    elif len(tested := curve.dropna(subset="chance_low")):  # format 1 has a range at each K
        traces = [band(tested["k"], tested["chance_low"], tested["chance_high"], CHANCE)]
    grey = " Grey is the range of chance." if traces else ""
    name = "Mean of the fits" if len(fits) > len(curve) else "The one fit"
    traces += [
        _dots(fits, "difference", theme.NEUTRAL),
        _line(curve, "difference", name, {"color": theme.GREEN, "width": 2.5}),
    ]
    return Chart(
        measure,
        WORDING[measure].question,
        f"Above zero, {names['oppose']}; below it, {names['support']}.{grey}",
        f"{WORDING[measure].name.capitalize()}.",
        figure(
            traces,
            xaxis=k_scale,
            yaxis=axis("Difference", zeroline=True, rangemode="tozero", automargin=False),
            shapes=_present_k(curve, k),
            showlegend=False,
            margin={"t": 10},
        ),
        curve,
        HEIGHT,
        _curve_columns(names),
    )


def _present_k(curve: pd.DataFrame, k: int) -> list[dict[str, Any]]:
    return [upright(k)] if curve["k"].min() <= k <= curve["k"].max() else []


def separate_chart(
    measure: str,
    curve: pd.DataFrame,
    fits: pd.DataFrame,
    k: int,
    names: dict[str, str],
    best: dict[str, int | None],
) -> Chart:
    """Each side's value in its own model, with its best K marked."""
    traces = []
    for side in best:
        traces += [
            _dots(fits, side, theme.COLOURS[side]),
            _line(curve, side, names[side], theme.side_line(side)),
        ]
        mark = _line(curve[curve["k"] == best[side]], side, "Best K", theme.side_line(side))
        traces.append(mark | {"marker": theme.side_marker(side, size=12), "showlegend": False})
    title, technical = WORDING[measure].question, WORDING[measure].name.capitalize()
    return Chart(
        measure,
        title,
        "The higher line. A large mark is a side's best K.",
        f"{technical}.",
        figure(
            traces,
            xaxis=k_axis(curve["k"]),
            yaxis=axis(technical, automargin=False),
            shapes=[upright(k)],
        ),
        curve.drop(columns=["chance_low", "chance_high"]),
        HEIGHT + 30,
        _curve_columns(names),
    )


def background_chart(check: pd.DataFrame, k: int, names: dict[str, str]) -> Chart:
    traces = [
        _line(
            own,
            column,
            f"{names[str(side)]}, {what}",
            theme.side_line(str(side)) | {"width": width},
        )
        for column, what, width in (
            ("beyond_variance", "paper's test", 2.5),
            ("beyond_scatter", "like for like", 1),
        )
        for side, own in check.groupby("side", sort=False)
    ]
    return Chart(
        "background-check",
        "Does background capture how people differ?",
        "How many pairs of people have backgrounds that predict answers further apart than two "
        "people of one background write (like for like).",
        "The paper's test compares the distance with Sigma's variance per dimension instead.",
        figure(
            traces,
            xaxis=k_axis(check["k"]),
            yaxis=axis("Share of pairs", tickformat=".0%", range=[-0.03, 1.03]),
            shapes=[upright(k)],
        ),
        check,
        HEIGHT + 70,
        {
            "k": "Number of topics",
            "side": "Side",
            "beyond_scatter": Column("Pairs further apart, like for like", percent),
            "beyond_variance": Column("By the paper's test", percent),
        },
    )
