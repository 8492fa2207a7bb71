"""Against R's stm 1.3.7, with the tolerances that come with its results."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_array, csr_array

from precompute.analysis.effects import Regression
from precompute.analysis.quality import coherence, exclusivity
from precompute.analysis.words import top, word_scores
from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.heldout import heldout_score
from precompute.models.stm import engine
from precompute.models.stm.em import run_em
from precompute.models.stm.spectral import Start
from precompute.settings import Settings


@pytest.fixture(scope="module", params=[7, 20])
def r(shared, request):
    folder, k = shared / "reference" / "survey", request.param
    design = pd.read_csv(folder / "design.csv.gz")
    vocabulary = np.array((folder / "vocab.txt").read_text("utf-8").split())

    def counts(name):
        cells = pd.read_csv(folder / f"{name}.csv.gz")
        return csr_array(
            (cells["count"].astype(float), (cells["doc"], cells["word"])),
            (len(design), len(vocabulary)),
        )

    def state(step):
        names = "beta", "gamma", "sigma", "eta"
        return Fit(
            *(
                np.loadtxt(folder / f"k{k}/step{step}/{name}.csv.gz", delimiter=",")
                for name in names
            )
        )

    values = json.loads((folder / f"k{k}/values.json").read_text("utf-8"))
    return SimpleNamespace(
        k=k,
        folder=folder,
        design=design,
        vocabulary=vocabulary,
        counts=counts,
        before=state(20),
        after=state(21),
        values=values,
    )


def test_one_em_step(r):
    blocks = Documents(r.counts("counts")).blocks
    fit = run_em(
        blocks,
        r.design.to_numpy(float),
        r.before,
        max_steps=1,
        tolerance=0,
        sigma_prior=0.6,
        exact=True,
    )
    assert fit.bound == pytest.approx(r.values["bound_by_step"][20], rel=2e-5)
    assert np.quantile(abs(fit.mixtures - r.after.mixtures).max(axis=1), 0.99) < 5e-3
    assert abs(fit.beta - r.after.beta).max() < 5e-4
    assert abs(fit.sigma - r.after.sigma).max() < 5e-4
    assert abs(fit.gamma - r.after.gamma).max() < 2e-3


def test_anchors_without_a_floor(r):
    anchors, _ = Documents(r.counts("counts")).profiles.anchors(r.k, Start(0))
    assert list(r.vocabulary[anchors]) == r.values["anchors"]


def test_exclusivity_and_coherence(r):
    expected, used = r.values["step21"], csc_array(r.counts("counts").sign())
    assert exclusivity(r.after.beta) == pytest.approx(expected["exclusivity"], abs=1e-9)
    assert coherence(r.after.beta, used)[0] == pytest.approx(expected["coherence"][0], abs=1e-9)


@pytest.mark.parametrize("kind", ["probability", "frex", "lift", "score"])
def test_word_lists(r, kind):
    scores = word_scores(r.after.beta, r.counts("counts").sum(axis=0))[kind]
    expected = (
        pd.Index(r.vocabulary)
        .get_indexer(np.ravel(r.values["step21"][f"top_{kind}"]))
        .reshape(r.k, -1)
    )
    # Words that tie may come in either order, so compare their scores.
    ours, theirs = (
        np.take_along_axis(scores, words, axis=1) for words in (top(scores, 10), expected)
    )
    assert ours == pytest.approx(theirs, rel=1e-9)


def test_effects(r):
    expected = pd.read_csv(r.folder / f"k{r.k}/step21/effects.csv").pivot(
        index="term", columns="topic", values="estimate"
    )
    found = Regression(
        r.design[expected.index].to_numpy(float), r.after.mixtures, np.ones(len(r.design))
    )
    assert found.coefficients == pytest.approx(expected.to_numpy(), abs=1e-4)


def test_heldout_score_is_at_least_rs(r):
    training = Documents(r.counts("heldout/train"))
    fit = engine.fit(training, r.design.to_numpy(float), r.k, Start(0.01), Settings())
    assert (
        heldout_score(fit.mixtures, fit.beta, r.counts("heldout/hidden"))
        >= r.values["heldout"]["score"]
    )
