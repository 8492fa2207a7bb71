"""A laid-out slide as HTML, for the browser, for print and for the report. It needs no script.

Lengths are multiples of `--pt`, which assets/slides.css ties to the slide's width. On a narrow
screen that style sheet lets the parts flow down the page instead, in their order here.
"""

import math

from markupsafe import Markup

from components.markup import tag
from components.slides.layout import WIDE, page_number
from components.slides.parts import (
    COLOURS,
    FAINT,
    FILLS,
    Band,
    BarChart,
    Branch,
    Grid,
    LineChart,
    Page,
    Pie,
    Text,
    printed,
)
from components.slides.typesetting import Box
from precompute.story.slide import Series


def slide_html(page: Page, number: int) -> Markup:
    shapes = [_branch(part) for part in page.parts if isinstance(part, Branch)]
    shapes += [slice for part in page.parts if isinstance(part, Pie) for slice in _pie(part)]
    view_box = f"0 0 {WIDE.width:.0f} {WIDE.height:.0f}"
    drawn = [shapes and tag("svg", shapes, viewBox=view_box, class_="shapes", aria_hidden="true")]
    for part in (*page.parts, *page_number(page, number, WIDE)):
        match part:
            case Text():
                drawn.append(_text(part))
            case Band():
                style = f"{_place(part.box)};background:{COLOURS[part.tone]}"
                drawn.append(tag("div", class_=f"part part-band {part.tone}-band", style=style))
            case BarChart():
                drawn.append(_bars(part))
            case LineChart():
                drawn.append(_plot(part))
            case Grid():
                drawn.append(_table(part))
    return tag("section", tag("div", drawn, class_="slide-parts"), class_="slide")


def _place(box: Box) -> str:
    return f"--x:{box.x:.1f};--y:{box.y:.1f};--w:{box.width:.1f};--h:{box.height:.1f}"


def _text(text: Text) -> Markup:
    paragraphs = (
        tag(
            "h2" if text.role == "title" else "p",
            one.text,
            dir="auto",
            style=f"--size:{one.size:g};--before:{one.space_before:g};color:{COLOURS[one.tone]}"
            f";font-weight:{700 if one.bold else 400}" + ";font-style:italic" * one.italic,
            class_=" ".join(["flush-right"] * one.flush_right + ["white"] * (one.tone == "white"))
            or None,
        )
        for one in text.paragraphs
    )
    classes = f"part part-{text.role}" + " middle" * text.centred + " ruled" * bool(text.rule)
    rule = f";--tone:{COLOURS[text.rule]}" if text.rule else ""
    element = "blockquote" if text.role == "quote" else "div"
    return tag(element, paragraphs, class_=classes, style=_place(text.box) + rule)


def _branch(branch: Branch) -> Markup:
    start, end = branch.start, branch.end
    middle = (start.x + end.x) / 2
    curve = f"C{middle:.0f} {start.y:.0f} {middle:.0f} {end.y:.0f} {end.x:.0f} {end.y:.0f}"
    path = f"M{start.x:.0f} {start.y:.0f}{curve}"
    return tag("path", d=path, fill="none", stroke=COLOURS["line"], stroke_width=2)


def _pie(pie: Pie) -> list[Markup]:
    def edge(turns: float) -> str:
        angle = 2 * math.pi * turns
        return f"{pie.x + r * math.sin(angle):.1f} {pie.y - r * math.cos(angle):.1f}"

    slices, turned, r = [], 0.0, pie.radius
    for tone, part in pie.split:
        if part > 0.995:
            return [tag("circle", cx=pie.x, cy=pie.y, r=r, fill=COLOURS[tone])]
        arc = f"A{r:.1f} {r:.1f} 0 {int(part > 0.5)} 1 {edge(turned + part)}"
        path = f"M{pie.x:.1f} {pie.y:.1f}L{edge(turned)}{arc}Z"
        slices.append(tag("path", d=path, fill=COLOURS[tone]))
        turned += part
    return slices


def _legend(series: tuple[Series, ...], colours: dict[str, str]) -> Markup:
    keys = (tag("span", one.name, style=f"--tone:{colours[one.tone]}") for one in series)
    return tag("div", keys, class_="keys") if len(series) > 1 else Markup()


