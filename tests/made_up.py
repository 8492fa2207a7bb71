"""Made-up surveys and counts with known structure."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from precompute.examples import demo

SIDES = {"stance": "side", "support": "for", "oppose": "against"}
QUICK = {
    "text": "why",
    "read": "words",
    "id": "id",
    **SIDES,
    "k": "2-3",
    "splits": 0,
    "shuffles": 0,
}
QUICK_FLAGS = [word for name, value in QUICK.items() for word in (f"--{name}", str(value))]
MARKUP = "<img src=//x.invalid/a onerror=alert(1)><a href='//x.invalid'>x</a> %{y} </script>"


def small_survey(size=240, seed=1):
    survey = demo.demo_survey(size, seed).rename(columns={demo.QUESTION: "why", "Area": "area"})
    sides = dict.fromkeys(demo.OPTIONS["support"], "for") | dict.fromkeys(
        demo.OPTIONS["oppose"], "against"
    )
    survey["side"] = survey["View"].map(sides).fillna("unsure")
    survey["age"] = np.random.default_rng(seed).integers(18, 80, size)
    return survey[["id", "why", "side", "area", "age", "Date", "Theme"]].copy()


def planted_counts(documents=400, topics=4, words=60, length=12, seed=0):
    """Counts, a design whose second column favours topic 0, and the topics' own words."""
    rng = np.random.default_rng(seed)
    beta = np.kron(np.eye(topics), np.ones(words // topics)) * rng.uniform(0.5, 1.5, words) + 0.002
    beta /= beta.sum(axis=1, keepdims=True)
    design = np.c_[np.ones(documents), rng.integers(2, size=documents)]
    eta = 1.5 * rng.normal(size=(documents, topics)) + 2 * np.outer(design[:, 1], np.eye(topics)[0])
    counts = rng.multinomial(2 + rng.poisson(length, documents), softmax(eta, axis=1) @ beta)
    return csr_array(counts.astype(float)), design, beta
