"""The layout's points and tones as PowerPoint's lengths and colours."""

from dataclasses import dataclass
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu, Length

from components.slides.parts import COLOURS, FAINT
from components.slides.typesetting import Box


@dataclass(frozen=True)
class Pen:
    point: float  # the length of one point of the layout; less than a true point on a small slide

    def length(self, points: float) -> Length:
        return Emu(round(points * self.point))

    def size(self, points: float) -> Length:
        """A size of type, which PowerPoint keeps in hundredths of a point."""
        return Emu(round(points * self.point / 127) * 127)

    def place(self, box: Box) -> list[Length]:
        return [self.length(points) for points in (box.x, box.y, box.width, box.height)]

    def style(self, font: Any, size: float, tone: str = "ink", bold: bool = False) -> None:
        font.size, font.bold = self.size(size), bold
        paint(font.color, tone)


def paint(colour: Any, tone: str, colours: dict[str, str] = COLOURS) -> None:
    """Text and the accent take the theme's colours, and so suit any template, a dark one too."""
    if tone in ("ink", "muted"):
        colour.theme_color = MSO_THEME_COLOR.TEXT_1
        colour.brightness = 0.25 * (tone == "muted")
    elif tone == "accent":
        colour.theme_color = MSO_THEME_COLOR.ACCENT_1
    else:
        colour.rgb = RGBColor.from_string(colours[tone][1:])


def fade(colour: Any) -> None:
    """Let the slide's ground show through a colour that has been painted."""
    colour._color._xClr.append(parse_xml(f'<a:alpha {nsdecls("a")} val="{FAINT * 100_000:.0f}"/>'))
