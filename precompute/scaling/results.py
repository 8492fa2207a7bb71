"""What every scaling model returns, and which way its axis points."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from precompute.errors import UserError, nearest
from precompute.scaling.counts import Counts
from precompute.scaling.settings import Scaling
from precompute.survey.values import key


@dataclass
class Result:
    counts: Counts
    rows: pd.DataFrame  # a line for each row of the counts, with `kind`, `position` and `se`
    columns: pd.DataFrame  # and for each column
    direction: str
    notices: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


def frame(kind: str, size: int, fitted: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
    """Blank for those that were not fitted."""
    return pd.DataFrame(columns, fitted).reindex(range(size)).assign(kind=kind)


def orient(positions: pd.Series, settings: Scaling, otherwise: str) -> tuple[int, str]:
    """The sign that suits the user's anchors, or puts `otherwise` on the left, and a sentence."""
    known = {key(str(name)): (name, place) for name, place in positions.dropna().items()}
    for anchor in filter(None, [settings.left, settings.right]):
        if key(anchor) not in known:
            raise UserError(
                f"Nothing named {anchor!r} has a position. The nearest are "
                f"{nearest(anchor, [n for n, _ in known.values()][:5000])}."
            )
    left, right = (
        known[key(name)] if name else ("", 0.0) for name in (settings.left, settings.right)
    )
    if not (settings.left or settings.right):
        left = otherwise, known[key(otherwise)][1]
    if left[0] == right[0]:
        raise UserError(f"--left and --right are both {left[0]!r}. Name two.")
    sentence = (
        f"“{left[0]}” lies left of “{right[0]}”"
        if left[0] and right[0]
        else f"“{left[0] or right[0]}” lies {'left' if left[0] else 'right'} of zero"
    )
    chosen = (
        "as you asked"
        if settings.left or settings.right
        else "by convention; --left and --right change that"
    )
    return (
        1 if left[1] <= right[1] else -1
    ), f"The data do not say which end is which: {sentence}, {chosen}."
