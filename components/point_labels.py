"""Labels beside points, placed so that none covers another."""

from typing import Any

import numpy as np

from components.text import safe

PLACES = {
    "top right": (1, 1),
    "bottom left": (-1, -1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
}


def point_labels(
    x: Any, y: Any, texts: list[str], size: tuple[int, int] = (480, 260)
) -> dict[str, Any]:
    """Put each label, in order, on a side of its point that is free; drop it where none is.

    `size` is about how many pixels the points span. Points past the last text get no label.
    """
    across, up = (
        (v - v.min()) / (np.ptp(v) or 1) * span
        for v, span in zip(np.array([x, y], float), size, strict=True)
    )
    taken = [(a, b, 10.0, 10.0) for a, b in zip(across[: len(texts)], up, strict=False)]
    shown, places = [], []
    for a, b, text in zip(across, up, texts, strict=False):
        width = 6.2 * len(text)
        boxes = {
            name: (a + dx * (width / 2 + 8), b + dy * 14, width, 14.0)
            for name, (dx, dy) in PLACES.items()
        }
        free = [
            name
            for name, box in boxes.items()
            if -70 < box[0] - width / 2 < size[0] + 70 - width
            and not any(_overlap(box, other) for other in taken)
        ]
        shown.append(safe(text) if free else "")
        places.append(free[0] if free else "top center")
        taken += [boxes[name] for name in free[:1]]
    return {
        "mode": "markers+text",
        "text": shown,
        "textposition": places,
        "textfont": {"size": 11},
        "cliponaxis": False,
    }


def _overlap(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return all(2 * abs(one[i] - other[i]) < one[i + 2] + other[i + 2] for i in (0, 1))
