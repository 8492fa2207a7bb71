import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import precompute
from precompute.examples import demo
from precompute.explore.support import support
from precompute.prose.ideology import headline
from precompute.run.training import Training
from precompute.text.languages import language
from tests.made_up import small_survey
from tests.pages import draw_everything, text_of

FULL = {"covariate": ["area", "age"], "splits": 2, "shuffles": 19, "most_fits": 45}
NO_STANCE = {"stance": None, "support": [], "oppose": []}


def assert_same(one, other):
    for (name, first), (_, second) in zip(
        precompute.tables(one), precompute.tables(other), strict=True
    ):
        pd.testing.assert_frame_equal(first, second, check_exact=True, obj=name)


def test_the_demos_planted_themes_and_sides_are_recovered(demo_study):
    planted, model = demo.demo_survey().iloc[demo_study.kept], demo_study.model(7)
    main = pd.crosstab(model.shares.argmax(axis=1), planted["Theme"].to_numpy())
    assert set(main.idxmax(axis=1)) == set(demo.THEMES)
    assert main.max(axis=1).sum() / len(planted) > 0.85
    leans = demo_study.topics(7).set_index("index")["leans"].groupby(main.idxmax(axis=1)).agg(set)
    assert leans["air"] == leans["streets"] == {"support"}
    assert leans["cost"] == leans["trust"] == leans["business"] == {"oppose"}
    finer, coarser = (
        adjusted_rand_score(planted["Sub-theme"], demo_study.model(k).shares.argmax(axis=1))
        for k in (12, 6)
    )
    assert finer > max(coarser, 0.5)


def test_the_numbers_do_not_depend_on_jobs(fit, monkeypatch, tmp_path):
    studies = []
    for jobs in 1, 3:
        monkeypatch.setenv("STANCETREE_CACHE", str(tmp_path / f"cache{jobs}"))
        studies.append(fit(out=f"study{jobs}", jobs=jobs, **FULL))
    assert_same(*studies)


def test_a_wider_range_pays_only_for_what_is_new(fit, empty_cache, monkeypatch):
    narrow = fit(splits=1, **NO_STANCE).model(3).fit.beta
    fitted, original = [], Training.fit
    monkeypatch.setattr(
        Training, "fit", lambda self, *args: fitted.append(args[0]) or original(self, *args)
    )
    assert (fit(k="2-4", splits=1, **NO_STANCE).model(3).fit.beta == narrow).all()
    assert set(fitted) == {4}
    fit(k=3, sigma_prior=0.2, **NO_STANCE)
    assert 3 in fitted


def test_progress_rises_to_the_end_and_the_tree_comes_first(fit, tmp_path):
    seen = []
    fit(
        progress=lambda now: seen.append(
            (now.fraction, set(precompute.Study(tmp_path / "study").manifest.tables))
        ),
        **FULL,
    )
    assert [fraction for fraction, _ in seen] == sorted(fraction for fraction, _ in seen)
    assert any("topics" in tables and "heldout" not in tables for _, tables in seen)
    assert any("heldout" in tables and "verdicts" not in tables for _, tables in seen)


def test_until_the_shuffles_are_in_no_verdict_is_given(fit, tmp_path):
    def stop(progress):
        if progress.stage == "Testing against chance":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(progress=stop, **FULL)
    study = precompute.Study(tmp_path / "study")
    assert "No verdict is in yet" in text_of(study, "/overview")
    assert "No verdict is in yet" in text_of(study, "/ideology")


def test_the_separate_families_have_equal_samples(demo_study):
    rows = {side: demo_study.model(4, side).rows for side in ("support", "oppose")}
    assert len(rows["support"]) == len(rows["oppose"]) > 900
    assert [set(demo_study.stances[own]) for own in rows.values()] == [{"support"}, {"oppose"}]


def test_a_joint_fit_that_is_told_the_stance_neither_predicts_nor_tests_it(fit):
    study = fit(**FULL | {"covariate": ["area", "side"], "joint": True})
    tables = dict(precompute.tables(study))
    assert not {"accuracy", "accuracy_curves", "verdicts", "predictive_topics"} & set(tables)
    assert tables["measures"]["chance_low"].isna().all()
    assert set(tables["topics"]["leans"]) == {""}
    for address in "/overview", "/ideology", "/map?tab=prediction", "/map?tab=plane":
        assert "gives away the stance" in text_of(study, address)
    assert "This separation is built in" in text_of(study, "/map")


def test_in_two_steps_only_what_has_seen_the_stance_is_withheld(fit):
    study = fit(**FULL | {"covariate": ["area", "side"]})
    assert not study.has("accuracy")
    assert set(study.table("verdicts")["cloud"]) == {"answers"}
    assert "gives away the stance" in text_of(study, "/ideology?cloud=background")


