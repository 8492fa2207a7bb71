"""A first guess at which column is what. The user confirms or changes all of it."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from precompute.errors import UserError
from precompute.survey.columns import read_column
from precompute.survey.covariates import looks_like_id
from precompute.survey.long_layout import ID
from precompute.survey.respondents import RANGE
from precompute.survey.scales import scale_order, side_of, words
from precompute.survey.table import CellError, Table, as_words
from precompute.survey.values import levels
from precompute.text.non_answers import is_stock_phrase

MOST_STANCE_VALUES = 12
MOST_PROPOSED_LEVELS = 30
MOST_COVARIATES = 8


# A name that asks for a personal detail, as against a question that mentions a phone or an address.
PERSONAL = re.compile(
    r"((what is|what s|please enter|enter) )?(your |recipient |respondent |contact )?"
    r"((first|last|full|sur) ?name|name|(ip|e ?mail|home|street|postal)? ?address|e ?mail"
    r"|(tele|mobile |cell )?phone( number)?|external ?(data )?reference"
    r"|(location ?)?(lat|long)(itude)?)"
)
WEIGHT = words(r"^(\w+ )?(weights?|wt|wgt|gewicht|poids|peso)( \w+)?$")
STANCE = words("stance|view|opinion|position|choice|side|support|favou?r|treatment|condition|vote")
CODED = r"party\w*|prov\w*|region|state|race|ethnic\w*|religion|employ\w*|occupation|vote"
BACKGROUND = words(
    rf"{CODED}|age|agedec|how old|sex|gender|female|male|edu\w*|income|pid|politic\w*|ideolog\w*"
    r"|partisan\w*|left ?right|urban\w*|rural|living\w*|area|commute|car ?use"
    r"|alter|geschlecht|âge|sexe|edad|sexo"
)


@dataclass(frozen=True)
class Column:
    name: str
    question: str
    hint: str  # its name, and its question if that is short, as lower-case words
    personal: bool
    distinct: int
    words: int  # in its distinct real answers, where it is open-ended; otherwise 0

    @property
    def label(self) -> str:
        return (
            f"{self.name}: {self.question}" if self.question not in ("", self.name) else self.name
        )

    @property
    def could_be_stance(self) -> bool:
        return 2 <= self.distinct <= MOST_STANCE_VALUES


def describe_columns(table: Table) -> list[Column]:
    columns = []
    for name in table.cells:
        question, counts = table.questions.get(name, ""), table.cells[name].value_counts()
        counts = counts[counts.index != ""]
        hint = as_words(name + " " + question * (len(question) < 70))
        personal = any(PERSONAL.fullmatch(as_words(text)) for text in (name, question))
        columns.append(
            Column(
                name, question, hint, personal, len(counts), 0 if personal else _open_words(counts)
            )
        )
    return columns


def _open_words(counts: pd.Series) -> int:
    """Open-ended answers are mostly distinct, and draw on many words; ticked options do not."""
    if len(counts) < 5:
        return 0
    sample = counts.index[:: 1 + len(counts) // 500]
    tokens = [word for text in sample for word in re.findall(r"[^\W\d_]{2,}", text[:2000])]
    real = counts[
        [not is_stock_phrase(text) for text in counts.index[:50]] + [True] * (len(counts) - 50)
    ]
    varied = len(real) > 0.3 * real.sum() or len(real) > 200
    wordy = sum(" " in text for text in sample) > 0.3 * len(sample) and len(tokens) >= 1.5 * len(
        sample
    )
    ticked = sum(bool(re.search(r"\S,[^\s\d]", text)) for text in sample) > 0.5 * len(sample)
    return round(len(tokens) * len(counts) / len(sample)) if varied and wordy and not ticked else 0


def stance_values(table: Table, name: str) -> pd.Series:
    """A column's values with their counts, in the order of its scale where that shows."""
    column = levels(table[name])
    counts = column[column != ""].value_counts().head(4 * MOST_STANCE_VALUES)
    if table.column(name) in table.codes:
        codes = (
            pd.to_numeric(table.codes[table.column(name)], errors="coerce").groupby(column).min()
        )
        return counts[codes[counts.index].sort_values(kind="stable").index]
    place = {"support": 0, "": 1, "oppose": 2}
    by_side = sorted(counts.index, key=lambda value: (place[side_of(value)], value))
    return counts[scale_order(by_side) or by_side]


def slider_scores(table: Table, name: str) -> pd.Series | None:
    """The column's numbers, if it has too many to give each a side."""
    if table[name].nunique() <= MOST_STANCE_VALUES:
        return None
    try:
        scores = read_column(table, name, role="score").values
    except UserError:
        return None
    return scores if scores.nunique() > MOST_STANCE_VALUES else None


