"""What a slide says, apart from how it is drawn. The browser, print and PowerPoint all draw this.

A `tone` names a colour by its meaning: a side ("support", "oppose", "neither"), "accent", "muted",
or "group0" to "group7" for series that are no side.
"""

from dataclasses import dataclass

Numbers = tuple[float, ...]  # NaN where there is no number to show


@dataclass(frozen=True)
class Series:
    """One run of bars, one line, or one cloud of points."""

    name: str
    values: Numbers
    tone: str = "accent"
    low: Numbers = ()  # the 95% interval, where there is one
    high: Numbers = ()
    x: Numbers = ()  # in a `Plot`, where each value stands
    joined: bool = True  # in a `Plot`, whether a line joins the points


@dataclass(frozen=True)
class Bars:
    """Horizontal bars, one row for each label."""

    labels: tuple[str, ...]
    series: tuple[Series, ...]
    stacked: bool = False
    percent: bool = True
    tones: tuple[str, ...] = ()  # for each row, where the rows of one series are the sides
    faint: tuple[bool, ...] = ()  # for each row, whether it is paler, to set off the others


@dataclass(frozen=True)
class Plot:
    """Lines or points. With `periods`, x counts those labels from zero."""

    series: tuple[Series, ...]
    periods: tuple[str, ...] = ()
    x_title: str = ""
    y_title: str = ""
    x_percent: bool = False
    y_percent: bool = True
    numbered: bool = True  # whether the axes' numbers mean anything to a reader


@dataclass(frozen=True)
class Table:
    """Cells as they are printed. The first of each row is its label."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    bold: tuple[bool, ...] = ()  # for each row


@dataclass(frozen=True)
class Leaf:
    """A reason at the end of the tree."""

    name: str
    share: float
    split: tuple[tuple[str, float], ...]  # each tone's part of those who give it
    ancestors: tuple[str, ...]  # the branches that lead to it, broadest first


@dataclass(frozen=True)
class Tree:
    leaves: tuple[Leaf, ...]  # in tree order, so that no branches cross
    legend: tuple[tuple[str, str], ...] = ()  # a tone, and whose it is


@dataclass(frozen=True)
class ShownQuote:
    """An answer as an audience sees it: masked, and perhaps shortened and translated."""

    key: str
    text: str
    translation: str = ""
    tone: str = "accent"
    speaker: str = ""  # the side, where the slide does not already say it
    position: int = 0  # of the answer in the file, for the analyst's editor; no form shows it


@dataclass(frozen=True)
class Reason:
    """A reason's name and size, beside quotes that give it."""

    name: str
    figure: str
    quotes: tuple[ShownQuote, ...]


@dataclass(frozen=True)
class Quotes:
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Point:
    sentence: str
    backing: str = ""
    figure: str = ""  # a number to set large beside it
    tone: str = "accent"


@dataclass(frozen=True)
class Statements:
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Lists:
    lists: tuple[tuple[str, tuple[str, ...]], ...]  # a heading, and the lines under it


@dataclass(frozen=True)
class Cover:
    question: str
    figures: tuple[tuple[str, str], ...]  # a number, and what it counts


Body = Bars | Plot | Table | Tree | Quotes | Statements | Lists | Cover


@dataclass(frozen=True)
class Slide:
    title: str  # the finding, as a sentence
    body: Body
    reading: str = ""  # what the chart shows and how to read it
    footer: str = ""  # the base, the weighting, and what the numbers rest on
    method: str = ""  # for the speaker's notes
    takeaway: str = ""  # the user's own conclusion
    section: str = ""  # the part of the story that it is in
    question: str = ""  # that it is about, in a survey of several
    gist: Point | None = None  # its finding, as the summary gives it
