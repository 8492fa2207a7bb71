"""How often verdicts and clear effects appear where there is nothing to find, and where there is.

python -m benchmarks.calibration [verdicts] [effects] [stability]
"""

import runpy
import sys
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import precompute
from benchmarks import common
from precompute.analysis import chance
from precompute.analysis.effects import by_level
from precompute.analysis.sample import COMBINED, Sample
from precompute.run.executor import executing
from precompute.run.fits import fit_model, fit_split
from precompute.run.pipeline import inputs_of
from precompute.run.stages import differences
from precompute.run.tasks import Inputs, Task
from precompute.settings import Settings
from precompute.study.model import Model

SURVEYS = 100
K = 4


def simulations():
    """The seven kinds of survey and their generator, which come with the public data."""
    module = runpy.run_path(str(common.SHARED / "spike" / "simulations.py"))
    return module["KINDS"], module["simulate"]


def as_inputs(counts, design, opposes, seed, shuffles=19):
    size, words = counts.shape
    everyone = Sample(
        np.arange(size), np.arange(words), csr_array(counts), design, np.ones(size), opposes
    )
    sample = everyone.select(np.arange(size), 1)
    return Inputs({COMBINED: sample}, Settings(k=(K,), seed=seed, shuffles=shuffles))


def verdicts_of(inputs):
    """The product's own splits, shuffles and rule, at the true K."""
    with executing(inputs, lambda *_: None) as executor:
        work = [Task(fit_split, (COMBINED, split, K), 1) for split in range(inputs.settings.splits)]
        splits = np.array([[found["measures"]] for found in executor.run(work, len(work))])
        return chance.verdicts(differences(executor, (K,), splits))


def count_verdicts(kind, simulate, surveys):
    counts = Counter()
    for seed in range(surveys):
        table = verdicts_of(as_inputs(*simulate(kind, np.random.default_rng([1, seed])), seed))
        for cloud, own in table.groupby("cloud"):
            counts[cloud, "verdict"] += own["beyond_chance"].any()
            counts[cloud, "both shuffles"] += (own["finding"] != chance.UNCLEAR).any()
            counts[cloud, "specificity"] += own["beyond_chance"][
                own["measure"] == "specificity"
            ].any()
    return counts


def verdicts():
    kinds, simulate = simulations()
    table = pd.DataFrame(
        {kind: pd.Series(count_verdicts(kind, simulate, SURVEYS)) for kind in kinds}
    )
    print(f"Of {SURVEYS} surveys, at K={K} with 19 shuffles and 10 splits:\n{table.T.to_string()}")


def effects_of(inputs, k, groups):
    model = Model.from_arrays(fit_model(inputs, 1, COMBINED, k, inputs.settings.anchor_floor))
    sample = inputs.samples[COMBINED]
    levels = pd.Series(groups[sample.rows], dtype="category")
    return model, by_level(model.shares.astype(float), levels, sample.weights)


class Recording:
    """A generator that remembers its draws, since the simulation does not return its topics."""

    def __init__(self, rng):
        self.rng, self.drawn = rng, {}

    def __getattr__(self, name):
        def draw(*args, **kwargs):
            self.drawn[name] = getattr(self.rng, name)(*args, **kwargs)
            return self.drawn[name]

        return draw


def effects():
    settings = Settings.checked(**common.CARBON)
    prepared = precompute.prepare(precompute.read_table(common.CARBON_FILE), settings)
    base = inputs_of(prepared, settings).samples[COMBINED]
    for k in 7, 20:
        clear = 0
        for seed in range(SURVEYS):
            noise = np.random.default_rng([2, seed]).integers(2, size=len(base.rows))
            inputs = as_inputs(base.counts, np.c_[base.design, noise], base.opposes, seed)
            clear += effects_of(inputs, k, noise)[1]["clear"].any()
        print(
            f"A random covariate in the carbon tax model, K={k}: a clear effect in {clear} "
            f"of {SURVEYS}"
        )
    found, simulate = 0, simulations()[1]
    for seed in range(SURVEYS):
        rng = Recording(np.random.default_rng([3, seed]))
        counts, design, opposes = simulate("opponents favour a topic", rng)
        model, table = effects_of(as_inputs(counts, design, opposes, seed), K, opposes)
        planted = rng.drawn["dirichlet"][0, (rng.drawn["multinomial"] > 0).sum(axis=0) > 1]
        favoured = (np.sqrt(model.fit.beta) @ np.sqrt(planted)).argmax()
        own = table[table["index"] == favoured].set_index("level")
        found += own["clear"].any() and own["share"][True] > own["share"][False]
    print(f"The favoured topic is found, with the right sign, in {found} of {SURVEYS}")


def stability():
    """Verdicts on the carbon tax survey across seeds and anchor floors."""
    found = {}
    with common.scratch() as folder:
        for seed, floor in product((0, 1, 2), (0.01, 0.003)):
            study = precompute.fit(
                common.CARBON_FILE, folder / "study", **common.CARBON, seed=seed, anchor_floor=floor
            )
            table = study.table("verdicts").set_index(["cloud", "measure"])
            found[seed, floor] = table["difference"].map("{:+.3f}".format) + np.where(
                table["beyond_chance"], "*", " "
            )
            accuracy = study.table("accuracy", features="topics", k=20)["mean"].iloc[-1]
            print(
                f"seed {seed}, floor {floor}: K {table['ks'].iloc[0]}; accuracy at K=20 "
                f"{accuracy:.3f}",
                flush=True,
            )
    print(f"* is beyond chance\n{pd.DataFrame(found).to_string()}")


if __name__ == "__main__":
    with common.scratch():
        for part in sys.argv[1:] or ["verdicts", "effects", "stability"]:
            {"verdicts": verdicts, "effects": effects, "stability": stability}[part]()
