"""Slides as a PowerPoint file: text as text, the tree as shapes, and the method in the notes."""

import io
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

from components.slides import powerpoint_charts
from components.slides.chart_layout import CELL_PADDING
from components.slides.layout import lay_out, page_number
from components.slides.parts import (
    COLOURS,
    INDENT,
    Band,
    BarChart,
    Branch,
    Grid,
    LineChart,
    Page,
    Pie,
    Text,
)
from components.slides.powerpoint_style import Pen, paint
from components.slides.template import own_template, plain_template, subtitle_of, title_of
from components.slides.typesetting import SMALLEST, Box, Paragraph, one_line
from precompute.story.slide import Cover, Slide

NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"
ANGLE_UNITS = 0.6  # of python-pptx's adjustments in a degree


def deck_bytes(slides: Sequence[Slide], title: str, template: bytes | None = None) -> bytes:
    """A .pptx file of these slides, in the look of `template` (a .pptx or .potx) if it is given."""
    start = plain_template() if template is None else own_template(template)
    presentation, pen = start.presentation, Pen(start.point)
    for number, page in enumerate(lay_out(slides, start.canvas), 1):
        on_title_slide = start.canvas.cover and isinstance(page.slide.body, Cover)
        slide = presentation.slides.add_slide(start.cover if on_title_slide else start.layout)
        _draw(slide, page, pen, moves_title=start.canvas.title is None)
        for text in page_number(page, number, start.canvas):
            _number(slide, text, pen)
        notes = "\n".join(map(one_line, page.slide.method.splitlines()))
        slide.notes_slide.notes_text_frame.text = notes
    # python-pptx adds a master for the notes, but does not list it, and Keynote then refuses it.
    if slides and not presentation.element.xpath("p:notesMasterIdLst"):
        _list_notes_master(presentation)
    properties = presentation.core_properties
    properties.title, properties.author = one_line(title), "stancetree"
    properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    saved = io.BytesIO()
    presentation.save(saved)
    return saved.getvalue()


def _list_notes_master(presentation: Any) -> None:
    part = presentation.part
    id = next(id for id, rel in part.rels.items() if rel.reltype.endswith("/notesMaster"))
    listing = (
        f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{id}"/>'
        "</p:notesMasterIdLst>"
    )
    presentation.element.xpath("p:sldMasterIdLst")[0].addnext(parse_xml(listing))


def _draw(slide: Any, page: Page, pen: Pen, moves_title: bool) -> None:
    title, shapes = title_of(slide), slide.shapes
    roles = {part.role for part in page.parts if isinstance(part, Text)}
    used = [title, subtitle_of(slide)] if "subtitle" in roles else [title]
    for unused in [shape for shape in slide.placeholders if shape not in used]:
        unused.element.getparent().remove(unused.element)
    for part in sorted(page.parts, key=lambda part: isinstance(part, Pie)):  # over the branches
        match part:
            case Text(role="title") if moves_title:
                title.left, title.top, title.width, title.height = pen.place(part.box)
                _fill_box(title.text_frame, part, pen)
            case Text(role="title" | "subtitle"):
                _fill_placeholder(used[part.role == "subtitle"].text_frame, part, pen)
            case Band():
                band = _solid(shapes, MSO_SHAPE.RECTANGLE, part.box, part.tone, pen)
                title.element.addprevious(band.element)  # behind all the text
            case Text():
                _text(shapes, part, pen)
            case Branch():
                ends = part.start.x, part.start.y, part.end.x, part.end.y
                line = shapes.add_connector(MSO_CONNECTOR.CURVE, *map(pen.length, ends))
                paint(line.line.color, "line")
                line.line.width = pen.length(2)
                _flatten(line)
            case Pie():
                _pie(shapes, part, pen)
            case Grid():
                _table(shapes, part, pen)
            case BarChart():
                powerpoint_charts.add_bars(shapes, part, pen, page.slide.title)
            case LineChart():
                powerpoint_charts.add_plot(shapes, part, pen, page.slide.title)


