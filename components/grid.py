"""A table to sort, page through or type in: AG Grid in the dashboard's style."""

from typing import Any

from dash import html
from dash_ag_grid import AgGrid

from components.markup import Content


def data_grid(
    id: str | dict[str, Any], columns: list[dict[str, Any]], options: dict[str, Any], **more: Any
) -> Content:
    """`options` are AG Grid's own, and `more` the component's properties, such as `rowData`.

    The grid is as tall as its rows unless `style` gives a height. Cells show text as text.
    """
    defaults = {
        "domLayout": "normal" if "style" in more else "autoHeight",
        "animateRows": False,
        "enableCellTextSelection": True,
        "stopEditingWhenCellsLoseFocus": True,
        "suppressMovableColumns": True,
        "suppressHeaderFocus": True,  # or Tab would go round the headings for ever
    }
    more.setdefault("style", {"height": None})
    grid = AgGrid(id=id, columnDefs=columns, dashGridOptions=defaults | options, **more)
    return html.Div([grid], className="data-grid")


def typed_column(field: str, heading: str, **more: Any) -> dict[str, Any]:
    """A column of text fields, which Tab and Enter go through as fast as anyone types.

    A row needs an `id`, and a `title` that names it for a screen reader. `<field>_hint` is the
    field's placeholder, and a `<datalist id="<field>-options">` on the page gives suggestions.
    The grid's `cellRendererData["value"]` lists the latest edits, as {row, field, value}; an edit
    may be listed again. assets/grid.js is the browser's half.
    """
    return {
        "field": field,
        "headerName": heading,
        "cellRenderer": "TypedCell",
        "suppressKeyboardEvent": {"function": "true"},  # the keys are the field's
        "sortable": False,
        **more,
    }


def typing_grid(
    id: str, columns: list[dict[str, Any]], rows: list[dict[str, Any]], row_height: int = 40
) -> Content:
    """A grid with some `typed_column`. All its fields stay on the page, for Tab to reach."""
    return data_grid(
        id,
        columns,
        {"rowHeight": row_height, "suppressCellFocus": True, "suppressColumnVirtualisation": True},
        rowData=rows,
        defaultColDef={"sortable": False, "resizable": False},
        getRowId="params.data.id",
    )
