"""Our engine beside topica: the same counts, design and threads, with the start included.

python -m benchmarks.engine speed|heldout [PART OF A WORKLOAD'S NAME]
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import topica
from scipy.stats import sem
from threadpoolctl import threadpool_limits

import precompute
from benchmarks import common
from benchmarks.common import timed
from precompute.models.documents import Documents
from precompute.models.heldout import heldout_score, hide_words
from precompute.models.stm import engine
from precompute.models.stm.spectral import Start
from precompute.settings import Settings

SWEEP = range(2, 25)
SMALL_SURVEYS = {
    "wealth tax": (common.GERMANY_FILE, common.GERMANY),
    "immigration": (common.IMMIGRATION_FILE, common.IMMIGRATION),
    "research ethics": (common.ETHICS_FILE, common.ETHICS),
}


def load(file, options):
    settings = Settings.checked(**options | {"read": "words"})
    prepared = precompute.prepare(precompute.read_table(file), settings)
    return prepared.counts, prepared.design.matrix[prepared.kept]


def ours(counts, design, ks, steps, threads):
    """Exactly `steps`, or else the stopping rule. Threads are used as `fit` uses them."""
    settings = Settings(max_steps=steps, tolerance=0) if steps else Settings()
    documents, start = Documents(counts), Start(settings.anchor_floor)
    inner = max(1, threads // len(ks))
    with ThreadPoolExecutor(threads) as pool:
        return list(
            pool.map(lambda k: engine.fit(documents, design, k, start, settings, inner), ks)
        )


def corpus_of(counts):
    rows = (slice(*ends) for ends in zip(counts.indptr, counts.indptr[1:], strict=False))
    words = (np.repeat(counts.indices[row], counts.data[row].astype(int)) for row in rows)
    return topica.Corpus.from_documents([[f"w{word}" for word in document] for document in words])


def theirs(corpus, design, ks, steps, threads):
    options = {"iters": steps, "convergence_tol": 0} if steps else {}
    models = [topica.STM(k, sigma_shrink=0.6) for k in ks]
    for model in models:
        model.fit(corpus, prevalence=design[:, 1:], num_threads=threads, progress=False, **options)
    return models


def compare(name, data, ks, steps, repeats):
    corpus, seconds = corpus_of(data[0]), {}
    for threads in 1, 2:
        own, fits = min(
            (timed(ours, *data, ks, steps, threads) for _ in range(max(repeats, 2))),
            key=lambda run: run[0],
        )
        other, models = min(
            (timed(theirs, corpus, data[1], ks, steps, threads) for _ in range(repeats)),
            key=lambda run: run[0],
        )
        taken = sum(fit.steps for fit in fits), sum(len(model.bound_history) for model in models)
        seconds[threads] = own
        print(
            f"{name:32} {threads} threads: ours {own:6.3f} s, topica {other:7.2f} s, "
            f"{other / own:4.1f}x; steps {taken}",
            flush=True,
        )
    print(f"{name:32} two threads give us {seconds[1] / seconds[2]:.2f}x")


def workloads(wanted):
    """Each one's name, data, Ks, steps, timed repeats, and splits: more where they are noisier."""
    carbon, bailey = (common.CARBON_FILE, common.CARBON_WORDS), (common.BAILEY_FILE, common.BAILEY)
    every = [
        *((f"carbon tax, K={k}, 50 steps", carbon, [k], 50, 3, 30) for k in (7, 20)),
        ("carbon tax, K=2..24, own rule", carbon, SWEEP, None, 1, 6),
        *(
            (f"{name}, K={k}, 50 steps", survey, [k], 50, 3, 100)
            for name, survey in SMALL_SURVEYS.items()
            for k in (7, 20)
        ),
        *((f"Old Bailey, K={k}, 10 steps", bailey, [k], 10, 1, 3) for k in (20, 100)),
    ]
    for name, survey, *rest in every:
        if wanted in name:
            data = load(*survey)
            ours(*data, [2], 1, 1)  # compiles, or loads what was compiled
            yield name, data, *rest


def speed(wanted=""):
    for *work, repeats, _ in workloads(wanted):
        compare(*work, repeats)


def gap(name, data, ks, steps, splits):
    (counts, design), scores = data, []
    for seed in range(splits):
        split = hide_words(counts, np.random.default_rng(seed))
        own = [
            heldout_score(fit.mixtures, fit.beta, split.hidden)
            for fit in ours(split.training, design, ks, steps, 2)
        ]
        corpus, other = corpus_of(split.training), []
        for model in theirs(corpus, design, ks, steps, 2):
            beta = np.zeros((model.num_topics, counts.shape[1]))
            beta[:, [int(word[1:]) for word in corpus.vocabulary]] = model.topic_word
            other.append(heldout_score(model.doc_topic, beta, split.hidden))
        scores.append([np.mean(own), np.mean(other)])
    own, other = np.transpose(scores)
    print(
        f"{name:32} held-out, {splits} splits: ours {own.mean():.4f}, topica {other.mean():.4f}, "
        f"gap {np.mean(own - other):+.4f} (standard error {sem(own - other):.4f})",
        flush=True,
    )


def heldout(wanted=""):
    for *work, _, splits in workloads(wanted):
        gap(*work, splits)


if __name__ == "__main__":
    threadpool_limits(1)  # for NumPy, as in a study; topica has its own threads
    {"speed": speed, "heldout": heldout}[sys.argv[1]](*sys.argv[2:])
