"""Fitting quotes and statements into a slide's room, as rows that run on to further pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from components.slides.parts import GAP, INDENT, Band, Canvas, Part, Text
from components.slides.typesetting import Box, Paragraph, fitted, scaled, text_height, text_width
from precompute.story.slide import Lists, Point, Quotes, Reason, ShownQuote, Statements

FACTORS = 1.0, 0.92, 0.84, 0.78, 0.74  # of the type's usual size
LIST_WIDTH = 190.0
MOST_EXTRA = 30.0  # that is added to the gap between rows, to fill a page
Cell = tuple[
    Text, ...
]  # one under another. Their boxes have no top or height until they are placed


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    continues: bool = False  # the row above, whose first cell it repeats only at the top of a page


def _text(
    x: float, width: float, *paragraphs: Paragraph, role: str = "text", rule: str = ""
) -> Text:
    indent = INDENT * bool(rule)
    return Text(Box(x + indent, 0, width - indent, 0), paragraphs, role, rule=rule)


def statements(statements: Statements, room: Box, canvas: Canvas) -> list[list[Part]]:
    points = statements.points
    figures = max(text_width(point.figure, 36, bold=True) for point in points) * canvas.slack
    left = figures and figures + 2 * GAP

    def row(point: Point) -> Row:
        figure = _text(room.x, left - GAP, Paragraph(point.figure, 36, point.tone, bold=True))
        words = _text(
            room.x + left,
            room.width - left,
            Paragraph(point.sentence, 20, bold=True),
            Paragraph(point.backing, 17, "muted", space_before=2),
        )
        return Row(((figure,), (words,)) if point.figure else ((words,),))

    return _flow(list(map(row, points)), room, canvas)


def lists(lists: Lists, room: Box, canvas: Canvas) -> list[list[Part]]:
    """Side by side, as many as the width holds."""
    rows = math.ceil(len(lists.lists) / max(room.width // LIST_WIDTH, 1))
    columns = math.ceil(len(lists.lists) / rows)
    width = room.width / columns
    texts = [
        _text(
            room.x + place % columns * width,
            width - GAP,
            Paragraph(heading, 20, bold=True),
            *(Paragraph(line, 18, "muted") for line in lines),
        )
        for place, (heading, lines) in enumerate(lists.lists)
    ]
    runs = (texts[first : first + columns] for first in range(0, len(texts), columns))
    return _flow([Row(tuple((text,) for text in run)) for run in runs], room, canvas)


def quotes(quotes: Quotes, room: Box, canvas: Canvas) -> list[list[Part]]:
    """A reason's name stands beside its quotes, which share a row two at a time."""
    left = 0.3 * room.width * any(reason.name for reason in quotes.reasons)

    def said(quote: ShownQuote) -> Text:
        original = quote.translation and f"Translated from: “{quote.text}”"
        return _text(
            room.x + left,
            room.width - left,
            Paragraph(f"“{quote.translation or quote.text}”", 19 if left else 24),
            Paragraph(original, 14, "muted", italic=True, space_before=2),
            Paragraph(quote.speaker, 14, "muted", space_before=2),
            role="quote",
            rule=quote.tone,
        )

    def rows(reason: Reason) -> list[Row]:
        about = (
            Paragraph(reason.name, 19, bold=True),
            Paragraph(reason.figure, 15, "muted", space_before=2),
        )
        name = (_text(room.x, left - 2 * GAP, *about),) if reason.name else ()
        texts = tuple(map(said, reason.quotes))
        step = 2 if reason.name and _height(texts, 1.0, canvas) < room.height / 2 else 1
        firsts = range(0, max(len(texts), 1), step)
        return [Row((name, texts[first : first + step]), bool(first and name)) for first in firsts]

    return _flow([row for reason in quotes.reasons for row in rows(reason)], room, canvas)


@lru_cache(512)
def _height(cell: Cell, factor: float, canvas: Canvas) -> float:
    heights = [text_height(scaled(t.paragraphs, factor), t.box.width / canvas.slack) for t in cell]
    return sum(heights) + GAP * max(len(heights) - 1, 0)


def _flow(rows: Sequence[Row], room: Box, canvas: Canvas) -> list[list[Part]]:
    """Rows down the page, in the largest type that keeps them on the fewest pages."""

    def height(row: Row, factor: float) -> float:
        return min(max(_height(cell, factor, canvas) for cell in row.cells), room.height)

    def gap(row: Row) -> float:
        return GAP if row.continues else 1.5 * GAP

    def paginated(factor: float) -> list[list[Row]]:
        pages: list[list[Row]] = []
        used = math.inf
        for row in rows:
            following = replace(row, cells=row.cells[1:]) if row.continues else row
            used += gap(row) + height(following, factor)
            if used <= room.height:
                pages[-1].append(following)
            else:
                pages.append([replace(row, continues=False)])
                used = height(row, factor)
        return pages

    fewest = len(paginated(FACTORS[-1]))
    factor = next(factor for factor in FACTORS if len(paginated(factor)) <= fewest)

    def placed(page: Sequence[Row]) -> list[Part]:
        spare = room.height - sum(height(row, factor) for row in page) - sum(map(gap, page[1:]))
        extra = min(spare / (sum(not row.continues for row in page) + 0.5), MOST_EXTRA)
        parts: list[Part] = []
        y = room.y + extra / 2
        for place, row in enumerate(page):
            if place and row.continues:
                y += gap(row)
            elif place:
                y += gap(row) + extra
                line = Box(room.x, y - (gap(row) + extra) / 2, room.width, 0.75)
                parts.append(Band(line, "line"))
            for cell in row.cells:
                parts += _stacked(cell, y, height(row, factor), factor, canvas)
            y += height(row, factor)
        return parts

    return list(map(placed, paginated(factor))) or [[]]


def _stacked(cell: Cell, y: float, most: float, factor: float, canvas: Canvas) -> list[Text]:
    texts = []
    for text in cell:
        width = text.box.width / canvas.slack
        paragraphs = fitted(scaled(text.paragraphs, factor), width, most)
        box = replace(text.box, y=y, height=text_height(paragraphs, width))
        texts.append(replace(text, box=box, paragraphs=paragraphs))
        y = box.bottom + GAP
    return texts
