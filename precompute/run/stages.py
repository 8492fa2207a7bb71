"""The stages that fill a study, in the order that a reader needs them."""

import time
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from precompute.analysis import chance
from precompute.analysis.measures import measure_curves, measure_table
from precompute.analysis.quality import heldout_curve, quality_scores
from precompute.analysis.sample import COMBINED
from precompute.models.documents import Documents
from precompute.models.shares import new_mixtures, shares
from precompute.preparation import Prepared
from precompute.run.executor import Executor, Stage
from precompute.run.fits import fit_cost, fit_model, fit_shuffle, fit_split, measure_sides
from precompute.run.predictions import Predictions
from precompute.run.tasks import Inputs, Task
from precompute.run.topic_tables import Describer
from precompute.study.model import Model, model_name
from precompute.study.writer import Writer
from precompute.survey.respondents import NEITHER_SIDE, SIDES
from precompute.text.corpus import lengths

SECONDS_BETWEEN_TREES = 2


class Stages:
    def __init__(self, prepared: Prepared, inputs: Inputs, writer: Writer) -> None:
        self.prepared, self.inputs, self.writer = prepared, inputs, writer
        self.settings, self.withheld = inputs.settings, prepared.withheld
        self.ks = self.settings.k
        self.describers: list[Describer] = []
        self.measured: dict[str, np.ndarray] = {}  # (splits, Ks, sides, clouds, measures)
        self.heldout: dict[str, pd.DataFrame] = {}
        self.band = pd.DataFrame(columns=["k", "cloud", "measure", "chance_low", "chance_high"])

    def plan(self) -> list[Stage]:
        def sweep(family: str, ks: Iterable[int] = self.ks) -> float:
            return sum(fit_cost(self.inputs.samples[family], k) for k in ks)

        splits = self.settings.splits
        stages: list[Stage] = [("Fitting the topics", 2 * sweep(COMBINED), self.tree)]
        if "heldout" not in self.withheld:
            stages.append(("Testing on held-out words", splits * sweep(COMBINED), self.splits))
        stages += Predictions(self.prepared, self.inputs, self.writer).plan()
        if "separate" not in self.withheld:
            cost = (2 + splits) * sum(map(sweep, SIDES))
            stages.append(("Fitting each side alone", cost, self.separate))
        if "verdicts" not in self.withheld:
            likely = chance.tested_ks(self.ks, self.ks[len(self.ks) * 2 // 3])
            cost = (1 + self.settings.shuffles) * sweep(COMBINED, likely)
            stages.append(("Testing against chance", cost, self.test))
        return stages

    def tree(self, executor: Executor, family: str = COMBINED) -> None:
        sample = self.inputs.samples[family]
        work = [
            Task(fit_model, (family, k, self.settings.anchor_floor), 2 * fit_cost(sample, k))
            for k in self.ks
        ]
        self.describe(family, map(Model.from_arrays, executor.run(work, len(work))))

    def describe(self, family: str, models: Iterable[Model]) -> None:
        """Store and describe a family's models. The combined tree is shown as it grows."""
        sample, shown, measured = self.inputs.samples[family], time.monotonic(), []
        self.describers.append(Describer(self.prepared, family, sample, bool(self.settings.stance)))
        for done, model in enumerate(models, 1):
            if family == COMBINED:
                model = self._with_neither_side(model)
            self.writer.arrays(model_name(family, model.fit.k), model.arrays())
            self.describers[-1].add(model)
            measured.append(measure_sides(model.fit, sample))
            if family == COMBINED and time.monotonic() - shown > SECONDS_BETWEEN_TREES:
                self._write_trees(self.ks[:done])
                self.writer.publish()
                shown = time.monotonic()
        self.measured[family] = np.array([measured])
        if family == COMBINED:
            self._write_trees(self.ks)
            self._write_curves()

    def _with_neither_side(self, model: Model) -> Model:
        rows, counts = self.prepared.rows, self.prepared.corpus.counts
        undecided = (rows["status"] == NEITHER_SIDE) & (rows["stance_value"] != "")
        others = np.flatnonzero(undecided & (lengths(counts) > 0))
        if not len(others):
            return model
        documents = Documents(counts[others])
        mixtures = new_mixtures(model.fit, documents, self.prepared.design.matrix[others])
        return replace(
            model,
            others=others,
            other_shares=shares(model.common, documents),
            other_mixtures=mixtures,
        )

    def splits(self, executor: Executor, family: str = COMBINED) -> None:
        sample, count = self.inputs.samples[family], self.settings.splits
        work = [
            Task(fit_split, (family, split, k), fit_cost(sample, k))
            for split in range(count)
            for k in self.ks
        ]
        results = list(executor.run(work, len(work)))
        scores, measured = (_grid(results, name, count) for name in ("heldout", "measures"))
        self.measured[family] = measured
        self.heldout[family] = heldout_curve(scores, self.ks)
        if family == COMBINED:
            self._write_curves()

    def separate(self, executor: Executor) -> None:
        for side in SIDES:
            self.tree(executor, side)
            if "heldout" not in self.withheld:
                self.splits(executor, side)
        self._write_trees(self.ks)
        self._write_curves()

    def test(self, executor: Executor) -> None:
        curve = self.heldout[COMBINED]
        best = curve["k"][curve["best"].astype(bool)]
        ks = chance.tested_ks(self.ks, int(best.iloc[0]) if len(best) else self.ks[0])
        found = differences(executor, ks, self.measured[COMBINED][:, np.isin(self.ks, ks)])
        self.band = chance.chance_band(found)
        self._write_curves()
        self.writer.table("verdicts", chance.verdicts(found))

    def _write_trees(self, ks: tuple[int, ...]) -> None:
        for name in list(self.describers[0].tables):
            parts = [part for describer in self.describers for part in describer.tables[name]]
            table = pd.concat(parts, ignore_index=True)
            self.writer.table(name, table)
            if name == "topics":
                self.writer.table("quality", quality_scores(table))
        self.writer.manifest.ks = list(ks)

    def _write_curves(self) -> None:
        if curves := {family: curve for family, curve in self.heldout.items() if len(curve)}:
            self.writer.table("heldout", _stack(curves))
        if not self.settings.stance:
            return
        values = {COMBINED: self.measured[COMBINED]}
        if "oppose" in self.measured:
            own = [self.measured[side][:, :, i] for i, side in enumerate(SIDES)]
            values["separate"] = np.stack(own, axis=2)
        by_split = _stack(
            {family: measure_table(found, self.ks) for family, found in values.items()}
        )
        if COMBINED in self.heldout:
            self.writer.table("measures_by_split", by_split)
        band = self.band.astype({"k": int, "chance_low": float, "chance_high": float})
        self.writer.table(
            "measures", measure_curves(by_split).merge(band.assign(family=COMBINED), how="left")
        )


def differences(executor: Executor, ks: tuple[int, ...], splits: np.ndarray) -> chance.Differences:
    """Run both shuffle tests. `splits` holds the splits' measures at the same K."""
    inputs = executor.inputs
    work = [
        Task(fit_shuffle, (shuffle, k), fit_cost(inputs.samples[COMBINED], k))
        for k in ks
        for shuffle in range(1 + inputs.settings.shuffles)
    ]
    results = list(executor.run(work, len(work)))
    found = _grid(results, "difference", len(ks)).swapaxes(0, 1)
    stances = np.stack(
        [one["stance_shuffled"] for one in results if "stance_shuffled" in one], axis=1
    )
    return chance.Differences(ks, found[0], found[1:], stances, splits[:, :, 1] - splits[:, :, 0])


def _grid(results: list[dict[str, np.ndarray]], name: str, repeats: int) -> np.ndarray:
    """One entry of every result, with the results in `repeats` equal runs."""
    values = np.array([result[name] for result in results])
    return values.reshape(repeats, -1, *values.shape[1:])


def _stack(by_family: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(by_family, names=["family"]).reset_index("family")
