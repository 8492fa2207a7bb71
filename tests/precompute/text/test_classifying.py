import pytest

from precompute.text import classifying
from precompute.text.languages import _identifier

TEXTS = [
    *("the tax is too high for people who drive", "c'est trop cher pour les familles", "", "a"),
    *("die steuer trifft größere familien", "слишком дорого", "日本語です", "no no no no", "123"),
]


@pytest.mark.parametrize("among", [(), ("en", "fr", "de")])
def test_many_texts_get_the_languages_that_py3langid_gives_each(among, monkeypatch):
    monkeypatch.setattr(classifying, "TEXTS_AT_ONCE", 2)
    texts = [text[:length].encode() for text in TEXTS for length in (3, 8, 20, None)]
    identifier = _identifier(among)
    expected = [identifier.classify(text)[0] for text in texts]
    assert classifying.classify(identifier, texts) == expected
