import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln

import precompute
from benchmarks import planted
from precompute import UserError
from precompute.scaling.follow import fit_following
from precompute.scaling.news import fit_sharing
from precompute.scaling.wordfish import wordfish
from precompute.scaling.wordscores import text_scores, word_scores
from tests.pages import draw_everything, text_of


@pytest.fixture
def scale(tmp_path):
    return lambda model, source, out="s", **options: precompute.scale(
        model, source, tmp_path / out, **options
    )


def positions(study, kind):
    return study.table("positions", kind=kind).set_index("name")


def covers(estimate, se, truth):
    return list(abs(estimate * np.sign(estimate @ truth) - truth) < 1.96 * se)


def test_laver_benoit_and_garrys_example(shared, scale):
    folder = shared / "data" / "lbg_example"
    counts = pd.read_csv(folder / "counts.csv").merge(pd.read_csv(folder / "reference_scores.csv"))
    v1 = positions(
        scale("wordscores", counts, name="document", reference="reference_score"), "text"
    ).loc["V1"]
    assert v1["position"] == pytest.approx(-0.4480591, abs=1e-7)
    assert v1["se"] == pytest.approx(0.011898, abs=1e-6)
    assert (v1["lbg"], v1["mv"]) == pytest.approx((-0.52967, -0.50996), abs=1e-5)


def profile_likelihood(counts, places):
    """The best Poisson log likelihood that these positions allow."""
    texts, words = np.log(counts.sum(axis=1)), np.zeros((2, counts.shape[1]))
    words[0] = np.log(counts.sum(axis=0) / counts.sum())
    basis = np.c_[np.ones(len(places)), places]
    for _ in range(150):
        mean = np.exp(texts[:, None] + basis @ words)
        hessian = np.einsum("iw,ia,ib->wab", mean, basis, basis) + np.diag([1e-9, 1 / 9])
        gradient = (counts - mean).T @ basis - words.T * [0, 1 / 9]
        words += np.linalg.solve(hessian, gradient[:, :, None])[:, :, 0].T.clip(-1, 1)
        texts = np.log(counts.sum(axis=1) / np.exp(basis @ words).sum(axis=1))
    log_mean = texts[:, None] + basis @ words
    return (counts * log_mean - np.exp(log_mean) - gammaln(counts + 1)).sum()


@pytest.mark.parametrize("language", [None, "other"])
def test_wordfish_on_the_irish_budget(shared, scale, language):
    folder = shared / "data" / "irish_budget2010"
    anchors = {"left": "Kenny, Enda (FG)", "right": "Cowen, Brian (FF)"}
    study = scale(
        "wordfish",
        folder / "speeches.csv",
        text="text",
        name="speaker",
        language=language,
        **anchors,
    )
    ours = positions(study, "text")["position"].to_numpy()
    theirs = pd.read_csv(folder / "published_wordfish.csv")["theta"].to_numpy()
    counts = study.counts.toarray()[:, positions(study, "word")["position"].notna()]
    assert np.corrcoef(ours, theirs)[0, 1] >= 0.95
    assert profile_likelihood(counts, ours) >= profile_likelihood(counts, theirs)


def test_the_following_model_on_barberas_data(shared, scale):
    folder = shared / "data" / "barbera_follow"
    ours = positions(scale("follow", folder / "edges.csv.gz", left="BarackObama"), "account")
    theirs = pd.read_csv(folder / "published_accounts.csv", index_col="account")
    assert ours["position"].corr(theirs["phi"]) >= 0.99
    assert ours["popularity"].corr(theirs["alpha"]) >= 0.99


def test_news_positions_follow_nominate(shared, scale):
    file = shared / "data" / "news_shares" / "news_shares.csv"
    study = scale("news", file, right="foxnews.com")
    assert len(positions(study, "outlet")) == 184
    assert (
        study.table("positions", kind="user")["position"].corr(pd.read_csv(file)["nominate"])
        >= 0.92
    )


def test_wordfish_recovers_planted_positions():
    covered = []
    for seed in range(10):
        counts, truth = planted.texts(30, 400, seed)
        fit = wordfish(counts, 2000)
        assert abs(np.corrcoef(fit.positions, truth)[0, 1]) > 0.99
        covered += covers(fit.positions, fit.se, truth)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.04)


def test_wordscores_intervals_cover_the_score_of_a_texts_source():
    rng = np.random.default_rng(0)
    sources = rng.dirichlet(np.ones(50), 3)
    scores = word_scores(csr_array(1000 * sources[:2]), np.array([-1.0, 1]))
    found = text_scores(csr_array(rng.multinomial(300, sources[2], 1000).astype(float)), scores)
    assert (
        abs(found["position"] - sources[2] @ scores) < 1.96 * found["se"]
    ).mean() == pytest.approx(0.95, abs=0.02)


def test_the_following_model_recovers_planted_parameters():
    users, accounts = [], []
    for seed in range(6):
        follows, truth = planted.follows(2000, 60, seed)
        active = follows.sum(axis=1) > 0
        fit = fit_following(follows[active], 2000)
        assert fit.weight == pytest.approx(truth["weight"], rel=0.15)
        assert np.corrcoef(fit.accounts[2], truth["popularity"])[0, 1] > 0.95
        users += covers(*fit.users[:2], truth["users"][active])
        accounts += covers(*fit.accounts[:2], truth["accounts"])
    assert np.mean(users) == pytest.approx(0.95, abs=0.02)
    assert np.mean(accounts) == pytest.approx(0.95, abs=0.045)


