import numpy as np
import pandas as pd
import pytest

from precompute import Settings, UserError, prepare, read_table
from precompute.accounting import account
from precompute.settings import Cleaning
from precompute.text import translation
from precompute.text.corpus import as_written, count_words, lengths
from precompute.text.known_words import count_known_words
from precompute.text.languages import NAMES, assign_languages, detect_languages
from precompute.text.non_answers import stock_phrases, with_edits
from precompute.text.spelling import misspellings
from tests.made_up import QUICK, small_survey

SENTENCES = {
    "en": ("The taxes would not help any of the families", "families help not taxes"),
    "fr": ("Ce n'est pas l'argent qui aide les familles", "aide argent familles pas"),
    "es": ("El impuesto no ayuda a las familias", "ayuda familias impuesto no"),
    "de": ("Die Steuer würde den Familien nicht helfen", "familien helfen nicht steuer"),
    "it": ("La tassa non aiuta le famiglie dell'isola", "aiuta famiglie isola non tassa"),
    "pt": ("O imposto não ajuda as famílias", "ajuda famílias imposto não"),
    "nl": ("De belasting zou de gezinnen niet helpen", "belasting gezinnen helpen niet"),
}


def words(text, code="en", **edits):
    corpus = count_words([text], [code], Cleaning(**edits))
    return dict(zip(corpus.words, corpus.counts.toarray()[0], strict=True))


@pytest.mark.parametrize("code", SENTENCES)
def test_function_words_go_and_negations_stay(code):
    text, expected = SENTENCES[code]
    assert set(words(text, code)) == set(expected.split())
    assert detect_languages([text]) == [code]


def test_forms_of_a_word_count_together_under_the_commonest():
    assert words("Already taxed, taxes, TAXES. Don’t, isn't; it's CO2") == {
        "already": 1,
        "taxes": 3,
        "not": 2,
        "co2": 1,
    }


def test_letters_of_every_script_survive_and_addresses_do_not():
    assert set(words("éducation цена 价格 太贵 EU me@example.org https://example.org/page")) == {
        "éducation",
        "цена",
        "价格",
        "太贵",
        "eu",
    }


def test_an_unspaced_script_is_refused_by_name():
    with pytest.raises(UserError, match="Chinese or Japanese"):
        prepare(
            read_table(small_survey().assign(why="这个价格对普通家庭来说太贵了")), Settings(**QUICK)
        )


def test_edits_drop_merge_and_join():
    edits = {"drop_word": "taxing", "merge_word": "polution=pollution", "phrase": "cost of living"}
    found = words("Taxes, polution and pollution raise costs of living, and the cost", **edits)
    assert found == {"pollution": 2, "raise": 1, "cost of living": 1, "cost": 1}


def test_a_misspelling_is_offered_from_the_surveys_own_words_and_not_applied():
    texts = ["pollution is no solution"] * 5 + ["polution"]
    corpus = count_words(texts, ["en"] * 6, Cleaning())
    assert "polution" in corpus.words
    assert misspellings(corpus, ["en"]).to_numpy().tolist() == [["polution", "pollution", 1]]


def test_precleaned_stems_are_only_split_and_shown_as_written():
    corpus = count_words(["alreadi the govern ga"], ["en"], Cleaning(), precleaned=True)
    shown = as_written(corpus, ["Already the government taxes gas"], "en")
    assert list(shown.words) == ["already", "gas", "government", "the"]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "can‘t, won`t, don´t", {"not"}),
        ("en", "I am against it, without it", {"against", "without"}),
        ("en", "I’m for it, for them", {"for"}),
        ("en", "The US and the WHO, who told us", {"US", "WHO", "told"}),
        ("en", "the U.S. and the us", {"US"}),
        ("en", "WHO TOLD US", {"told"}),
        ("en", "5G, 9/11, G7, 401k, H1B, 2030, 1.5", {"5g", "9/11", "g7", "401k", "h1b"}),
        ("en", "H-1B, 401(k), 20cents, covid19", {"h1b", "401k", "cents", "covid"}),
        ("en", "a <b>tax</b> haven", {"tax", "haven"}),
        ("fr", "je n'ai plus les avions en été", {"plus", "avions", "été"}),
        ("de", "ich bin dafür und nicht dagegen", {"dafür", "nicht", "dagegen"}),
        ("es", "el Estado sin sentido", {"estado", "sin", "sentido"}),
        ("ru", "так нельзя", {"нельзя"}),
        ("tr", "İklim, iklim, İKLİM ve ISI", {"iklim", "ısı"}),
    ],
)
def test_content_negations_and_sides_are_counted(code, text, expected):
    assert set(words(text, code)) == expected


AGAINST_WITHOUT = {
    "en": "against without",
    "fr": "contre sans",
    "es": "contra sin",
    "de": "gegen ohne",
    "it": "contro senza",
    "pt": "contra sem",
    "nl": "tegen zonder",
    "da": "mod uden",
    "no": "mot uten",
    "sv": "mot utan",
    "ru": "против без",
    "tr": "karşı olmadan",
}


@pytest.mark.parametrize("code", NAMES)
def test_no_language_drops_against_or_without(code):
    assert set(words(AGAINST_WITHOUT[code], code)) == set(AGAINST_WITHOUT[code].split())


def test_any_dropped_word_can_be_put_back():
    text = "We should have plan B by 2030"
    assert set(words(text)) == {"plan"}
    assert set(words(text, keep_word=["Should", "b,2030"])) == {"should", "plan", "b", "2030"}


