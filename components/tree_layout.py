"""Where the topic tree's nodes go, in pixels, for any drawing of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

WIDTH, HEIGHT = 900.0, 450.0  # the least; a large tree grows
TOP, LEGEND, MARGIN = 26.0, 48.0, 10.0
LABEL_WIDTH, LABEL_HEIGHT, TALLEST_LABEL = 340.0, 20.5, 56.0
LARGEST, SMALLEST = 54.0, 22.0  # the radius of a topic that took every word
GAP, APPROACH = 4.0, 18.0  # between levels, and more before the present one for its word flows


@dataclass(frozen=True)
class Layout:
    nodes: dict[str, Any]  # by code: a topic's row with x, y, r, and `out` where its links start
    width: float
    height: float
    row_height: float


def lay_out(topics: pd.DataFrame, k: int) -> Layout:
    """Areas share one scale across the tree. Each column keeps its order, so links never cross.

    It needs the columns `k`, `topic` and `prevalence`, in tree order. The level K gets labels,
    from a node to its `out`.
    """
    roots = np.sqrt(topics["prevalence"].to_numpy())
    levels = list(topics.groupby("k").indices.items())
    widest = np.array([roots[places].max() for _, places in levels])
    width, height = WIDTH, HEIGHT
    height = max(height, k * LABEL_HEIGHT, len(levels[-1][1]) * 12.0)
    room = width - 2 * MARGIN - LABEL_WIDTH - APPROACH
    scale = min(LARGEST, *(0.8 * height / (2 * roots[places].sum()) for _, places in levels))
    scale = max(min(scale, SMALLEST), min(scale, (room - GAP * len(levels)) / (2.6 * widest.sum())))
    gap = min(110, max(GAP, (room - 2 * scale * widest.sum()) / max(len(levels) - 1, 1)))
    used = APPROACH + 2 * scale * widest.sum() + gap * (len(levels) - 1)
    width = max(width, used + LABEL_WIDTH + 2 * MARGIN)
    r, (x, y, out) = scale * roots, np.zeros((3, len(topics)))
    left, row_height = (width - used - LABEL_WIDTH) / 2, min(TALLEST_LABEL, height / k - 2)
    for (level, places), reach in zip(levels, scale * widest, strict=True):
        slots = np.maximum(2 * r[places], row_height) if level == k else 2 * r[places]
        spread = height * min(
            1, 0.22 + 0.78 * (level / min(k, levels[-1][0])) ** 0.7 * min(1, 0.3 + k / 9)
        )
        slots += max(spread - slots.sum(), min(2.0 * len(slots), height - slots.sum())) / len(slots)
        y[places] = TOP + (height - slots.sum()) / 2 + np.cumsum(slots) - slots / 2
        left += APPROACH * (level == k)
        x[places] = left + reach
        left += 2 * reach + (LABEL_WIDTH if level == k else 0)
        out[places] = left if level == k else x[places]
        left += gap
    placed = topics.assign(x=x, y=y, r=r, out=out)
    return Layout({node.topic: node for node in placed.itertuples()}, width, height, row_height)
