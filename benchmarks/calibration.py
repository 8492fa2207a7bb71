"""How often verdicts and clear effects appear where there is nothing to find, and where there is.

python -m benchmarks.calibration [simulated] [real] [effects] [words|meaning]
"""

import runpy
import sys
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

import precompute
from benchmarks import common
from precompute.analysis.chance import TOO_CLOSE
from precompute.analysis.measures import ANSWERS, CLOUDS
from precompute.analysis.sample import COMBINED, Sample
from precompute.coding import Coding
from precompute.coding.comparison import compare
from precompute.run.executor import Executor
from precompute.run.first_step import fit_topics
from precompute.run.pipeline import inputs_of
from precompute.run.second_step import complete_model
from precompute.run.tasks import Inputs
from precompute.run.verdicts import ManyFits
from precompute.run.workers import local_workers
from precompute.settings import Settings
from precompute.study.model import Model

SURVEYS = 100
RANDOM_COVARIATES = 200
CARBON = {"words": common.CARBON_WORDS, "meaning": common.CARBON | {"read": "meaning"}}


def simulations():
    """The seven kinds of survey and their generator, which come with the public data."""
    module = runpy.run_path(str(common.SHARED / "spike" / "simulations.py"))
    return module["KINDS"], module["simulate"]


def simulated_inputs(counts, design, opposes, seed, k=4):
    size, words = counts.shape
    everyone = Sample(
        np.arange(size), np.arange(words), csr_array(counts), design, np.ones(size), opposes
    )
    sample = everyone.select(np.arange(size), 1)
    return Inputs({COMBINED: sample}, Settings(k=(k,), seed=seed, shuffles=19))


def survey_inputs(source, **options):
    prepared = precompute.prepare(precompute.read_table(source), Settings.checked(**options))
    return inputs_of(prepared, prepared.settings)


def changed(inputs, **respondents):
    """The same answers, with another `design` or `opposes`."""
    sample = replace(inputs.samples[COMBINED], **respondents)
    return Inputs({COMBINED: sample}, inputs.settings, meaning=inputs.meaning)


class TopicsInMemory(dict):
    """A cache that keeps fits of topics alone, and is quicker than the one on disk."""

    def put(self, key, result):
        if "beta" in result:
            self[key] = result


@contextmanager
def running(inputs, cache=None):
    cache = TopicsInMemory() if cache is None else cache
    with threadpool_limits(1), local_workers(inputs, None) as workers:
        yield Executor(inputs, workers, cache, lambda *_: None)


def verdicts_of(inputs, cache=None):
    """The product's own fits, shuffles and rule, at the one K of the inputs' settings."""
    with running(inputs, cache) as executor:
        many = ManyFits(executor, inputs.settings.k)
        return pd.concat(map(many.verdicts, CLOUDS if inputs.has_covariates else [ANSWERS]))


def count_verdicts(surveys, cache=None):
    """For each cloud, in how many of these inputs some measure is beyond chance."""
    counts = Counter()
    for inputs in surveys:
        for cloud, own in verdicts_of(inputs, cache).groupby("cloud"):
            counts[cloud] += int(own["beyond_chance"].any())
            counts[f"{cloud}, some too close"] += int((own["finding"] == TOO_CLOSE).any())
    return dict(counts)


def simulated_surveys(kind, count):
    simulate = simulations()[1]
    for seed in range(count):
        yield simulated_inputs(*simulate(kind, np.random.default_rng([1, seed])), seed)


def simulated():
    print(f"Surveys in {SURVEYS} with a verdict, at K=4 with 19 shuffles:")
    for kind in simulations()[0]:
        print(kind, count_verdicts(simulated_surveys(kind, SURVEYS)), flush=True)


def with_random_respondents(inputs, count):
    """The same answers, with random covariates and a stance that follows them in every other."""
    sample = inputs.samples[COMBINED]
    for seed in range(count):
        rng = np.random.default_rng([4, seed])
        covariates = rng.random((len(sample.rows), 4)) < [0.5, 0.3, 0.5, 0.2]
        opposes = rng.random(len(covariates)) < (0.3 + 0.4 * covariates[:, 0] if seed % 2 else 0.6)
        design = np.c_[np.ones(len(covariates)), covariates]
        yield changed(inputs, design=design, opposes=opposes)


def real(read):
    """Real answers, with nothing to find."""
    inputs = survey_inputs(common.GERMANY_FILE, **common.GERMANY, read=read, k=7, shuffles=19)
    counts = count_verdicts(with_random_respondents(inputs, SURVEYS), TopicsInMemory())
    print(f"wealth tax by {read}, K=7, {SURVEYS} random stances:", counts, flush=True)


def model_of(inputs, k):
    """The model that a study of these inputs shows at K."""
    floor = inputs.settings.anchor_floor
    topics = fit_topics(inputs.training(COMBINED), 1, k, floor)
    return Model.from_arrays(complete_model(inputs, 1, COMBINED, topics, floor))


def count_clear_effects(inputs, k, count):
    """In how many fits a random covariate, added to the others, has a clear effect on a topic."""
    sample, floor, clear = inputs.samples[COMBINED], inputs.settings.anchor_floor, 0
    topics = {}  # by the key that the product caches them under
    for seed in range(count):
        noise = np.random.default_rng([2, k, seed]).integers(2, size=len(sample.rows))
        own = changed(inputs, design=np.c_[sample.design, noise])
        if (training := own.training(COMBINED)).digest not in topics:
            topics[training.digest] = fit_topics(training, 1, k, floor)
        shares = complete_model(own, 1, COMBINED, topics[training.digest], floor)["shares"]
        groups = pd.Series(noise, dtype="category")
        clear += int(compare(Coding.of_shares(shares, sample.weights), groups)["clear"].any())
    return clear


def effects(read):
    inputs = survey_inputs(common.CARBON_FILE, **CARBON[read])
    for k in 7, 20:
        print(
            f"carbon tax by {read}, K={k}: a random covariate has a clear effect in "
            f"{count_clear_effects(inputs, k, RANDOM_COVARIATES)} of {RANDOM_COVARIATES} fits",
            flush=True,
        )


def run_chosen(once, for_each_reading):
    """The parts and readings that the command line names; where it names none, all of them."""
    named, parts = sys.argv[1:], [*once, *for_each_reading]
    if unknown := set(named) - {*CARBON, *(part.__name__ for part in parts)}:
        sys.exit(f"There is no part called {unknown.pop()!r}.")
    for part in [part for part in parts if part.__name__ in named] or parts:
        if part in once:
            part()
            continue
        for read in [read for read in CARBON if read in named] or CARBON:
            part(read)


if __name__ == "__main__":
    run_chosen([simulated], [real, effects])
