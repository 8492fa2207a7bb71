"""One topic: its size, its sides, its words and its relatives."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from components.markup import Content, tag
from components.tree_marks import lean, steadiness_bars, steadiness_grade
from components.widgets import bar, go, side_mark
from precompute.coding.records import records
from precompute.prose.sentences import percent

WORD_LISTS = {"probability": "Common", "frex": "Distinctive", "score": "Telling", "lift": "Rare"}
LIST_NOTES = {
    "probability": "The topic's most probable words.",
    "frex": "Frequent here and rare elsewhere (FREX).",
    "score": "Probable, weighted by how unusual (score).",
    "lift": "Most over-represented, however rare (lift).",
}
STEADINESS_NOTES = {
    3: "it comes back when the model is fitted again.",
    2: "it mostly comes back when the model is fitted again.",
    1: "it changes when the model is fitted again.",
}


def lead_figure(figure: str, words: str, answers: int | None) -> Content:
    """A panel's one leading percentage, with what it is of and its base."""
    base = f" ({answers:,} answers)" if answers else ""
    return tag("p", tag("b", figure), tag("span", f" {words}{base}"), class_="lead-figure")


def summary(topic: pd.Series, whose: str = "people", answers: int | None = None) -> Content:
    language = topic["language"] and tag(
        "p", f"This is a language ({topic['language']}) more than a reason.", class_="small"
    )
    return [lead_figure(percent(topic["prevalence"]), f"of what {whose} wrote", answers), language]


def sides(by_side: pd.DataFrame, names: dict[str, str]) -> Content:
    """The same percentage for each side, from the topic's rows of the table of sides."""
    by_side = by_side.dropna(subset="share")
    most = max(by_side["share"].max(), 1e-9)
    rows = (
        tag(
            "li",
            side_mark(side, names[side]),
            bar(share / most, side),
            tag("b", percent(share)),
            tag("span", f"{base:,} answers"),
        )
        for side, share, base in by_side[["side", "share", "base"]].to_numpy()
    )
    return tag("ul", rows, class_="by-side", aria_label="The same for each side")


def steadiness(topic: pd.Series) -> Content:
    """In a sentence, where the study has refits."""
    bars, word = steadiness_grade(topic.get("steadiness", math.nan))
    if not bars:
        return None
    icon = tag("svg", steadiness_bars(bars, 0, 11), viewBox="0 0 12 12", aria_hidden="true")
    return tag("p", icon, f"{word.capitalize()}: {STEADINESS_NOTES[bars]}", class_="steadiness")


def more_figures(topic: pd.Series, by_side: pd.DataFrame | None, names: dict[str, str]) -> Content:
    """Intervals and the topic's other percentages, on request."""
    facts = []
    if by_side is not None:
        for row in records(by_side.dropna(subset="share")):
            share, main = (
                f"{percent(row[value])}"
                + (f" ({row[low]:.0%} to {row[high]:.0%})" if pd.notna(row[low]) else "")
                for value, low, high in (
                    ("share", "low", "high"),
                    ("main", "main_low", "main_high"),
                )
            )
            facts.append(
                f"{names[row['side']]}: {share} of what they wrote. "
                f"It is the largest topic in {main} of their answers."
            )
        facts.append("Ranges are 95% intervals.")
        facts.append(
            f"Its pie: of what the two sides wrote on it, {lean(topic['oppose_share'], names)}."
        )
    if pd.notna(overlap := topic.get("steadiness", math.nan)):
        facts.append(f"Its answers overlap {percent(overlap)} with those of its match in a refit.")
    return facts and tag(
        "details",
        tag("summary", "More figures"),
        (tag("p", fact, class_="small") for fact in facts),
    )


def codes_held(held: Iterable[tuple[str, float]]) -> Content:
    """Each code's name, and how many of the topic's answers mention it."""
    items = [tag("li", tag("b", percent(share)), tag("div", name)) for name, share in held]
    return items and tag(
        "div",
        tag("h3", "Codes given to the answers where it is the largest topic"),
        tag("ul", items, class_="relatives"),
    )


def word_bars(words: pd.DataFrame) -> Content:
    most = words["probability"].max()
    items = (
        tag("li", go(word, "word", page="words", word=word), bar(probability / most))
        for word, probability in words[["word", "probability"]].to_numpy()
    )
    return tag("ol", items, class_="words")


def topic_link(code: str, name: str) -> Content:
    return go(
        [tag("span", code, class_="code"), name],
        "link topic-link",
        k=int(code.rstrip("abcdefghijklmnopqrstuvwxyz")),
        topic=code,
    )


def relatives(title: str, topics: pd.DataFrame, extra: dict[str, Any] | None = None) -> Content:
    """Topics one level up or down, each with its part of this one's words."""
    items = (
        tag(
            "li",
            tag("b", percent(part)),
            tag("div", topic_link(code, name), (extra or {}).get(code)),
        )
        for code, name, part in topics[["topic", "name", "part"]].to_numpy()
    )
    return (
        tag("div", tag("h3", title), tag("ul", items, class_="relatives")) if len(topics) else None
    )
