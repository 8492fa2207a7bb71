"""Positions in a survey study: the levels of a covariate on one axis, by their pooled answers."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute import limits
from precompute.errors import UserError
from precompute.explore.effects import level_of
from precompute.scaling.counts import pooled
from precompute.scaling.wordfish import wordfish
from precompute.scaling.wordscores import text_scores, word_scores
from precompute.study.reader import Study, remembered
from precompute.text.corpus import presence

SIDE_SCORES = np.array([-1.0, 1.0])  # support, oppose
MOST_STEPS = 2000


def models(study: Study) -> list[str]:
    if "words" in study.manifest.withheld or not len(study.covariates.columns):
        return []
    return ["wordscores", "wordfish"] if study.sided else ["wordfish"]


class Placed(NamedTuple):
    levels: pd.DataFrame
    words: pd.DataFrame
    direction: str


class Pooled:
    """The fitted answers, added up by the levels of a covariate."""

    def __init__(self, study: Study, by: str) -> None:
        levels = level_of(study, by).cat
        self.study, self.by, self.names = study, by, list(levels.categories)
        self.members, self.opposes = levels.codes.to_numpy(), study.opposes.astype(int)
        self.sizes = np.bincount(self.members)
        counts = study.counts[study.kept]
        self.uses = counts.sum(axis=0)
        # A row for each level and side.
        self.cells = pooled(
            counts,
            2 * self.members.astype(int) + self.opposes,
            2 * len(self.names),
            study.weights[study.kept],
        )
        self.texts = csr_array(self.cells[::2] + self.cells[1::2])

    def sides(self, without: int = -1) -> csr_array:
        """The two sides' words, less one level's."""
        level, side = np.divmod(np.arange(self.cells.shape[0]), 2)
        return pooled(self.cells, np.where(level == without, -1, side), 2)


@remembered(16)
def level_positions(study: Study, model: str, by: str, left: str = "") -> Placed:
    """For Wordfish, the level `left` is put on the left."""
    pool = Pooled(study, by)
    found = _wordscores(pool) if model == "wordscores" else _wordfish(pool, left)
    levels = pd.DataFrame({"kind": model, "name": pool.names}).join(found.levels)
    words = pd.DataFrame({"kind": "word", "name": study.corpus.words, "count": pool.uses})
    return Placed(
        levels.assign(covariate=by, answers=pool.sizes), words.join(found.words), found.direction
    )


def _wordscores(pool: Pooled) -> Placed:
    found = []
    for level in range(len(pool.names)):
        references = pool.sides(without=level)
        if (references.sum(axis=1) > 0).all():
            scores = word_scores(references, SIDE_SCORES)
            found.append(text_scores(pool.texts[[level]], scores).set_axis([level]))
    if not found:
        raise UserError("Without a group's own answers, one side has none left to score it by.")
    words = pd.DataFrame({"position": word_scores(pool.sides(), SIDE_SCORES), "se": np.nan})
    first, second = pool.study.settings.side_names.values()
    direction = (
        f"Words of {first} score −1, and words of {second} +1. Each group is scored by the "
        "answers of the other groups."
    )
    return Placed(pd.concat(found), words, direction)


def _wordfish(pool: Pooled, left: str) -> Placed:
    large = np.flatnonzero(pool.sizes >= limits.THIN)  # a handful would take over the axis
    if len(large) < 3:
        raise UserError(
            f"Wordfish needs three groups of {limits.THIN} answers or more, and “{pool.by}” "
            f"has {len(large)}."
        )
    names, used = [pool.names[i] for i in large], np.flatnonzero(presence(pool.texts[large]) >= 2)
    fit = wordfish(pool.texts[large][:, used], MOST_STEPS)
    if left in names or not pool.study.sided:
        left = left if left in names else names[0]
        leaning, end = -fit.positions[names.index(left)], f"“{left}” lies on the left"
    else:
        leaning = (np.bincount(pool.members, pool.opposes) / pool.sizes)[large] @ fit.positions
        end = f"groups with more {pool.study.settings.oppose_name} lie on the right"
    sign = 1 if leaning >= 0 else -1
    words = {"position": sign * fit.weights, "se": fit.weight_se, "frequency": fit.frequency}
    return Placed(
        pd.DataFrame({"position": sign * fit.positions, "se": fit.se}, large),
        pd.DataFrame(words, used),
        f"The axis is the main difference in words, whatever that is; {end}. "
        f"Groups of under {limits.THIN} answers are unscored.",
    )


def all_level_positions(study: Study) -> pd.DataFrame:
    """For the export: every model and covariate that gives a result."""
    tables = [pd.DataFrame(columns=["kind", "name", "position", "se", "covariate"])]
    for model in models(study):
        for by in study.covariates:
            with suppress(UserError):  # too few groups, which its view explains
                tables.append(level_positions(study, model, by)[0])
    return pd.concat(tables)
