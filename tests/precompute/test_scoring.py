import numpy as np
import pandas as pd
import pytest
import Stemmer

import precompute
from precompute.examples import demo
from precompute.scoring import score_text
from tests.made_up import small_survey


def test_scoring_the_training_answers_gives_back_their_shares(demo_study):
    tables = dict(precompute.tables(demo_study, [12]))
    scored = precompute.score(demo_study, demo.demo_survey(), 12)
    for name in "shares_k12", "neither_shares_k12":
        own = scored.set_index("row").loc[tables[name]["row"]].reset_index()
        pd.testing.assert_frame_equal(own, tables[name], atol=1e-3)


def test_one_known_word_is_scored_and_none_is_blank(fit):
    study = fit(merge_word="smogg=air", drop_word="council")
    scored = precompute.score(
        study, pd.DataFrame({"why": ["air", "smogg", "zymurgy", "", "council", "Not sure"]}), 3
    )
    values = scored.iloc[:, 2:].to_numpy()
    assert values[0].sum() == pytest.approx(1)
    assert (values[0] == values[1]).all()
    assert np.isnan(values[2:]).all()


def test_a_file_without_the_text_column_is_named(fit):
    study, survey = fit(), small_survey().rename(columns={"why": "reason"})
    with pytest.raises(precompute.UserError, match="lacks 'why'"):
        precompute.score(study, survey, 3)
    assert precompute.score(study, survey, 3, text="reason")["3a"].count() > 200


def test_raw_answers_score_alike_typed_or_in_a_file_under_a_precleaned_study(fit):
    survey, porter = small_survey(), Stemmer.Stemmer("porter")
    survey.loc[:9, "why"] += " We use gas."
    words = survey["why"].str.lower().str.findall("[a-z]{3,}")
    survey["clean"] = words.map(porter.stemWords).str.join(" ")
    study = fit(survey, clean_text="clean")
    answers = ["Gas", "Families, pensioners and buses; why us?"]
    typed = [score_text(study, answer, 3) for answer in answers]
    assert typed[0][1] == "gas"
    assert set(typed[1][1].split(", ")) == {"families", "pensioners", "and", "buses"}
    for column in "why", "clean":
        scored = precompute.score(study, pd.DataFrame({column: answers}), 3, words=True)
        assert list(scored["words"]) == [used for _, used in typed]
        shares = np.array([one for one, _ in typed])[:, study.topics(3)["index"]]
        np.testing.assert_allclose(scored.iloc[:, 2:-1], shares, atol=1e-4)
