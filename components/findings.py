"""Findings in sentences, and the account of who was counted."""

from collections.abc import Iterable

import pandas as pd
from markupsafe import Markup

from components.markup import tag
from components.widgets import go, table
from precompute.prose.sentences import Finding
from precompute.survey.respondents import KEPT, NEITHER_SIDE


def finding_list(findings: Iterable[Finding]) -> Markup:
    items = (
        tag("li", tag("strong", one.headline), tag("p", one.detail), class_=one.side or None)
        for one in findings
    )
    return tag("ul", items, class_="findings")


def accounting_table(
    accounts: pd.DataFrame, names: dict[str, str] | None, linked: bool = False
) -> Markup:
    columns = {**(names or {}), "all": "All"}
    rows = [
        [
            go(_status(row["status"]), page="responses", status=row["status"])
            if linked
            else _status(row["status"])
        ]
        + [f"{row[column]:,}" for column in columns]
        for _, row in accounts.iterrows()
    ]
    rows.append(["Rows read", *(f"{accounts[column].sum():,}" for column in columns)])
    return table("Rows by status", ["Status", *columns.values()], rows, range(1, 5), "totals")


def _status(status: str) -> str:
    if status == NEITHER_SIDE:
        return "Counted apart: neither side"
    return "Used" if status == KEPT else f"Left out: {status}"


def synthetic_badge() -> Markup:
    return tag(
        "span", "Synthetic data", class_="badge", title="These answers were made up by a generator"
    )
