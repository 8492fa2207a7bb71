"""A crosstab as tables whose cells can be clicked."""

import math

from components.markup import Content, tag
from components.text import width_of
from precompute.crosstabs.sheet import SUPPRESSED_MARK, base_rows, column_label
from precompute.crosstabs.table import Crosstab

# In pixels, as in assets/crosstabs.css. The room is what a window of 1280 leaves beside the labels.
ROOM, NARROWEST, PADDING, TYPE_SIZE = 940, 64, 16, 12.8


def cell_name(table: Crosstab, row: int, column: int) -> str:
    """What the address calls a cell."""
    return f"{column}-{table.rows[row].category.id}"


def crosstab_tables(table: Crosstab, selected: str = "") -> list[Content]:
    """One under another, each with as many whole headings as fit across a laptop's window."""
    return [_table(table, blocks, selected) for blocks in _fitting(table)]


def _fitting(table: Crosstab) -> list[list[range]]:
    """The blocks of columns in each table. Only a block that is too wide by itself is divided."""
    longest_words = (
        max((width_of(word, TYPE_SIZE) for word in column_label(one).split()), default=0)
        for one in table.columns
    )
    widths = [max(NARROWEST, word + PADDING) for word in longest_words]
    tables: list[list[range]] = []
    used = math.inf
    for block in table.blocks:
        if used + sum(widths[column] for column in block) > ROOM:
            used = math.inf
        for column in block:
            if used + widths[column] > ROOM:
                tables.append([])
                used = 0
            start = tables[-1].pop().start if used and column != block.start else column
            tables[-1].append(range(start, column + 1))
            used += widths[column]
    return tables


def _table(table: Crosstab, blocks: list[range], selected: str) -> Content:
    openings = {block.start for block in blocks}

    def classes(column: int) -> str | None:
        few = table.columns[column].small or table.columns[column].few_checked
        return " ".join(["opens"] * (column in openings) + ["few"] * few)

    def cell(row: int, column: int) -> Content:
        value, name = table.value[column, row], cell_name(table, row, column)
        if math.isnan(value):
            return tag("td", SUPPRESSED_MARK, class_=classes(column))
        low, high = table.low[column, row], table.high[column, row]
        button = tag(
            "button",
            f"{value:.0%}",
            tag("small", table.letters[column, row]),
            title=f"{low:.0%} to {high:.0%}",
            data_go={"item": name},
            aria_current="true" if name == selected else None,
        )
        return tag("td", button, class_=classes(column))

    columns = range(blocks[0].start, blocks[-1].stop)
    headings = (
        tag(
            "th",
            tag("span", table.columns[block.start].heading or "All"),
            colspan=len(block),
            scope="colgroup",
            class_="opens",
        )
        for block in blocks
    )
    levels = (
        tag("th", column_label(one), tag("small", one.letter), scope="col", class_=classes(place))
        for place, one in enumerate(table.columns)
        if place in columns
    )
    bases = (
        tag(
            "tr",
            tag("th", label, scope="row"),
            (tag("td", f"{counts[place]:,}", class_=classes(place)) for place in columns),
            class_="base",
        )
        for label, counts in base_rows(table).items()
    )
    rows = (
        tag(
            "tr",
            tag("th", row.label, scope="row"),
            (cell(place, column) for column in columns),
            class_="net" if row.kind == "net" else "in-net" if row.in_net else None,
        )
        for place, row in enumerate(table.rows)
    )
    corner = tag("th", table.coding.noun.capitalize(), rowspan=2, scope="col", class_="corner")
    head = tag("thead", tag("tr", corner, headings), tag("tr", levels))
    grid = tag("table", head, tag("tbody", rows, bases))
    label = f"Crosstab, columns {columns.start + 1} to {columns.stop}"
    return tag("div", grid, class_="crosstab", role="region", aria_label=label, tabindex=0)
