"""Where each part of a slide goes, and in what size of type, so that nothing is cut or overlaps."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from components.slides import chart_layout
from components.slides.parts import INDENT, Canvas, Page, Part, Text
from components.slides.typesetting import Box, Paragraph, fitted, scaled, text_height
from precompute.story.slide import (
    Bars,
    Cover,
    Plot,
    Quotes,
    Reason,
    ShownQuote,
    Slide,
    Statements,
    Table,
    Tree,
)

WIDE = Canvas()
GAP = 12.0
NUMBER_WIDTH = 36.0
FOOTER_SIZE = 10.0

Row = list[tuple[float, float, tuple[Paragraph, ...], str]]  # x, width, text and rule of each cell


def lay_out(slides: Iterable[Slide], canvas: Canvas = WIDE) -> list[Page]:
    """Every slide's pages, in order."""
    return [page for slide in slides for page in pages_of(slide, canvas)]


def pages_of(slide: Slide, canvas: Canvas = WIDE) -> list[Page]:
    frame, room = _frame(slide, canvas)
    match slide.body:
        case Cover() as cover:
            bodies = [_cover(cover, room, canvas)]
        case Quotes() as quotes:
            bodies = _quotes(quotes, room, canvas)
        case Statements() as statements:
            bodies = _statements(statements, room, canvas)
        case Bars() as bars:
            bodies = chart_layout.bars(bars, room, canvas)
        case Plot() as plot:
            bodies = [chart_layout.plot(plot, room, canvas)]
        case Table() as table:
            bodies = chart_layout.table(table, room, canvas)
        case Tree() as tree:
            bodies = [chart_layout.tree(tree, room, canvas)]
    head = [text for text in frame if text.box.y < room.y]
    return [Page(slide, (*head, *body, *frame[len(head) :])) for body in bodies]


def number_box(canvas: Canvas) -> Box:
    """For the page's number, at the right of the footer."""
    height = 1.2 * FOOTER_SIZE
    content = canvas.content
    return Box(content.right - NUMBER_WIDTH, content.bottom - height, NUMBER_WIDTH, height)


def _frame(slide: Slide, canvas: Canvas) -> tuple[list[Text], Box]:
    """The title, reading line, takeaway and footer, and the room that they leave for the body."""
    content, is_cover = canvas.content, isinstance(slide.body, Cover)

    def text(paragraph: Paragraph, x: float, width: float, most: float) -> Text:
        paragraphs = fitted([paragraph], width / canvas.slack, most)
        return Text(Box(x, 0, width, text_height(paragraphs, width / canvas.slack)), paragraphs)

    def at(y: float, text: Text, role: str) -> Text:
        return replace(text, box=replace(text.box, y=y), role=role)

    heading = Paragraph(slide.title, 40 if is_cover else 26, bold=True)
    if box := canvas.title:
        title = Text(box, fitted([heading], box.width / canvas.slack, box.height), "title")
    else:
        title = text(heading, content.x, content.width, 100 if is_cover else 64)
        title = at(content.y + 80 * is_cover, title, "title")
    frame, top, bottom = [title], max(title.box.bottom + 4, content.y), content.bottom
    if slide.reading:
        reading = text(Paragraph(slide.reading, 16, "muted"), content.x, content.width, 36)
        frame.append(at(top, reading, "text"))
        top += reading.box.height
    width = content.width - NUMBER_WIDTH
    footer = text(Paragraph(slide.footer, FOOTER_SIZE, "muted"), content.x, width, 60)
    bottom -= footer.box.height + GAP
    if slide.takeaway:
        words = Paragraph(slide.takeaway, 18, bold=True)
        takeaway = text(words, content.x + INDENT, content.width - INDENT, 68)
        frame.append(replace(at(bottom - takeaway.box.height, takeaway, "takeaway"), rule="accent"))
        bottom -= takeaway.box.height + GAP
    if slide.footer:
        frame.append(at(content.bottom - footer.box.height, footer, "footer"))
    return frame, Box(content.x, top + GAP, content.width, bottom - top - GAP)


