"""The one Plotly template. assets/theme.css has the same colours, and the dark theme."""

from typing import Any

Figure = dict[str, Any]  # plain data, which is many times quicker to build than graph objects

COLOURS = {"support": "#2f7ed1", "oppose": "#dc4f38", "neither": "#868c96"}
SYMBOLS = {"support": "circle", "oppose": "diamond", "neither": "square"}
DASHES = {"support": "solid", "oppose": "dash", "neither": "dot"}
NEUTRAL, ACCENT, INK, MUTED, GRID = "#74808f", "#b07a12", "#1d2229", "#5a626e", "#e8e6e1"
GREEN = "#17806d"
BAND = "rgba(134,140,150,0.22)"
ACCENT_BAND = "rgba(176,122,18,0.16)"
GROUP_COLOURS = (
    GREEN,
    ACCENT,
    "#865ebe",
    NEUTRAL,
    "#c2589b",
    "#6f8f1f",
    "#8c6d55",
    "#2aa3a3",
)
GROUP_SYMBOLS = "circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down"
SEQUENTIAL = [[0, "rgba(23,128,109,0.04)"], [1, "rgba(23,128,109,1)"]]
DIVERGING = [[0, "rgba(134,94,190,1)"], [0.5, "rgba(134,140,150,0.05)"], [1, "rgba(23,128,109,1)"]]
FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif'
FONT_SIZE = 12

_AXIS = {
    "gridcolor": GRID,
    "zeroline": False,
    "zerolinecolor": NEUTRAL,
    "automargin": True,
    "ticks": "",
    "ticklabelstandoff": 4,
    "title": {"standoff": 10, "font": {"size": 12}},
}
TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "size": FONT_SIZE, "color": MUTED},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 60, "r": 20, "t": 34, "b": 54},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
        },
        "hoverlabel": {
            "bgcolor": INK,
            "bordercolor": INK,
            "align": "left",
            "font": {"color": "#fff", "family": FONT},
        },
        "hovermode": "closest",
        "dragmode": False,
        "colorway": [NEUTRAL],
    }
}
MANTINE: Any = {
    "fontFamily": FONT,
    "primaryColor": "dark",
    "defaultRadius": 6,
    "respectReducedMotion": True,
    "components": {
        "Combobox": {"defaultProps": {"keepMounted": False}},
        **{
            name: {"defaultProps": {"size": "xs"}}
            for name in ("Select", "MultiSelect", "TextInput", "Autocomplete", "TagsInput")
        },
    },
}
CONFIG = {"displayModeBar": False, "showSendToCloud": False, "showTips": False}


def figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    return {"data": traces, "layout": {"template": TEMPLATE, **layout}}


def translucent(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def side_marker(side: str, **more: Any) -> dict[str, Any]:
    """Sides differ in shape as well as colour."""
    return {"color": COLOURS.get(side, NEUTRAL), "symbol": SYMBOLS.get(side, "circle"), **more}


def side_line(side: str) -> dict[str, Any]:
    return {"color": COLOURS.get(side, NEUTRAL), "dash": DASHES.get(side, "solid"), "width": 2}
