"""Do verdicts and percentages come back with another seed, or with a few rows fewer?

python -m benchmarks.repeatability [verdicts] [other_seeds] [intervals] [words|meaning]
"""

from dataclasses import replace

import numpy as np
import pandas as pd

import precompute
from benchmarks import common
from benchmarks.calibration import (
    CARBON,
    TopicsInMemory,
    changed,
    model_of,
    run_chosen,
    running,
    survey_inputs,
)
from precompute import coding
from precompute.analysis.chance import BEYOND, TOO_CLOSE, UNCLEAR
from precompute.analysis.measures import ANSWERS, CLOUDS
from precompute.analysis.sample import COMBINED
from precompute.analysis.steadiness import SHARE_STEPS, match_topics
from precompute.coding.estimator import estimate
from precompute.coding.types import largest
from precompute.run.refits import Refits
from precompute.run.verdicts import ManyFits

SEEDS = 5
DROPS = 10
DROPPED = 0.05
MARKS = {BEYOND: "*", TOO_CLOSE: "?", UNCLEAR: " "}
PARTIES_FILE = common.DATA / "anes2008" / "parties.csv"


def surveys(read):
    """Each one's file and options. The last has no stance."""
    return {
        "carbon tax": (common.CARBON_FILE, CARBON[read]),
        "wealth tax": (common.GERMANY_FILE, common.GERMANY | {"read": read}),
        "parties": (PARTIES_FILE, {"text": "answer", "read": read}),
    }


def study_verdicts(inputs, cache, clouds=CLOUDS):
    """What a whole study would find, without its other stages."""
    with running(inputs, cache) as executor:
        curve = Refits.run(executor, COMBINED).heldout_curve()
        many = ManyFits(executor, curve["k"][curve["near_best"]])
        return pd.concat(map(many.verdicts, clouds)).set_index(["cloud", "measure"])


def without_covariates(inputs):
    return changed(inputs, design=inputs.samples[COMBINED].design[:, :1])


def verdicts(read, seeds=range(SEEDS)):
    for name in "wealth tax", "carbon tax":
        file, options = surveys(read)[name]
        tables, unchanged = {}, 0
        for seed in seeds:
            inputs = survey_inputs(file, **options, seed=seed)
            table = study_verdicts(inputs, cache := TopicsInMemory())
            tables[f"seed {seed}, K {table['k_from'].iloc[0]}-{table['k_to'].iloc[0]}"] = table
            plain = study_verdicts(without_covariates(inputs), cache, [ANSWERS])
            unchanged += plain.equals(table.loc[[ANSWERS]])
        shown = {
            seed: table["difference"].map("{:+.4f}".format)
            + table["finding"].map(MARKS)
            + table["p"].map(" p={:.3f}".format)
            + table["splits"].map(" ({})".format)
            for seed, table in tables.items()
        }
        print(f"{name} by {read} (* beyond chance, ? too close to call; then the fits)")
        print(pd.DataFrame(shown).to_string())
        for column in "beyond_chance", "finding":
            values = pd.DataFrame({seed: table[column] for seed, table in tables.items()})
            print(f"The same {column} at every seed: {(values.nunique(axis=1) == 1).sum()} of 10")
        turned = values.eq(BEYOND).any(axis=1) & values.eq(UNCLEAR).any(axis=1)
        print(f"Beyond chance at one seed, and no clear difference at another: {turned.sum()}")
        print(f"The answers cloud is the same without covariates at {unchanged} seeds", flush=True)


def other_seeds(read):
    """The rule for a verdict was settled with the first five seeds in view, but not these."""
    verdicts(read, range(SEEDS, 2 * SEEDS))


def percentages(inputs, model, refits=None):
    """Each side's share of each topic, and how many give it as their main reason."""
    sample = inputs.samples[COMBINED]
    topics = replace(coding.Coding.of_shares(model.shares, sample.weights), refits=refits)
    sides = pd.Series(sample.opposes, dtype="category")
    return {"share": estimate(topics, sides), "main": estimate(topics.main_reasons(), sides)}


def intervals_of(inputs):
    """For each K: the model, and its percentages with the refits' spread and without."""
    with running(inputs) as executor:
        refits, results = Refits.run(executor, COMBINED), {}
        for k in inputs.settings.k:
            model = model_of(inputs, k)
            stored = refits.matched_to(model, inputs)
            fitted = np.isin(stored["rows"], model.rows)
            shares = stored["shares"][:, fitted] / SHARE_STEPS
            places = np.searchsorted(model.rows, stored["rows"][fitted])
            spread = coding.Refits(places, shares, largest(shares))
            results[k] = model, percentages(inputs, model, spread), percentages(inputs, model)
    return results


def coverage(survey, options, drops=DROPS):
    """How often a percentage stays in its interval when the study is made again from fewer rows."""
    whole, records = intervals_of(survey_inputs(survey, **options)), []
    for drop in range(drops):
        kept = np.flatnonzero(np.random.default_rng([5, drop]).random(len(survey)) >= DROPPED)
        inputs = survey_inputs(survey.iloc[kept], **options)
        for k, (model, with_refits, sampling_alone) in whole.items():
            again = model_of(inputs, k)
            _, ours, theirs = np.intersect1d(model.rows, kept[again.rows], return_indices=True)
            partners, _ = match_topics(model.shares[ours], again.shares[theirs])
            for name, moved in percentages(inputs, again).items():
                value, wide, narrow = (
                    moved.value[:, partners],
                    with_refits[name],
                    sampling_alone[name],
                )
                records.append(
                    {
                        "k": k,
                        "percentage": name,
                        "inside": np.mean((wide.low <= value) & (value <= wide.high)),
                        "half-width": np.median(wide.high - wide.low) / 2,
                        "inside, sampling alone": np.mean(
                            (narrow.low <= value) & (value <= narrow.high)
                        ),
                    }
                )
    return pd.DataFrame(records).groupby(["k", "percentage"]).mean()


def intervals(read):
    for name, (file, options) in surveys(read).items():
        table = coverage(precompute.read_table(file).cells, options | {"k": (7, 12)})
        print(f"{name} by {read}, in percent", (100 * table).round(1), sep="\n", flush=True)


if __name__ == "__main__":
    run_chosen([], [verdicts, other_seeds, intervals])
