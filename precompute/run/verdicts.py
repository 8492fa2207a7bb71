"""The many fits behind a cloud's verdicts and curves, added until more would change no verdict."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from precompute.analysis import chance
from precompute.analysis.measures import ANSWERS, BACKGROUND, measure_table
from precompute.analysis.sample import COMBINED
from precompute.files import Arrays
from precompute.run.executor import Executor
from precompute.run.first_step import fit_cost, fit_varied
from precompute.run.second_step import (
    COVARIATES_COST,
    INFERENCE_COST,
    SHUFFLES_COST,
    compare_sides,
    shuffle_answers,
)
from precompute.run.tasks import Inputs, Task, TopicTask
from precompute.settings import Settings

UNTESTED_FITS = 3  # at each K outside the tested ones, so that a curve covers every K
FITS_PER_SHUFFLE = 3  # fewer than the real mean has, which errs toward caution
SHUFFLES_PER_TASK = 10
TOKEN_DRAWS = 30
COSTS = {ANSWERS: INFERENCE_COST + SHUFFLES_COST, BACKGROUND: COVARIATES_COST + SHUFFLES_COST}

FitName = tuple[int, int]  # its K, and its number among the fits at that K


def most_fits(settings: Settings) -> int:
    """After so many fits, a verdict that could still turn is too close to call."""
    rounds = 3 if settings.engine == "native" else 1  # the other engines take far longer
    return settings.most_fits or rounds * chance.FITS_PER_ROUND


def verdicts_cost(inputs: Inputs) -> float:
    """A guess, since the tested K and the number of fits are not known beforehand."""
    ks = inputs.settings.k
    one = fit_cost(inputs.samples[COMBINED], ks[len(ks) * 2 // 3])
    fewest, most = chance.FITS_PER_ROUND, most_fits(inputs.settings)
    shuffled = FITS_PER_SHUFFLE * inputs.settings.shuffles * COVARIATES_COST
    background = fewest * COSTS[BACKGROUND] + shuffled if inputs.has_covariates else 0
    return one * (most * (1 + COSTS[ANSWERS]) + background)


def token_draw(name: FitName) -> int:
    """Which draw of the meaning tokens a varied fit takes. One costs as much as a few fits."""
    k, number = name
    return (2 * number + k % 2) % TOKEN_DRAWS


def _lacking(names: list[FitName], done: dict[FitName, Arrays]) -> list[FitName]:
    """By draw, since a large survey keeps only one in memory."""
    return sorted((name for name in names if name not in done), key=token_draw)


class ManyFits:
    """Both clouds use the same topics, but each takes only as many fits as it needs.

    So nothing about the answers cloud depends on the covariates.
    """

    def __init__(self, executor: Executor, near_best: Iterable[int]) -> None:
        """`near_best` has the K whose held-out likelihood is as good as the best."""
        self.executor, self.inputs = executor, executor.inputs
        self.tested_ks = chance.tested_ks(self.inputs.settings.k, near_best)
        self.topics: dict[FitName, Arrays] = {}
        self.compared: dict[str, dict[FitName, Arrays]] = {ANSWERS: {}, BACKGROUND: {}}

    def verdicts(self, cloud: str) -> pd.DataFrame:
        answers_shuffled = self._answers_shuffled() if cloud == BACKGROUND else None
        most = most_fits(self.inputs.settings)
        for count in *range(chance.FITS_PER_ROUND, most, chance.FITS_PER_ROUND), most:
            results = self._compare(cloud, names := self._tested_fits(count))
            draws = np.array([token_draw(name) for name in names])
            sides = np.array([result["sides"] for result in results])
            stance_shuffled = np.array([result["stance_shuffled"] for result in results])
            table = chance.verdicts(
                sides[:, 1] - sides[:, 0], draws, stance_shuffled, answers_shuffled
            )
            if chance.TOO_CLOSE not in set(table["finding"]):
                break
        ks = self.tested_ks
        table.insert(0, "cloud", cloud)
        table.insert(2, "k_from", ks[0])
        table.insert(3, "k_to", ks[-1])
        return table.assign(ks=", ".join(map(str, ks)))

    def measures(self, cloud: str) -> pd.DataFrame:
        """Each fit's measures: at the tested K, those of exactly the fits behind `verdicts`."""
        untested = [k for k in self.inputs.settings.k if k not in self.tested_ks]
        self._compare(cloud, self._tested_fits(chance.FITS_PER_ROUND))
        self._compare(cloud, [(k, number) for k in untested for number in range(UNTESTED_FITS)])
        names = sorted(self.compared[cloud])
        values = np.array([self.compared[cloud][name]["sides"] for name in names])
        return measure_table(cloud, names, values)

    def _tested_fits(self, at_least: int) -> list[FitName]:
        """As many at each tested K, so that the tested mean is also the mean of the curve."""
        with_every_measure = sum(k > 2 for k in self.tested_ks)  # three are blank at K=2
        each = math.ceil(at_least / max(with_every_measure, 1))
        return [(k, number) for k in self.tested_ks for number in range(each)]

    def _cost(self, name: FitName) -> float:
        return fit_cost(self.inputs.samples[COMBINED], name[0])

    def _fit(self, names: list[FitName]) -> None:
        new = _lacking(names, self.topics)
        tasks = (
            TopicTask(
                fit_varied, name, self._cost(name), text_only=True, token_draw=token_draw(name)
            )
            for name in new
        )
        self.topics.update(zip(new, self.executor.run(tasks, len(new)), strict=True))

    def _compare(self, cloud: str, names: list[FitName]) -> list[Arrays]:
        self._fit(names)
        compared = self.compared[cloud]
        new = _lacking(names, compared)
        tasks = (
            Task(
                compare_sides,
                (cloud, self.topics[k, number], number, k in self.tested_ks),
                COSTS[cloud] * self._cost((k, number)),
                token_draw=token_draw((k, number)),
            )
            for k, number in new
        )
        compared.update(zip(new, self.executor.run(tasks, len(new)), strict=True))
        return [compared[name] for name in names]

    def _answers_shuffled(self) -> np.ndarray:
        """(shuffles, measures). Each shuffle is the mean of a few fits, from small K to large."""
        names = self._tested_fits(chance.FITS_PER_ROUND)
        self._fit(names)
        rng, shuffles = self.inputs.rng("shuffled fits"), range(self.inputs.settings.shuffles)
        tasks = []
        for part in np.array_split(np.arange(len(names)), FITS_PER_SHUFFLE):
            for first in shuffles[::SHUFFLES_PER_TASK]:
                name, batch = names[rng.choice(part)], shuffles[first : first + SHUFFLES_PER_TASK]
                cost = len(batch) * COVARIATES_COST * self._cost(name)
                arguments = self.topics[name], name[1], batch
                tasks.append(Task(shuffle_answers, arguments, cost, token_draw=token_draw(name)))
        results = np.concatenate([r["differences"] for r in self.executor.run(tasks, len(tasks))])
        return chance.mean_over_fits(results.reshape(FITS_PER_SHUFFLE, len(shuffles), -1))