def test_thin_data_is_said_to_be_thin(fit):
    study = fit(small_survey(24), **FULL)
    assert not study.has("verdicts")
    assert "too few to compare the sides" in headline(study).detail
    assert "too few to compare the sides" in text_of(study, "/overview")
    assert "tree" in draw_everything(study)


def test_a_formula_does_not_test_a_level_of_one_respondent(fit):
    survey = small_survey().assign(area=lambda s: s["area"].mask(s.index == 3, "Island"))
    table = dict(precompute.tables(fit(survey, formula="~ area")))["coefficients"]
    alone = table["term"].str.contains("Island")
    assert alone.any()
    assert table.loc[alone, ["low", "high", "p"]].isna().all(axis=None)
    assert table.loc[~alone, ["low", "high"]].notna().all(axis=None)


def twelve_words():
    rng = np.random.default_rng(0)
    words = [
        "air",
        "bus",
        "car",
        "fee",
        "job",
        "tax",
        "road",
        "bike",
        "shop",
        "rent",
        "fuel",
        "town",
    ]
    return small_survey(90).assign(why=[" ".join(rng.choice(words, 3)) for _ in range(90)])


@pytest.mark.parametrize(
    ("survey", "options"),
    [
        (
            small_survey,
            FULL | {"k": 2, "time": "Date", "label": "Theme", "formula": "~ s(age) + area"},
        ),
        (twelve_words, FULL | {"k": "2,11"}),
        (small_survey, NO_STANCE | {"id": None, "covariate": "Date", "time": "area"}),
        (small_survey, {"splits": 1, "most_fits": 45, "weight": "age"}),
    ],
    ids=["two topics", "twelve words", "no stance", "no covariates"],
)
def test_every_page_and_export_works_at_the_edges(fit, tmp_path, survey, options):
    from dashboard.report import write_report

    study = fit(survey(), **options)
    assert {"tree", "map", "trade-off"} <= set(draw_everything(study, "k=2"))
    assert len(precompute.export(study, tmp_path / "tables")) > 15
    write_report(study.folder, tmp_path / "report.html")
    assert study.topics(2)["prevalence"].sum() == pytest.approx(1)


def test_weights_enter_the_summaries_and_not_the_fit(fit):
    survey = small_survey().assign(w=lambda s: np.where(s["side"] == "against", 3, 1))
    plain, weighted = fit(survey, "plain"), fit(survey, "weighted", weight="w")
    assert (plain.model(3).fit.beta == weighted.model(3).fit.beta).all()
    pies = weighted.topics(3)
    opponents = (weighted.stances[weighted.kept] == "oppose").sum()
    assert pies["prevalence"] @ pies["oppose_share"] == pytest.approx(
        3 * opponents / (2 * opponents + len(weighted.kept)), abs=1e-6
    )
    assert support(weighted)["oppose"].iloc[0] == pytest.approx(
        np.average(survey["side"] == "against", weights=survey["w"])
    )
    assert "effective sample size" in text_of(weighted, "/overview")


def test_the_study_holds_only_the_chosen_columns(fit):
    study = fit(small_survey().assign(email="someone@example.org"), covariate="area")
    tables = [study.table(name).to_csv() for name in study.manifest.tables]
    assert not any("example.org" in text or "email" in text for text in tables)
    assert "example.org" not in (study.folder / "study.json").read_text()
    assert {path.suffix for path in study.folder.rglob("*.*") if path.name != ".lock"} == {
        ".json",
        ".parquet",
        ".npz",
        ".source",
    }


def test_topics_predict_the_carbon_tax_stance_better_than_covariates(shared, tmp_path):
    from precompute.examples.catalogue import EXAMPLES

    options = EXAMPLES["carbon-tax"].options | {
        "k": 20,
        "splits": 0,
        "clean_text": "resclean",
        "read": "words",
    }
    study = precompute.fit(
        shared / "data/carbon_tax/carbontax_q3_2019data.csv", tmp_path / "s", **options
    )
    accuracy = study.table("accuracy").groupby("features")["mean"].last()
    assert accuracy["majority"] < accuracy["covariates"] < 0.78 <= accuracy["topics"] <= 0.85


def test_shares_predict_published_labels(shared, tmp_path):
    options = {"text": "reasoning", "label": ["topic1", "topic2"], "k": 12, "splits": 0}
    file = shared / "data/germany_wealthtax/answers.csv"
    study = precompute.fit(file, tmp_path / "s", read="words", **options)
    assert study.table("label_prediction", features="topics", score="auc")["mean"].min() >= 0.78
    top = {word for words in study.topics()["top_words"] for word in words.split(", ")}
    assert not top & language("de").function_words
