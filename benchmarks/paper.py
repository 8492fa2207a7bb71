"""Puelma Touzel and Lachapelle (2024) from the public file, and where our numbers part from theirs.

python -m benchmarks.paper [FILE]

Without FILE it uses the copy beside the checkout, or else downloads it. The variants here are
those of the authors' notebooks. They explain the gaps, and are not part of the product.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import precompute
from benchmarks import common
from precompute.analysis.measures import MEASURES, centred, measure_sides
from precompute.analysis.prediction import accuracy_curve
from precompute.examples.catalogue import EXAMPLES
from precompute.explore.support import support

PAPER = common.CARBON_WORDS | {"joint": True}
KS = 16, 18, 20, 22, 24


def accuracy(study, features, **equal):
    return study.table("accuracy", features=features, **equal).set_index("n")["mean"]


def as_published(study):
    """The joint fit on the authors' cleaned words, figure by figure."""
    for name in "agedec", "partisanship", "partyvote":
        print("Figure 2", support(study, name).set_index("level")["support"].round(2).to_dict())
    words = study.table("vocabulary").set_index("word")
    print(
        "Figure 3a",
        {
            side: words[f"tfidf_{side}"].nlargest(3).round(3).to_dict()
            for side in ("support", "oppose")
        },
    )
    print("Figure 3b", accuracy(study, "words").round(3).to_dict())
    uses = study.counts[:, [list(study.corpus.stems).index("grab")]].toarray().ravel() > 0
    print(
        "'grab'",
        pd.Series(uses[study.kept]).groupby(study.stances[study.kept]).mean().round(3).to_dict(),
    )
    print(
        "Table 2\n",
        study.topics(7, None)[["family", "topic", "oppose_share", "top_words"]].to_string(),
    )
    print(
        "Figure 4b",
        study.table("quality")
        .query("k <= 12")
        .groupby("family")["score"]
        .mean()
        .round(2)
        .to_dict(),
    )
    print(
        "Figure 5b",
        {k: round(accuracy(study, "topics", k=k).iloc[-1], 3) for k in (3, 7, 12, 20)},
        "covariates",
        accuracy(study, "covariates").round(3).tolist(),
    )
    print("Figure 6e, j", {family: study.best_k(family) for family in study.families})
    print("Figure 6a-d\n", study.table("verdicts").iloc[:, :10].to_string())
    separate = study.table("measures", family="separate", cloud="background").set_index(
        ["measure", "k"]
    )
    best = {
        side: separate[side].xs(study.best_k(side), level="k") for side in ("support", "oppose")
    }
    print("Figure 6f-i, each side at its best K\n", pd.DataFrame(best).round(3))
    print("Section 2.7\n", study.table("background_check", k=20).round(3).to_string())


def notebook_measures(mu):
    """On log ratios to the last topic, with the notebook's specificity and alignment."""
    n, covariance = mu.shape[1], np.cov(mu, rowvar=False)
    pairs = np.corrcoef(mu, rowvar=False)[np.triu_indices(n, 1)]
    return [
        np.linalg.norm(mu, axis=0).mean() / np.sqrt(n),  # lengths across respondents
        np.sqrt(np.trace(covariance)) / n,
        np.trace(covariance) ** 2 / (covariance**2).sum() / n,
        pairs[pairs > 0].mean() if (pairs > 0).any() else 0,
        -pairs[pairs < 0].mean() if (pairs < 0).any() else 0,
    ]


def our_measures(mu):
    return measure_sides(mu, np.ones(len(mu)), np.zeros(len(mu), bool))[0]


def gaps(study, formula, shuffle=False, reference=-1):
    """Oppose minus support in the background cloud, over K = 16 to 24."""
    opposes, values = study.opposes, []
    opposes = np.random.default_rng(0).permutation(opposes) if shuffle else opposes
    for k in KS:
        logs = centred(study.arrays("design")["matrix"][study.kept] @ study.model(k).fit.gamma)
        mu = np.delete(logs - logs[:, [reference]], reference, axis=1)
        values.append(np.subtract(formula(mu[opposes]), formula(mu[~opposes])))
    return np.mean(values, axis=0)


def variants(file, folder, default):
    def refit(name, **changes):
        options = PAPER | {"k": [7, *KS], "splits": 0} | changes
        return precompute.fit(file, folder / name, **options)

    told = [*PAPER["covariate"], "restype"]
    studies = {"defaults": default} | {
        f"sigma prior {prior}": refit(f"s{prior}", sigma_prior=prior) for prior in (0, 1)
    }
    studies |= {
        f"stance as covariate, sigma prior {prior}": refit(
            f"t{prior}", covariate=told, sigma_prior=prior
        )
        for prior in (0, 0.6, 1)
    }
    for name, study in studies.items():
        known = (
            study.opposes,
            np.ones(len(study.kept)),
            np.random.default_rng(0),
        )
        curve = accuracy_curve(study.model(7).fit.mixtures, *known)["accuracy"].mean(axis=0)
        print(
            f"Figure 5b at K=7, {name}: best topic {curve[0]:.3f}, best two {curve[1]:.3f}, "
            f"all {curve[-1]:.3f}"
        )
    for prior in 0, 1:
        scores = (
            refit(f"q{prior}", k="2-12", sigma_prior=prior)
            .table("quality")
            .groupby("family")["score"]
            .mean()
        )
        print(f"Figure 4b, sigma prior {prior}", scores.round(2).to_dict())
    print(
        "Table 2, sigma prior 1\n",
        studies["sigma prior 1"].topics(7)[["topic", "top_words"]].to_string(),
    )
    notebook = studies["stance as covariate, sigma prior 0.6"]
    rows = {
        "our formulas": gaps(default, our_measures),
        "our formulas, stance as covariate": gaps(notebook, our_measures),
        "notebook formulas": gaps(default, notebook_measures),
        "notebook formulas, stance as covariate": gaps(notebook, notebook_measures),
        "the same, first topic as reference": gaps(notebook, notebook_measures, reference=0),
        "the same, stance shuffled": gaps(notebook, notebook_measures, shuffle=True),
    }
    print("Figure 6a-d, single fits\n", pd.DataFrame(rows, MEASURES).T.round(3).to_string())


def main(file=None):
    with common.scratch() as folder:
        file = Path(file or common.CARBON_FILE)
        if not file.exists():
            EXAMPLES["carbon-tax"].write(file := folder / "carbon.csv")
        study = precompute.fit(file, folder / "default", **PAPER)
        as_published(study)
        variants(file, folder, study)


if __name__ == "__main__":
    main(*sys.argv[1:])
