"""Native PowerPoint charts, whose numbers can be edited in the workbook that each one carries."""

import io
import math
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import xlsxwriter
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from components.slides.chart_layout import LEGEND_HEIGHT
from components.slides.parts import COLOURS, FILLS, BarChart, LineChart, Scale
from components.slides.powerpoint_style import Pen, fade, paint
from components.slides.typesetting import SMALLEST, Box, one_line
from precompute.story.slide import Series

NAMESPACES = nsdecls("c", "a")
LABEL_GAP = 0.008  # of the chart's width; with less, an interval's line reads as a minus sign
NO_LEADER_LINES = (  # from a bar to a label that has been moved
    f'<c:extLst {NAMESPACES}><c:ext uri="{{CE6537A1-D6FC-4f65-9D91-7224C49458BB}}" '
    'xmlns:c15="http://schemas.microsoft.com/office/drawing/2012/chart">'
    '<c15:showLeaderLines val="0"/></c:ext></c:extLst>'
)
Cell = str | float | None


class _Categories(CategoryChartData):
    xlsx_blob = b""  # python-pptx's own workbook would run a name such as "=1+1" as a formula


class _Points(XyChartData):
    xlsx_blob = b""


def _workbook(rows: Sequence[Sequence[Cell]], percent: bool) -> bytes:
    saved = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(saved, options) as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": _format(percent)})
        sheet.set_column(0, 0, 40)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(row, column, cell)
                elif cell is not None:
                    sheet.write_number(row, column, cell, style)
    return saved.getvalue()


def _format(percent: bool) -> str:
    return "0%" if percent else "General"


def _numbers(values: Sequence[float]) -> list[float | None]:
    return [float(value) if math.isfinite(value) else None for value in values]


def _by_category(labels: Sequence[str], series: Sequence[Series], percent: bool) -> _Categories:
    """The workbook has the series where the chart looks for them, and then their intervals."""
    data = _Categories(_format(percent))
    data.categories = labels
    columns: list[list[Cell]] = [[None, *labels]]
    for one in series:
        data.add_series(one.name, _numbers(one.values))
        columns.append([one.name, *_numbers(one.values)])
    for one in (one for one in series if one.low):
        columns.append([f"{one.name}: low", *_numbers(one.low)])
        columns.append([f"{one.name}: high", *_numbers(one.high)])
    data.xlsx_blob = _workbook(list(zip(*columns, strict=True)), percent)
    return data


def _by_point(series: Sequence[Series]) -> _Points:
    """python-pptx looks for each series under the last, with a blank row between."""
    data, longest = _Points(), max(len(one.x) for one in series)
    rows: list[Sequence[Cell]] = []
    for one in series:
        added = data.add_series(one.name)
        points = list(zip(_numbers(one.x), _numbers(one.values), strict=True))
        points += [(None, None)] * (longest - len(points))  # or LibreOffice drops the series
        for x, y in points:
            added.add_data_point(x, y)
        rows += [(None, one.name), *points, ()]
    data.xlsx_blob = _workbook(rows, percent=False)
    return data


def _add(shapes: Any, kind: XL_CHART_TYPE, box: Box, data: Any, pen: Pen, about: str) -> Any:
    frame = shapes.add_chart(kind, *pen.place(box), data)
    frame.element.xpath(".//p:cNvPr")[0].set("descr", one_line(about))  # for screen readers
    chart = frame.chart
    chart.has_title, chart.has_legend = False, len(data) > 1
    pen.style(chart.font, SMALLEST)
    if chart.has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
    chart.plots[0].vary_by_categories = False
    for axis in chart.category_axis, chart.value_axis:
        axis.has_major_gridlines, axis.major_tick_mark = False, XL_TICK_MARK.NONE
        axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
        paint(axis.format.line.color, "line")
    return chart


def _manual_layout(settings: dict[str, object]) -> Any:
    inner = "".join(f'<c:{name} val="{value}"/>' for name, value in settings.items())
    return parse_xml(f"<c:layout {NAMESPACES}><c:manualLayout>{inner}</c:manualLayout></c:layout>")


def _level_labels(axis: Any, size: float, pen: Pen) -> None:
    """Labels that wrap where they must, and never tilt."""
    pen.style(axis.tick_labels.font, size)
    axis._element.xpath("c:txPr/a:bodyPr")[0].attrib.update({"rot": "0", "vert": "horz"})


def _label_every(axis: Any, step: int) -> None:
    skip = parse_xml(f'<c:tickLblSkip {NAMESPACES} val="{step}"/>')
    axis._element.xpath("c:noMultiLvlLbl")[0].addprevious(skip)


def _add_intervals(drawn: Any, series: Series, direction: str = "") -> None:
    def lengths(name: str, ends: Sequence[float]) -> str:
        spans = (abs(end - value) for end, value in zip(ends, series.values, strict=True))
        points = "".join(
            f'<c:pt idx="{place}"><c:v>{span if math.isfinite(span) else 0}</c:v></c:pt>'
            for place, span in enumerate(spans)
        )
        return (
            f"<c:{name}><c:numLit><c:formatCode>General</c:formatCode>"
            f'<c:ptCount val="{len(ends)}"/>{points}</c:numLit></c:{name}>'
        )

    if series.low:
        xml = (
            f'<c:errBars {NAMESPACES}>{direction}<c:errBarType val="both"/>'
            '<c:errValType val="cust"/><c:noEndCap val="0"/>'
            f"{lengths('plus', series.high)}{lengths('minus', series.low)}"
            '<c:spPr><a:ln w="12700"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill></a:ln>'
            "</c:spPr></c:errBars>"
        )
        drawn._element.xpath("c:cat | c:xVal")[0].addprevious(parse_xml(xml))