def _bars(chart: BarChart) -> Markup:
    bars, scale = chart.bars, chart.scale

    def span(one: float, other: float) -> str:
        start, end = sorted([scale.place(one), scale.place(other)])
        return f"left:{start:.2%};width:{end - start:.2%}"

    def bar(series: Series, row: int) -> Markup:
        value = series.values[row]
        if math.isnan(value):
            return tag("div", class_="lane")
        ranged = bool(series.low) and not math.isnan(series.low[row])
        low, high = (series.low[row], series.high[row]) if ranged else (value, value)
        end = f"left:{scale.place(high):.2%}" if value >= 0 else f"right:{1 - scale.place(low):.2%}"
        colour = COLOURS[bars.tones[row] if bars.tones else series.tone]
        opacity = FAINT if bars.faint and bars.faint[row] else 1
        return tag(
            "div",
            tag("i", style=f"{span(0, value)};background:{colour};opacity:{opacity}"),
            ranged and tag("u", style=span(low, high)),
            tag(
                "b",
                printed(value, True) if bars.percent else f"{value:.{chart.decimals}f}",
                style=end,
            ),
            class_="lane",
        )

    def stack(row: int) -> Markup:
        pieces = (
            tag(
                "span",
                value >= chart.smallest_labelled and printed(value, bars.percent),
                style=f"width:{value:.2%};background:{FILLS[one.tone]}",
            )
            for one in bars.series
            if (value := one.values[row]) > 0
        )
        return tag("div", pieces, class_="lane stacked")

    rows = (
        tag(
            "div",
            tag("span", label, class_="row-label", dir="auto"),
            tag(
                "div",
                stack(row) if bars.stacked else (bar(one, row) for one in bars.series),
                class_="lanes",
            ),
            class_="bar-row",
        )
        for row, label in enumerate(bars.labels)
    )
    style = f"{_place(chart.box)};--size:{chart.size:g};--labels:{chart.label_width:.0f}"
    legend = _legend(bars.series, FILLS if bars.stacked else COLOURS)
    return tag("div", legend, rows, class_="part part-bars", style=style)


def _plot(chart: LineChart) -> Markup:
    plot = chart.plot

    def point(x: float, y: float) -> str:
        return f"{1000 * chart.x.place(x):.1f} {1000 - 1000 * chart.y.place(y):.1f}"

    def path(d: str, colour: str, width: float, opacity: float = 1.0) -> Markup:
        return tag("path", d=d, stroke=colour, stroke_width=width, opacity=opacity)

    marks = [
        path(f"M{point(chart.x.low, y)}L{point(chart.x.high, y)}", COLOURS["grid"], 1)
        for y in chart.y.ticks
        if plot.numbered
    ]
    for series in plot.series:
        colour, line, pen = COLOURS[series.tone], "", "M"
        points = list(zip(series.x, series.values, strict=True))
        for x, y in points:
            line, pen = (line, "M") if math.isnan(y) else (line + pen + point(x, y), "L")
        ranges = zip(series.x, series.low, series.high, strict=False)
        whiskers = (f"M{point(x, a)}L{point(x, b)}" for x, a, b in ranges if not math.isnan(a + b))
        dots = "".join(f"M{point(x, y)}h0" for x, y in points if not math.isnan(y))
        marks.append(path("".join(whiskers), COLOURS["ink"], 1))
        if series.joined:
            marks.append(path(line, colour, 3))
        marks.append(path(dots, colour, 8) if len(points) <= 30 else path(dots, colour, 5, 0.6))
    across = [(x, printed(x, plot.x_percent)) for x in chart.x.ticks]
    if plot.periods:
        across = [(float(x), period) for x, period in enumerate(plot.periods)][:: chart.label_every]
    ticks = [
        tag("span", text, class_="x-tick", style=f"left:{chart.x.place(x):.2%}")
        for x, text in across
    ] + [
        tag("span", printed(y, plot.y_percent), class_="y-tick", style=f"bottom:{place:.2%}")
        for y, place in zip(chart.y.ticks, map(chart.y.place, chart.y.ticks), strict=True)
    ]
    drawing = tag(
        "svg", marks, viewBox="0 0 1000 1000", preserveAspectRatio="none", aria_hidden="true"
    )
    return tag(
        "div",
        _legend(plot.series, COLOURS),
        tag(
            "div",
            tag("span", plot.y_title, class_="y-title"),
            tag("div", drawing, plot.numbered and ticks, class_="plot-area"),
            class_="axes",
        ),
        tag("span", plot.x_title, class_="x-title"),
        class_="part part-plot",
        style=f"{_place(chart.box)};--size:14",
    )


def _table(grid: Grid) -> Markup:
    table = grid.table
    widths = (f"width:{width / grid.box.width:.2%}" for width in grid.widths)
    header = (
        tag("th", cell, scope="col", style=width)
        for cell, width in zip(table.header, widths, strict=True)
    )
    rows = (
        tag(
            "tr",
            tag("th", row[0], scope="row"),
            (tag("td", cell) for cell in row[1:]),
            class_="strong" if bold else None,
            style=f"--h:{height:.1f}",
        )
        for row, bold, height in zip(table.rows, table.bold, grid.heights[1:], strict=True)
    )
    head = tag("tr", header, class_="strong", style=f"--h:{grid.heights[0]:.1f}")
    return tag(
        "div",
        tag("table", tag("thead", head), tag("tbody", rows)),
        class_="part part-table",
        style=f"{_place(grid.box)};--size:14",
        tabindex=0,
    )
