"""The codebook's own pieces of page: its steps, its queue, and the tables of its check."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from dash.development.base_component import Component

from components.markup import Content, tag
from components.widgets import bar, table
from precompute.coding.records import records
from precompute.prose.sentences import interval, percent


class Queue(Component):
    """One answer at a time, with a key for each code. assets/codebook.js draws it.

    It holds the next few answers, so that none waits for the server. It reports decisions in
    `work` and is answered in `reply`; it asks for percentages in `asked` and gets `counts`.
    """

    _namespace, _type = "codebook", "Queue"
    _prop_names = ["id", "task", "reply", "work", "asked", "counts"]  # noqa: RUF012
    _valid_wildcard_attributes = []  # noqa: RUF012


def step_strip(steps: Mapping[str, tuple[str, str]], current: str) -> Content:
    """A link to each step, given as its title and a note of how far it has got."""
    links = (
        tag(
            "button",
            tag("b", f"{number}  {title}"),
            tag("span", note),
            data_go={"page": "codebook", "step": step},
            aria_current=step == current and "step",
            aria_label=title,
        )
        for number, (step, (title, note)) in enumerate(steps.items(), 1)
    )
    return tag("nav", links, class_="steps control", aria_label="Steps of the codebook")


def headline(row: Mapping[Any, Any], basis: str) -> Content:
    """A code's one percentage, with what it rests on."""
    span = interval(row["low"], row["high"])
    words = f" of {row['base']:,} answers mention it{span and f' ({span})'}; {basis}."
    return tag("p", tag("b", percent(row["share"])), words, class_="lead-figure")


def _part(share: float) -> str:
    return "" if pd.isna(share) else percent(share)


def agreement_table(agreement: pd.DataFrame, advice: list[Content]) -> Content:
    header = ["Code", "Cases in the check", "Machine found", "Machine was right", "Verdict"]
    rows = (
        [
            row["name"],
            f"{row['cases']:,}" if row["checked"] else "",
            *(
                pd.notna(row[name]) and [bar(row[name]), tag("span", _part(row[name]))]
                for name in ("recall", "precision")
            ),
            verdict,
        ]
        for row, verdict in zip(records(agreement), advice, strict=True)
    )
    return table("The machine against the check", header, rows, [1, 2, 3], "agreement")


def outlook_table(outlook: pd.DataFrame) -> Content:
    """`outlook` has each level's margin after so many `more` checks; the last is all of them."""
    steps = sorted(outlook["more"].unique())
    headings = ["Now", *(f"+{more:,}" for more in steps[1:-1]), "All"][: len(steps)]
    rows = (
        [
            level,
            f"{own['checked'].iloc[0]:,}",
            *("" if pd.isna(margin) else f"±{100 * margin:.1f}" for margin in own["margin"]),
        ]
        for level, own in outlook.groupby("level", sort=False)
    )
    header = ["Group", "Checked", *headings]
    return table("What more checks would buy", header, rows, range(1, len(header)))


def readers_table(pair: pd.DataFrame) -> Content:
    first, second = pair[["first", "second"]].iloc[0]
    header = ["Code", f"Cases in {first}", f"In {second}", "Agree", "Kappa"]
    rows = (
        [
            row["name"],
            f"{row['first_cases']:,}",
            f"{row['second_cases']:,}",
            _part(row["agreement"]),
            "" if pd.isna(row["kappa"]) else f"{row['kappa']:.2f}",
        ]
        for row in records(pair)
    )
    return table("Two readers", header, rows, [1, 2, 3, 4])
