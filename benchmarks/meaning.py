"""How well topics agree with people's codes: ours by meaning and by words, topica's and BERTopic's.

python -m benchmarks.meaning [--peers PYTHON] [--surveys tuning|untouched] [--seeds N] [--jobs N]
python -m benchmarks.meaning --bilingual     the carbon tax survey's topics, and how French each is

PYTHON is the interpreter of the environment that peers.py describes. The peers get our cleaning:
they are spared the non-answers, and topica reads our stems.
"""

import argparse
import tempfile

import numpy as np
import pandas as pd

import precompute
from benchmarks import coded, common, peers
from precompute.survey.respondents import NO_REASON, NON_ANSWER

SURVEYS = {"tuning": coded.tuning_surveys, "untouched": coded.untouched_surveys}


def ours(part, read, seed, jobs):
    """The shares of a default fit, and what the peers are given: which rows, and their stems."""
    survey = pd.DataFrame({"id": range(len(part.texts)), "answer": part.texts})
    with tempfile.TemporaryDirectory() as folder:
        options = {"text": "answer", "k": part.k, "read": read, "seed": seed, "splits": 0}
        study = precompute.fit(survey, folder, jobs=jobs, **options)
        model, counts = study.model(part.k), study.corpus.counts
        shares = np.zeros((len(survey), part.k))
        shares[model.rows] = model.shares
        given = np.flatnonzero(~study.rows["status"].isin(["blank answer", NON_ANSWER, NO_REASON]))
        stems = [
            np.repeat(study.corpus.stems[own.indices], own.data.astype(int)).tolist()
            for own in (counts[[row]] for row in given)
        ]
    return shares, given, stems


def scores(parts, python, seeds, jobs):
    """A row for each part of a survey, tool and seed."""
    rows, answered, inputs = [], [], []
    for names, part in parts:
        for read in "words", "meaning":
            for seed in seeds:
                shares, given, stems = ours(part, read, seed, jobs)
                rows.append((*names, f"stancetree by {read}", seed, *part.scores(shares)))
        answered.append(given)
        inputs.append(([part.texts[row] for row in given], stems, part.k))
    if python:
        theirs = peers.call(python, peers.topic_shares, inputs, seeds)
        for (names, part), given, runs in zip(parts, answered, theirs, strict=True):
            for seed, tools in zip(seeds, runs, strict=True):
                for tool, some in tools.items():
                    shares = np.zeros((len(part.texts), some.shape[1]))
                    shares[given] = some
                    rows.append((*names, tool, seed, *part.scores(shares)))
    return pd.DataFrame(rows, columns=["group", "survey", "tool", "seed", "hit", "AP"])


def summary(table):
    """Hit on each survey, and the means over the surveys."""
    means = table.pivot_table(["hit", "AP"], "tool", "survey", sort=False)
    by_seed = table.pivot_table("hit", ["tool", "seed"], "survey").mean(axis=1)
    return means["hit"].assign(
        **{
            "mean hit": means["hit"].mean(axis=1),
            "its sd over seeds": by_seed.groupby("tool").std(),
            "mean AP": means["AP"].mean(axis=1),
        }
    )


def agreement(options):
    parts = [
        ((group, survey), part)
        for group in ([options.surveys] if options.surveys else SURVEYS)
        for survey, its_parts in SURVEYS[group]().items()
        for part in its_parts
    ]
    results = scores(parts, options.peers, range(options.seeds), options.jobs)
    for group, own in results.groupby("group", sort=False):
        print(f"\n{group} surveys\n{summary(own).round(3).to_string()}")


def bilingual(options):
    """French by the survey's own record of the language that each respondent chose."""
    french = (pd.read_csv(common.CARBON_FILE, sep="\t")["lang"] == "FR").to_numpy()
    for read in "words", "meaning":
        quick = {"read": read, "k": "7,14", "splits": 0, "shuffles": 0, "jobs": options.jobs}
        with tempfile.TemporaryDirectory() as folder:
            study = precompute.fit(common.CARBON_FILE, folder, **common.CARBON | quick)
            for k in study.ks:
                model, topics = study.model(k), study.topics(k)
                part = french[model.rows] @ model.shares / model.shares.sum(axis=0)
                table = topics[["name", "prevalence"]].assign(French=part[topics["index"]])
                print(f"\nby {read}, K={k}; French answers {french[model.rows].mean():.0%}")
                print(table.round(2).to_string(index=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--surveys", choices=SURVEYS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--bilingual", action="store_true")
    arguments = parser.parse_args()
    (bilingual if arguments.bilingual else agreement)(arguments)
