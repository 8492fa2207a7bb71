"""The stages that fill a study, in the order that a reader needs them."""

import time
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from precompute.analysis.measures import (
    ANSWERS,
    BACKGROUND,
    CLOUDS,
    measure_curves,
    measure_table,
)
from precompute.analysis.quality import quality_scores
from precompute.analysis.sample import COMBINED, SEPARATE
from precompute.files import Arrays
from precompute.preparation import Prepared
from precompute.run.executor import Executor, Stage
from precompute.run.first_step import fit_cost
from precompute.run.predictions import Predictions
from precompute.run.refits import Refits, refits_cost
from precompute.run.second_step import COVARIATES_COST, INFERENCE_COST, complete_model
from precompute.run.tasks import Inputs, Task
from precompute.run.topic_tables import Describer, QuotedNames
from precompute.run.tree_fits import tree_fits
from precompute.run.verdicts import ManyFits, verdicts_cost
from precompute.study.model import Model, model_name
from precompute.study.writer import Writer
from precompute.survey.respondents import SIDES
from precompute.updating.earlier import Earlier
from precompute.withheld import Analysis

SECONDS_BETWEEN_TREES = 2
COMPLETION_COST = COVARIATES_COST + 2 * INFERENCE_COST

# For each (K, number) of a fit, (sides, measures) under the name of each cloud.
Measured = dict[tuple[int, int], Arrays]


