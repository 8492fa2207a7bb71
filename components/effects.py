"""A coding's percentages by group: level means, contrasts, curves and the grid of all of them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from components import theme
from components.axes import axis, rows_axis, rows_height, topics_height
from components.chart import Chart
from components.tables import Column, Columns, p_value, points
from components.text import marked, safe, shorten_apart, wrapped
from components.theme import figure
from components.traces import curve, dots, heat_map, picks
from precompute import limits
from precompute.coding import Coding
from precompute.prose.sentences import percent

CLEAR = "★ marks a clear difference: unlikely to be chance, and one figure at least a fifth larger."
MOST_LABELLED_CELLS = 400
MOST_TWO_LINE_ROWS = 11


def interval_columns(low: str = "low", high: str = "high") -> Columns:
    return {low: Column("Interval from", percent), high: Column("to", percent)}


def category_picks(coding: Coding, table: pd.DataFrame) -> dict[str, object]:
    """Makes a click on a row's point select its category."""
    parameter = "topic" if coding.kind == "topics" else "category"
    return picks(parameter, table[parameter])


def category_axis(names: Iterable[str], starred: Iterable[bool] = ()) -> dict[str, object]:
    """A row for each category. A name may be a sentence, so it gets two lines where they fit."""
    names = list(names)
    roomy = len(names) <= MOST_TWO_LINE_ROWS
    short = shorten_apart(names, 60 if roomy else 36)
    ticks = [wrapped(name, 34, 3) if roomy else safe(name) for name in short]
    return rows_axis(names) | {
        "ticktext": marked(ticks, list(starred) or [False] * len(ticks), "★")
    }


def _level_names(levels: pd.DataFrame, width: int = 24) -> list[str]:
    names = zip(shorten_apart(levels["level"], width), levels["base"], strict=True)
    return marked((f"{name} ({base:,})" for name, base in names), levels["small_base"], "†")


def _small_note(levels: pd.DataFrame) -> str:
    if not levels["small_base"].any():
        return ""
    return f" † marks a group that rests on under {limits.THIN} answers, and is not tested."


def _held_equal(table: pd.DataFrame) -> str:
    return ", other things equal" if table["adjusted"].iloc[0] else ""


def _held_equal_note(table: pd.DataFrame) -> str:
    if not table["adjusted"].iloc[0]:
        return ""
    return " These are estimates for groups made alike in the other covariates, not counts."


def means_chart(levels: pd.DataFrame, coding: Coding, by: str, footing: str) -> Chart:
    """One category's rows of the effects table. `footing` says who is counted, and how."""
    levels = levels.reset_index(drop=True)
    stars = levels["clear"].any() and f" ★ marks a group clearly unlike “{levels['reference'][0]}”."
    return Chart(
        "level-means",
        f"“{levels['name'][0]}”, by {by}{_held_equal(levels)}",
        f"Each group's percentage and its 95% interval, with its answers in brackets.{stars or ''}"
        f"{_small_note(levels)}{_held_equal_note(levels)}",
        footing,
        figure(
            [dots(levels, ("share", "low", "high"), levels["level"], ".1%", color=theme.ACCENT)],
            xaxis=axis(coding.axis_title, tickformat=".0%", rangemode="tozero"),
            yaxis=rows_axis(marked(_level_names(levels), levels["clear"], "★"), 44),
            margin={"t": 10},
        ),
        levels,
        rows_height(len(levels)),
        {
            "level": "Group",
            "share": Column(coding.axis_title, percent),
            **interval_columns(),
            "base": "Answers",
            "checked": "Checked",
            "clear": f"Clearly unlike “{levels['reference'][0]}”",
        },
    )


def contrast_chart(rows: pd.DataFrame, coding: Coding, footing: str) -> Chart:
    """One level's rows of the effects table."""
    rows = rows.sort_values("difference").reset_index(drop=True)
    level, reference = rows["level"][0], rows["reference"][0]
    columns = ["difference", "difference_low", "difference_high"]
    in_points = 100 * rows[columns]
    trace = dots(in_points, (columns[0], columns[1], columns[2]), rows["name"], "+.1f")
    untested = "This group is too small to test." if rows["small_base"][0] else ""
    return Chart(
        "contrasts",
        f"“{level}” against “{reference}”{_held_equal(rows)}",
        f"To the right, “{level}” says it more. {CLEAR if rows['p'].notna().any() else untested}"
        f"{_held_equal_note(rows)}",
        footing,
        figure(
            [trace | category_picks(coding, rows)],
            xaxis=axis("Difference, in percentage points", zeroline=True),
            yaxis=category_axis(rows["name"], rows["clear"]),
            margin={"t": 10},
        ),
        rows,
        topics_height(len(rows)),
        {
            "name": coding.noun.capitalize(),
            "difference": Column("Difference", points),
            "difference_low": Column("Interval from", points),
            "difference_high": Column("to", points),
            "clear": "Clear",
            "p": Column("p-value", p_value),
        },
    )