class Cuts(NamedTuple):
    """Two cut points on a slider. Those between them are on neither side."""

    up_to: float  # the top of the low side
    start: float  # the bottom of the high side
    high_side: str = "support"

    @classmethod
    def of(cls, scores: pd.Series, sides: dict[str, Any]) -> "Cuts":
        """Those in the options `support` and `oppose`, or else either side of the middle fifth."""
        spans = {
            side: (float(span[1]), float(span[2]))
            for side in ("support", "oppose")
            for value in sides.get(side, [])
            if (span := RANGE.fullmatch(value))
        }
        if len(spans) == 2:
            low, high = sorted(spans, key=spans.__getitem__)
            return cls(spans[low][1], spans[high][0], high)
        width = scores.max() - scores.min()
        digits = 0 if width >= 10 else 2
        up_to, start = (round(float(scores.min() + at * width), digits) for at in (0.4, 0.6))
        return cls(up_to, start)

    def sides(self, scores: pd.Series) -> dict[str, list[str]]:
        if not scores.min() <= self.up_to < self.start <= scores.max():
            raise UserError(
                f"The two cut points must lie from {scores.min():g} to {scores.max():g}, with the "
                "low side's below the high side's."
            )
        low = [f"{scores.min():.15g}..{self.up_to:.15g}"]
        high = [f"{self.start:.15g}..{scores.max():.15g}"]
        support, oppose = (high, low) if self.high_side == "support" else (low, high)
        return {"support": support, "oppose": oppose}


def propose_sides(table: Table, name: str) -> dict[str, list[str]]:
    if (scores := slider_scores(table, name)) is not None:
        return Cuts.of(scores, {}).sides(scores)
    values = stance_values(table, name).index
    sides = {
        side: [value for value in values if side_of(value) == side]
        for side in ("support", "oppose")
    }
    return sides if all(sides.values()) else {"support": [], "oppose": []}


def propose_stance(table: Table, columns: list[Column], text: str) -> tuple[float, str | None]:
    """The likeliest stance for a text column, with how likely: its wording, name and nearness."""
    place = [column.name for column in columns].index(text)
    scores: list[tuple[float, str | None]] = [(0.9, None)]
    for i, column in enumerate(columns):
        if column.could_be_stance and "consent" not in column.hint:
            opposing = propose_sides(table, column.name)["oppose"]
            # "Yes" and "No" say little.
            score = 0 if not opposing else 0.6 if len(opposing[0]) <= 4 else 2
            score += bool(STANCE.search(column.hint)) + 0.5 * _in_one_block(column.name, text)
            scores.append(
                (score + (0.9 if i < place else 0.5) / max(abs(place - i), 1), column.name)
            )
        elif STANCE.search(column.hint) and slider_scores(table, column.name) is not None:
            scores.append((1 + 0.4 / max(abs(place - i), 1), column.name))
    return max(scores, key=lambda pair: pair[0])


def _in_one_block(first: str, second: str) -> bool:
    """Whether two names start alike up to a number, as study_2_view and study_2_why do."""
    starts = [re.match(r"\D*\d+", name) for name in (first, second)]
    return bool(starts[0] and starts[1] and starts[0][0] == starts[1][0])


def propose(table: Table, columns: list[Column]) -> dict[str, Any]:
    """Settings to start from. Columns that identify people are never among them."""
    texts = sorted(
        (column for column in columns if column.words), key=lambda column: -column.words
    )[:12]
    if not texts:
        return {"text": []}
    stances = {column.name: propose_stance(table, columns, column.name) for column in texts}
    real = [c for c in columns if c.name in stances and c.words > texts[0].words / 5]
    text = max(
        real, key=lambda c: (round(stances[c.name][0], 1), c.words > texts[0].words / 3)
    ).name
    options: dict[str, Any] = {"text": [text], "covariate": [], "categorical": []}
    if stance := stances[text][1]:
        options |= {"stance": stance, **propose_sides(table, stance)}
        options["text"] += [
            c.name for c in texts if _asks_the_other_side(table, text, c.name, stance)
        ][:1]
    for column in columns:
        if column.personal or column.words or column.name == stance:
            continue
        if ID.search(column.hint) and column.distinct > 0.9 * len(table):
            options.setdefault("id", column.name)
        elif WEIGHT.search(column.hint) and _are_weights(table, column.name):
            options.setdefault("weight", column.name)
        elif len(options["covariate"]) < MOST_COVARIATES and _is_background(table, column):
            options["covariate"].append(column.name)
            if is_coded(column):
                options["categorical"].append(column.name)
    return options


def is_coded(column: Column) -> bool:
    """Whether its numbers, if it has any, are more likely codes than amounts."""
    return column.distinct <= 60 and bool(words(CODED).search(column.hint))


def _asks_the_other_side(table: Table, text: str, other: str, stance: str) -> bool:
    first, second = (set(table[stance][table[name] != ""]) for name in (text, other))
    return not first & second


def _are_weights(table: Table, name: str) -> bool:
    try:
        return bool(read_column(table, name, role="weight").values.min() >= 0)
    except CellError:
        return True  # so that the user is told of the cell, and does not lose the weights unawares


def _is_background(table: Table, column: Column) -> bool:
    if column.distinct < 2 or not BACKGROUND.search(column.hint):
        return False
    try:
        values = read_column(table, column.name).values
    except UserError:
        return False
    few = values.dtype.kind == "f" or column.distinct <= MOST_PROPOSED_LEVELS
    return few and (table[column.name] != "").mean() > 0.5 and not looks_like_id(values)
