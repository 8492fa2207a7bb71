"""The campaigns of a study, each with its size and its letter."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from components.markup import Content, tag
from components.quotes import whole
from components.text import shorten
from components.widgets import go, panel, side_mark
from precompute.coding.records import records
from precompute.prose.sentences import percent

MOST_SHOWN, SHOWN_CHARACTERS = 8, 360


def campaigns_panel(
    campaigns: pd.DataFrame, side_names: Mapping[str, str], linked: bool = False
) -> Content:
    """Nothing, if there is no campaign. `side_names` is empty for a study without a stance."""
    if campaigns.empty:
        return None

    def letter(campaign: dict[Any, Any]) -> Content:
        sides = (
            side_mark(side, f"{name} {campaign[side]:,}")
            for side, name in side_names.items()
            if campaign[side]
        )
        edited = campaign["versions"] > 1 and tag("span", f"in {campaign['versions']:,} versions")
        read = linked and go(
            "Read them", page="responses", status=f"campaign {campaign['campaign']}"
        )
        size = f"{campaign['senders']:,} senders, {percent(campaign['part'])} of all who answered"
        passage = shorten(campaign["text"], SHOWN_CHARACTERS)
        return tag(
            "div",
            tag("h3", size),
            tag(
                "blockquote",
                whole(passage, campaign["text"] if linked else passage),
                tag("div", sides, edited, read, class_="by"),
            ),
        )

    rest = campaigns["senders"].iloc[MOST_SHOWN:]
    return panel(
        "Campaigns",
        "Many people sent these same words, or lightly edited them. Each campaign counts as one "
        "answer in the reasons and their tests. Every sender still counts toward their side.",
        tag("div", map(letter, records(campaigns.head(MOST_SHOWN))), class_="quotes"),
        len(rest) > 0
        and tag("p", f"{len(rest):,} smaller ones have {rest.sum():,} senders.", class_="small"),
    )
