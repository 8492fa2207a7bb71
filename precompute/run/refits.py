"""Refits on nine answers in ten. They score each K, and show how far its topics can move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.analysis.quality import heldout_curve
from precompute.analysis.sample import COMBINED
from precompute.analysis.steadiness import match_topics
from precompute.files import Arrays
from precompute.run.executor import Executor
from precompute.run.first_step import fit_cost, fit_split
from precompute.run.second_step import (
    COVARIATES_COST,
    INFERENCE_COST,
    compared_rows,
    measure_refit,
    score_refit,
)
from precompute.run.tasks import Inputs, Task, TopicTask
from precompute.study.model import Model

FEWEST_SIDE_SPLITS = 3


def split_count(inputs: Inputs, family: str) -> int:
    """A side alone has a third of the splits, since no interval or verdict rests on its own."""
    splits = inputs.settings.splits
    return splits if family == COMBINED else max(splits // 3, min(splits, FEWEST_SIDE_SPLITS))


def refits_cost(inputs: Inputs, family: str) -> float:
    each = 1 + INFERENCE_COST + (0 if family == COMBINED else COVARIATES_COST)
    sweep = sum(fit_cost(inputs.samples[family], k) for k in inputs.settings.k)
    return each * split_count(inputs, family) * sweep


@dataclass(frozen=True)
class Refits:
    """One family's refits: at each K, one for each split."""

    family: str
    fits: dict[int, Sequence[Arrays]]
    scored: dict[int, Sequence[Arrays]]  # the compared answers' shares under each of those

    @classmethod
    def run(cls, executor: Executor, family: str) -> "Refits":
        settings, sample = executor.inputs.settings, executor.inputs.samples[family]
        splits = range(split_count(executor.inputs, family))
        names = [(split, k) for split in splits for k in settings.k]
        costs = {k: fit_cost(sample, k) for k in settings.k}
        fitting = (
            TopicTask(fit_split, (split, k), costs[k], family, token_draw=split)
            for split, k in names
        )
        fits = list(executor.run(fitting, len(names)))
        scoring = (
            Task(score_refit, (family, fit), INFERENCE_COST * costs[k], token_draw=split)
            for (split, k), fit in zip(names, fits, strict=True)
        )
        scored = list(executor.run(scoring, len(names)))

        def by_k(results: list[Arrays]) -> dict[int, Sequence[Arrays]]:
            return {k: results[place :: len(settings.k)] for place, k in enumerate(settings.k)}

        return cls(family, by_k(fits), by_k(scored))

    def heldout_curve(self) -> pd.DataFrame:
        scores = [[fit["heldout"] for fit in fits] for fits in self.fits.values()]
        return heldout_curve(np.array(scores).T, tuple(self.fits))

    def matched_to(self, model: Model, inputs: Inputs) -> Arrays:
        """What a study stores of the refits at this model's K.

        `shares` is (refits, rows, K), with each refit's topics in the order of the model's that
        they match. A topic's `steadiness` is its mean overlap with its matches.
        """
        fitted, others = compared_rows(inputs, self.family)
        shares, overlaps = [], []
        for scored in self.scored[model.fit.k]:
            partners, overlap = match_topics(model.shares[fitted], scored["shares"][: len(fitted)])
            shares.append(scored["shares"][:, partners])
            overlaps.append(overlap)
        return {
            "rows": np.r_[model.rows[fitted], model.others[others]],
            "shares": np.array(shares),
            "steadiness": np.mean(overlaps, axis=0),
        }

    def measures(self, executor: Executor) -> dict[tuple[int, int], Arrays]:
        """For each K and split, each cloud's measures."""
        sample = executor.inputs.samples[self.family]
        tasks = {
            (k, split): Task(
                measure_refit,
                (self.family, fits[split], split),
                COVARIATES_COST * fit_cost(sample, k),
                token_draw=split,
            )
            for split in range(split_count(executor.inputs, self.family))
            for k, fits in self.fits.items()
        }
        return dict(zip(tasks, executor.run(tasks.values(), len(tasks)), strict=True))