def _cover(cover: Cover, room: Box, canvas: Canvas) -> list[Part]:
    figures_height = min(104.0, room.height / 2)
    asked = replace(room, height=room.height - figures_height - GAP)
    question = fitted(
        [Paragraph(cover.question, 24, "muted")], room.width / canvas.slack, asked.height
    )
    parts: list[Part] = [Text(asked, question)]
    width = room.width / max(len(cover.figures), 3)
    for place, (number, meaning) in enumerate(cover.figures):
        box = Box(room.x + place * width, asked.bottom + GAP, width - GAP, figures_height)
        lines = [Paragraph(number, 40, "accent", bold=True), Paragraph(meaning, 18, "muted")]
        parts.append(Text(box, fitted(lines, box.width / canvas.slack, box.height)))
    return parts


def _statements(statements: Statements, room: Box, canvas: Canvas) -> list[list[Part]]:
    rows: list[Row] = [
        [
            (
                room.x + INDENT,
                room.width - INDENT,
                (Paragraph(sentence, 21, bold=True), Paragraph(backing, 18, "muted")),
                "accent",
            )
        ]
        for sentence, backing in statements.points
    ]
    return _flow(rows, room, canvas, "text")


def _quotes(quotes: Quotes, room: Box, canvas: Canvas) -> list[list[Part]]:
    """A row for each quote. A reason's name stands beside the first of its quotes."""
    named = any(reason.name for reason in quotes.reasons)
    left = 0.3 * room.width if named else 0.0

    def row(reason: Reason, quote: ShownQuote | None, first: bool) -> Row:
        cells: Row = []
        if first and reason.name:
            about = Paragraph(reason.name, 20, bold=True), Paragraph(reason.figure, 16, "muted")
            cells.append((room.x, left - 2 * GAP, about, ""))
        if quote:
            said = (
                Paragraph(f"“{quote.translation or quote.text}”", 20),
                Paragraph(
                    quote.translation and f"Translated from: “{quote.text}”",
                    14,
                    "muted",
                    italic=True,
                    space_before=2,
                ),
                Paragraph(quote.speaker, 14, "muted", space_before=2),
            )
            cells.append((room.x + left + INDENT, room.width - left - INDENT, said, quote.tone))
        return cells

    rows, openers = [], []
    for reason in quotes.reasons:
        for place, quote in enumerate(reason.quotes or (None,)):
            rows.append(row(reason, quote, place == 0))
            openers.append(row(reason, quote, True))
    return _flow(rows, room, canvas, "quote", openers)


def _flow(
    rows: list[Row], room: Box, canvas: Canvas, role: str, openers: list[Row] | None = None
) -> list[list[Part]]:
    """Rows down the page, in the largest type that keeps them on the fewest pages.

    `openers` gives each row as it is to be drawn where it opens a page.
    """

    def height(row: Row, factor: float) -> float:
        needed = (text_height(scaled(text, factor), w / canvas.slack) for _, w, text, _ in row)
        return min(max(needed, default=0.0), room.height)

    def paginated(factor: float) -> list[list[Row]]:
        pages: list[list[Row]] = []
        used = 0.0
        for row, opener in zip(rows, openers or rows, strict=True):
            used += GAP + height(row, factor)
            if pages and used <= room.height:
                pages[-1].append(row)
            else:
                pages.append([opener])
                used = height(opener, factor)
        return pages

    factor = min((1.0, 0.9, 0.8), key=lambda factor: len(paginated(factor)))

    def placed(page: Sequence[Row]) -> list[Part]:
        heights = [height(row, factor) for row in page]
        spare = room.height - sum(heights) - GAP * (len(page) - 1)
        extra = min(spare / (len(page) + 1), 30.0)
        parts: list[Part] = []
        y = room.y + extra
        for row, tall in zip(page, heights, strict=True):
            for x, width, text, rule in row:
                paragraphs = fitted(scaled(text, factor), width / canvas.slack, tall)
                box = Box(x, y, width, text_height(paragraphs, width / canvas.slack))
                parts.append(Text(box, paragraphs, role if rule else "text", rule=rule))
            y += tall + GAP + extra
        return parts

    return list(map(placed, paginated(factor))) or [[]]
