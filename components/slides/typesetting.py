"""Measuring text without a font file, so that it can be fitted to a box before it is drawn.

Sizes and lengths are in points. Widths are a little more than Arial's, which the slides are set in.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

SMALLEST = 14.0  # that a room can read; only the footer is smaller
LINE_HEIGHT = 1.2
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


@dataclass(frozen=True)
class Paragraph:
    text: str
    size: float
    tone: str = "ink"
    bold: bool = False
    italic: bool = False
    space_before: float = 0.0


def one_line(text: str) -> str:
    """Without line breaks, and without the control characters that XML cannot hold."""
    return _UNPRINTABLE.sub(" ", text).strip()


@cache
def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "…—@WM%":
        return 1.02
    if character in " iljI.,:;!'|‘’ft/()[]r-“”":
        return 0.3 if character in " iljI.,:;!'|‘’" else 0.35
    if character in "mwжшщюфыЖШЩЮ":
        return 0.85
    if character.isupper() or character == "&":
        return 0.75
    return 0.52 if character in "cksvxyz" else 0.575


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(map(_ems, text)) * (1.08 if bold else 1.0)


def line_count(text: str, size: float, width: float, bold: bool = False) -> int:
    lines, used, space = 1, 0.0, text_width(" ", size, bold)
    for word in text.split():
        needed = text_width(word, size, bold)
        if used and used + needed > width:
            lines, used = lines + 1, 0.0
        broken, rest = divmod(needed, width)
        lines, used = lines + int(broken), used + rest + space
    return lines


def text_height(paragraphs: Iterable[Paragraph], width: float) -> float:
    return sum(
        one.space_before + LINE_HEIGHT * one.size * line_count(one.text, one.size, width, one.bold)
        for one in paragraphs
    )


def shortened(text: str, size: float, width: float, lines: int, bold: bool = False) -> str:
    """The text, or as much of it as fits in these lines, ending in an ellipsis."""
    text = one_line(text)
    if line_count(text, size, width, bold) <= lines:
        return text
    fits, too_long = 1, len(text)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if line_count(text[:middle] + "…", size, width, bold) <= lines:
            fits = middle
        else:
            too_long = middle
    return text[:fits].rstrip(" ,") + "…"


def scaled(paragraphs: Iterable[Paragraph], factor: float) -> tuple[Paragraph, ...]:
    """Smaller type, down to the smallest that a room can read. Blank paragraphs are dropped."""
    return tuple(
        replace(one, text=text, size=max(round(one.size * factor), min(one.size, SMALLEST)))
        for one in paragraphs
        if (text := one_line(one.text))
    )


def fitted(paragraphs: Sequence[Paragraph], width: float, height: float) -> tuple[Paragraph, ...]:
    """The paragraphs in the largest type that fits. If none does, the longest are shortened."""
    for percent in range(100, 39, -6):
        smaller = scaled(paragraphs, percent / 100)
        if text_height(smaller, width) <= height + 0.01:
            return smaller
    lines = [line_count(one.text, one.size, width, one.bold) for one in smaller]
    excess = text_height(smaller, width) - height
    while excess > 0 and max(lines) > 1:
        longest = lines.index(max(lines))
        lines[longest] -= 1
        excess -= LINE_HEIGHT * smaller[longest].size
    return tuple(
        replace(one, text=shortened(one.text, one.size, width, count, one.bold))
        for one, count in zip(smaller, lines, strict=True)
    )
