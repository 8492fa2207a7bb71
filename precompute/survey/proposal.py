"""A first guess at which column is what. The user confirms or changes all of it."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from precompute.errors import UserError
from precompute.survey.covariates import looks_like_id, read_covariate
from precompute.survey.table import Table
from precompute.survey.values import key, levels, numbers
from precompute.text.non_answers import is_stock_phrase

MOST_STANCE_VALUES = 12
MOST_PROPOSED_LEVELS = 30
MOST_COVARIATES = 8


def _words(options: str) -> re.Pattern[str]:
    return re.compile(rf"\b({options})\b")


PERSONAL = _words(
    r"ip ?address|e ?mail.*|(first|last|full) ?name|^name|recipient.*|external ?(data )?reference"
    r"|location ?(lat|long).*|latitude|longitude|phone.*|address"
)
ID = _words(r"^id|(response|respondent|case|participant|resp) ?id|^respondent$")
WEIGHT = _words(r"^(\w+ )?(weights?|wt|wgt|gewicht|poids|peso)( \w+)?$")
STANCE = _words("stance|view|opinion|position|choice|side|support|favou?r|treatment|condition|vote")
CODED = r"party\w*|prov\w*|region|state|race|ethnic\w*|religion|employ\w*|occupation|vote"
BACKGROUND = _words(
    rf"{CODED}|age|agedec|how old|sex|gender|female|male|edu\w*|income|pid|politic\w*|ideolog\w*"
    r"|partisan\w*|left ?right|urban\w*|rural|living\w*|area|commute|car ?use"
    r"|alter|geschlecht|âge|sexe|edad|sexo"
)
UNDECIDED = _words(
    r"neither|neutral|not ?sure|unsure|undecided|don.?t know"
    r"|no (preference|opinion|answer)|weder|ni"
)
AGAINST = _words(
    r"oppos\w*|disagree\w*|unaccept\w*|against|disapprov\w*|unfavou?r\w*|reject\w*|^(no|non|nein|nee|não)$"
    r"|(not|don.?t|pas) (at all |du tout )?(support|agree|in favou?r|d.accord|acceptable)"
    r"|contre|contra"
    r"|contrari[oa]|dagegen|ablehn\w*|nicht zu|tegen|oneens|d[eé]sa(ccord|cuerdo)|défavorable"
)
FOR = _words(
    r"support\w*|agree\w*|accept\w*|favou?r\w*|approv\w*|^(yes|oui|ja|s[ií]|sim|for)$|pour|d.accord"
    r"|dafür|zustimm\w*|stimme .*zu|voor|eens|de acuerdo"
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
        spaced = re.sub(r"([a-z])([A-Z])", r"\1 \2", name) + " " + question * (len(question) < 70)
        hint = " ".join(re.findall(r"[^\W\d_]+", spaced.lower()))
        personal = len(name) < 40 and bool(PERSONAL.search(hint))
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
    words = [word for text in sample for word in re.findall(r"[^\W\d_]{2,}", text[:2000])]
    real = counts[
        [not is_stock_phrase(text) for text in counts.index[:50]] + [True] * (len(counts) - 50)
    ]
    varied = len(real) > 0.3 * real.sum() or len(real) > 200
    wordy = sum(" " in text for text in sample) > 0.3 * len(sample) and len(words) >= 1.5 * len(
        sample
    )
    ticked = sum(bool(re.search(r"\S,[^\s\d]", text)) for text in sample) > 0.5 * len(sample)
    return round(len(words) * len(counts) / len(sample)) if varied and wordy and not ticked else 0


def side_of(value: str) -> str:
    """The side that a stance value's wording suggests, or a blank."""
    text = key(value)
    if UNDECIDED.search(text):
        return ""
    return "oppose" if AGAINST.search(text) else "support" if FOR.search(text) else ""


def stance_values(table: Table, name: str) -> pd.Series:
    """A column's values with their counts, in the order of its scale where that shows."""
    column = levels(table[name])
    counts = column[column != ""].value_counts().head(4 * MOST_STANCE_VALUES)
    codes = (
        numbers(table.codes.get(table.column(name), column))[0]
        .groupby(column)
        .min()
        .fillna(float("inf"))
    )
    place = {"support": 0, "": 1, "oppose": 2}
    return counts[
        sorted(counts.index, key=lambda value: (codes[value], place[side_of(value)], value))
    ]


def propose_sides(table: Table, name: str) -> dict[str, list[str]]:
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
            worded = propose_sides(table, column.name)["support"]
            score = 0 if not worded else 0.6 if len(worded[0]) <= 3 else 2  # yes and no say little
            score += bool(STANCE.search(column.hint))
            scores.append(
                (score + (0.9 if i < place else 0.5) / max(abs(place - i), 1), column.name)
            )
    return max(scores, key=lambda pair: pair[0])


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
    return column.distinct <= 60 and bool(_words(CODED).search(column.hint))


def _asks_the_other_side(table: Table, text: str, other: str, stance: str) -> bool:
    first, second = (set(table[stance][table[name] != ""]) for name in (text, other))
    return not first & second


def _are_weights(table: Table, name: str) -> bool:
    weights, words = numbers(table[name], table.decimal_comma)
    return not words and bool(weights.min() >= 0)


def _is_background(table: Table, column: Column) -> bool:
    if column.distinct < 2 or not BACKGROUND.search(column.hint):
        return False
    try:
        values = read_covariate(table, column.name)
    except UserError:
        return False
    few = values.dtype.kind == "f" or column.distinct <= MOST_PROPOSED_LEVELS
    return few and (table[column.name] != "").mean() > 0.5 and not looks_like_id(values)
