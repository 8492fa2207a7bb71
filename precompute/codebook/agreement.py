"""How well the machine agrees with the check, how well people agree, and what more checks buy."""

from itertools import combinations

import numpy as np
import pandas as pd

from precompute.codebook.book import UNREAD
from precompute.codebook.coded import Coded
from precompute.codebook.coder import likely
from precompute.codebook.coding import code_coding
from precompute.codebook.workspace import require_codes, workspace
from precompute.coding.estimator import estimate
from precompute.level import Z
from precompute.study.reader import StudyOrPath

FAIR_F1 = 0.6  # below it, a code is worth more teaching
FEWEST_CASES = 5  # checked answers that someone gave the code, to judge it by
MORE_CHECKS = 50, 150, 400
LEADING_CODES = 5


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def machine_agreement(study: StudyOrPath) -> pd.DataFrame:
    """For each code, the machine's guesses against the checked answers.

    `cases` is how many of them a person gave the code, `guessed` how many the machine did, and
    `both` how many they both did. `precision` is both / guessed, and `recall` is both / cases.
    """
    return compare_with_check(workspace(study).coded())


def compare_with_check(coded: Coded) -> pd.DataFrame:
    book, judged = require_codes(coded.book), coded.corrected.judged
    rows = judged.any(axis=1)
    person = book.applies[rows] & judged[rows]
    machine = likely(coded.probabilities[rows]) & judged[rows]
    both, cases, guessed = ((cells).sum(axis=0) for cells in (person & machine, person, machine))
    f1 = _ratio(2 * both, cases + guessed)
    enough = np.maximum(cases, guessed) >= FEWEST_CASES
    columns = {
        "code": book.ids,
        "name": book.names,
        "checked": coded.corrected.checked.sum(axis=0),
        "cases": cases,
        "guessed": guessed,
        "both": both,
        "precision": _ratio(both, guessed),
        "recall": _ratio(both, cases),
        "f1": f1,
        "too_few": ~enough,
        "needs_teaching": enough & (f1 < FAIR_F1),
    }
    return pd.DataFrame(columns)


def reader_agreement(study: StudyOrPath) -> pd.DataFrame:
    """For each two readers and each code: how often they agree on the answers that both checked.

    `kappa` is Cohen's: 1 is perfect agreement, and 0 no more than chance would give.
    """
    book, tables = workspace(study).book, []
    for (first, one), (second, other) in combinations(book.readings.items(), 2):
        shared = (one != UNREAD) & (other != UNREAD)
        answers = shared.sum(axis=0)
        agreement = _ratio((shared & (one == other)).sum(axis=0), answers)
        cases = [(shared & (cells == 1)).sum(axis=0) for cells in (one, other)]
        rate, other_rate = (_ratio(count, answers) for count in cases)
        chance = rate * other_rate + (1 - rate) * (1 - other_rate)
        columns = {"first": first, "second": second, "code": book.ids, "name": book.names}
        table = pd.DataFrame(columns).assign(
            answers=answers,
            first_cases=cases[0],
            second_cases=cases[1],
            agreement=agreement,
            kappa=_ratio(agreement - chance, 1 - chance),
        )
        tables.append(table[answers > 0])
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def value_of_more_checks(study: StudyOrPath, groups: pd.Series | None = None) -> pd.DataFrame:
    """For each group, the typical margin of its leading codes now, and after more checks.

    `groups` is categorical, with an entry for each row of the file. `more` counts further checks
    in the whole sample; its last value is what reading every answer would take. No number of
    checks narrows a margin past that, since the respondents are a sample too.
    """
    coding = code_coding(workspace(study).study)
    if coding is None or coding.check is None:
        return pd.DataFrame(columns=["level", "checked", "more", "margin"])
    now = estimate(coding, groups)
    checks, answers = int(coding.check.checked.sum(axis=0).max()), int(coding.counted.sum())
    sampling = now.value * (1 - now.value) / now.effective[:, None]
    coder = (now.se**2 - sampling).clip(0)
    shares = np.where(coding.check.checked.any(axis=0), now.value, -1)
    count = min(LEADING_CODES, coding.check.checked.any(axis=0).sum())
    leading = np.argsort(-shares, axis=1)[:, :count]
    left, tables = answers - checks, []
    for more in dict.fromkeys([0, *(more for more in MORE_CHECKS if more < left), left]):
        remains = (left - more) / max(left, 1) * checks / (checks + more)
        margins = Z * np.sqrt(np.minimum(sampling, now.se**2) + coder * remains)
        margin = np.take_along_axis(margins, leading, axis=1).mean(axis=1)
        columns = {"level": now.levels, "checked": now.checked.max(axis=1)}
        tables.append(pd.DataFrame(columns).assign(more=more, margin=margin))
    return pd.concat(tables, ignore_index=True)