def test_the_news_model_recovers_planted_parameters():
    covered = {"weight": [], "attention": [], "reputation": [], "users": []}
    for seed in range(15):
        counts, truth = planted.shares(400, 40, seed)
        fit = fit_sharing(counts, truth["users"], truth["outlets"], 5, 2000)
        assert fit.dispersion == pytest.approx(truth["dispersion"], rel=0.15)
        for name in "weight", "attention", "reputation":
            estimate, se = getattr(fit, name)
            covered[name] += list(abs(estimate - truth[name]) < 1.96 * se)
        counts, truth = planted.shares(400, 40, seed, weights=[-0.5] * 5)
        placed = wordfish(counts, 2000, overdispersed=True)
        covered["users"] += covers(placed.positions, placed.se, truth["users"])
    assert {name: np.mean(hits) for name, hits in covered.items()} == pytest.approx(
        dict.fromkeys(covered, 0.95), abs=0.055
    )


TEXTS = pd.DataFrame(
    {
        "who": ["left", "right", "between", "foreign"],
        "ref": [-1, 1, None, None],
        "text": [
            "union union wage school budget",
            "market market tax school budget",
            "union market market budget zoo",
            "zymurgy",
        ],
    }
)


def test_wordscores_from_text_leaves_an_unknown_text_unscored(scale):
    study = scale("wordscores", TEXTS, text="text", name="who", reference="ref", language="en")
    texts = positions(study, "text")
    assert texts.loc["between", ["position", "coverage"]].tolist() == pytest.approx([1 / 4, 4 / 5])
    assert texts["mv"][:2].tolist() == pytest.approx([-1, 1])
    assert texts["position"].isna().tolist() == [False, False, False, True]
    assert {"positions", "pull"} <= set(draw_everything(study))
    assert "union market market" in text_of(study, "/?item=2")


def wide(counts, prefix="w"):
    return (
        pd.DataFrame(counts.toarray().astype(int))
        .add_prefix(prefix)
        .assign(name=[f"n{i}" for i in range(counts.shape[0])])
    )


def test_anchors_fix_the_direction_and_texts_can_be_pooled(scale):
    table = wide(planted.texts(12, 200, 0)[0]).assign(party=list("abcd") * 3)
    left, right = (
        positions(scale("wordfish", table, side, name="name", **{side: "n3"}), "text")["position"]
        for side in ("left", "right")
    )
    assert left["n3"] < 0
    assert list(left) == list(-right)
    assert list(positions(scale("wordfish", table, pool="party"), "text").index) == list("abcd")


def test_one_very_long_text_gives_finite_positions():
    counts = planted.texts(10, 200, 0)[0].toarray()
    counts[0] *= 2000
    assert np.isfinite(wordfish(csr_array(counts), 2000).positions).all()


def test_long_and_wide_news_tables_agree_and_only_estimates_are_descriptive(scale):
    counts, truth = planted.shares(80, 12, 0)
    table = wide(counts, "outlet").assign(x=truth["users"])
    long = table.melt(["name", "x"], var_name="outlet", value_name="n")
    long["place"] = np.repeat(truth["outlets"], 80)
    pairs = {"user": "name", "outlet": "outlet", "count": "n"}
    from_wide, from_long = scale("news", table, "wide"), scale("news", long, "long", **pairs)
    pd.testing.assert_frame_equal(from_wide.table("quantiles"), from_long.table("quantiles"))
    assert {"weight", "attention", "reputation", "distributions"} <= set(draw_everything(from_wide))
    assert "descriptive" in text_of(from_wide, "/")
    assert "descriptive" not in text_of(
        scale("news", long, "known", position="x", outlet_position="place", **pairs), "/"
    )


def edges(follows, prefix=""):
    cells = follows.tocoo()
    return pd.DataFrame(
        {
            "user": [f"{prefix}u{i}" for i in cells.row],
            "account": [f"{prefix}a{j}" for j in cells.col],
        }
    )


def test_a_following_study_has_its_views_and_export(scale):
    study = scale("follow", edges(planted.follows(500, 30, 0)[0]))
    assert {"positions", "pull", "column-positions"} <= set(draw_everything(study))
    assert list(dict(precompute.tables(study))["positions"])[:4] == [
        "kind",
        "name",
        "position",
        "se",
    ]


@pytest.mark.parametrize(
    ("model", "table", "options", "message"),
    [
        (
            "wordscores",
            lambda: TEXTS.assign(ref=[1, 1, None, None]),
            {"text": "text", "reference": "ref"},
            "at least two reference texts",
        ),
        (
            "wordfish",
            lambda: wide(-planted.texts(5, 9, 0)[0]),
            {},
            "row 1 of 'w0' is a negative count",
        ),
        (
            "follow",
            lambda: pd.concat([edges(planted.follows(50, 20, 0)[0], part) for part in "xy"]),
            {},
            "2 disconnected parts",
        ),
        (
            "wordfish",
            lambda: wide(planted.texts(9, 90, 0)[0]),
            {"max_steps": 2},
            "did not converge",
        ),
        (
            "follow",
            lambda: edges(planted.follows(200, 20, 0)[0]),
            {"max_steps": 2},
            "did not converge",
        ),
        ("news", lambda: wide(planted.shares(80, 12, 0)[0]), {"max_steps": 2}, "did not converge"),
        (
            "wordfish",
            lambda: wide(planted.texts(9, 90, 0)[0]),
            {"left": "m1"},
            "Nothing named 'm1'",
        ),
    ],
)
def test_bad_input_is_named_and_nothing_is_published(
    scale, tmp_path, model, table, options, message
):
    with pytest.raises(UserError, match=message):
        scale(model, table(), **options)
    assert not (tmp_path / "s").exists()
