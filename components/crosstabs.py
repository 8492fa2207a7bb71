"""A crosstab as a table whose cells can be clicked."""

import math

from components.markup import Content, tag
from precompute.crosstabs.sheet import SUPPRESSED_MARK, base_rows, column_label
from precompute.crosstabs.table import Crosstab


def cell_name(table: Crosstab, row: int, column: int) -> str:
    """What the address calls a cell."""
    return f"{column}-{table.rows[row].category.id}"


def crosstab_table(table: Crosstab, selected: str = "") -> Content:
    openings = {block.start for block in table.blocks}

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

    columns = range(len(table.columns))
    headings = (
        tag(
            "th",
            tag("span", table.columns[block.start].heading or "All"),
            colspan=len(block),
            scope="colgroup",
            class_="opens",
        )
        for block in table.blocks
    )
    levels = (
        tag("th", column_label(one), tag("small", one.letter), scope="col", class_=classes(place))
        for place, one in enumerate(table.columns)
    )
    bases = (
        tag(
            "tr",
            tag("th", label, scope="row"),
            (tag("td", f"{n:,}", class_=classes(place)) for place, n in enumerate(counts)),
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
    return tag("div", grid, class_="crosstab", role="region", aria_label="Crosstab", tabindex=0)