@pytest.mark.parametrize(
    ("exported", "typed"),
    [
        ('<p><span style="font-family: Calibri;">Too dear.&nbsp;</span></p><p>No', "Too dear.\nNo"),
        ("gas &amp; oil, don&#39;t", "gas & oil, don't"),
        ("one_x000D_\ntwo<br>three", "one\ntwo\nthree"),
        ("I can?t pay. Why?So?", "I can't pay. Why?So?"),
        ("donâ€™t, trÃ¨s", "don’t, très"),
        *((same, same) for same in ["<b>x</b> if a < b", "R&D", "déjà “vu”", "价格，太贵"]),
    ],
)
def test_an_answer_is_counted_and_quoted_as_it_was_typed(exported, typed):
    table = read_table(pd.DataFrame({"why": [exported] * 2}))
    accounted = account(table, Settings(text="why", language="en"))
    assert accounted.rows["text"][0] == typed
    assert set(accounted.corpus.words) == set(words(typed))


def test_another_tools_compounds_and_stems_get_their_own_counts():
    stems = np.array(["carbon", "carbon_tax", "ga", "low", "low-incom", "tax"], object)
    texts = ["carbon_tax low-incom ga", "Carbon taxes, on Low-income gas!", "low tax on carbon"]
    counts = count_known_words(texts, stems, "en").toarray()
    assert counts.tolist() == [[0, 1, 1, 0, 1, 0]] * 2 + [[1, 0, 0, 1, 0, 1]]


def test_translation_goes_sentence_by_sentence():
    text = "C'est cher. M. Roy le dit ! Pourquoi payer ?\nJe refuse."
    assert translation._pieces(text) == [
        *("C'est cher.", "M. Roy le dit !", "Pourquoi payer ?", "Je refuse.")
    ]


def test_an_inflected_word_is_no_misspelling():
    texts = ["el planeta y el impuesto"] * 6 + ["se plantea un impuesto"]
    corpus = count_words(texts, ["es"] * 7, Cleaning())
    assert misspellings(corpus, ["es"]).empty


def test_by_meaning_no_answer_is_left_out_for_its_words():
    texts = ["这个价格对普通家庭来说太贵了"] * 2 + ["zymurgy", "it is what it is"]
    accounted = account(
        read_table(pd.DataFrame({"why": texts})), Settings(text="why", read="meaning")
    )
    assert accounted.kept.all()
    assert lengths(accounted.counts)[0] > 1


def test_non_answers_can_be_added_and_put_back():
    texts = ["Don't know.", "N/A", "None", "keine Ahnung", "?", "No way to pay", "9/11", "whatever"]
    column = pd.Series(texts)
    stock = stock_phrases(column)
    assert list(column[stock]) == texts[:5]
    edited = with_edits(stock, column, Cleaning(keep_answer="none", non_answer="Whatever!"))
    assert set(column[edited]) == {*texts[:5], "whatever"} - {"None"}
    other = pd.Series(["Всё равно!", "дорого", "Don’t mind", "ça m'est égal."])
    added = Cleaning(non_answer=["всё равно", "dont mind", "Ça m'est égal"])
    assert list(with_edits(stock_phrases(other), other, added)) == [True, False, True, True]


FRENCH = [
    "Les impôts sont déjà trop élevés pour les familles de la région",
    "Les familles de la région paient déjà beaucoup trop pour le carburant",
    "Le carburant et les impôts coûtent vraiment trop cher pour les familles",
]


def bilingual():
    survey = small_survey()
    survey.loc[:59, "why"] = [
        f"{FRENCH[i % 3]}, {FRENCH[i // 3 % 3].lower()}{'!' * (i // 9)}" for i in range(60)
    ]
    return survey


def test_each_answer_is_cleaned_in_its_own_language_and_a_language_topic_is_marked(fit):
    assert assign_languages(["my car is old", FRENCH[0]], ["en", "fr"]) == ["en", "fr"]
    study = fit(bilingual(), k=4, keep_copies=True)
    assert study.manifest.languages == ["en", "fr"]
    assert not {"les", "pour", "the"} & set(study.corpus.words)
    marked = study.topics(4).query("language == 'French'")
    assert len(marked) == 1
    assert marked["name"].iloc[0].startswith("In French: ")


def test_translation_gives_english_words_and_leaves_the_answers_as_written():
    pytest.importorskip("transformers", reason="needs the extra `translate`")
    settings = Settings(
        **QUICK, translate=True, translation_model="google/flan-t5-small", keep_copies=True
    )
    found = prepare(read_table(bilingual()), settings)
    from_french = set(found.corpus.words[found.corpus.counts[:60].sum(axis=0) > 0])
    assert "families" in from_french
    assert "familles" not in from_french
    assert found.rows["text"][0].startswith(FRENCH[0])


def test_translation_without_its_extra_says_so(monkeypatch, empty_cache):
    monkeypatch.setattr(translation, "can_translate", lambda: False)
    assert translation.default_model("fr") == "Helsinki-NLP/opus-mt-fr-en"
    with pytest.raises(UserError, match="needs the extra `translate`"):
        prepare(read_table(bilingual()), Settings(**QUICK, translate=True))


def test_of_two_precleaned_stems_of_one_word_the_rarer_shows_in_another_form():
    corpus = count_words(["mak make", "mak"], ["en"] * 2, Cleaning(), precleaned=True)
    assert list(corpus.stems) == ["mak", "make"]
    assert list(as_written(corpus, ["make make making"], "en").words) == ["make", "making"]
