"""Two steps, verdicts from many fits, and refits: what a study promises of them."""

import itertools
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import precompute
from benchmarks.calibration import simulated_inputs
from precompute.analysis import chance
from precompute.prose.ideology import headline
from precompute.prose.methods import methods
from precompute.run.first_step import fit_split
from precompute.run.tasks import TopicTask
from precompute.run.training import Training
from precompute.run.verdicts import ManyFits
from tests.made_up import QUICK, planted_counts, small_survey
from tests.pages import draw, text_of

OPTIONS = QUICK | {"k": "3,4,9", "splits": 2, "shuffles": 19, "most_fits": 45}
OPTIONS["covariate"] = "area"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return precompute.fit(small_survey(), tmp_path_factory.mktemp("many") / "study", **OPTIONS)


def test_other_covariates_and_weights_fit_no_topic_again(study, fit, monkeypatch):
    monkeypatch.setattr(Training, "fit", lambda *_: pytest.fail("topics were fitted again"))
    other = fit(**OPTIONS | {"covariate": "age", "shuffles": 0})
    pd.testing.assert_frame_equal(other.topics(family=None), study.topics(family=None))
    pd.testing.assert_frame_equal(other.table("verdicts"), study.table("verdicts", cloud="answers"))
    assert (other.model(4).shares == study.model(4).shares).all()
    assert not np.allclose(other.model(4).fit.mixtures, study.model(4).fit.mixtures)
    assert "needs at least 19 shuffles" in text_of(other, "/ideology?cloud=background")
    weighted = fit(out="weighted", **OPTIONS | {"weight": "age", "splits": 0})
    assert (weighted.model(4).shares == study.model(4).shares).all()


def test_a_study_keeps_its_topics_when_the_cache_is_gone(fit, monkeypatch, tmp_path):
    before = fit().topics(family=None)
    monkeypatch.setenv("STANCETREE_CACHE", str(tmp_path / "another computer"))
    monkeypatch.setattr(Training, "fit", lambda *_: pytest.fail("topics were fitted again"))
    pd.testing.assert_frame_equal(fit(covariate="area").topics(family=None), before)


def test_a_stored_study_of_format_1_shows_its_own_verdicts():
    stored = precompute.Study(Path(__file__).parents[1] / "study" / "stored" / "format-1")
    view, page = draw(stored, "/ideology")
    assert "earlier method" in page
    assert "nan" not in text_of(stored, "/ideology").split()
    for verdict in stored.table("verdicts", cloud="answers").itertuples():
        assert f"is {verdict.difference:+.2g} over" in page
    assert "verdicts" not in view.charts
    assert "other starts" in methods(stored)


def test_a_joint_fit_bends_the_topics_but_not_the_answers_cloud(fit):
    plain, joint = (fit(out=f"{joint}", covariate="area", joint=joint) for joint in (False, True))
    assert not np.allclose(plain.model(3).fit.beta, joint.model(3).fit.beta)
    pd.testing.assert_frame_equal(*(s.table("measures", cloud="answers") for s in (plain, joint)))
    assert "fitted jointly" in methods(joint)
    assert "text alone" in methods(plain)


def test_sentence_curve_table_and_picture_come_from_the_same_fits(study):
    for cloud in "answers", "background":
        view, page = draw(study, f"/ideology?cloud={cloud}")
        dots = view.charts["verdicts"].figure["data"][0]
        verdicts = study.table("verdicts", cloud=cloud).itertuples()
        for verdict, place, whisker in zip(
            verdicts, dots["x"], dots["error_x"]["array"], strict=True
        ):
            chosen = {"family": "combined", "cloud": cloud, "measure": verdict.measure}
            fits = study.table("measures_by_split", **chosen)
            fits = fits[fits["k"].between(verdict.k_from, verdict.k_to)]["difference"]
            curve = view.charts[verdict.measure].figure["data"][-1]["y"]
            assert 45 <= len(fits) == verdict.splits
            assert (fits.mean(), np.mean(curve)) == pytest.approx([verdict.difference] * 2)
            assert f"is {verdict.difference:+.2g} over" in page
            assert (abs(place) > 1) == (verdict.p <= 0.05)
            assert (abs(place) - whisker >= 1) == verdict.beyond_chance
    assert text_of(study, "/ideology").strip().startswith(headline(study).headline)


@pytest.mark.parametrize(
    ("undecided_until", "settings", "fits"),
    [(0, {}, 45), (90, {}, 90), (999, {"most_fits": 100}, 100), (999, {"engine": "lda"}, 45)],
)
def test_fits_are_added_only_while_a_verdict_could_turn(
    monkeypatch, undecided_until, settings, fits
):
    def verdicts(real, *_):
        finding = chance.TOO_CLOSE if len(real) < undecided_until else chance.UNCLEAR
        return pd.DataFrame({"measure": ["any"], "finding": finding, "splits": len(real)})

    monkeypatch.setattr(chance, "verdicts", verdicts)
    blank = {"sides": np.zeros((2, 5)), "stance_shuffled": np.zeros((1, 5))}
    counts, design, _ = planted_counts(40)
    inputs = simulated_inputs(counts, design, design[:, 1] > 0, 0)
    inputs.settings = inputs.settings.model_copy(update=settings)
    executor = SimpleNamespace(inputs=inputs, run=lambda tasks, count: [blank] * count)
    assert ManyFits(executor, [4]).verdicts("answers")["splits"].tolist() == [fits]


def test_refits_are_stored_in_the_order_of_the_topics_that_they_match(study):
    stored, model = study.arrays("refits-4"), study.model(4)
    assert list(stored["rows"]) == [*model.rows, *model.others]
    ours = model.shares.argmax(axis=1)[:, None] == np.arange(4)
    theirs = stored["shares"][:, : len(ours)].argmax(axis=2)[..., None] == np.arange(4)
    overlap = ((ours & theirs).sum(axis=1) / (ours | theirs).sum(axis=1)).mean(axis=0)
    assert study.topics(4).sort_values("index")["steadiness"].tolist() == pytest.approx(
        overlap, abs=0.03
    )
    assert study.topics(9)["steadiness"].mean() < overlap.mean() < 1


def test_a_best_k_at_the_edge_suggests_fitting_more(study):
    assert study.best_k() == 9
    assert "Fit again up to 13" in text_of(study, "/quality")


def test_the_quality_page_opens_with_how_many_topics_and_how_steady(study, fit):
    near_best = study.table("heldout", family="combined", near_best=True)["k"]
    steady = (study.topics(4)["steadiness"] >= 0.5).sum()
    opening = text_of(study, "/quality?k=4").strip()
    assert opening.startswith("The answers")
    assert f"{near_best.min()} " in opening.partition(".")[0]
    assert f"Of the present 4 topics, {steady or 'none'} come" in opening
    table = draw(study, "/quality?k=4")[0].charts["steadiness"].table.set_index("k")
    assert table["steady"][4] == steady
    assert "interval is for sampling alone" in text_of(fit(), "/quality")


def test_no_two_refits_share_a_key_in_the_cache():
    counts, design, _ = planted_counts(40)
    inputs = simulated_inputs(counts, design, design[:, 1] > 0, 0)
    names = list(itertools.product(range(25), range(2, 25)))
    assert len({TopicTask(fit_split, name, 1.0).key(inputs) for name in names}) == len(names)


def test_the_methods_paragraph_follows_the_settings(study, fit):
    assert "2 refits" in methods(study)
    text = methods(fit(language="other", drop_word="cars"))
    assert "stemmed" not in text
    assert "words dropped: “cars”" in text
    assert "for sampling alone" in text
    assert "beyond chance" not in text