def curve_chart(line: pd.DataFrame, coding: Coding, by: str, footing: str) -> Chart:
    return Chart(
        "effect-curve",
        f"“{line['name'].iloc[0]}”, along {by}{_held_equal(line)}",
        "A smooth curve with its 95% band. Answers that lack this value are left out."
        f"{_held_equal_note(line)}",
        footing,
        figure(
            curve(line["value"], line),
            xaxis=axis(by),
            yaxis=axis(coding.axis_title, tickformat=".0%", rangemode="tozero"),
            margin={"t": 10},
        ),
        line,
        320,
        {"value": by, "share": Column(coding.axis_title, percent), **interval_columns()},
    )


def coefficient_chart(terms: pd.DataFrame, footing: str) -> Chart:
    terms = terms[1:].reset_index(drop=True)  # the intercept is no effect
    in_points = 100 * terms[["estimate", "low", "high"]]
    small = terms["small_base"].any() and (
        f" † marks a term that rests on under {limits.THIN} answers, and is not tested; one that "
        "rests on a single answer has no interval."
    )
    return Chart(
        "coefficients",
        f"“{terms['name'][0]}”, by the terms of the formula",
        "How much each term changes it with the others held equal, and its 95% interval. For a "
        f"number, the change is per standard deviation.{small or ''}",
        footing,
        figure(
            [dots(in_points, ("estimate", "low", "high"), terms["term"], "+.1f")],
            xaxis=axis("Change, in percentage points", zeroline=True),
            yaxis=rows_axis(marked(shorten_apart(terms["term"], 46), terms["small_base"], "†"), 48),
            margin={"t": 10},
        ),
        terms,
        rows_height(len(terms)),
        {
            "term": "Term",
            "estimate": Column("Change", points),
            "low": Column("Interval from", points),
            "high": Column("to", points),
            "p": Column("p-value", p_value),
            "answers": "Rests on about",
        },
    )


def grid_chart(effects: pd.DataFrame, coding: Coding, by: str, footing: str, note: str) -> Chart:
    """Every category in every group. For a coding of main reasons it shows the `main` column."""
    levels, categories = effects.drop_duplicates("level"), effects.drop_duplicates("category")
    main = coding.measure == "main"
    shown = ["main", "main_low", "main_high"] if main else ["share", "low", "high"]
    grid = effects.pivot(index="category", columns="level", values=shown[0])
    grid = grid.loc[categories["category"], levels["level"]]
    drawn = heat_map(grid, list(categories["name"]), _level_names(levels), ".0%")
    cells, solid = drawn["data"][0], ~levels["small_base"].to_numpy()
    if solid.any():  # a handful of people must not get the strongest colour
        cells["z"] = np.where(solid | grid.isna(), grid, 0).round(4).tolist()
    strongest = np.nan_to_num(np.array(cells["z"], float)).max(initial=1e-9)
    cells["zmax"] = strongest
    if grid.size <= MOST_LABELLED_CELLS:
        cells |= {
            "text": grid.map(lambda v: "" if pd.isna(v) else f"{v:.0%}").to_numpy().tolist(),
            "texttemplate": "%{text}",
            "showscale": False,
            "textfont": {"color": theme.INK, "size": 13},
            "zmax": 2.2 * strongest,
        }
    drawn["layout"]["yaxis"] |= category_axis(categories["name"])
    few = len(levels) <= 7
    names = _level_names(levels, 40 if few else 24)
    drawn["layout"]["xaxis"] |= {
        "side": "top",
        "tickangle": 0 if few else -40,
        "ticktext": [wrapped(name, 18) if few else safe(name) for name in names],
    }
    readings = {
        "share": f"How much of what each group wrote is about each {coding.noun}. Each column sums "
        "to 100%.",
        "main": "Each answer is counted under its largest topic, so each column sums to 100%.",
        "mentions": f"How many in each group mention each {coding.noun}. An answer may mention "
        "several, or none.",
    }
    return Chart(
        "crosstab",
        f"{'Main reasons' if main else f'Every {coding.noun}'}, by {by}",
        f"{readings[coding.measure]} {note}".strip() + _small_note(levels),
        footing,
        drawn,
        effects[
            [*coding.table, "covariate", "among", "adjusted", "level", *shown, "base", "small_base"]
        ],
        topics_height(len(categories) + 2),
        {
            "name": coding.noun.capitalize(),
            "level": "Group",
            shown[0]: Column(coding.axis_title, percent),
            **interval_columns(*shown[1:]),
            "base": "Answers",
        },
    )
