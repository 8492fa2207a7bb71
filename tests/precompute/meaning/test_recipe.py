"""Passages, axes, tokens and starts, on made-up vectors."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from precompute.meaning import graph, passages
from precompute.meaning.encoder import WIDTH
from precompute.meaning.start import WardStart
from precompute.meaning.tokens import PASSAGE_WEIGHT, Quantiser
from precompute.meaning.vectors import as_bytes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Too dear. It won't work!", ["Too dear", "It won't work!"]),
        ("taxes//the war//no", ["taxes", "the war", "no"]),
        ("jobs / health\nschools; roads", ["jobs", "health", "schools", "roads"]),
        ("The U.S. pays $1.50 a litre", ["The U.S. pays $1.50 a litre"]),
        ("9/11 and/or https://a.example/b", ["9/11 and/or https://a.example/b"]),
        ("太贵了。没有用！", ["太贵了", "没有用"]),
        (" ... ", []),
    ],
)
def test_answers_are_cut_where_a_reason_ends(text, expected):
    assert passages.cut([text])["text"].tolist() == expected


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["tax", "贵" * 90, " ", ". ", ",", "//", "\n", "7", "?", "é"])),
    st.integers(1, 30),
)
def test_passages_are_short_in_order_and_lose_no_letter(pieces, repeats):
    text = "".join(pieces) * repeats
    spans = passages.spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(0 < end - start <= 1.5 * passages.LONGEST for start, end in spans)
    kept = "".join(text[start:end] for start, end in spans)
    assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)]


def planted(count=600, reasons=5, language_gap=0.0):
    """Vectors around each reason's own, each one's reason, and each one's language."""
    rng = np.random.default_rng(0)
    reason, language = rng.integers(reasons, size=count), rng.choice(["en", "fr"], count)
    vectors = rng.normal(size=(reasons, WIDTH))[reason] + 1.5 * rng.normal(size=(count, WIDTH))
    vectors += language_gap * np.outer(language == "fr", rng.normal(size=WIDTH))
    return as_bytes(vectors), reason, language


def tokens_of(vectors, languages):
    return Quantiser.learn(vectors, languages, np.random.default_rng(0)).tokens(vectors)


def test_a_language_that_outweighs_the_reasons_does_not_hide_them():
    vectors, reason, language = planted(language_gap=2)
    told = WardStart(tokens_of(vectors, language), 0).clusters(5)
    assert adjusted_rand_score(reason, told) > 0.95
    untold = WardStart(tokens_of(vectors, np.full(len(vectors), "en")), 0).clusters(5)
    assert adjusted_rand_score(reason, untold) < 0.9


@pytest.mark.parametrize("count", [1, 2, 11, 200])
def test_every_passage_weighs_the_same_whatever_is_beside_it(count):
    vectors, _, language = planted(count)
    quantiser = Quantiser.learn(vectors, language, np.random.default_rng(0))
    tokens = quantiser.tokens(vectors)
    np.testing.assert_allclose(tokens.sum(axis=1), PASSAGE_WEIGHT)
    assert (quantiser.tokens(vectors[-1:]) != tokens[[-1]]).nnz == 0


def test_the_starts_nest_and_a_varied_one_leaves_the_standard_one_alone():
    vectors, _, language = planted()
    start = WardStart(csr_array(tokens_of(vectors, language)), 0)
    levels = [start.clusters(k) for k in range(2, 12)]
    for k, (coarse, fine) in enumerate(pairwise(levels), 3):
        assert len(set(zip(coarse, fine, strict=True))) == len(set(fine)) == k
    assert not np.array_equal(start.varied(np.random.default_rng(1)).clusters(11), levels[-1])
    assert np.array_equal(start.clusters(11), levels[-1])
    np.testing.assert_allclose(start.topics(7).sum(axis=1), 1, rtol=1e-5)


def test_no_sum_of_two_products_overflows_16_bits():
    """AVX2 without VNNI adds pairs of byte products in 16 bits, and would saturate."""
    weights = np.random.default_rng(0).standard_t(2, (32, 32)).astype("f")
    layers = graph.Graph({"layer.weight": weights})
    layers.product(layers.quantised("x"), "layer")
    stored = map(graph.numpy_helper.to_array, layers.constants)
    whole = next(array for array in stored if array.dtype == np.int8).astype(int)
    assert 2 * 255 * np.abs(whole).max() < 2**15
