import pandas as pd
import pytest

import precompute
from precompute.edits.quotes import mark_quote
from precompute.explore import quotes
from precompute.explore.accounting import study_non_answers
from precompute.explore.support import support
from precompute.sharing import HIDDEN, quote_keys, shared, shared_passage
from precompute.study.notes import quote_key
from precompute.text.masking import mask
from precompute.text.people import NameFinder
from precompute.text.screening import WITHHELD, screener
from tests.made_up import QUICK, small_survey

PRIVATE = [
    "The air is dirty with fumes, ring 555-010-0142",
    "Dirty air and fumes gave Jane Roe asthma",
    "The fumes and dirty air at 12 Elm Street cause asthma",
    "555-010-0199",
    "The air is dirty. " * 120 + "Ask Mr. Quill about it. The fumes cause asthma.",
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    survey = small_survey()
    survey.loc[:4, "why"], survey.loc[:4, "side"] = PRIVATE, "for"
    survey.loc[0, "area"] = "Lighthouse"
    return precompute.fit(survey, tmp_path_factory.mktemp("s") / "s", **QUICK, covariate="area")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("write to j.roe@example.com.", "write to [e-mail]."),
        ("jroe at example.com", "[e-mail]"),
        ("jroe (at) example dot org", "[e-mail]"),
        ("I am @jroe_77 there", "I am [handle] there"),
        ("see facebook.com/jane.roe", "see [handle]"),
        ("I live at 221B Baker Street, so", "I live at [address], so"),
        ("at 12 elm st since May", "at [address] since May"),
        ("au 5 rue de la Paix", "au [address]"),
        ("in der Gartenstraße 12", "in der [address]"),
        ("near K1A 0B1", "near [address]"),
        *((phone, "[phone]") for phone in ["(416) 555-2000", "555-0142", "+44 20 7946 0958"]),
        *((phone, "[phone]") for phone in ["06 12 34 56 78", "4165550142", "612 345 678"]),
        ("call 550-1200", "call [phone]"),
    ],
)
def test_contact_details_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        *("1500-2000 a year", "$2500000", "2500000", "2030 2040 2050", "1 234 567 €"),
        *("on 2019-04-01", "10 000 - 20 000", "$1234567", "gas @ 1.50", "a 2 hour drive"),
        *("look at it.Then pay", "100 cars on the road", "a 4 lane road", "(2019-2030)"),
    ],
)
def test_amounts_years_and_everyday_phrases_are_not(text):
    assert mask(text) == text


def test_a_private_name_is_told_from_a_public_one_and_from_ordinary_capitals():
    public = [f"{verb} Ada Mayor" for verb in ("ask", "blame", "thank", "trust")]
    ordinary = ["the carbon tax is bad", "The Carbon Tax is bad", "The Yukon is cold"]
    private = ["Jane Roe pays", "my son Liam pays", "my name is jo", "ask Dr. Okoro", "No. - Priya"]
    finder = NameFinder(public + ordinary + private)
    assert list(filter(finder.names_someone, public + ordinary + private)) == private


def test_a_name_is_public_once_four_answers_have_all_of_it():
    others = [f"{verb} O'Brien and Pat" for verb in ("ask", "blame", "thank", "trust")]
    naming = [f"{verb} Pat O'Brien" for verb in ("ask", "blame", "thank", "trust")]
    assert NameFinder(others + naming[:3]).names_someone(naming[0])
    assert not NameFinder(others + naming).names_someone(naming[0])


def test_a_name_is_not_taken_for_a_word_of_its_owners_address():
    letter = "The air is dirty. " * 120 + "Ask Jane Roe about it. Write to jane.roe@example.com"
    assert screener([letter])(letter).endswith("dirty. […] Write to [e-mail]")


def test_a_shared_study_has_no_ids_identifying_answers_or_figures_of_one_person(study):
    public = shared(study)
    assert list(public.answers[:4]) == [WITHHELD] * 4
    assert public.answers[4].endswith("dirty. […] The fumes cause asthma.")
    assert public.answers[5:].equals(study.rows["text"][5:])
    assert list(public.rows["id"][:2]) == ["1", "2"]
    levels = support(public, "area").set_index("level")
    assert levels["support"].isna().to_dict() == (levels["base"] == 1).to_dict()
    assert support(study, "area").set_index("level")["support"]["Lighthouse"] == 1
    assert [quote.position for quote in quotes.quotes_at(public, range(6), 9)] == [4, 5]
    assert shared_passage(study, 4, "The fumes cause asthma.") == "The fumes cause asthma."
    assert shared_passage(study, 4, "Ask Mr. Quill") is shared_passage(study, 1, "air") is None


def test_a_pin_shares_an_answer_masked_and_hiding_outranks_it(study):
    keys = quote_keys(study)
    for position, mark in (0, "pinned"), (1, "pinned"), (3, "pinned"), (3, "hidden"):
        mark_quote(study, keys[position], mark)
    public = shared(study)
    shown = ["The air is dirty with fumes, ring [phone]", PRIVATE[1]]
    assert [quote.text for quote in quotes.pinned(public, 3)] == shown
    assert HIDDEN in set(study_non_answers(public)["text"])
    assert "555" not in pd.concat([public.answers, study_non_answers(public)["text"]]).sum()
    (study.folder / "notes.json").unlink()


def test_an_answer_hidden_while_its_text_was_garbled_stays_hidden_once_repaired(fit):
    survey = small_survey()
    survey.loc[0, "why"] = garbled = "The air &amp; fumes gave my twins asthma"
    study = fit(survey)
    mark_quote(study, quote_key(garbled), "hidden")
    assert shared(study).answers[0] == HIDDEN
    assert not {"text", "unrepaired"} & set(shared(study).rows)
    assert quote_keys(study, [0]).item() == quote_key(garbled)
