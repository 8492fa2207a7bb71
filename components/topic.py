"""One topic: its size, its sides, its words and its relatives."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from components.markup import tag
from components.widgets import bar, go, side_mark, table
from precompute.explore.findings import percent

WORD_LISTS = {"probability": "Common", "frex": "Distinctive", "score": "Telling", "lift": "Rare"}
LIST_NOTES = {
    "probability": "The topic's most probable words.",
    "frex": "Frequent here and rare elsewhere (FREX).",
    "score": "Probable, weighted by how unusual (score).",
    "lift": "Most over-represented, however rare (lift).",
}


def summary(topic: pd.Series) -> Markup:
    facts = [f"Topic {topic['topic']}", f"{percent(topic['prevalence'])} of the average answer"]
    if topic["language"]:
        facts.append(f"a language ({topic['language']}) more than a reason")
    return tag("p", " · ".join(facts), class_="small")


def sides(use: pd.DataFrame, names: dict[str, str]) -> Markup:
    """From the topic's two rows of the reasons table."""
    most = max(use["share"].max(), 1e-9)
    rows = (
        (
            side_mark(side, names[side]),
            [bar(share / most, side), percent(share)],
            f"{percent(main)} of {base:,}",
        )
        for side, share, main, base in use[["side", "share", "main", "base"]].to_numpy()
    )
    return table(
        "Use by side", ["Side", "Share of their answers", "Main reason for"], rows, [2], "plain"
    )


def word_bars(words: pd.DataFrame, linked: bool = True) -> Markup:
    most = words["probability"].max()
    items = (
        tag(
            "li",
            go(word, "word", page="words", word=word)
            if linked
            else tag("span", word, class_="word"),
            bar(probability / most),
        )
        for word, probability in words[["word", "probability"]].to_numpy()
    )
    return tag("ol", items, class_="words")


def topic_link(code: str, name: str) -> Markup:
    return go(
        [tag("span", code, class_="code"), name],
        "link topic-link",
        k=int(code.rstrip("abcdefghijklmnopqrstuvwxyz")),
        topic=code,
    )


def relatives(title: str, found: pd.DataFrame, extra: dict[str, Any] | None = None) -> Markup:
    """Topics one level up or down, each with its part of this one's words."""
    items = (
        tag(
            "li",
            tag("b", percent(part)),
            tag("div", topic_link(code, name), (extra or {}).get(code)),
        )
        for code, name, part in found[["topic", "name", "part"]].to_numpy()
    )
    return (
        tag("div", tag("h3", title), tag("ul", items, class_="relatives"))
        if len(found)
        else Markup()
    )
