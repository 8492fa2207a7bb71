"""Reading by meaning with the real model, which is downloaded if it is not here."""

import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest
from huggingface_hub import constants
from sklearn.metrics import adjusted_rand_score

import precompute
from precompute.explore.similar import NO_TOPIC, more_like, passage_topics
from precompute.meaning import encoder, model, vectors
from precompute.meaning.no_reason import give_no_reason
from precompute.scoring import score_text
from precompute.study.meaning import can_search, search
from precompute.survey.respondents import KEPT, NO_REASON
from tests.made_up import QUICK

# Sentences are made of each start with each end.
TEMPLATES = {
    ("cost", "en"): (
        "It costs too much for|It is too expensive for|The price is too high for|No money left for",
        "families|workers|pensioners|students|my parents|the poor",
    ),
    ("cost", "fr"): (
        "C'est beaucoup trop cher pour|Le prix est trop élevé pour",
        "les familles|les retraités|les étudiants",
    ),
    ("air", "en"): (
        "We need cleaner air in|Less pollution in|Exhaust fumes poison|Smog is choking",
        "the city|our streets|the centre|the town|the suburbs|my district",
    ),
    ("air", "fr"): (
        "Il faut de l'air plus propre dans|Nous aurons moins de pollution dans",
        "la ville|nos rues|mon quartier",
    ),
    ("trust", "en"): (
        "I do not trust|We are lied to by|Corruption is rife among|Promises get broken by",
        "politicians|the councillors|ministers|the officials|those in power|the parties",
    ),
    ("trust", "fr"): (
        "Je ne fais pas confiance aux|Nous sommes trompés par tous les",
        "politiciens|élus|ministres",
    ),
}
SINGLES = {
    "Overpriced!": "cost",
    "价格太贵了，我付不起": "cost",
    "大気汚染がひどい": "air",
    "ไม่ไว้ใจนักการเมือง": "trust",
}
MIXED = "It is far too expensive for families. I have no opinion. Politicians always lie to us."
DECLINED = "I really don't know enough about the subject"


@pytest.fixture(scope="module", autouse=True)
def installed():
    model.install()


@pytest.fixture(scope="module")
def survey():
    rows = [
        (f"{start} {end}", reason, language)
        for (reason, language), (starts, ends) in TEMPLATES.items()
        for start, end in product(starts.split("|"), ends.split("|"))
    ]
    rows += [(text, reason, "") for text, reason in [*SINGLES.items(), (MIXED, ""), (DECLINED, "")]]
    table = pd.DataFrame(rows, columns=["why", "reason", "language"])
    return table.assign(id=table.index, side=np.where(table["reason"] == "air", "for", "against"))


@pytest.fixture(scope="module")
def study(survey, tmp_path_factory, installed):
    return precompute.fit(survey, tmp_path_factory.mktemp("meaning"), **QUICK | {"read": None})


