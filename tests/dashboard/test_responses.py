import io

import pandas as pd
import pytest

import precompute
from dashboard.pages.answer_list import answers_csv, listed_positions
from precompute.explore.sides import sides
from precompute.text.search import folded, matches
from tests.made_up import QUICK, small_survey
from tests.pages import controls, render, text_of

OWN = [
    "The council should not tax us. Dirty air and fumes cause asthma. Buses are too slow.",
    "Dirty air and fumes cause asthma, says Jane Roe",
    "A carbon tax is déjà vu",
    "Tax the carbon, not the car",
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    survey = small_survey()
    survey.loc[:3, "why"], survey.loc[:3, "side"] = OWN, "for"
    return precompute.fit(survey, tmp_path_factory.mktemp("s") / "s", **QUICK | {"k": 6})


def listed(study, address, read_only=False):
    return list(listed_positions(render(study, address, read_only)[0]))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("don't", [0, 1, 2]),
        ("don’t", [0, 1, 2]),
        ('"carbon tax"', [0, 3]),
        ("“Carbon  tax", [0, 3]),
        ("tax carbon", [0, 3, 4]),
        ("car", [1, 4]),
        ("car*", [0, 1, 3, 4]),
        ("deja", [3]),
        ("impot", [3]),
        (" velazquez ", [5]),
        ("太贵", [6]),
        ("(", []),
        ("", list(range(7))),
    ],
)
def test_search_is_for_whole_words_and_phrases_in_any_spelling(query, expected):
    texts = ["I don't want a carbon tax", "Don’t take my car's fuel", "dont"]
    texts += ["Déjà l'impôt: carbon-tax", "tax carbon, not the car", "Velázquez", "价格太贵了"]
    assert list(matches(folded(pd.Series(texts)), query).nonzero()[0]) == expected


def test_the_list_of_a_main_topic_agrees_with_its_percentage_on_every_side(study):
    view = render(study, "/responses?topic=6b")[0]
    table = sides(study, view.coding).query("topic == '6b'").set_index("side")
    for side in "support", "oppose", "neither":
        count = len(listed(study, f"/responses?topic=6b&main=yes&side={side}"))
        assert count == round(table["main"][side] * table["base"][side]) > 0


@pytest.mark.parametrize("address", ["/responses?q=the", "/words?word=the"])
def test_a_list_is_paged_split_by_side_and_downloaded_whole(study, address):
    view = render(study, address)[0]
    request = render(study, view.link("responses", address=address))[0]
    table = pd.read_csv(io.BytesIO(answers_csv(request)))
    assert list(table["row"] - 1) == listed(study, address)
    assert len(table) == study.rows["text"].str.contains(r"(?i)\bthe\b").sum() > 50
    last = text_of(study, f"{address}&offset=9999")
    assert f"to {len(table)} of {len(table)}" in last
    assert f"Opponents {(table['stance'] == 'oppose').sum()} " in last


def test_words_finds_a_phrase_and_says_why_a_word_is_not_counted(study):
    assert listed(study, "/words?word=carbon tax") == [2]
    assert "it is a function word" in text_of(study, "/words?word=us")
    assert sorted(listed(study, "/words?word=Fume")) == listed(study, "/responses?q=fumes") != []
    assert "Nobody wrote this" in text_of(study, "/words?word=zymurgy")


def test_more_like_this_and_the_topic_of_each_passage(study):
    alike = listed(study, "/responses?like=2&near=loose")
    assert alike[0] == 1
    assert study.rows["text"][alike[:5]].str.contains("air|fumes|asthma").all()
    card = text_of(study, "/responses?item=1").partition("passage by passage")[2]
    topics = study.topics(6).set_index("topic")["top_words"]
    code = [word for word in card.partition("Dirty air")[0].split() if word in topics.index][-1]
    assert "air" in topics[code]


def test_a_read_only_page_neither_shows_nor_finds_an_id_or_a_name(study):
    rows = controls(study, "/responses", "AgGrid", read_only=True)[0].rowData
    assert [row["id"] for row in rows[:2]] == ["1", "2"]
    assert "withheld" in rows[1]["answer"]
    for query in "q=roe", "q=R0002":
        assert listed(study, f"/responses?{query}") == [1]
        assert listed(study, f"/responses?{query}", read_only=True) == []
    assert 1 not in listed(study, "/responses?like=1&near=loose", read_only=True)
