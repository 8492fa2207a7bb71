"""Positions in a survey study: the levels of a covariate on one axis, by their pooled answers."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute import limits
from precompute.errors import UserError
from precompute.explore.effects import STANCE, groups_version, level_of
from precompute.scaling.resampling import resampled_se
from precompute.scaling.wordfish import refitted_positions, wordfish
from precompute.scaling.wordscores import text_scores, word_scores
from precompute.sharing import without_small_groups
from precompute.study.reader import Study, remembered
from precompute.text.corpus import presence
from precompute.withheld import Analysis

SIDE_SCORES = np.array([-1.0, 1.0])  # support, oppose
MOST_STEPS = 2000


def models(study: Study) -> list[str]:
    if study.why_not(Analysis.WORDS) or not len(study.covariates.columns):
        return []
    return ["wordscores", "wordfish"] if study.sided else ["wordfish"]


class Placed(NamedTuple):
    levels: pd.DataFrame
    words: pd.DataFrame
    direction: str


class Pooled:
    """The fitted answers that have a level of a covariate, to be added up by it."""

    def __init__(self, study: Study, by: str) -> None:
        levels = level_of(study, by).cat
        self.study, self.by, self.names = study, by, list(levels.categories)
        known = levels.codes.to_numpy() >= 0
        self.members = levels.codes.to_numpy()[known].astype(int)
        self.opposes = study.opposes[known].astype(int)
        self.sizes = np.bincount(self.members, minlength=len(self.names))
        self.counts = csr_array(study.counts[study.kept[known]])
        self.weights = study.weights[study.kept[known]]
        # Each answer's counts, moved to the columns of its own level and side.
        counts, cells = self.counts, 2 * self.members + self.opposes
        self._shape = len(self.names), 2, counts.shape[1]
        columns = counts.indices + np.repeat(cells * counts.shape[1], np.diff(counts.indptr))
        self._spread = csr_array(
            (counts.data, columns, counts.indptr), (len(cells), np.prod(self._shape))
        )

    def by_level_and_side(self, drawn: np.ndarray | float = 1.0) -> np.ndarray:
        """(levels, 2, words), with each answer counted as often as it is `drawn`."""
        return np.asarray(self._spread.T @ (self.weights * drawn)).reshape(self._shape)

    def by_level(self, drawn: np.ndarray | float = 1.0) -> np.ndarray:
        """(levels, words)."""
        return np.asarray(self.by_level_and_side(drawn).sum(axis=1))


def level_positions(study: Study, model: str, by: str, left: str = "") -> Placed:
    """For Wordfish, the level `left` is put on the left."""
    version = groups_version(study, by), groups_version(study, STANCE)
    return _level_positions(study, model, by, left, version)


@remembered(16)
def _level_positions(study: Study, model: str, by: str, left: str, _version: object) -> Placed:
    pool = Pooled(study, by)
    placed = _wordscores(pool) if model == "wordscores" else _wordfish(pool, left)
    levels = pd.DataFrame({"kind": model, "name": pool.names}).join(placed.levels)
    levels = without_small_groups(study, levels.assign(covariate=by, answers=pool.sizes))
    uses = pool.counts.sum(axis=0)
    words = pd.DataFrame({"kind": "word", "name": study.corpus.words, "count": uses})
    return Placed(levels, words.join(placed.words), placed.direction)


def _scored_by_others(cells: np.ndarray) -> pd.DataFrame:
    """Each level's score, with the two sides' words in the other levels as the references."""
    references = (cells.sum(axis=0) - cells).round(9)  # so that a word only they use is at zero
    scores = np.full(cells[:, 0].shape, np.nan)
    for level, sides in enumerate(references):
        if sides.any(axis=1).all():
            scores[level] = word_scores(sides, SIDE_SCORES)
    return text_scores(cells.sum(axis=1), scores)


def _wordscores(pool: Pooled) -> Placed:
    cells = pool.by_level_and_side()
    levels = _scored_by_others(cells)
    if levels["position"].isna().all():
        raise UserError("Without a group's own answers, one side has none left to score it by.")
    levels["resampled_se"] = resampled_se(
        pool.members,
        lambda drawn: _scored_by_others(pool.by_level_and_side(drawn))["position"].to_numpy(),
        levels["se"].to_numpy(),
    )
    words = pd.DataFrame({"position": word_scores(cells.sum(axis=0), SIDE_SCORES), "se": np.nan})
    first, second = pool.study.settings.side_names.values()
    direction = (
        f"Words of {first} score −1, and words of {second} +1. Each group is scored by the "
        "answers of the other groups."
    )
    return Placed(levels, words, direction)


def _wordfish(pool: Pooled, left: str) -> Placed:
    large = np.flatnonzero(pool.sizes >= limits.THIN)  # a handful would take over the axis
    if len(large) < 3:
        raise UserError(
            f"Wordfish needs three groups of {limits.THIN} answers or more, and “{pool.by}” "
            f"has {len(large)}."
        )
    names, texts = [pool.names[i] for i in large], csr_array(pool.by_level()[large])
    used = np.flatnonzero(presence(texts) >= 2)
    fit = wordfish(texts[:, used], MOST_STEPS)
    errors = resampled_se(
        pool.members,
        lambda drawn: refitted_positions(fit, csr_array(pool.by_level(drawn)[large][:, used])),
        fit.se,
    )
    if left in names or not pool.study.sided:
        left = left if left in names else names[0]
        leaning, end = -fit.positions[names.index(left)], f"“{left}” lies on the left"
    else:
        leaning = (np.bincount(pool.members, pool.opposes) / pool.sizes)[large] @ fit.positions
        end = f"groups with more {pool.study.settings.oppose_name} lie on the right"
    sign = 1 if leaning >= 0 else -1
    words = {"position": sign * fit.weights, "se": fit.weight_se, "frequency": fit.frequency}
    return Placed(
        pd.DataFrame(
            {"position": sign * fit.positions, "se": fit.se, "resampled_se": errors}, large
        ),
        pd.DataFrame(words, used),
        f"The axis is the main difference in words, whatever that is; {end}. "
        f"Groups of under {limits.THIN} answers are unscored.",
    )


def all_level_positions(study: Study) -> pd.DataFrame:
    """For the export: every model and covariate that gives a result."""
    tables = []
    for model in models(study):
        for by in study.covariates:
            with suppress(UserError):  # too few groups, which its view explains
                tables.append(level_positions(study, model, by)[0])
    columns = ["kind", "name", "position", "se", "covariate", "coverage", "answers"]
    everything = pd.concat(tables) if tables else pd.DataFrame()
    return everything.reindex(columns=[*columns, "resampled_se"])


def shares_by_band(users: pd.DataFrame, bands: pd.DataFrame) -> pd.DataFrame:
    """In a news study, how many links a user in each band of position has shared, on average."""
    counts = users.groupby("quantile")["count"]
    means = pd.DataFrame({"shares": counts.mean(), "shares_se": counts.sem()})
    return bands[["quantile", "lowest", "highest", "users"]].join(means, on="quantile")
