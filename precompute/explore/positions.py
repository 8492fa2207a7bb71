"""Positions in a survey study: the levels of a covariate on one axis, by their pooled answers."""

from contextlib import suppress

import numpy as np
import pandas as pd

from precompute import limits
from precompute.errors import UserError
from precompute.scaling.counts import pooled
from precompute.scaling.wordfish import wordfish
from precompute.scaling.wordscores import text_scores, word_scores
from precompute.study.reader import Study, remembered
from precompute.survey.covariates import groups
from precompute.text.corpus import presence

SIDE_SCORES = np.array([-1.0, 1.0])  # support, oppose
MOST_STEPS = 2000


def models(study: Study) -> list[str]:
    if "words" in study.manifest.withheld or not len(study.covariates.columns):
        return []
    return ["wordscores", "wordfish"] if study.sided else ["wordfish"]


@remembered(16)
def level_positions(
    study: Study, model: str, by: str, left: str = ""
) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """The levels' positions, the words', and a sentence on the direction, which `left` anchors."""
    levels = groups(study.covariates[by].iloc[study.kept])
    level_of, names = levels.cat.codes.to_numpy(), list(levels.cat.categories)
    counts, weights = study.corpus.counts[study.kept], study.weights[study.kept]
    opposes = (study.stances[study.kept] == "oppose").astype(int)
    texts, sizes = pooled(counts, level_of, len(names), weights), np.bincount(level_of)
    words = pd.DataFrame({"kind": "word", "name": study.corpus.words, "count": counts.sum(axis=0)})
    if model == "wordscores":
        found = []
        for level in range(len(names)):  # the references leave this level's own answers out
            references = pooled(counts, np.where(level_of == level, -1, opposes), 2, weights)
            usable = (references.sum(axis=1) > 0).all()
            scores = word_scores(references, SIDE_SCORES) if usable else np.full(len(words), np.nan)
            found.append(text_scores(texts[[level]], scores))
        table = pd.concat(found, ignore_index=True)
        words = words.assign(
            position=word_scores(pooled(counts, opposes, 2, weights), SIDE_SCORES), se=np.nan
        )
        first, second = study.settings.side_names.values()
        direction = (
            f"Words of {first} score −1, and words of {second} +1. Each group is scored by the "
            "answers of the other groups."
        )
    else:
        large = np.flatnonzero(
            sizes >= limits.THIN
        )  # a handful of answers would take over the axis
        if len(large) < 3:
            raise UserError(
                f"Wordfish needs three groups of {limits.THIN} answers or more, and “{by}” "
                f"has {len(large)}."
            )
        used = np.flatnonzero(presence(texts[large]) >= 2)
        fit = wordfish(texts[large][:, used], MOST_STEPS)
        leaning = (
            (np.bincount(level_of, opposes) / sizes)[large] @ fit.positions
            if study.sided
            else -fit.positions[0]
        )
        sign = 1 if leaning >= 0 else -1
        anchored = left in names and names.index(left) in large
        if anchored:
            sign = 1 if fit.positions[large == names.index(left)][0] <= 0 else -1
        table = pd.DataFrame({"position": sign * fit.positions, "se": fit.se}, large).reindex(
            range(len(names))
        )
        words = words.join(
            pd.DataFrame(
                {"position": sign * fit.weights, "se": fit.weight_se, "frequency": fit.frequency},
                used,
            )
        )
        leftmost = f"“{left if anchored else names[large[0]]}” lies on the left"
        end = (
            f"groups with more {study.settings.oppose_name} lie on the right"
            if study.sided and not anchored
            else leftmost
        )
        direction = (
            f"The axis is the main difference in words, whatever that is; {end}. "
            f"Groups of under {limits.THIN} answers are unscored."
        )
    about = pd.DataFrame({"kind": model, "name": names})
    return about.join(table).assign(covariate=by, answers=sizes), words, direction


def all_level_positions(study: Study) -> pd.DataFrame:
    """For the export: every model and covariate that gives a result."""
    tables = [pd.DataFrame(columns=["kind", "name", "position", "se", "covariate"])]
    for model in models(study):
        for by in study.covariates:
            with suppress(UserError):  # too few groups, which its view explains
                tables.append(level_positions(study, model, by)[0])
    return pd.concat(tables)
