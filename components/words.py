"""Word clouds and rank plots."""

import pandas as pd

from components import theme
from components.axes import axis
from components.chart import Chart
from components.markup import tag
from components.text import safe, shorten
from components.theme import figure
from components.traces import hover, picks

WIDTH, HEIGHT, WORDS = 600, 380, 70
SMALLEST, LARGEST = 15, 54
CHARACTER = 0.6  # a generous guess at a letter's width, in ems; the browser does the spacing


def cloud_chart(id: str, title: str, technical: str, weights: pd.Series, side: str) -> Chart:
    """`weights` is indexed by word. The heaviest words go in the middle."""
    top = weights[weights > 0].nlargest(WORDS)
    lines: list[list[tuple[str, float]]] = []
    room = height = 0.0
    for word, weight in top.items():
        size = (
            SMALLEST
            + (LARGEST - SMALLEST) * ((weight - top.min()) / (top.max() - top.min() + 1e-12)) ** 0.8
        )
        width = CHARACTER * size * len(str(word)) + 12
        if width > room:
            if (height := height + 1.12 * size) > HEIGHT - 8:
                break
            lines.append([])
            room = WIDTH * (0.98 - 0.3 * (height / HEIGHT) ** 2)
        room -= width
        lines[-1].append((str(word), size))
    y, texts = (HEIGHT - sum(1.12 * line[0][1] for line in lines)) / 2, []
    for line in lines[::-2] + lines[len(lines) % 2 :: 2]:
        spans = (
            tag(
                "tspan",
                word,
                font_size=size,
                dx=10 if i else None,
                data_go={"word": word},
                role="button",
                tabindex=0,
            )
            for i, (word, size) in enumerate(line[::-2] + line[len(line) % 2 :: 2])
        )
        texts.append(tag("text", spans, x=WIDTH // 2, y=y + 0.86 * line[0][1]))
        y += 1.12 * line[0][1]
    svg = tag(
        "svg",
        texts,
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        class_=f"cloud {side}",
        role="group",
        aria_label=title,
    )
    table = weights[weights > 0].sort_values(ascending=False).rename_axis("word").reset_index()
    reading = "Larger words weigh more. Click one to read its answers."
    return Chart(id, title, reading, technical, svg, table, columns=_columns(weights))


def _columns(weights: pd.Series) -> dict[str, str]:
    return {"word": "Word", str(weights.name): "Weight"}


def rank_chart(id: str, title: str, weights: pd.Series, side: str) -> Chart:
    top = weights[weights > 0].nlargest(18)
    words = list(map(str, top.index))
    trace = {
        "type": "bar",
        "x": list(range(len(top))),
        "y": list(top),
        "marker": {"color": theme.COLOURS.get(side, theme.NEUTRAL)},
        **picks("word", words),
        **hover(safe(f"{word}: {weight:.3f}") for word, weight in top.items()),
    }
    ticks = {
        "tickvals": trace["x"],
        "ticktext": [safe(shorten(word, 16)) for word in words],
        "tickangle": -60,
    }
    return Chart(
        id,
        title,
        "A steep fall means that a few words dominate.",
        "Mean TF-IDF by rank.",
        figure([trace], xaxis=ticks, yaxis=axis("Weight"), margin={"t": 10}),
        top.rename_axis("word").reset_index(),
        260,
        _columns(weights),
    )
