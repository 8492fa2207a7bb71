"""A synthetic survey on a congestion charge, with planted themes, sub-themes and covariates."""

import re
import tomllib
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from precompute.survey.table import SYNTHETIC

PLAN = tomllib.loads((files("precompute.examples") / "demo.toml").read_text("utf-8"))
QUESTION: str = PLAN["question"]
THEMES: dict[str, dict[str, Any]] = PLAN["themes"]

OPTIONS: dict[str, Any] = {
    "title": "Congestion charge (synthetic demo)",
    "text": QUESTION,
    "id": "id",
    "stance": "View",
    "support": ["Strongly support", "Support"],
    "oppose": ["Oppose", "Strongly oppose"],
    "covariate": ["Age", "Area", "Commute"],
    "time": "Date",
    "label": "Theme",
    "k": "2-16",
    "read": "words",  # so that a first look needs no download
    "anchor_floor": 0.03,  # its vocabulary is tiny, so even a filler is in 1% of the answers
}
AGES = {"18-29": 0.6, "30-44": 0.1, "45-59": -0.2, "60+": -0.3}  # log odds of support
AREAS = {"Inner city": 0.6, "Suburbs": -0.1, "Outside the city": -0.6}
COMMUTES = {"Car": -0.9, "Bus or train": 0.6, "Bike or on foot": 1.1}


def demo_survey(respondents: int = 2200, seed: int = 0) -> pd.DataFrame:
    """A synthetic survey on a charge for driving into a city centre.

    Parameters
    ----------
    respondents : int, default 2200
    seed : int, default 0

    Returns
    -------
    DataFrame
        A row for each respondent. `Theme` and `Sub-theme` record what the answer's first sentence
        was drawn from.
    """
    rng = np.random.default_rng(seed)
    return pd.DataFrame([{"id": f"R{i + 1:04}", **_respondent(rng)} for i in range(respondents)])


def _pick(options: Any, rng: np.random.Generator, chances: Any = None) -> Any:
    place = rng.integers(len(options)) if chances is None else rng.choice(len(options), p=chances)
    return list(options)[place]


def _respondent(rng: np.random.Generator) -> dict[str, str]:
    age, area = _pick(AGES, rng), _pick(AREAS, rng, [0.35, 0.45, 0.2])
    commute = _pick(COMMUTES, rng, [0.25, 0.4, 0.35] if area == "Inner city" else [0.62, 0.28, 0.1])
    side = (
        "support" if rng.random() < expit(AGES[age] + AREAS[area] + COMMUTES[commute]) else "oppose"
    )
    undecided, day = rng.random() < 0.08, int(rng.integers(365))
    odds = np.array(
        [
            theme[side] * (0.3 if undecided else 1)
            + sum(theme["pull"].get(level, 0) for level in (age, area, commute))
            + theme["drift"] * (day / 365 - 0.5)
            for theme in THEMES.values()
        ]
    )
    text, theme, part = _answer(softmax(odds), side, rng)
    if rng.random() < 0.02:
        text, theme, part = _pick(PLAN["non_answers"], rng), "", ""
    return {
        "Date": str(np.datetime64("2025-01-01") + np.timedelta64(day, "D")),
        "Age": age,
        "Area": area,
        "Commute": commute,
        "View": "Not sure" if undecided else _pick(OPTIONS[side], rng),
        QUESTION: text,
        "Theme": theme,
        "Sub-theme": part,
        SYNTHETIC: "yes",
    }


def _answer(chances: np.ndarray, side: str, rng: np.random.Generator) -> tuple[str, str, str]:
    """One to three sentences. A later one mostly stays on the first one's theme."""
    first = _pick(THEMES, rng, chances)
    drawn: dict[str, str] = {}
    for number in range(_pick([1, 2, 3], rng, [0.3, 0.5, 0.2])):
        theme = first if number == 0 or rng.random() < 0.7 else _pick(THEMES, rng, chances)
        parts = [name for name, value in THEMES[theme].items() if isinstance(value, list)]
        lean = (0.9 if side == "support" else 0.1) if theme == "transit" else 0.5
        part = _pick(parts, rng, [lean, 1 - lean])
        drawn.setdefault(_pick(THEMES[theme][part], rng), part)
    text = _pick(PLAN["openers"], rng)
    for number, sentence in enumerate(drawn):
        text += _pick(PLAN["joiners"], rng) if number else ""
        text += re.sub(r"\{(.*?)\}", lambda found: _pick(found[1].split("|"), rng), sentence)
    if rng.random() < 0.85:  # the others type in a hurry
        text = re.sub(r"(^|\. )(\w)", lambda found: found[1] + found[2].upper(), text) + "."
    return text, first, next(iter(drawn.values()))
