"""LDA, and the bridge to R. R runs in child processes, as it does for users."""

import os
import shutil
import subprocess
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import precompute
from precompute.errors import UserError
from tests.made_up import QUICK_FLAGS, small_survey
from tests.pages import draw_everything

needs_r = pytest.mark.skipif(
    not (shutil.which("R") and find_spec("rpy2")), reason="needs R and rpy2"
)
SIDES = "--id", "id", "--stance", "restype", "--support", "support", "--oppose", "oppose"


def has_stm():
    return subprocess.run(["Rscript", "-e", "library(stm)"], capture_output=True).returncode == 0


def test_lda_gives_a_whole_study_without_a_background_cloud(fit):
    survey = small_survey()
    study = fit(survey, engine="lda", covariate="area", splits=2, shuffles=19, max_steps=5)
    assert (
        set(study.table("measures")["cloud"])
        == set(study.table("verdicts")["cloud"])
        == {"answers"}
    )
    model = study.model(3)
    assert model.shares == pytest.approx(model.fit.mixtures, abs=1e-6)
    scored = precompute.score(study, survey, 3).iloc[model.rows, 2:]
    assert scored.to_numpy() == pytest.approx(model.shares[:, study.topics(3)["index"]], abs=1e-6)
    assert "tree" in draw_everything(study)


@pytest.fixture(scope="module")
def saved(shared):
    return shared / "reference" / "survey" / "k7" / "step21"


@pytest.fixture(scope="module")
def answers(shared):
    rows = pd.read_csv(shared / "reference/survey/respondents.csv.gz")
    survey = precompute.read_table(shared / "data/carbon_tax/carbontax_q3_2019data.csv").cells
    return survey.set_index(survey["id"].astype(int)).loc[rows["id"]]


@needs_r
@pytest.mark.parametrize("text", [(), ("--text", "res", "--clean-text", "resclean")])
def test_an_import_shows_rs_own_words_and_mixtures(command, tmp_path, saved, answers, text):
    answers.to_csv(tmp_path / "rows.csv", index=False)
    done = command(
        "import",
        saved / "fit.rds",
        "--data",
        "rows.csv",
        *SIDES,
        *text,
        "--covariate",
        "sex",
        "--out",
        "s",
    )
    assert done.returncode == 0, done.stderr
    study = precompute.Study(tmp_path / "s")
    eta = np.loadtxt(saved / "eta.csv.gz", delimiter=",")
    assert study.model(7).fit.eta == pytest.approx(eta, abs=1e-9)
    words = pd.read_json(saved.parent / "values.json", typ="series")["step21"]
    for kind in "probability", "frex":
        ours = study.table("topic_words", list=kind).groupby("index")["stem"].apply(list)
        assert [set(stems[:10]) for stems in ours] == list(map(set, words[f"top_{kind}"]))
    charts, tables = draw_everything(study), dict(precompute.tables(study))
    assert ("level-means" in charts) == ("shares_k7" in tables) == bool(text)
    assert "verdicts" not in tables


@needs_r
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (slice(1, None), "has 2,863 rows, but the model has 2,864"),
        (slice(None, None, -1), "do not match the model's"),
    ],
)
def test_rows_that_do_not_line_up_are_refused(command, tmp_path, saved, answers, rows, message):
    answers[rows].to_csv(tmp_path / "rows.csv", index=False)
    done = command("import", saved / "fit.rds", "--data", "rows.csv", "--text", "res", "--out", "s")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "s").exists()


MODELS = """model <- function(k) structure(class = "STM", list(
  beta = list(logbeta = list(log(prop.table(matrix(runif(k * 6), k), 1)))),
  mu = list(mu = matrix(0, k - 1)),
  sigma = diag(k - 1), eta = matrix(rnorm(40 * (k - 1)), 40),
  vocab = c("air", "bus", "car", "fee", "job", "tax"),
  settings = list(dim = list(wcounts = list(x = 5:10))),
  convergence = list(bound = -9, its = 3, converged = TRUE)))
set.seed(1); saveRDS(list(model(3), model(2)), "many.rds")
saveRDS(model(4), "one.rds"); saveRDS(1, "other.rds")"""


@needs_r
def test_many_models_make_one_tree(command, tmp_path):
    subprocess.run(["Rscript", "-e", MODELS], cwd=tmp_path, check=True)
    small_survey(40).to_csv(tmp_path / "rows.csv")
    assert (
        command("import", "many.rds", "one.rds", "--data", "rows.csv", "--out", "s").returncode == 0
    )
    assert precompute.Study(tmp_path / "s").ks == [2, 3, 4]
    refused = command("import", "other.rds", "--data", "rows.csv", "--out", "t")
    assert (refused.returncode, "no model of class STM" in refused.stderr) == (2, True)


@needs_r
def test_the_r_engine_finds_the_sides_reasons(fit):
    if not has_stm():
        pytest.skip("needs R's stm package")
    study = fit(engine="r", covariate="area", splits=1, max_steps=15)
    assert {"support", "oppose"} <= set(study.topics(3)["leans"])
    assert np.isfinite(study.table("heldout")["mean"]).all()


@needs_r
def test_a_missing_stm_package_is_named(command, tmp_path):
    small_survey().to_csv(tmp_path / "s.csv")
    nowhere = dict.fromkeys(["R_LIBS", "R_LIBS_USER", "R_LIBS_SITE"], str(tmp_path))
    done = command(
        "fit", "s.csv", *QUICK_FLAGS, "--engine", "r", "--out", "s", env=os.environ | nowhere
    )
    assert (done.returncode, 'install.packages("stm")' in done.stderr) == (2, True)


def test_a_missing_rpy2_is_named(monkeypatch, tmp_path):
    from precompute.models import r

    r._r.cache_clear()
    monkeypatch.setattr(r, "find_spec", lambda _: None)
    with pytest.raises(UserError, match="needs R and rpy2"):
        precompute.import_fits("fit.rds", small_survey(), tmp_path / "s")
