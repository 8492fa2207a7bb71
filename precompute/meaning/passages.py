"""Cutting answers into passages: the pieces that each tend to give one reason."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
import regex

LONGEST = 300  # characters
BREAK = regex.compile(
    r"""
      [\n;；。！？]                                   # always an end
    | (?<!\bhttps?:) (?: /{2,} | \\{2,} ) | (?<=\s) [/\\|] (?=\s)    # an interviewer's probe
    | (?<= [\p{L}\p{M}]{3} | [\d%$€)"”'] | \s\p{Ll}{2} ) \s? [.!?।؟]+ (?= \s | \p{Lu}\p{Ll} )
    | \.{3,} | …
    """,
    regex.VERBOSE,
)
PAUSE = regex.compile(r"[,:，、]\s*"), regex.compile(r"\s+")
# From the first word, with any sign or quotation mark that opens it, to the last mark.
CONTENT = regex.compile(
    r"""[$€£"“«(¿¡]?[\p{L}\p{N}\p{So}](?:.*[^\s.,;:/\\|。；，])?""", regex.DOTALL
)


def spans(text: str) -> list[tuple[int, int]]:
    """Where each passage starts and ends. An answer of punctuation alone has none."""
    edges = [0, *(edge for gap in BREAK.finditer(text) for edge in gap.span()), len(text)]
    pieces = (
        piece
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        for piece in _shortened(text, start, end)
    )
    return [kept.span() for piece in pieces if (kept := CONTENT.search(text, *piece))]


def _shortened(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A run-on sentence in about equal parts, cut at commas or else at spaces."""
    parts = -(-(end - start) // LONGEST) or 1
    cuts = [start]
    for part in range(1, parts):
        aim = start + part * (end - start) // parts
        near = aim - LONGEST // 6, aim + LONGEST // 6
        pause = PAUSE[0].search(text, *near) or PAUSE[1].search(text, aim, near[1])
        cuts.append(pause.end() if pause else aim)
    return pairwise([*cuts, end])


def cut(texts: Iterable[str]) -> pd.DataFrame:
    """A row for each passage: its answer's `position`, its `start` and `end`, and its `text`."""
    passages = [
        (position, start, end, text[start:end])
        for position, text in enumerate(texts)
        for start, end in spans(text)
    ]
    table = pd.DataFrame(passages, columns=["position", "start", "end", "text"], dtype=object)
    return table.astype({"position": np.int32, "start": np.int32, "end": np.int32})


def as_encoded(passage: str) -> str:
    """Without what says nothing about meaning, but would move the vector: capitals and spacing."""
    return " ".join(passage.lower().split())
