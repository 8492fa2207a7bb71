"""Surveys that people have coded, and how well topics agree with their codes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks.common import DATA, GERMANY_FILE

SMALLEST_CODE = 0.03  # of the coded answers, to count in AP


@dataclass(frozen=True)
class Coded:
    texts: list[str]
    codes: np.ndarray  # (answers, codes), True where a person gave the code
    k: int
    language: str = "en"

    def scores(self, shares: np.ndarray) -> tuple[float, float]:
        """Hit and AP. `shares` has a row for each answer: NaN or zeros if it was left out.

        Each topic is named after its commonest code. Hit is the part of coded answers whose main
        topic's name is among their codes; one that was left out is a miss. AP is the average
        precision of the best topic's share for each code, weighted by the codes' sizes.
        """
        coded = self.codes.any(axis=1)
        codes, shares = self.codes[coded], np.nan_to_num(shares[coded])
        main = np.where(shares.any(axis=1), shares.argmax(axis=1), -1)
        hits = sum(codes[main == topic].sum(axis=0).max() for topic in range(shares.shape[1]))
        common = codes.T[codes.mean(axis=0) >= SMALLEST_CODE]
        best = [max(average_precision_score(code, share) for share in shares.T) for code in common]
        return hits / len(codes), float(np.average(best, weights=common.sum(axis=1)))


def _listed(table: pd.DataFrame, k: int) -> Coded:
    codes = table["codes"].fillna("").astype(str).str.get_dummies(";")
    reasons = [code for code in codes if code and not (code.isdigit() and int(code) >= 90)]
    return Coded(table["answer"].fillna("").tolist(), codes[reasons].to_numpy(bool), k)


def _motions(part: str) -> list[Coded]:
    arguments = pd.read_csv(DATA / "argkp" / "arguments.csv").query("part == @part")
    return [_listed(motion, 8) for _, motion in arguments.groupby("motion")]


def tuning_surveys() -> dict[str, list[Coded]]:
    """Those that the recipe was tuned on. A survey's score is the mean over its parts."""
    wealth = pd.read_csv(GERMANY_FILE)
    labels = wealth[[f"topic{number}" for number in range(1, 13)]].to_numpy(bool)
    parties, motives = (pd.read_csv(DATA / "anes2008" / f"{n}.csv") for n in ("parties", "motives"))
    return {
        "wealth tax": [Coded(wealth["reasoning"].fillna("").tolist(), labels, 16, "de")],
        "parties": [_listed(parties.sample(1500, random_state=0), 16)],
        "motives": [_listed(motives, 16)],
        "ArgKP dev": _motions("dev"),
    }


def untouched_surveys() -> dict[str, list[Coded]]:
    """Those that played no part in tuning."""
    parties = pd.read_csv(DATA / "anes2008" / "parties.csv")
    others = parties.drop(parties.sample(1500, random_state=0).index)
    return {"ArgKP train": _motions("train"), "other parties": [_listed(others, 16)]}
