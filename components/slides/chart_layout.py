"""Fitting bars, lines, tables and the tree into the room that a slide leaves them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from components.slides.parts import (
    BarChart,
    Branch,
    Canvas,
    Grid,
    LineChart,
    Part,
    Pie,
    Scale,
    Text,
    printed,
)
from components.slides.typesetting import (
    LINE_HEIGHT,
    SMALLEST,
    Box,
    Paragraph,
    fitted,
    line_count,
    one_line,
    shortened,
    text_width,
)
from precompute.story.slide import Bars, Leaf, Plot, Series, Table, Tree

LEGEND_HEIGHT = 28.0
CELL_PADDING = 4.0
LINE = LINE_HEIGHT * SMALLEST


def _known(numbers: Iterable[Sequence[float]]) -> list[float]:
    return [value for values in numbers for value in values if math.isfinite(value)]


def _named(series: Sequence[Series], width: float) -> tuple[Series, ...]:
    """With names short enough to share one line of legend."""
    room = width / len(series) - 2 * SMALLEST
    return tuple(replace(one, name=shortened(one.name, SMALLEST, room, 1)) for one in series)


def _even_runs(count: int, most: int) -> list[slice]:
    """As few runs as hold them all, of about equal length."""
    size = math.ceil(count / math.ceil(count / max(most, 1)))
    return [slice(first, first + size) for first in range(0, count, size)]


def bars(bars: Bars, room: Box, canvas: Canvas) -> list[list[Part]]:
    """Labels get two lines where they need them. Rows that do not fit run on to another page."""
    series = _named(bars.series, room.width / canvas.slack)
    legend = LEGEND_HEIGHT * (len(series) > 1)
    across = 1 if bars.stacked else len(series)
    widest = max(text_width(one_line(label), 1) for label in bars.labels) * canvas.slack
    roomy = len(bars.labels) * across <= 8 and 16 * widest < 0.7 * room.width
    size = 16.0 if roomy else SMALLEST
    if len(bars.labels) * across <= 5 and 18 * widest < 0.35 * room.width:
        size = 18.0
    label_width = min(size * widest + 24, 0.42 * room.width)
    text_room = (label_width - 20) / canvas.slack
    labels = [shortened(label, size, text_room, 2) for label in bars.labels]
    lines = max(line_count(label, size, text_room) for label in labels)
    row_height = max(lines, across) * LINE_HEIGHT * size + (8 if across > 1 else 4)
    reach = [0.0, *_known(part for one in series for part in (one.values, one.low, one.high))]
    margin = 0.14 * (max(reach) - min(reach) or 1.0)  # for the number at the end of a bar
    scale = Scale(min(reach) - margin * (min(reach) < 0), max(reach) + margin, 1.0)
    pages: list[list[Part]] = []
    for run in _even_runs(len(labels), int((room.height - legend) // row_height)):
        own = (replace(s, values=s.values[run], low=s.low[run], high=s.high[run]) for s in series)
        shown = replace(bars, labels=tuple(labels[run]), series=tuple(own))
        shown = replace(shown, tones=bars.tones[run], faint=bars.faint[run])
        height = min(room.height, legend + len(shown.labels) * (64 + 26 * across))
        box = replace(room, y=room.y + 0.4 * (room.height - height), height=height)
        axis = Scale(0, 1, 1) if bars.stacked else scale
        pages.append([BarChart(box, shown, size, label_width, axis)])
    return pages


def round_scale(values: Sequence[float]) -> Scale:
    """An axis with three to six steps of 1, 2 or 5 times a power of ten."""
    low, high = min(values, default=0.0), max(values, default=1.0)
    if high - low < 1e-12:
        low, high = low - (low != 0), high + 1
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * times for times in (1, 2, 5, 10) if (high - low) / (power * times) <= 5)
    return Scale(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step)


def plot(plot: Plot, room: Box, canvas: Canvas) -> list[Part]:
    heights = _known(part for one in plot.series for part in (one.values, one.low, one.high))
    y = round_scale([*heights, 0.0, 0.05] if plot.y_percent else heights)
    x, every = round_scale(_known(one.x for one in plot.series)), 1
    periods = tuple(shortened(period, SMALLEST, room.width / 5, 1) for period in plot.periods)
    if periods:
        x = Scale(-0.5, len(periods) - 0.5, 1)
        widest = max(text_width(period, SMALLEST) for period in periods) * canvas.slack + 16
        every = math.ceil(len(periods) * widest / (room.width - 90))
    shown = replace(
        plot,
        series=_named(plot.series, room.width / canvas.slack),
        periods=periods,
        x_title=shortened(plot.x_title, SMALLEST, (room.width - 90) / canvas.slack, 1),
        y_title=shortened(plot.y_title, SMALLEST, (room.height - 70) / canvas.slack, 1),
    )
    return [LineChart(room, shown, x, y, every)]


def table(table: Table, room: Box, canvas: Canvas) -> list[list[Part]]:
    """Rows or columns that do not fit run on to further pages, under their labels again."""
    first = 0.3 * room.width
    words = (word for row in (table.header, *table.rows) for c in row[1:] for word in c.split())
    widest = max((text_width(word, SMALLEST, True) for word in words), default=0.0)
    narrowest = min(max(widest * canvas.slack + 2 * CELL_PADDING + 2, 76.0), 150.0)
    pages: list[list[Part]] = []
    for columns in _even_runs(len(table.header) - 1, int((room.width - first) // narrowest)):
        cells = [(row[0], *row[1:][columns]) for row in (table.header, *table.rows)]
        others = len(cells[0]) - 1
        widths = (first, *[min((room.width - first) / others, 190.0)] * others)
        rooms = [(width - 2 * CELL_PADDING) / canvas.slack for width in widths]
        heights = []
        for place, row in enumerate(cells):
            sized = list(zip(row, rooms, strict=True))
            cells[place] = tuple(shortened(c, SMALLEST, w, 2 + (not place), True) for c, w in sized)
            sized = list(zip(cells[place], rooms, strict=True))
            lines = max(line_count(cell, SMALLEST, width, True) for cell, width in sized)
            heights.append(lines * LINE + 2 * CELL_PADDING)
        runs, used = [[0]], heights[0]
        for place in range(1, len(cells)):
            if used + heights[place] > room.height:
                runs.append([0])
                used = heights[0]
            runs[-1].append(place)
            used += heights[place]
        bold = (True, *(table.bold or [False] * len(table.rows)))
        for run in runs:
            spare = min((room.height - sum(heights[place] for place in run)) / len(run), 10.0)
            tall = tuple(heights[place] + spare for place in run)
            shown = Table(
                cells[0], tuple(cells[p] for p in run[1:]), tuple(bold[p] for p in run[1:])
            )
            pages.append([Grid(Box(room.x, room.y, sum(widths), sum(tall)), shown, widths, tall)])
    return pages


def tree(tree: Tree, room: Box, canvas: Canvas) -> list[list[Part]]:
    """Branches on the left and a labelled row for each reason. A branch sums its reasons."""
    runs = _even_runs(len(tree.leaves), int((room.height - LINE - 6) // (LINE + 1)))
    return [_branches(replace(tree, leaves=tree.leaves[run]), room, canvas) for run in runs]


def _branches(tree: Tree, room: Box, canvas: Canvas) -> list[Part]:
    parts: list[Part] = []
    x = room.x
    for tone, name in tree.legend:
        width = min(text_width(name, SMALLEST) * canvas.slack + 24, room.width / 3 - 20)
        key = Paragraph(shortened(name, SMALLEST, width / canvas.slack, 1), SMALLEST, "muted")
        parts += [
            Pie(x + 6, room.y + LINE / 2, 6, ((tone, 1.0),)),
            Text(Box(x + 18, room.y, width, LINE), (key,), "legend"),
        ]
        x += width + 18
    top = room.y + (LINE + 6) * bool(tree.legend)
    row_height = min((room.bottom - top) / len(tree.leaves), 64.0)
    depth = len(tree.leaves[0].ancestors)
    largest = max(leaf.share for leaf in tree.leaves) or 1.0
    unit = (row_height / 2 - 1) / math.sqrt(largest)  # areas share one scale across the tree
    reach = min(0.125 * room.width * depth, 0.34 * room.width)
    start = room.x + max(unit * math.sqrt(_largest_branch(tree)), row_height / 2)

    def grow(rows: Sequence[tuple[int, Leaf]], level: int) -> Pie:
        """A branch is drawn once, at the level just before it splits."""
        while level < depth and len(_runs(rows, level + 1)) == 1:
            level += 1
        share = sum(leaf.share for _, leaf in rows)
        split: Counter[str] = Counter()
        for _, leaf in rows:
            split.update({tone: part * leaf.share / (share or 1) for tone, part in leaf.split})
        pie = Pie(
            start + reach * level / max(depth, 1),
            top + row_height * (rows[0][0] + rows[-1][0] + 1) / 2,
            max(unit * math.sqrt(share), 2.0),
            tuple(split.items()),
        )
        if level < depth:
            parts.extend([Branch(pie, grow(own, level + 1)) for own in _runs(rows, level + 1)])
        parts.append(pie)
        return pie

    for rows in _runs(list(enumerate(tree.leaves)), 0):
        grow(rows, 0)
    size = 18 if row_height > 30 else 16 if row_height > 24 else SMALLEST
    left = start + reach + row_height / 2 + 4
    number_width = text_width("100%", size, bold=True) * canvas.slack
    for place, leaf in enumerate(tree.leaves):
        box = Box(left, top + place * row_height, number_width, row_height)
        number = Paragraph(printed(leaf.share, True), size, bold=True, flush_right=True)
        label = replace(box, x=box.right + 10, width=room.right - box.right - 10)
        words = fitted([Paragraph(leaf.name, size)], label.width / canvas.slack, row_height)
        parts += [Text(box, (number,), "share", True), Text(label, words, "leaf", True)]
    return parts


def _largest_branch(tree: Tree) -> float:
    branches = _runs(list(enumerate(tree.leaves)), 0)
    return max(sum(leaf.share for _, leaf in rows) for rows in branches)


def _runs(rows: Sequence[tuple[int, Leaf]], level: int) -> list[list[tuple[int, Leaf]]]:
    """The rows on each branch at this level. At the last level, each row is its own."""

    def branch(row: tuple[int, Leaf]) -> object:
        place, leaf = row
        return leaf.ancestors[level] if level < len(leaf.ancestors) else place

    return [list(run) for _, run in groupby(rows, branch)]
