"""Where each part of a slide goes, and in what size of type, so that nothing is cut or overlaps."""

from collections.abc import Iterable
from dataclasses import replace

from components.slides import chart_layout, text_layout
from components.slides.parts import GAP, INDENT, Band, Canvas, Page, Part, Text
from components.slides.typesetting import SMALLEST, Box, Paragraph, fitted, text_height, text_width
from precompute.story.slide import Bars, Cover, Lists, Plot, Quotes, Slide, Statements, Table, Tree

WIDE = Canvas()
TITLE_SIZES = 25, 24, 23  # a smaller one is used only to save a second line
NUMBER_WIDTH = 36.0
FOOTER_SIZE, FOOTER_LINE = 10.0, 12.0
COVER_GROUND = 0.64  # of the cover's height is coloured


def lay_out(slides: Iterable[Slide], canvas: Canvas = WIDE) -> list[Page]:
    """Every slide's pages, in order."""
    return [page for slide in slides for page in pages_of(slide, canvas)]


def pages_of(slide: Slide, canvas: Canvas = WIDE) -> list[Page]:
    if isinstance(slide.body, Cover):
        return [Page(slide, tuple(_cover(slide, slide.body, canvas)))]
    head = _head(slide, canvas)
    top = max(canvas.content.y, *(text.box.bottom for text in head)) + GAP
    foot = _foot(slide, canvas)
    bottom = min([canvas.content.bottom, *(text.box.y for text in foot)]) - GAP
    room = replace(canvas.content, y=top, height=bottom - top)
    match slide.body:
        case Quotes() as quotes:
            bodies = text_layout.quotes(quotes, room, canvas)
        case Statements() as statements:
            bodies = text_layout.statements(statements, room, canvas)
        case Lists() as lists:
            bodies = text_layout.lists(lists, room, canvas)
        case Bars() as bars:
            bodies = chart_layout.bars(bars, room, canvas)
        case Plot() as plot:
            bodies = [chart_layout.plot(plot, room, canvas)]
        case Table() as table:
            bodies = chart_layout.table(table, room, canvas)
        case Tree() as tree:
            bodies = chart_layout.tree(tree, room, canvas)
    heads = [head, *[_continued(head, canvas)] * (len(bodies) - 1)]
    return [Page(slide, (*own, *body, *foot)) for own, body in zip(heads, bodies, strict=True)]


def page_number(page: Page, number: int, canvas: Canvas) -> list[Text]:
    """At the right of the footer. A cover has none."""
    content, digits = canvas.content, Paragraph(str(number), FOOTER_SIZE, "muted", flush_right=True)
    box = Box(content.right - NUMBER_WIDTH, content.bottom - FOOTER_LINE, NUMBER_WIDTH, FOOTER_LINE)
    return [] if isinstance(page.slide.body, Cover) else [Text(box, (digits,), "number")]


def _text(box: Box, canvas: Canvas, role: str, *paragraphs: Paragraph) -> Text:
    """At the top of the box, in the largest type that it holds, and no taller than it needs."""
    width = box.width / canvas.slack
    sized = fitted(paragraphs, width, box.height)
    return Text(replace(box, height=text_height(sized, width)), sized, role)


def _above(bottom: float, text: Text) -> Text:
    return replace(text, box=replace(text.box, y=bottom - text.box.height))


