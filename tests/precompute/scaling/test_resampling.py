"""Intervals from resampled answers and sentences, and the pages that draw them."""

import numpy as np
import pandas as pd
import pytest

import precompute
from benchmarks import planted
from components.controls import address_id
from precompute.explore.positions import all_level_positions
from tests.pages import controls, draw, text_of

NAMES = ["Velázquez, Nydia", "Kenny, Enda", "c", "d", "e"]
LETTERS = "abcdefghijklmnopqrst"


def clumpy_speeches(seed):
    """Each sentence is on one side's theme, and repeats a word of it."""
    rng = np.random.default_rng(seed)

    def speech(leaning):
        themes = np.where(rng.random(60) < leaning, "right", "left")
        return " ".join(f"{theme}{rng.choice(list(LETTERS))} " * 6 + "." for theme in themes)

    texts = list(map(speech, [0.1, 0.3, 0.5, 0.7, 0.9]))
    return pd.DataFrame({"who": NAMES, "text": texts, "known": [-1, None, None, None, 1]})


def scaled(model, seed, out):
    options = {"reference": "known"} if model == "wordscores" else {"left": NAMES[0]}
    speeches = clumpy_speeches(seed)
    return precompute.scale(
        model, speeches, out, text="text", name="who", language="other", **options
    )


@pytest.mark.parametrize("model", ["wordscores", "wordfish"])
def test_resampled_errors_match_the_spread_that_classical_ones_understate(tmp_path, model):
    middles = pd.concat(
        scaled(model, seed, tmp_path / str(seed)).table("positions")[1:4] for seed in range(6)
    )
    spread = np.sqrt(middles.groupby("name")["position"].var().mean())
    assert middles["se"].mean() < 0.6 * spread
    assert middles["resampled_se"].mean() == pytest.approx(spread, rel=0.35)


def test_the_page_draws_them_and_its_panel_and_search_agree(tmp_path):
    study = scaled("wordscores", 0, tmp_path / "study")
    row = study.table("positions").iloc[1]
    drawn = draw(study, "/?scale=mv")[0].charts["positions"].table.iloc[1]
    assert drawn["high"] - drawn["mv"] == pytest.approx(1.96 * row["resampled_mv_se"], rel=0.01)
    panel = text_of(study, "/?scale=mv&item=1")
    assert f"position {row['mv']:.3g} (standard error {row['resampled_mv_se']:.2g})" in panel
    assert "the 15 with the largest counts" in panel
    for typed in "Velazquez", "Kenny%20", "ken":
        assert "1 name matches" in text_of(study, f"/?q={typed}")
    search = controls(study, "/?item=1", "TextInput")[0]
    assert search.id == address_id("q", item=None) | {"copy": search.id["copy"]}  # closes the panel


def test_news_charts_of_counts_show_counts(tmp_path):
    counts = planted.shares(80, 12, 0)[0].toarray()
    study = precompute.scale("news", pd.DataFrame(counts).add_prefix("o"), tmp_path / "study")
    bands = draw(study, "/?tab=weights")[0].charts["shares"].table
    assert bands["shares"] @ bands["users"] == pytest.approx(counts.sum())
    traces = draw(study, "/?tab=columns")[0].charts["pull"].figure["data"]
    assert sorted(y for trace in traces for y in trace["y"]) == sorted(counts.sum(axis=0))


def test_a_surveys_positions_are_exported_as_numbers(fit):
    table = all_level_positions(fit(covariate="area"))
    assert {table[name].dtype.kind for name in ("position", "se", "resampled_se")} == {"f"}
    assert (table["resampled_se"] >= table["se"]).all()
