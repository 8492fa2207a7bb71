"""A laid-out slide: text, shapes and charts, each with its place in points from the top left."""

import math
from dataclasses import dataclass

from components import theme
from components.slides.typesetting import Box, Paragraph
from precompute.story.slide import Bars, Plot, Slide, Table

COLOURS = theme.COLOURS | {
    "accent": theme.GREEN,
    "muted": theme.MUTED,
    "ink": theme.INK,
    "line": "#c3c2bd",
    "grid": theme.GRID,
    "white": "#ffffff",
    **{f"group{place}": colour for place, colour in enumerate(theme.GROUP_COLOURS)},
}
FILLS = COLOURS | {"support": "#2670bf", "oppose": "#cb412b", "neither": "#6d7480"}  # under white
FAINT = 0.45  # the opacity of a bar that the title does not speak of


@dataclass(frozen=True)
class Canvas:
    """The page, and the part of it that a slide may use."""

    width: float = 960.0
    height: float = 540.0
    content: Box = Box(48.0, 24.0, 864.0, 500.0)  # noqa: RUF009 (a Box is frozen)
    title: Box | None = None  # where a template fixes it
    slack: float = 1.0  # how much wider than Arial the type may be
    cover: tuple[Box, Box] | None = (
        None  # where a template's title slide has its title and subtitle
    )


@dataclass(frozen=True)
class Text:
    box: Box
    paragraphs: tuple[Paragraph, ...]
    role: str = "text"  # or "title", "subtitle", "quote", "footer" and so on
    centred: bool = False  # vertically
    rule: str = ""  # the tone of a line down its left side, `INDENT` before the box


INDENT = GAP = 12.0


@dataclass(frozen=True)
class Band:
    """A plain rectangle: the cover's ground, or a hairline between rows."""

    box: Box
    tone: str


@dataclass(frozen=True)
class Pie:
    x: float
    y: float
    radius: float
    split: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Branch:
    """A curve from the centre of one pie to another."""

    start: Pie
    end: Pie


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float

    def place(self, value: float) -> float:
        """From 0 at the low end to 1 at the high end."""
        return (value - self.low) / (self.high - self.low)

    @property
    def ticks(self) -> list[float]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + self.step * place, 10) for place in range(count + 1)]


@dataclass(frozen=True)
class BarChart:
    box: Box
    bars: Bars
    size: float
    label_width: float
    scale: Scale

    @property
    def decimals(self) -> int:
        """For numbers that are no percentages: as many as give the longest bar two digits."""
        return max(1 - math.floor(math.log10(max(self.scale.high, -self.scale.low))), 0)

    @property
    def smallest_labelled(self) -> float:
        """The least part of a stacked bar that has room for its number."""
        return round(1.55 * self.size / (self.box.width - self.label_width), 3)


@dataclass(frozen=True)
class LineChart:
    box: Box
    plot: Plot
    x: Scale
    y: Scale
    label_every: int  # of the periods


@dataclass(frozen=True)
class Grid:
    box: Box
    table: Table
    widths: tuple[float, ...]
    heights: tuple[float, ...]  # the header's first


Part = Text | Band | Pie | Branch | BarChart | LineChart | Grid


@dataclass(frozen=True)
class Page:
    """One slide as shown. Quotes or rows that do not fit one page run on to the next."""

    slide: Slide
    parts: tuple[Part, ...]


def printed(value: float, percent: bool) -> str:
    """A number as a chart labels it."""
    if value != value:
        return ""
    if percent and 0 < value < 0.005:
        return "<1%"
    return f"{value:.0%}" if percent else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