def add_bars(shapes: Any, placed: BarChart, pen: Pen, about: str) -> None:
    bars, box, scale = placed.bars, placed.box, placed.scale
    kind = XL_CHART_TYPE.BAR_STACKED if bars.stacked else XL_CHART_TYPE.BAR_CLUSTERED
    chart = _add(
        shapes, kind, box, _by_category(bars.labels, bars.series, bars.percent), pen, about
    )
    left, top = placed.label_width / box.width, LEGEND_HEIGHT * chart.has_legend / box.height
    area = chart._chartSpace.chart.plotArea
    for old in area.xpath("c:layout"):
        area.remove(old)
    edges = {"layoutTarget": "inner", "xMode": "edge", "yMode": "edge"}
    area.insert(0, _manual_layout({**edges, "x": left, "y": top, "w": 0.995 - left, "h": 1 - top}))
    chart.category_axis.reverse_order, chart.value_axis.visible = True, False
    _level_labels(chart.category_axis, placed.size, pen)
    _label_every(chart.category_axis, 1)
    chart.value_axis.minimum_scale, chart.value_axis.maximum_scale = scale.low, scale.high
    chart.plots[0].gap_width, chart.plots[0].overlap = 45, 100 if bars.stacked else 0
    for drawn, series in zip(chart.series, bars.series, strict=True):
        drawn.invert_if_negative = False
        drawn.format.fill.solid()
        paint(drawn.format.fill.fore_color, series.tone, FILLS if bars.stacked else COLOURS)
        for row in range(len(bars.tones or bars.faint)):
            fill = drawn.points[row].format.fill
            fill.solid()
            paint(fill.fore_color, bars.tones[row] if bars.tones else series.tone)
            if bars.faint and bars.faint[row]:
                fade(fill.fore_color)
        labels = drawn.data_labels
        labels.show_value = True
        labels.number_format = "0%" if bars.percent else f"{0:.{placed.decimals}f}"
        if bars.percent and scale.low == 0:
            labels.number_format = '[=0]0%;[<0.005]"<1%";0%'
        if bars.stacked:  # a sliver has no room for its number
            labels.number_format = f'[<{placed.smallest_labelled}]"";0%'
            pen.style(labels.font, placed.size, "white", bold=True)
            continue
        pen.style(labels.font, placed.size, bold=True)
        labels.position = XL_LABEL_POSITION.OUTSIDE_END
        _add_intervals(drawn, series)
        _clear_intervals(labels._element, series, (1 - left) / (scale.high - scale.low))


def _clear_intervals(labels: Any, series: Series, width_per_unit: float) -> None:
    """Move each number from the end of its bar to the end of its interval."""
    for leader_lines in labels.xpath("c:showLeaderLines"):
        labels.remove(leader_lines)
    settings = list(labels)
    labels.append(parse_xml(NO_LEADER_LINES))
    ranges = zip(series.values, series.low, series.high, strict=False)
    for place, (value, low, high) in reversed(list(enumerate(ranges))):
        if math.isfinite(shift := (high if value >= 0 else low) - value):
            label = parse_xml(f'<c:dLbl {NAMESPACES}><c:idx val="{place}"/></c:dLbl>')
            across = shift * width_per_unit + math.copysign(LABEL_GAP, value)
            label.append(_manual_layout({"x": round(across, 5), "y": 0}))
            label.extend(map(deepcopy, settings))
            labels.insert(0, label)


def add_plot(shapes: Any, placed: LineChart, pen: Pen, about: str) -> None:
    plot = placed.plot
    if plot.periods:
        data = _by_category(plot.periods, plot.series, plot.y_percent)
        chart = _add(shapes, XL_CHART_TYPE.LINE_MARKERS, placed.box, data, pen, about)
        _level_labels(chart.category_axis, SMALLEST, pen)
        _label_every(chart.category_axis, placed.label_every)
    else:
        points = _by_point(plot.series)
        chart = _add(shapes, XL_CHART_TYPE.XY_SCATTER_LINES, placed.box, points, pen, about)
        _scale(chart.category_axis, placed.x, plot.x_percent)
    _scale(chart.value_axis, placed.y, plot.y_percent)
    if plot.numbered:
        chart.value_axis.has_major_gridlines = True
        paint(chart.value_axis.major_gridlines.format.line.color, "grid")
    for axis, title in (chart.category_axis, plot.x_title), (chart.value_axis, plot.y_title):
        if not plot.numbered:
            axis.tick_label_position = XL_TICK_LABEL_POSITION.NONE
        if title:
            axis.axis_title.text_frame.text = title
            pen.style(axis.axis_title.text_frame.paragraphs[0].runs[0].font, SMALLEST)
    for drawn, series in zip(chart.series, plot.series, strict=True):
        marker, line = drawn.marker, drawn.format.line
        marker.style, marker.size = XL_MARKER_STYLE.CIRCLE, 7 if len(series.values) <= 30 else 3
        marker.format.fill.solid()
        paint(marker.format.fill.fore_color, series.tone)
        marker.format.line.fill.background()
        if series.joined:
            paint(line.color, series.tone)
            line.width = pen.length(2.5)
        else:
            line.fill.background()
        _add_intervals(drawn, series, '<c:errDir val="y"/>')


def _scale(axis: Any, scale: Scale, percent: bool) -> None:
    axis.minimum_scale, axis.maximum_scale, axis.major_unit = scale.low, scale.high, scale.step
    axis.tick_labels.number_format = _format(percent)
