"""Topics' names when answers are read by words. test_reading.py has those by meaning."""

import numpy as np
import pandas as pd

from precompute.meaning.names import LONGEST, Namer
from precompute.meaning.passages import cut
from precompute.preparation import prepare
from precompute.settings import Settings
from precompute.survey.reading import read_table
from tests.made_up import SIDES, small_survey


def names(answers, topics, **columns):
    """The best name for each topic, where `topics` gives each answer to one."""
    table = read_table(pd.DataFrame({"why": answers, "id": range(len(answers)), **columns}))
    options = {"text": "why", "read": "words", "k": 2, "language": "en,fr", "keep_copies": True}
    prepared = prepare(table, Settings.checked(**options, **SIDES if columns else {}))
    namer = Namer(prepared.rows, prepared.corpus, prepared.languages[0], None)
    offered = namer.candidates(np.arange(len(answers)), np.eye(2)[topics])
    return offered[offered["rank"] == 1].set_index("index")["text"].to_dict()


def test_names_are_short_distinct_passages_of_their_own_topics(demo_study):
    for k in 3, 7:
        best = demo_study.table("names", family="combined", k=k, rank=1)
        fitted = demo_study.model(k)
        assert best["text"].nunique() == k
        for name in best.itertuples():
            own = cut([demo_study.rows["text"][name.position]])["text"].str.lower()
            assert name.text.lower() in set(own)
            assert len(name.text) <= LONGEST
            assert fitted.shares[fitted.rows == name.position, name.index] > 0.3


def test_a_name_is_from_the_side_that_uses_the_topic():
    doubt = ["IT DOES NOT CUT THE EMISSIONS", "Emissions rise anyway, so it cannot cut them"]
    answers = doubt * 10 + ["This will cut emissions"] * 5 + ["The buses are slow and late"] * 15
    given = names(answers, [0] * 25 + [1] * 15, side=["against"] * 20 + ["for"] * 20)
    assert given == {0: "It does not cut the emissions", 1: "The buses are slow and late"}


def test_a_topic_of_another_language_is_not_named_after_a_stray_answer():
    english = ["The buses are slow and always late", "This tax is unfair to the poorest people"]
    french = [
        "Cette taxe est beaucoup trop chère pour les familles",
        "Je ne peux plus payer cette taxe",
    ]
    french = french * 9 + ["Les familles paient déjà beaucoup trop de taxes"]
    given = names(
        english * 20 + french + ["That would be the end of it for the poorest"], [0] * 40 + [1] * 20
    )
    assert list(given) == [0]


def test_an_answer_with_contact_details_gives_no_name(fit):
    survey = small_survey()
    survey["why"] += ". Call me on 0161 496 0" + survey.index.astype(str).str.zfill(3)
    topics = fit(survey).topics(3)
    assert topics["name"].equals(topics["label"])
