"""The tools that reading by meaning is measured against. The other benchmarks run this file.

It imports nothing of ours, because it runs in an environment of its own: BERTopic brings PyTorch,
and holds back libraries that we share with it.

    python -m venv peers && peers/bin/pip install bertopic==0.17.4 topica==0.62.0
"""

import pickle
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def call(python, function, *arguments):
    """What `function`, one of those below, returns when the interpreter `python` runs it."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "call"
        file.write_bytes(pickle.dumps((function.__name__, arguments)))
        subprocess.run([python, "-I", __file__, file], check=True)
        return pickle.loads(file.read_bytes())


@cache
def _transformer():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL, device="cpu")


def _topica(documents, k, seed):
    """Topic proportions under its STM without covariates, which it calls CTM."""
    import topica

    corpus = topica.Corpus.from_documents(documents)
    model = topica.CTM(k, sigma_shrink=0.6, seed=seed)
    model.fit(corpus, progress=False)
    shares = np.zeros((len(documents), k))
    shares[corpus.kept_indices] = model.doc_topic
    return shares


def _bertopic(texts, vectors, k, seed):
    """Each answer's one topic, in both forms. They share one UMAP, with BERTopic's settings."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from sklearn.cluster import KMeans
    from umap import UMAP

    class Reduced(BaseDimensionalityReduction):
        points = UMAP(
            n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=seed
        ).fit_transform(vectors)

        def transform(self, _):
            return self.points

    common = {"umap_model": Reduced(), "language": "multilingual"}
    by_density = BERTopic(nr_topics=k + 1, **common)  # it counts the outliers as a topic
    topics = by_density.fit_transform(texts, vectors)[0]
    if -1 in topics and max(topics) >= 0:
        topics = by_density.reduce_outliers(
            texts, topics, strategy="embeddings", embeddings=vectors
        )
    by_k_means = BERTopic(hdbscan_model=KMeans(k, n_init=10, random_state=seed), **common)
    return {
        "BERTopic, outliers assigned": np.eye(k + 1)[topics],
        "BERTopic with k-means": np.eye(k)[by_k_means.fit_transform(texts, vectors)[0]],
    }


def topic_shares(surveys, seeds):
    """For each survey's (texts, words of each text, K) and each seed, every tool's shares."""
    results = []
    for texts, documents, k in surveys:
        vectors = _transformer().encode(texts)
        results.append(
            [
                {"topica": _topica(documents, k, seed)} | _bertopic(texts, vectors, k, seed)
                for seed in seeds
            ]
        )
        print(f"peers: {len(results)} of {len(surveys)}", file=sys.stderr, flush=True)
    return results


def encoded(texts, threads):
    """sentence-transformers' unit vectors, and its best seconds over three sizes of batch."""
    import torch

    torch.set_num_threads(threads)
    model, seconds = _transformer(), []
    model.encode(texts[:64])
    for size in 16, 32, 128:
        start = time.perf_counter()
        vectors = model.encode(texts, batch_size=size, normalize_embeddings=True)
        seconds.append(time.perf_counter() - start)
    return vectors, min(seconds)


def one_model(texts):
    """BERTopic as its guide has it, from the texts to its number of topics."""
    from bertopic import BERTopic

    return len(set(BERTopic(language="multilingual").fit_transform(texts)[0]) - {-1})


if __name__ == "__main__":
    exchange = Path(sys.argv[1])
    name, given = pickle.loads(exchange.read_bytes())
    exchange.write_bytes(pickle.dumps(globals()[name](*given)))
