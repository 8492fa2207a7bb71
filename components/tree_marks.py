"""The marks that the tree of topics and the tree of codes share: pies, labels and a legend."""

import math
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from components.markup import Content, tag
from components.text import lines_within, shorten
from precompute.prose.findings import STEADY
from precompute.prose.sentences import percent

NAME_SIZE, BENEATH_SIZE, LINE = 12.5, 11.0, 14.5  # pixels, as in assets/tree.css
STEADINESS = (0.7, "steady"), (STEADY, "fairly steady"), (0.0, "rough")  # from this overlap up


def pie(oppose_share: float, r: float) -> list[Markup]:
    """Support fills from the top leftward, opposition rightward, so place is a cue as well."""
    if math.isnan(oppose_share):
        return [tag("circle", r=r, class_="plain")]
    if not 0.004 < oppose_share < 0.996:
        return [tag("circle", r=r, class_="oppose" if oppose_share > 0.5 else "support")]
    turn = 2 * math.pi * oppose_share
    end = f"{r * math.sin(turn):.1f} {-r * math.cos(turn):.1f}"
    arc = f"M0 0V{-r:.1f}A{r:.1f} {r:.1f} 0 {int(turn > math.pi)} 1 {end}Z"
    return [tag("circle", r=r, class_="support"), tag("path", d=arc, class_="oppose")]


def link(start: tuple[float, float], end: tuple[float, float]) -> str:
    """The path of a curve that leaves one point and reaches the other level."""
    (x0, y0), (x1, y1) = start, end
    middle = (x0 + x1) / 2
    return f"M{x0:.0f} {y0:.0f}C{middle:.0f} {y0:.0f} {middle:.0f} {y1:.0f} {x1:.0f} {y1:.0f}"


def steadiness_grade(steadiness: float) -> tuple[int, str]:
    """From one bar to three, and the word for it. A study without refits has no grade."""
    for place, (least, word) in enumerate(STEADINESS):
        if steadiness >= least:
            return len(STEADINESS) - place, word
    return 0, ""


def steadiness_bars(bars: int, x: float, y: float) -> list[Markup]:
    """Like a telephone's signal, standing on the point given."""
    steps = [f"M{x + 4 * i:.0f} {y:.0f}v-{4 + 3 * i}h3v{4 + 3 * i}z" for i in range(3)]
    return [
        tag("path", d="".join(steps[:bars]), class_="signal"),
        tag("path", d="".join(steps[bars:]), class_="signal off"),
    ]


def label(
    name: str,
    beneath: str,
    share: float,
    box: tuple[float, float, float],
    oppose_share: float = math.nan,
    steadiness: float = math.nan,
) -> list[Content]:
    """A name and its one percentage, to the right of a node at the origin.

    `box` is where the text starts, and the label's width and height. A taller label wraps the
    name and has a line `beneath` it. The lowest repeats the pie, which may be too small to read.
    """
    start, width, height = box
    room, bars = max(1, int((height - 4) // LINE)), steadiness_grade(steadiness)[0]
    figure = percent(share).replace("under ", "<").replace("over ", ">")
    right = width - 45 - 15 * bool(bars)
    parts = [
        tag("rect", y=-height / 2, width=width, height=height, rx=min(8.0, height / 2)),
        tag("text", figure, x=width - 8, y=4.2, class_="share"),
        (bars and steadiness_bars(bars, right + 3, 5)) or None,
    ]
    if room == 1 and not math.isnan(oppose_share):
        right -= 30
        cut = right + 2 + 26 * (1 - oppose_share)
        parts += [
            tag("path", d=f"M{right + 2:.0f} -3.5h26v7h-26z", class_="support"),
            tag("path", d=f"M{cut:.1f} -4H{right + 28.4:.1f}v8H{cut:.1f}z", class_="oppose"),
        ]
    under = lines_within(beneath, right - start, BENEATH_SIZE, 1) if room > 1 else []
    above = lines_within(name, right - start, NAME_SIZE, room - len(under))
    lines = [(line, "name") for line in above] + [(line, "beneath") for line in under]
    top = 4.2 - LINE * (len(lines) - 1) / 2
    return parts + [
        tag("text", line, x=start, y=top + LINE * i, class_=kind)
        for i, (line, kind) in enumerate(lines)
    ]


def lean(oppose_share: float, names: Mapping[str, str]) -> str:
    """Such as "81% from Opponents"; nothing in a study without sides."""
    if math.isnan(oppose_share):
        return ""
    side = "oppose" if oppose_share > 0.5 else "support"
    return f"{max(oppose_share, 1 - oppose_share):.0%} from {names[side]}"


def sides_legend(oppose_share: float, names: Mapping[str, str]) -> list[Any]:
    """The pie that a reason would have if both sides gave it alike, at the origin."""
    if math.isnan(oppose_share):
        return []
    first, second = (
        f"{shorten(names[side], 18)} {share:.0%}"
        for side, share in (("support", 1 - oppose_share), ("oppose", oppose_share))
    )
    centre = 7.6 * len(first) + 196
    return [
        tag("text", "Of answers that take a side:"),
        tag("text", first, x=centre - 17, text_anchor="end", class_="support"),
        tag("g", pie(oppose_share, 11.0), transform=f"translate({centre:.0f} -4)"),
        tag("text", second, x=centre + 17, class_="oppose"),
    ]
