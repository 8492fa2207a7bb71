"""The stages that work from the fitted models: predicting the stance and labels, and segments."""

import numpy as np
import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.files import Arrays
from precompute.preparation import Prepared
from precompute.run.executor import Executor, Stage
from precompute.run.tasks import Inputs, Task
from precompute.study.model import Model, model_name
from precompute.study.writer import Writer
from precompute.withheld import Analysis

STANCE_COST, SEGMENT_COST, LABEL_COST = 2.5e7, 5e6, 5e7  # in the units of `fit_cost`


class Predictions:
    def __init__(self, prepared: Prepared, inputs: Inputs, writer: Writer) -> None:
        self.prepared, self.writer = prepared, writer
        self.settings = inputs.settings
        self.sample = inputs.samples[COMBINED]
        self.ks = inputs.settings.k

    def plan(self) -> list[Stage]:
        count, withheld = len(self.ks), self.prepared.withheld
        stages = [Stage("Finding segments", SEGMENT_COST * count, self.segments)]
        if Analysis.STANCE_PREDICTION not in withheld:
            stages.append(Stage("Predicting the stance", STANCE_COST * (count + 3), self.stance))
        if self.settings.label and Analysis.LABEL_PREDICTION not in withheld:
            stages.append(Stage("Predicting the labels", LABEL_COST * count, self.labels))
        return stages

    def _model(self, k: int) -> Model:
        return Model.from_arrays(self.writer.stored(model_name(COMBINED, k)))

    def segments(self, executor: Executor) -> None:
        work = (Task(find_segments, (self._model(k).fit.mixtures,), SEGMENT_COST) for k in self.ks)
        result = zip(self.ks, executor.run(work, len(self.ks)), strict=True)
        self.writer.table("segments", pd.DataFrame({f"k{k}": one["segments"] for k, one in result}))

    def stance(self, executor: Executor) -> None:
        possible = {
            "majority": True,
            "covariates": self.sample.design.shape[1] > 1,
            "words": self.sample.counts.nnz,
        }
        cases = [(kind, 0) for kind in possible if possible[kind]] + [
            ("topics", k) for k in self.ks
        ]
        work = (
            Task(
                predict_stance,
                (kind, self._model(k).fit.mixtures if k else None),
                STANCE_COST,
            )
            for kind, k in cases
        )
        curves, effects = [], []
        for (kind, k), result in zip(cases, executor.run(work, len(cases)), strict=True):
            scores = pd.DataFrame(result["accuracy"])
            curve = {"features": kind, "k": k, "n": result["sizes"]}
            curves.append(pd.DataFrame(curve | {"mean": scores.mean(), "sd": scores.std()}))
            if kind == "words":
                words = {"word": self.prepared.corpus.words, "effect": result["effect"]}
                self.writer.table("predictive_words", pd.DataFrame(words))
            elif kind == "topics":
                effects.append(
                    pd.DataFrame({"k": k, "index": range(k), "effect": result["effect"]})
                )
        accuracy = pd.concat(curves)
        accuracy["k"] = accuracy["k"].astype("Int64").replace(0, pd.NA)
        self.writer.table("predictive_topics", pd.concat(effects))
        self.writer.table("accuracy", accuracy)

    def labels(self, executor: Executor) -> None:
        labels = self.prepared.codes["labels"].iloc[self.sample.rows]
        known = labels.to_numpy(), len(self.settings.label) == 1
        work = (Task(predict_labels, (self._model(k).shares, *known), LABEL_COST) for k in self.ks)
        about = {"label": ["(all)", *labels], "score": ["accuracy", *["auc"] * labels.shape[1]]}
        about["answers"] = [len(labels.dropna()), *labels.sum().astype(int)]
        tables = [
            pd.DataFrame(
                {
                    "k": k,
                    "features": name,
                    **about,
                    "mean": np.mean(folds, 1),
                    "sd": np.std(folds, 1, ddof=1),
                }
            )
            for k, result in zip(self.ks, executor.run(work, len(self.ks)), strict=True)
            for name, folds in result.items()
        ]
        self.writer.table("label_prediction", pd.concat(tables).dropna(subset="mean"))


def predict_stance(inputs: Inputs, _: int, kind: str, mixtures: np.ndarray | None) -> Arrays:
    from precompute.analysis import prediction  # scikit-learn is slow to import

    sample = inputs.samples[COMBINED]
    known = sample.opposes, sample.weights, inputs.rng("prediction")
    if kind == "majority":
        return prediction.majority_accuracy(*known)
    if kind == "covariates":
        return prediction.accuracy_curve(sample.design[:, 1:], *known, sizes=1)
    return prediction.accuracy_curve(sample.counts if kind == "words" else mixtures, *known)


def find_segments(inputs: Inputs, _: int, mixtures: np.ndarray) -> Arrays:
    from precompute.analysis.segments import segment

    return {"segments": segment(mixtures, inputs.samples[COMBINED].weights, inputs.rng("segments"))}


def predict_labels(
    inputs: Inputs, _: int, shares: np.ndarray, labels: np.ndarray, exclusive: bool
) -> Arrays:
    """From the shares, and from as many principal components of the counts."""
    from precompute.analysis.labels import count_components, label_scores

    sample, seed = inputs.samples[COMBINED], inputs.settings.seed
    features = {"topics": shares, "pca": count_components(sample.counts, shares.shape[1])}
    return {
        name: label_scores(x, labels, sample.weights, exclusive, seed)
        for name, x in features.items()
    }
