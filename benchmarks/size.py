"""Time and memory as the input grows.

python -m benchmarks.size [reading] [answers] [corpus] [scaling]
"""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
from scipy.special import softmax

import precompute
from benchmarks import common, planted
from benchmarks.common import measured, scratch, timed
from benchmarks.study import fit_with_tree_time, time_commands
from precompute.scaling.follow import fit_following
from precompute.scaling.news import fit_sharing
from precompute.scaling.wordfish import wordfish
from precompute.scaling.wordscores import text_scores, word_scores

OPTIONS = {
    "text": "why",
    "stance": "side",
    "support": "for",
    "oppose": "against",
    "covariate": ["region", "age"],
    "language": "en",
    "read": "words",  # made-up words have no meaning
}
TREE_ONLY = {"splits": 0, "shuffles": 0}


def simulated(answers, length, topics, vocabulary, seed=0):
    """A survey drawn from the model, with Zipf's law inside each topic."""
    rng = np.random.default_rng(seed)
    syllables = [c + v for c in "bdfgklmnprstvz" for v in "aiou"]
    words = np.array(
        [a + b + c + "x" for a in syllables for b in syllables for c in syllables][:vocabulary],
        object,
    )
    ranks = np.array([rng.permutation(vocabulary) for _ in range(topics)])
    zipf = np.cumsum(1 / np.arange(2, vocabulary + 2) ** 1.15)
    region, opposes = rng.integers(8, size=answers), rng.random(answers) < 0.5
    eta = (
        1.5 * rng.normal(size=(answers, topics))
        + rng.normal(0, 0.5, (8, topics))[region]
        + np.outer(opposes, rng.normal(size=topics))
    )
    texts = []
    for counts in rng.multinomial(2 + rng.poisson(length - 2, answers), softmax(eta, axis=1)):
        drawn = np.searchsorted(zipf, rng.random(counts.sum()) * zipf[-1])
        texts.append(" ".join(words[ranks[np.repeat(np.arange(topics), counts), drawn]]))
    sides = np.where(opposes, "against", "for")
    return pd.DataFrame(
        {
            "why": texts,
            "side": sides,
            "region": [f"r{r}" for r in region],
            "age": rng.integers(18, 80, answers),
        }
    )


def reading():
    """On real answers, repeated with a number so that none is the same as another."""
    real = precompute.read_table(common.CARBON_FILE).cells.sample(
        100_000, replace=True, random_state=0
    )
    with scratch() as folder:
        real.assign(res=real["res"] + " " + np.arange(100_000).astype(str)).to_csv(
            folder / "big.csv", index=False
        )
        settings = precompute.Settings.checked(**common.CARBON | {"read": "words", "id": None})
        seconds, _ = timed(
            lambda: precompute.prepare(precompute.read_table(folder / "big.csv"), settings)
        )
    print(f"read and clean 100,000 English and French answers: {seconds:.1f} s", flush=True)


def answers():
    for size in 3_000, 30_000, 100_000:
        with scratch() as folder:
            simulated(size, 9, 20, 6000).to_csv(folder / "s.csv", index=False)
            costs = fit_with_tree_time(OPTIONS | TREE_ONLY, folder / "study", folder / "s.csv")
            print(
                "{:,} answers, K=2..24: tree {:.0f} s, with the other analyses {:.0f} s, "
                "{:.0f} MB".format(size, *costs),
                flush=True,
            )
            if size == 100_000:
                print(" ", time_commands(folder / "study", folder / "s.csv", 20))
                subprocess.run([sys.executable, "-m", "benchmarks.clicks", folder / "study"])


def corpus():
    with scratch() as folder:
        simulated(35_000, 1030, 100, 50_000).to_csv(folder / "s.csv", index=False)
        options = "--text", "why", "--language", "en", "--k", 100, "--splits", 0
        seconds, megabytes = measured("fit", folder / "s.csv", *options, "--out", folder / "study")
        fit = precompute.Study(folder / "study").table("fits").iloc[0]
    print(
        f"35,000 documents, 36 million words, K=100: {seconds:.0f} s, {megabytes:.0f} MB, "
        f"{fit['steps']} steps, converged: {fit['converged']}"
    )


def scaling():
    def news(counts, truth):
        return fit_sharing(
            counts, wordfish(counts, 2000, overdispersed=True).positions, truth["outlets"], 5, 2000
        )

    models = {
        "Wordscores": (
            14,
            lambda n: planted.texts(n, 5000, 0),
            lambda c, t: text_scores(c, word_scores(c[:2], t[:2])),
        ),
        "Wordfish": (14, lambda n: planted.texts(n, 5000, 0), lambda c, _: wordfish(c, 2000)),
        "following": (
            10_000,
            lambda n: planted.follows(n, 176, 0),
            lambda c, _: fit_following(c[c.sum(axis=1) > 0], 2000),
        ),
        "news": (641, lambda n: planted.shares(n, 184, 0), news),
    }
    for name, (size, make, fit) in models.items():
        for rows in size, 10 * size:
            data = make(rows)
            tracemalloc.start()
            seconds = timed(fit, *data)[0]
            print(
                f"{name}, {rows:,} rows: {seconds:.3f} s, "
                f"{tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB",
                flush=True,
            )
            tracemalloc.stop()
    with scratch() as folder:
        costs = measured(
            "scale",
            "follow",
            common.DATA / "barbera_follow" / "edges.csv.gz",
            "--out",
            folder / "s",
        )
    print("`scale follow` on Barbera's data: {:.1f} s, {:.0f} MB".format(*costs))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["reading", "answers", "corpus", "scaling"]:
        {"reading": reading, "answers": answers, "corpus": corpus, "scaling": scaling}[part]()
