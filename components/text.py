"""Users' text, cut to size and made safe for Plotly."""

import html
import textwrap
from collections.abc import Iterable


def safe(text: str) -> str:
    """Plotly reads its strings as markup, and makes live links of some."""
    return html.escape(text, quote=False)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip(" ,") + "…"


def wrapped(text: str, width: int = 56, lines: int = 5) -> str:
    return "<br>".join(map(safe, textwrap.wrap(shorten(text, width * lines), width)))


def marked(labels: Iterable[str], chosen: Iterable[bool], mark: str) -> list[str]:
    return [f"{text} {mark}" if yes else text for text, yes in zip(labels, chosen, strict=True)]
