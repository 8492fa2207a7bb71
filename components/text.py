"""Users' text, cut to size and made safe for Plotly."""

import html
import textwrap
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from os.path import commonprefix
from unicodedata import east_asian_width


def safe(text: str) -> str:
    """Plotly reads its strings as markup, and makes live links of some."""
    return html.escape(text, quote=False)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip(" ,") + "…"


@cache
def _ems(letter: str) -> float:
    """About a letter's width in a wide sans-serif font, such as DejaVu Sans."""
    if east_asian_width(letter) in "WF" or letter in "mwMW%…★@—":
        return 1.0
    return 0.34 if letter in " ,.;:'’!ijlIftr" else 0.74 if letter.isupper() else 0.63


def width_of(text: str, size: float) -> float:
    """In pixels, at this font size. It errs on the wide side."""
    return size * sum(map(_ems, text))


def lines_within(text: str, pixels: float, size: float, most: int) -> list[str]:
    """The text broken into at most so many lines of this width, the last cut short if need be."""
    lines: list[str] = []
    rest = " ".join(text.split())
    while rest and len(lines) < most:
        widths = list(accumulate(size * _ems(letter) for letter in rest[: int(pixels)]))
        fits = max(bisect(widths, pixels), 1)
        if fits < len(rest) and len(lines) == most - 1:
            return [*lines, rest[: bisect(widths, pixels - size)].rstrip(" ,") + "…"]
        if fits < len(rest) and (space := rest.rfind(" ", 0, fits + 1)) > 0:
            fits = space
        lines.append(rest[:fits])
        rest = rest[fits:].lstrip()
    return lines


def shorten_apart(labels: Iterable[str], width: int) -> list[str]:
    """Labels cut to a width. Those that would then read alike keep the part where they differ."""
    labels = list(labels)
    short = {label: shorten(label, width) for label in labels}
    for cut, count in Counter(short.values()).items():
        if count > 1:
            alike = [label for label in short if short[label] == cut]
            shared = commonprefix(alike)  # noqa: RUF071 (letters are what is meant)
            differs = shared.rfind(" ", width // 2) + 1 or len(shared)
            start = shorten(shared, width // 3) if len(shared) > width // 3 else shared
            short |= {one: f"{start} {shorten(one[differs:], width - len(start))}" for one in alike}
    return [short[label] for label in labels]


def wrapped(text: str, width: int = 56, lines: int = 5) -> str:
    """Safe for Plotly, in lines of at most `width` characters."""
    return "<br>".join(map(safe, textwrap.wrap(shorten(text, width * lines), width)))


def marked(labels: Iterable[str], chosen: Iterable[bool], mark: str) -> list[str]:
    """The labels, with the mark after each chosen one."""
    return [f"{text} {mark}" if yes else text for text, yes in zip(labels, chosen, strict=True)]
