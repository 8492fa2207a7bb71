"""Measuring text without a font file, so that it can be fitted to a box before it is drawn.

Sizes and lengths are in points. Widths are a little more than Arial's, which the slides are set in.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

SMALLEST = 14.0  # that a room can read; only the footer is smaller
LINE_HEIGHT = 1.2
SAFETY = 1.015
# Arial's widths in ems: regular, and then bold.
_WIDTHS = (
    {
        0.22: "'ijl‘’",
        0.28: " !,./:;I[\\]ft|·",
        0.335: "()-`r{}“”",
        0.39: '"*',
        0.5: "^Jcksvxyz",
        0.557: "#$0123456789?L_abdeghnopqu–†",
        0.61: "+<=>~FTZß",
        0.67: "&ABEKPSVXY",
        0.72: "CDHNRUw",
        0.78: "GOQ",
        0.835: "Mm",
        0.89: "%",
        0.945: "W",
    },
    {
        0.28: "' ,./I\\ijl|‘’·",
        0.335: "!()-:;[]`ft",
        0.39: "*r{}",
        0.5: '"z“”',
        0.557: "#$0123456789J_aceksvxy–†",
        0.61: "+<=>^~?FLTZbdghnopquß",
        0.67: "EPSVXY",
        0.72: "&ABCDHKNRU",
        0.78: "GOQw",
        0.89: "M%m",
        0.945: "W",
    },
)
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
    flush_right: bool = False


@lru_cache(1024)
def one_line(text: str) -> str:
    """Without line breaks, and without the control characters that XML cannot hold."""
    return _UNPRINTABLE.sub(" ", text).strip()


@cache
def _ems(character: str, bold: bool) -> float:
    """A letter with an accent is as wide as the plain one. Any other is taken to be broad."""
    plain = unicodedata.normalize("NFD", character)[0]
    if known := [ems for ems, characters in _WIDTHS[bold].items() if plain in characters]:
        return known[0]
    if unicodedata.east_asian_width(character) in "WF" or not character.isalpha():
        return 1.0
    return 0.85 if character.isupper() or character in "жшщюфыæœ" else 0.62


@lru_cache(8192)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return SAFETY * size * sum(_ems(character, bold) for character in text)


@lru_cache(4096)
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
