import pytest

from precompute import Settings, UserError, prepare, read_table
from precompute.settings import Cleaning
from precompute.text import translation
from precompute.text.corpus import as_written, count_words
from precompute.text.languages import assign_languages, detect_languages
from precompute.text.non_answers import find_non_answers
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


def test_non_answers_can_be_added_and_put_back():
    texts = ["Don't know.", "N/A", "None", "keine Ahnung", "?", "No way to pay", "whatever"]
    assert find_non_answers(texts, Cleaning()) == set(texts[:5])
    edited = find_non_answers(texts, Cleaning(keep_answer="none", non_answer="Whatever!"))
    assert edited == {*texts[:5], "whatever"} - {"None"}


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
    study = fit(bilingual(), k=4)
    assert study.manifest.languages == ["en", "fr"]
    assert not {"les", "pour", "the"} & set(study.corpus.words)
    marked = study.topics(4).query("language == 'French'")
    assert len(marked) == 1
    assert marked["name"].iloc[0].startswith("In French: ")


def test_translation_gives_english_words_and_leaves_the_answers_as_written():
    pytest.importorskip("transformers", reason="needs the extra `translate`")
    settings = Settings(**QUICK, translate=True, translation_model="google/flan-t5-small")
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
