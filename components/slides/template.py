"""The PowerPoint file that a deck starts from: a plain one of ours, or an organisation's own."""

import io
import re
import zipfile
from dataclasses import dataclass, replace
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PythonPptxError
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.util import Pt

from components.slides.layout import WIDE
from components.slides.parts import COLOURS, Canvas
from components.slides.typesetting import Box
from precompute.errors import UserError

LARGEST_TEMPLATE = 200_000_000  # bytes, once unpacked
TITLES = PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE
SUBTITLE = PP_PLACEHOLDER.SUBTITLE
FURNITURE = PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER
UNKNOWN_FONT_SLACK = 1.18  # Verdana is about this much wider than Arial
NO_WIDER_THAN_ARIAL = re.compile(
    r"(Arial|Helvetica|Calibri|Aptos|Times|Cambria|Liberation S)(?!.*Black)"
)


@dataclass(frozen=True)
class Template:
    presentation: Any
    layout: Any  # the one that every slide uses: a title, and room below it
    canvas: Canvas
    point: float  # the length of one of the canvas's points, in PowerPoint's own units
    cover: Any = None  # the layout of its title slide, where the canvas has a `cover`


def plain_template() -> Template:
    """python-pptx's own template, made wide and set in Arial."""
    presentation: Any = Presentation()
    presentation.slide_width, presentation.slide_height = Pt(WIDE.width), Pt(WIDE.height)
    layout, master = _title_only(presentation), presentation.slide_master
    for other in [other for other in presentation.slide_layouts if other != layout]:
        presentation.slide_layouts.remove(other)
    for shape in master.placeholders:
        shape.left, shape.width = (int(length * 4 / 3) for length in (shape.left, shape.width))
    master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")[0].set("algn", "l")
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = theme.blob.decode().replace('latin typeface="Calibri"', 'latin typeface="Arial"')
    for name, tone in ("dk1", "ink"), ("accent1", "accent"):
        colour = f'<a:{name}><a:srgbClr val="{COLOURS[tone][1:]}"/></a:{name}>'
        xml = re.sub(f"<a:{name}>.*?</a:{name}>", colour, xml, flags=re.DOTALL)
    theme.blob = xml.encode()
    return Template(presentation, layout, WIDE, Pt(1))


def own_template(content: bytes) -> Template:
    """An organisation's .pptx or .potx file. Its look is kept, and its slides are not."""
    try:
        presentation: Any = Presentation(_as_presentation(content))
        layout = _title_only(presentation)
    except (zipfile.BadZipFile, PythonPptxError, KeyError, SyntaxError) as error:
        raise UserError(
            "The template is not a PowerPoint file. Save it as .pptx or .potx, with no password."
        ) from error
    for slide_id in presentation.element.xpath("p:sldIdLst/p:sldId"):
        slide_id.getparent().remove(slide_id)
        presentation.part.drop_rel(slide_id.rId)
    # Sections and custom shows list slides by id, and PowerPoint "repairs" a file with stale ones.
    for listing in presentation.element.xpath(
        "p:custShowLst | p:extLst/p:ext[*[local-name() = 'sectionLst']]"
    ):
        listing.getparent().remove(listing)
    point = presentation.slide_height / WIDE.height
    canvas, cover = _canvas(presentation, layout, point), _title_slide(layout.slide_master)
    if cover is not None:
        boxes = _inside(title_of(cover), point), _inside(subtitle_of(cover), point)
        canvas = replace(canvas, cover=boxes)
    return Template(presentation, layout, canvas, point, cover)


def emptied_template(content: bytes) -> bytes:
    """The template as a .pptx file without its slides, to keep with a study."""
    saved = io.BytesIO()
    own_template(content).presentation.save(saved)
    return saved.getvalue()