@pytest.fixture(scope="module")
def topic_of(study, survey):
    """Each reason's topic at K=3, as its index."""
    main = pd.Series(study.model(3).shares.argmax(axis=1), study.model(3).rows)
    return main.groupby(survey["reason"]).agg(lambda own: own.mode()[0]).drop("")


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the encoder."""
    texts, encode = [], encoder.Encoder.encode

    def spy(self, some, threads):
        texts.extend(some)
        return encode(self, some, threads)

    monkeypatch.setattr(encoder.Encoder, "encode", spy)
    return texts


def test_vectors_are_those_of_sentence_transformers():
    """The numbers are from sentence-transformers 6.3, in full precision."""
    texts = "it costs too much", "ça coûte trop cher", "价格太贵了"
    own = encoder.load().encode([*texts, "we have to protect the climate for our children"])
    np.testing.assert_allclose(own[0] @ own[1:].T, [0.959, 0.904, 0.061], atol=0.015)
    np.testing.assert_allclose(own[3, :4], [-0.005, 0.118, -0.014, 0.087], atol=0.01)


def test_a_vector_does_not_depend_on_its_batch_or_the_threads(survey):
    texts = [*survey["why"][:40:2], "word " * 400]
    alone = np.vstack([encoder.load().encode([text]) for text in texts])
    assert np.array_equal(encoder.load().encode(texts, threads=2), alone)


def test_after_an_interruption_only_the_rest_is_encoded(empty_cache, encoded, monkeypatch):
    def interrupt(stage, fraction):
        if fraction > 0.4:
            raise KeyboardInterrupt

    monkeypatch.setattr(vectors, "CHUNK", 2)
    texts = [f"reason {number}" for number in range(8)] * 2
    with pytest.raises(KeyboardInterrupt):
        vectors.encode(texts, interrupt)
    assert len(encoded) == 4
    assert vectors.encode(texts).any(axis=1).all()
    assert sorted(encoded) == texts[:8]


def test_giving_no_reason_is_told_from_a_doubt():
    none = ["i am not informed enough to say", "je ne connais pas assez le sujet", "no idea"]
    doubts = ["i don't know where the money goes", "not sure it will work", "i don't like it"]
    flagged = give_no_reason(none + doubts, vectors.encode(none + doubts))
    assert flagged.tolist() == [True] * 3 + [False] * 3


def test_topics_are_the_reasons_in_every_language_and_script(study, survey, topic_of):
    assert study.settings.read == "meaning"
    assert study.rows["status"].tolist() == [KEPT] * (len(survey) - 1) + [NO_REASON]
    main, planted = study.model(3).shares.argmax(axis=1)[:-1], survey["reason"][:-2]
    assert adjusted_rand_score(planted, main) == 1
    assert topic_of.is_unique


def test_a_name_is_a_passage_of_its_topic_in_the_main_language(study, survey, topic_of):
    by_text = survey.set_index("why")
    for topic in study.topics(3).itertuples():
        source = by_text.loc[topic.name]
        assert (topic_of[source["reason"]], source["language"]) == (topic.index, "en")


def test_each_passage_of_an_answer_has_its_own_topic(study, survey, topic_of):
    topics = [topic for *_, topic in passage_topics(study, 3, len(survey) - 2)]
    assert topics == [topic_of["cost"], NO_TOPIC, topic_of["trust"]]


def test_search_finds_a_meaning_with_no_word_in_common(study, survey):
    closest = np.argsort(-search(study, "We cannot afford this"))[:20]
    assert set(survey["reason"][closest]) <= {"cost", ""}
    assert "fr" in set(survey["language"][closest])


def test_new_answers_are_scored_as_the_fit_scored_its_own(study, survey, topic_of):
    scored = precompute.score(study, survey, 3).iloc[:, 2:].to_numpy()
    own = study.model(3).shares[:, study.topics(3)["index"]]
    np.testing.assert_allclose(scored[:-1], own, atol=1e-3)
    assert np.isnan(scored[-1]).all()
    assert score_text(study, "Viel zu teuer", 3)[0].argmax() == topic_of["cost"]
    assert np.isnan(score_text(study, "...", 3)[0]).all()


def test_the_users_own_non_answer_is_not_scored_by_its_meaning(survey, fit):
    study, reports = fit(survey, read="meaning", non_answer="Ask my wife"), []
    new = pd.DataFrame({"why": ["Ask my wife.", "Ask those who can't pay"]})
    scored = precompute.score(study, new, 3, progress=reports.append)
    assert scored["3a"].isna().tolist() == [True, False]
    assert reports[0].stage == "Reading the answers"


def test_a_refit_encodes_nothing_and_ignores_the_files_order(study, survey, fit, encoded):
    again = fit(survey[::-1], read="meaning")
    assert not encoded
    np.testing.assert_allclose(
        again.model(3).shares[::-1].max(axis=1), study.model(3).shares.max(axis=1), atol=0.05
    )


def test_a_study_works_on_a_computer_without_the_model(
    study, survey, tmp_path, monkeypatch, empty_cache
):
    monkeypatch.delenv("STANCETREE_ENCODER", raising=False)
    for name in "HF_HUB_CACHE", "HF_ASSETS_CACHE":
        monkeypatch.setattr(constants, name, str(tmp_path / name))
    mailed = precompute.Study(shutil.copytree(study.folder, tmp_path / "mailed"))
    assert not can_search(mailed)
    assert set(survey["reason"][np.argsort(-more_like(mailed, 0))[:15]]) == {"cost"}
    assert len(passage_topics(mailed, 3, len(survey) - 2)) == 3
    assert precompute.export(mailed, tmp_path / "tables")
    assert not model.is_ready()


def test_a_survey_in_chinese_is_fitted_and_has_words_and_names(fit):
    groups = (
        "老人",
        "学生",
        "工人",
        "家庭",
        "农民",
        "年轻人",
        "孩子",
        "居民",
        "司机",
        "我们",
        "大家",
        "穷人",
    )
    patterns = (
        "价格对{}来说太贵了",
        "{}负担不起这些费用",
        "空气污染危害{}的健康",
        "{}需要干净的空气",
    )
    answers = [pattern.format(group) for pattern, group in product(patterns, groups)]
    table = pd.DataFrame({"why": answers, "id": range(48), "side": ["for", "against"] * 24})
    study = fit(table, read=None, k=2)
    assert adjusted_rand_score(np.arange(48) // 24, study.model(2).shares.argmax(axis=1)) == 1
    assert set(study.topics(2)["name"]) <= set(answers)
    assert "空气" in ", ".join(study.topics(2)["top_words"])
