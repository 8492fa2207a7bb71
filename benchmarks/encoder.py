"""The speed of reading by meaning, and its memory.

python -m benchmarks.encoder speed --peers PYTHON    the encoder beside sentence-transformers
python -m benchmarks.encoder tree --peers PYTHON     a file to 23 models, beside BERTopic's one
python -m benchmarks.encoder large [--answers N]     memory, and carrying on after a kill

PYTHON is the interpreter of the environment that peers.py describes.
"""

import argparse
import sqlite3
import subprocess
import time
from contextlib import closing

import numpy as np
import pandas as pd

from benchmarks import common, peers
from benchmarks.common import timed
from benchmarks.study import fit_with_tree_time
from precompute.meaning import encoder, model
from precompute.meaning.passages import as_encoded, cut
from precompute.meaning.points import unit
from precompute.meaning.vectors import as_bytes


def carbon_answers():
    return pd.read_csv(common.CARBON_FILE, sep="\t")["res"].dropna().tolist()


def speed(options):
    """On the carbon tax survey's distinct passages. The cosine is of the bytes that we keep."""
    passages = list(dict.fromkeys(map(as_encoded, cut(carbon_answers())["text"])))
    passages = passages[: options.passages]
    encoder.load().encode(passages[:64])
    own, vectors = min(
        (timed(encoder.load().encode, passages, options.threads) for _ in range(3)),
        key=lambda run: run[0],
    )
    reference, other = peers.call(options.peers, peers.encoded, passages, options.threads)
    cosines = (unit(as_bytes(vectors)) * reference).sum(axis=1)
    print(
        f"{len(passages):,} passages, {options.threads} threads: ours {own:.1f} s, "
        f"sentence-transformers {other:.1f} s, {other / own:.1f}x; "
        f"mean cosine {cosines.mean():.4f}, least {cosines.min():.4f}"
    )


def tree(options):
    """Each starts a new interpreter, with the model on disk and no vector cached."""
    with common.scratch() as folder:
        quick = common.CARBON | {"read": "meaning", "splits": 0, "shuffles": 0}
        own = fit_with_tree_time(quick, folder / "study")[0]
    other, topics = timed(peers.call, options.peers, peers.one_model, carbon_answers())
    print(f"ours, K=2..24: {own:.1f} s; BERTopic, one model of {topics} topics: {other:.1f} s")


def large(options):
    """Each answer is the first half of one real answer and the second half of another."""
    real, rng = [answer.split() for answer in carbon_answers()], np.random.default_rng(0)
    pairs = ((real[i], real[j]) for i, j in rng.integers(len(real), size=(options.answers, 2)))
    answers = [" ".join(a[: len(a) // 2] + b[len(b) // 2 :]) for a, b in pairs]
    with common.scratch() as folder:
        pd.DataFrame({"why": answers}).to_csv(folder / "answers.csv", index_label="id")
        chosen = {"text": "why", "read": "meaning", "splits": 0, "out": folder / "study"}
        command = ["fit", str(folder / "answers.csv"), *common.flags(chosen)]
        with subprocess.Popen([*common.APP, *command], stderr=subprocess.PIPE, text=True) as first:
            lines = (line for line in first.stderr if "Reading the answers" in line)
            told = next(line for line in lines if int(line.split("%")[0]) >= 50)
            first.kill()
        killed = time.time()
        before = _cached_by(killed, folder)
        seconds, megabytes = common.measured(*command)
        again, every = before - _cached_by(killed, folder), _cached_by(time.time(), folder)
    print(
        f"{len(answers):,} answers, K=2..24: killed at {told.strip()!r}, with {before:,} of "
        f"{every:,} passages encoded. The second run encoded {again} of those again, and took "
        f"{seconds:.0f} s and {megabytes:.0f} MB."
    )


def _cached_by(moment, folder):
    """How many of the cache's vectors were last written before this moment."""
    with closing(sqlite3.connect(folder / "vectors" / "cache.db")) as cache:
        query = "SELECT count(*) FROM Cache WHERE store_time < ?"
        return cache.execute(query, [moment]).fetchone()[0]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, tree, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--passages", type=int, default=2000)
    parser.add_argument("--answers", type=int, default=100_000)
    arguments = parser.parse_args()
    if arguments.part != "large" and not arguments.peers:
        parser.error(f"{arguments.part} needs --peers")
    model.install()
    parts[arguments.part](arguments)