def _as_presentation(content: bytes) -> io.BytesIO:
    """A .potx file differs from a .pptx only in the type that it declares."""
    converted = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(converted, "w") as target:
        if sum(member.file_size for member in source.infolist()) > LARGEST_TEMPLATE:
            raise UserError("The template is over 200 MB. Remove its slides, and save it again.")
        main = CONTENT_TYPE.PML_PRESENTATION_MAIN.encode()
        types = source.read("[Content_Types].xml")
        types = types.replace(CONTENT_TYPE.PML_TEMPLATE_MAIN.encode(), main)
        if main not in types:
            raise KeyError("no presentation")
        for name in source.namelist():
            target.writestr(name, types if name == "[Content_Types].xml" else source.read(name))
    return converted


def title_of(slide: Any) -> Any:
    """A slide's or layout's title placeholder, or None."""
    return next((s for s in slide.placeholders if s.placeholder_format.type in TITLES), None)


def subtitle_of(slide: Any) -> Any:
    subtitles = (s for s in slide.placeholders if s.placeholder_format.type == SUBTITLE)
    return next(subtitles, None)


def _title_slide(master: Any) -> Any:
    """The first layout with a title and a subtitle, or None."""
    for layout in master.slide_layouts:
        shapes = title_of(layout), subtitle_of(layout)
        if all(shape is not None and shape.top is not None for shape in shapes):
            return layout
    return None


def _box(shape: Any, point: float) -> Box:
    return Box(*(length / point for length in (shape.left, shape.top, shape.width, shape.height)))


def _inside(placeholder: Any, point: float) -> Box:
    """The room for text within its margins."""
    frame, outer = placeholder.text_frame, _box(placeholder, point)
    across, down = frame.margin_left / point, frame.margin_top / point
    return Box(outer.x + across, outer.y + down, outer.width - 2 * across, outer.height - 2 * down)


def _title_only(presentation: Any) -> Any:
    """The layout with a title in its top quarter and the fewest other placeholders."""

    def clutter(layout: Any) -> int:
        return sum(s.placeholder_format.type not in FURNITURE for s in layout.placeholders)

    layouts = [
        layout
        for master in presentation.slide_masters
        for layout in master.slide_layouts
        if (title := title_of(layout)) is not None
        and title.top is not None
        and title.top + title.height / 2 < presentation.slide_height / 4
        and title.width > presentation.slide_width / 2
    ]
    if not layouts:
        raise UserError(
            "The template has no layout with a title across the top. Add one, such as "
            "PowerPoint's Title Only, in View > Slide Master."
        )
    return min(layouts, key=clutter)


def _canvas(presentation: Any, layout: Any, point: float) -> Canvas:
    """The room under the layout's title, clear of logos and bands above and below."""
    width, height = presentation.slide_width / point, WIDE.height
    title = _inside(title_of(layout), point)
    left = min(title.x, 0.12 * width)
    right = max(title.right, width - left)
    decorations = [
        _box(shape, point)
        for shape in (*layout.shapes, *layout.slide_master.shapes)
        if not shape.is_placeholder and shape.top is not None
    ]
    in_the_way = [one for one in decorations if one.x < right and one.right > left]
    top = max([title.bottom, *(one.bottom for one in in_the_way if one.bottom < 0.3 * height)])
    bottom = min([height - 12, *(one.y for one in in_the_way if one.y > 0.75 * height)])
    content = Box(left, top + 4, right - left, bottom - top - 8)
    return Canvas(width, height, content, title, _slack(layout))


def _slack(layout: Any) -> float:
    """How much wider than Arial the template's type may be."""
    master = layout.slide_master
    theme = parse_xml(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
    fonts = (
        font
        for part in (theme, master.element, layout.element)
        for font in part.iter(qn("a:latin"))
    )
    names = {font.get("typeface", "") for font in fonts}
    own = (name for name in names if name and not name.startswith("+"))  # not the theme's again
    return 1.0 if all(map(NO_WIDER_THAN_ARIAL.match, own)) else UNKNOWN_FONT_SLACK
