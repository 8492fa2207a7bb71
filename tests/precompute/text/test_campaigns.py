import numpy as np
import pandas as pd
import pytest

import precompute
from precompute.explore.campaigns import campaigns
from precompute.explore.support import support
from precompute.text.campaigns import CAMPAIGN_COPY, find_campaigns
from precompute.text.corpus import length_cap
from tests.made_up import small_survey
from tests.pages import text_of

LETTER = (
    "As a resident I urge the council to withdraw this scheme, which will close family shops, "
    "push traffic into side streets and leave carers unable to reach people."
)
OTHER_LETTER = "Please go ahead with the zone so that our children can walk to school in safety"


def edited(count, seed=0):
    """Copies with two words changed, and some with a signature."""
    rng, words = np.random.default_rng(seed), LETTER.split()
    changes = (dict.fromkeys(rng.integers(len(words), size=2), "zz") for _ in range(count))
    texts = [" ".join(new.get(i, word) for i, word in enumerate(words)) for new in changes]
    return [text + " Yours, a worried voter" * (i % 3 == 0) for i, text in enumerate(texts)]


def test_edited_copies_are_one_campaign_and_stock_answers_are_none():
    ordinary = [*small_survey()["why"], *["Too expensive"] * 200, *["It is just a tax grab"] * 50]
    campaign, is_letter = find_campaigns([*ordinary, *edited(80), LETTER, *[OTHER_LETTER] * 30])
    assert list(campaign) == [0] * len(ordinary) + [1] * 81 + [2] * 30
    assert is_letter[-31:].all()


def test_a_campaign_counts_once_in_the_fit_and_its_senders_count_toward_their_side(fit):
    survey = small_survey()
    senders = pd.DataFrame({"why": [LETTER] * 3 + edited(497), "side": "against", "id": "c"})
    senders.loc[0, "side"] = "unsure"
    flooded = fit(pd.concat([survey, senders]), "flooded")
    once = fit(pd.concat([survey, senders[1:2]]), "once")
    columns = ["top_words", "prevalence", "oppose_share"]
    pd.testing.assert_frame_equal(flooded.topics(3)[columns], once.topics(3)[columns], atol=1e-4)
    assert (flooded.rows["status"] == CAMPAIGN_COPY).sum() == 499
    assert support(flooded)["base"].item() == support(once)["base"].item() + 499
    listed = campaigns(flooded)[["senders", "oppose", "neither", "text"]]
    assert listed.to_numpy().tolist() == [[500, 499, 1, LETTER]]
    assert "500 senders" in text_of(flooded, "/overview")
    assert "500 of 740 rows" in text_of(flooded, "/responses?status=campaign 1")


def test_one_very_long_answer_takes_neither_a_topic_nor_a_trend(fit):
    survey = small_survey()
    survey.loc[:1, "why"] = "zebra quagga okapi tapir " * 2000, "buses, zebra quagga okapi tapir"
    survey.loc[:1, "side"] = "for"
    study = fit(survey, time="Date", k=3)
    exotic = np.isin(study.corpus.words, ["zebra", "quagga", "okapi", "tapir"])
    assert study.model(3).fit.beta[:, exotic].sum(axis=1).max() < 0.2
    assert precompute.trends(study, 3)["share"].max() < 0.8


def test_long_texts_among_long_texts_are_not_capped():
    lengths = np.random.default_rng(0).lognormal(6, 0.8, 2000)
    assert np.mean(lengths > length_cap(lengths)) == pytest.approx(0, abs=0.01)