class Stages:
    def __init__(
        self, prepared: Prepared, inputs: Inputs, writer: Writer, earlier: Earlier | None = None
    ) -> None:
        self.prepared, self.inputs, self.writer, self.earlier = prepared, inputs, writer, earlier
        self.settings, self.withheld = inputs.settings, prepared.withheld
        self.ks = self.settings.k
        self.describers: list[Describer] = []
        self.heldout: dict[str, pd.DataFrame] = {}
        self.steadiness: list[pd.DataFrame] = []
        self.measures: dict[str, pd.DataFrame] = {}  # by family, a row for each fit and measure
        self.verdicts: pd.DataFrame | None = None

    def plan(self) -> list[Stage]:
        def tree_cost(family: str) -> float:
            sweep = sum(fit_cost(self.inputs.samples[family], k) for k in self.ks)
            return (1 + COMPLETION_COST) * sweep

        stages = [Stage("Fitting the topics", tree_cost(COMBINED), self.tree)]
        if Analysis.HELDOUT not in self.withheld:
            cost = refits_cost(self.inputs, COMBINED)
            stages.append(Stage("Checking which topics come back", cost, self.refit))
        stages += Predictions(self.prepared, self.inputs, self.writer).plan()
        if Analysis.VERDICTS not in self.withheld:
            stages.append(Stage("Testing against chance", verdicts_cost(self.inputs), self.test))
        if Analysis.SEPARATE_FITS not in self.withheld:
            cost = sum(tree_cost(side) + refits_cost(self.inputs, side) for side in SIDES)
            stages.append(Stage("Fitting each side alone", cost, self.separate))
        return stages

    def tree(self, executor: Executor) -> None:
        self.describe_tree(self._models(executor, COMBINED))

    def describe_tree(self, models: Iterable[Arrays]) -> None:
        """Each of `models` holds a combined model's arrays and its clouds' measures."""
        self.measures[COMBINED] = _measure_table(self._describe(COMBINED, models))
        self._write_trees(self.ks)
        self._write_measures()

    def refit(self, executor: Executor) -> None:
        self._refit(executor, COMBINED)
        self._write_refit_tables()

    def test(self, executor: Executor) -> None:
        curve = self.heldout[COMBINED]
        many = ManyFits(executor, curve["k"][curve["near_best"].astype(bool)])
        clouds = CLOUDS if self.inputs.has_covariates else (ANSWERS,)
        untested = [BACKGROUND] if Analysis.BACKGROUND_VERDICTS in self.withheld else []
        self.verdicts = pd.concat(many.verdicts(c) for c in clouds if c not in untested)
        self.measures[COMBINED] = pd.concat(many.measures(cloud) for cloud in clouds)
        self._write_measures()
        self.writer.table("verdicts", self.verdicts)

    def separate(self, executor: Executor) -> None:
        tables = []
        for side in SIDES:
            measured = self._describe(side, self._models(executor, side))
            if Analysis.HELDOUT not in self.withheld:
                measured = self._refit(executor, side).measures(executor)
            tables.append(_measure_table(measured))
        both = tables[0].assign(oppose=tables[1]["oppose"].to_numpy())
        self.measures[SEPARATE] = both.assign(difference=both["oppose"] - both["support"])
        self._write_trees(self.ks)
        self._write_refit_tables()
        self._write_measures()

    @cached_property
    def _names(self) -> QuotedNames:
        return QuotedNames(self.prepared)

    def _models(self, executor: Executor, family: str) -> Iterator[Arrays]:
        floor, count = self.settings.anchor_floor, len(self.ks)
        costs = {k: fit_cost(self.inputs.samples[family], k) for k in self.ks}
        first = tree_fits(executor, self.writer, family, self.earlier)
        second = (
            Task(complete_model, (family, topics, floor), COMPLETION_COST * costs[k])
            for k, topics in zip(self.ks, first, strict=True)
        )
        return executor.run(second, count)

    def _describe(self, family: str, models: Iterable[Arrays]) -> Measured:
        """Store and describe a family's models. The combined tree is shown as it grows."""
        sample, shown, measured = self.inputs.samples[family], time.monotonic(), {}
        self.describers.append(Describer(self.prepared, family, sample, self._names))
        for done, arrays in enumerate(models, 1):
            model = Model.from_arrays(arrays)
            self.writer.arrays(model_name(family, model.fit.k), model.arrays())
            self.describers[-1].add(model)
            measured[model.fit.k, 0] = {cloud: arrays[cloud] for cloud in CLOUDS if cloud in arrays}
            if family == COMBINED and time.monotonic() - shown > SECONDS_BETWEEN_TREES:
                self._write_trees(self.ks[:done])
                self.writer.publish()
                shown = time.monotonic()
        return measured

    def _refit(self, executor: Executor, family: str) -> Refits:
        refits = Refits.run(executor, family)
        self.heldout[family] = refits.heldout_curve()
        for k in self.ks:
            model = Model.from_arrays(self.writer.stored(model_name(family, k)))
            matched = refits.matched_to(model, self.inputs)
            if family == COMBINED:
                self.writer.arrays(f"refits-{k}", matched)
            topics = {"family": family, "k": k, "index": range(k)}
            self.steadiness.append(pd.DataFrame(topics | {"steadiness": matched["steadiness"]}))
        return refits

    def _write_trees(self, ks: tuple[int, ...]) -> None:
        for name in list(self.describers[0].tables):
            parts = [part for describer in self.describers for part in describer.tables[name]]
            table = pd.concat(parts, ignore_index=True)
            self.writer.table(name, table)
            if name == "topics":
                self.writer.table("quality", quality_scores(table))
        self.writer.manifest.ks = list(ks)

    def _write_refit_tables(self) -> None:
        if curves := {family: curve for family, curve in self.heldout.items() if len(curve)}:
            self.writer.table("heldout", _stack(curves))
        if self.steadiness:
            self.writer.table("steadiness", pd.concat(self.steadiness))

    def _write_measures(self) -> None:
        if not self.settings.stance:
            return
        by_fit = _stack(self.measures)
        if self.heldout:
            self.writer.table("measures_by_split", by_fit)
        curves = measure_curves(by_fit)
        ranges = ["chance_low", "chance_high"]
        if self.verdicts is None:
            curves[ranges] = np.nan
        else:
            verdicts = curves[["cloud", "measure"]].merge(self.verdicts, how="left")
            tested = curves["k"].between(verdicts["k_from"], verdicts["k_to"])
            curves[ranges] = verdicts[ranges][tested & (curves["family"] == COMBINED)]
        self.writer.table("measures", curves)


def _measure_table(measured: Measured) -> pd.DataFrame:
    return pd.concat(
        measure_table(cloud, list(measured), np.array([one[cloud] for one in measured.values()]))
        for cloud in next(iter(measured.values()))
    )


def _stack(by_family: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(by_family, names=["family"]).reset_index("family")