def _head(slide: Slide, canvas: Canvas) -> list[Text]:
    """The question or section, the title, and the line under it.

    A template's title is first, and under it a section's name would only take up room.
    """
    content = canvas.content
    width = (canvas.title or content).width / canvas.slack
    on_one_line = (size for size in TITLE_SIZES if text_width(slide.title, size, True) < width)
    heading = Paragraph(slide.title, next(on_one_line, TITLE_SIZES[0]), bold=True)
    label = Paragraph(slide.question or slide.section, SMALLEST, "accent", bold=True)
    head, stack = list[Text](), [("section", label, 17), ("title", heading, 61)]
    if canvas.title:
        head.append(replace(_text(canvas.title, canvas, "title", heading), box=canvas.title))
        stack = [("section", replace(label, text=slide.question, tone="muted"), 17)]
    y = content.y
    for role, paragraph, most in [*stack, ("reading", Paragraph(slide.reading, 16, "muted"), 36)]:
        if paragraph.text:
            head.append(_text(replace(content, y=y, height=most), canvas, role, paragraph))
            y = head[-1].box.bottom + 4
    return head


def _continued(head: list[Text], canvas: Canvas) -> list[Text]:
    """The same head, with its title marked as that of a further page."""

    def marked(title: Text) -> Text:
        (words,) = title.paragraphs
        longer = replace(words, text=f"{words.text} (continued)")
        return replace(_text(title.box, canvas, "title", longer), box=title.box)

    return [marked(text) if text.role == "title" else text for text in head]


def _foot(slide: Slide, canvas: Canvas) -> list[Text]:
    """The takeaway and the footer."""
    content, foot = canvas.content, list[Text]()
    if slide.footer:
        box = replace(content, width=content.width - NUMBER_WIDTH, height=60)
        footer = _text(box, canvas, "footer", Paragraph(slide.footer, FOOTER_SIZE, "muted"))
        foot.append(_above(content.bottom, footer))
    if slide.takeaway:
        box = Box(content.x + INDENT, 0, content.width - INDENT, 68)
        takeaway = _text(box, canvas, "takeaway", Paragraph(slide.takeaway, 18, bold=True))
        bottom = (foot[0].box.y if foot else content.bottom - FOOTER_LINE) - GAP
        foot.insert(0, replace(_above(bottom, takeaway), rule="accent"))
    return foot


def _cover(slide: Slide, cover: Cover, canvas: Canvas) -> list[Part]:
    if canvas.cover:
        return _template_cover(slide, cover, canvas, *canvas.cover)
    content, foot = canvas.content, _foot(slide, canvas)
    ground = Box(0, 0, canvas.width, COVER_GROUND * canvas.height)
    tone = "ink" if canvas.title else "white"  # a template keeps its own ground
    question = Paragraph(cover.question, 22, tone)
    asked = _text(replace(content, height=80), canvas, "text", question)
    asked = _above(ground.bottom - 3 * GAP, asked)
    heading = Paragraph(slide.title, 44, tone, bold=True)
    if canvas.title:
        parts: list[Part] = [
            replace(_text(canvas.title, canvas, "title", heading), box=canvas.title)
        ]
    else:
        title = _text(replace(content, height=160), canvas, "title", heading)
        parts = [Band(ground, "accent"), _above(asked.box.y - GAP, title)]
    parts.append(asked)
    height = min([content.bottom, *(text.box.y for text in foot)]) - ground.bottom
    top, width = ground.bottom + height / 4, content.width / max(len(cover.figures), 3)
    for place, (number, meaning) in enumerate(cover.figures):
        box = Box(content.x + place * width, top, width - GAP, 0.7 * height)
        lines = Paragraph(number, 40, "accent", bold=True), Paragraph(meaning, 18, "muted")
        parts.append(_text(box, canvas, "text", *lines))
    return [*parts, *foot]


def _template_cover(
    slide: Slide, cover: Cover, canvas: Canvas, title: Box, subtitle: Box
) -> list[Part]:
    """Everything goes into the two placeholders of the template's own title slide."""
    figures = ", ".join(f"{number} {meaning}" for number, meaning in cover.figures)
    lines = (Paragraph(text, 16) for text in (figures, slide.takeaway, slide.footer))
    return [
        _text(title, canvas, "title", Paragraph(slide.title, 40, bold=True)),
        _text(subtitle, canvas, "subtitle", Paragraph(cover.question, 22), *lines),
    ]