def _text(shapes: Any, text: Text, pen: Pen) -> Any:
    shape = shapes.add_textbox(*pen.place(text.box))
    shape.name = text.role.capitalize()
    _fill_box(shape.text_frame, text, pen)
    if text.rule:
        rule = replace(text.box, x=text.box.x - INDENT, width=3)
        _solid(shapes, MSO_SHAPE.RECTANGLE, rule, text.rule, pen)
    return shape


def _fill_box(frame: Any, text: Text, pen: Pen) -> None:
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor = MSO_ANCHOR.MIDDLE if text.centred else MSO_ANCHOR.TOP
    _write(frame, text.paragraphs, pen)


def _fill_placeholder(frame: Any, text: Text, pen: Pen) -> None:
    """The template decides the look, but not the size, nor that a sentence is all in capitals."""
    frame.text = "\n".join(one.text for one in text.paragraphs)
    for paragraph, one in zip(frame.paragraphs, text.paragraphs, strict=False):
        for run in paragraph.runs:
            run.font.size = pen.size(one.size)
            run.font._element.set("cap", "none")


def _write(frame: Any, paragraphs: Sequence[Paragraph], pen: Pen) -> None:
    for place, one in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.RIGHT if one.flush_right else PP_ALIGN.LEFT
        paragraph.line_spacing, paragraph.space_after = 1.0, 0
        paragraph.space_before = pen.size(one.space_before)
        paragraph.font.size = pen.size(one.size)  # or an empty cell grows to the default's height
        run = paragraph.add_run()
        run.text = one.text
        pen.style(run.font, one.size, one.tone, one.bold)
        run.font.italic = one.italic


def _number(slide: Any, text: Text, pen: Pen) -> None:
    """A field, so that it follows the slide when the deck is rearranged."""
    field = _text(slide.shapes, text, pen).text_frame.paragraphs[0].runs[0]._r
    field.tag = qn("a:fld")
    field.attrib.update({"id": "{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}", "type": "slidenum"})


def _flatten(shape: Any) -> None:
    """Without the shadow that a theme gives new shapes."""
    for style in shape.element.xpath("p:style"):
        shape.element.remove(style)


def _solid(shapes: Any, kind: MSO_SHAPE, box: Box, tone: str, pen: Pen) -> Any:
    shape = shapes.add_shape(kind, *pen.place(box))
    shape.fill.solid()
    paint(shape.fill.fore_color, tone)
    shape.line.fill.background()
    _flatten(shape)
    return shape


def _pie(shapes: Any, pie: Pie, pen: Pen) -> None:
    box = Box(pie.x - pie.radius, pie.y - pie.radius, 2 * pie.radius, 2 * pie.radius)
    turned = 0.75  # PowerPoint's angles start at three o'clock
    for tone, part in pie.split:
        if part > 0.995:
            _solid(shapes, MSO_SHAPE.OVAL, box, tone, pen)
        elif part >= 0.005:
            angles = _solid(shapes, MSO_SHAPE.PIE, box, tone, pen).adjustments
            angles[0], angles[1] = (t % 1 * 360 * ANGLE_UNITS for t in (turned, turned + part))
        turned += part


def _table(shapes: Any, grid: Grid, pen: Pen) -> None:
    rows = grid.table.header, *grid.table.rows
    table = shapes.add_table(len(rows), len(grid.widths), *pen.place(grid.box)).table
    table._tbl.xpath("a:tblPr/a:tableStyleId")[0].text = NO_TABLE_STYLE
    for column, width in zip(table.columns, grid.widths, strict=True):
        column.width = pen.length(width)
    border = (
        f'<a:lnB {nsdecls("a")} w="6350"><a:solidFill><a:srgbClr val="{COLOURS["line"][1:]}"/>'
        "</a:solidFill></a:lnB>"
    )
    for row, texts, height, bold in zip(
        table.rows, rows, grid.heights, (True, *grid.table.bold), strict=True
    ):
        row.height = pen.length(height)
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.margin_left = cell.margin_right = pen.length(CELL_PADDING)
            cell.margin_top = cell.margin_bottom = 0
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell._tc.get_or_add_tcPr().append(parse_xml(border))
            _write(cell.text_frame, [Paragraph(text, SMALLEST, bold=bold)], pen)
            cell.text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER if place else PP_ALIGN.LEFT
