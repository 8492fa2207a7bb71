import io
import zipfile
from itertools import combinations

import openpyxl
import pytest
from pptx import Presentation
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches, Pt

from components.slides.layout import WIDE, lay_out
from components.slides.parts import Band, Text
from components.slides.powerpoint import deck_bytes
from components.slides.typesetting import text_height
from precompute import UserError
from tests.decks import charts, everything_in, texts
from tests.hard_slides import HARD, LONG


def overlap(one, other):
    across = min(one.right, other.right) - max(one.x, other.x)
    return min(across, min(one.bottom, other.bottom) - max(one.y, other.y)) > 0.01


def test_the_longest_texts_stay_apart_on_the_page_and_no_quote_is_lost():
    pages = lay_out(HARD)
    for page in pages:
        boxes = [p.box for p in page.parts if hasattr(p, "box") and not isinstance(p, Band)]
        assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
        assert all(box.right <= WIDE.width and box.bottom <= WIDE.height for box in boxes)
        for text in (part for part in page.parts if isinstance(part, Text)):
            assert text_height(text.paragraphs, text.box.width) <= text.box.height + 0.1
            assert text.role == "footer" or all(one.size >= 14 for one in text.paragraphs)
    quotes = [p for page in pages for p in page.parts if isinstance(p, Text) and p.role == "quote"]
    assert len(quotes) == 6 and not any("…" in one.text for q in quotes for one in q.paragraphs)


def test_powerpoint_has_native_charts_whose_workbooks_hold_no_formula():
    slides = Presentation(io.BytesIO(deck_bytes(HARD, LONG))).slides
    drawn = [chart for slide in slides for chart in charts(slide)]
    kinds = XL_CHART_TYPE.BAR_CLUSTERED, XL_CHART_TYPE.BAR_STACKED, XL_CHART_TYPE.LINE_MARKERS
    assert {chart.chart_type for chart in drawn} == {*kinds, XL_CHART_TYPE.XY_SCATTER}
    for chart in drawn:
        book = io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)
        sheet = openpyxl.load_workbook(book).active
        assert not [c for row in sheet.rows for c in row if c.data_type == "f" or c.hyperlink]
        for series in chart.series:  # editing the data shows the numbers that are drawn
            cells = series._element.xpath("(c:val | c:yVal)//c:f")[0].text.split("!")[1]
            stored = [cell.value for (cell,) in sheet[cells]]
            assert stored == pytest.approx(list(series.values))
    assert all(slide.shapes.title.text for slide in slides)
    assert all(slide.notes_slide.notes_text_frame.text == "How it was done" for slide in slides)
    assert not [s for slide in slides for s in slide.shapes if s.element.tag.endswith("}pic")]


def organisation_template(kind):
    """Four by three, with a band along the bottom of every slide and a slide of its own."""
    own = Presentation()
    slide = own.slides.add_slide(own.slide_layouts[1])
    slide.shapes.title.text = "CONFIDENTIAL"
    band = slide.shapes.add_textbox(0, Inches(6.9), Inches(10), Inches(0.6))
    band.text_frame.text = "Ministry of Roads"
    own.slide_master.shapes._spTree.append(band.element)
    own.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(typed := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"presentation.main", kind + b".main"))
    return typed.getvalue()


@pytest.mark.parametrize("kind", [b"presentation", b"template"])
def test_a_template_gives_its_look_and_none_of_its_slides(kind):
    content = deck_bytes(HARD[:3], "Title", organisation_template(kind))
    made = Presentation(io.BytesIO(content))
    assert "Ministry of Roads" in everything_in(content)
    assert "CONFIDENTIAL" not in everything_in(content)
    assert made.slide_width == Inches(10)
    cover, *others = made.slides
    assert cover.slide_layout.name == "Title Slide" and "1,000,000 people" in texts(cover)[1]
    for slide in others:
        assert slide.slide_layout.name == "Title Only" and texts(slide)
        for shape in slide.shapes:
            assert shape.left + shape.width <= made.slide_width
            assert shape.top + shape.height <= Inches(6.9) + Pt(0.1)


def test_a_file_that_is_no_template_is_refused_by_name():
    openpyxl.Workbook().save(workbook := io.BytesIO())
    for content in b"not a zip", workbook.getvalue():
        with pytest.raises(UserError, match="not a PowerPoint file"):
            deck_bytes(HARD, "Title", content)
