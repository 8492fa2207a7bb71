"""How many topics keep their name when a survey's file changes, and what an update costs.

Each study is fitted to part of a survey, every topic is named, and the whole file is then put in.
For comparison the topics are also found afresh. Reading is by meaning unless `--words` is given.
"""

import argparse
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import precompute
from benchmarks import common
from precompute.edits.topics import unmatched

SURVEYS = {
    "carbon": (common.CARBON_FILE, common.CARBON),
    "germany": (common.GERMANY_FILE, common.GERMANY),
    "ethics": (common.ETHICS_FILE, common.ETHICS),
}
ADDED = {"1% more rows": 0.01, "a third more": 1 / 3, "twice the rows": 1}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("survey", choices=SURVEYS)
    parser.add_argument("--words", action="store_true")
    parser.add_argument("--jobs", type=int)
    chosen = parser.parse_args()
    file, options = SURVEYS[chosen.survey]
    whole = precompute.read_table(file).cells
    options = options | {"k": "5,10,20", "splits": 0, "shuffles": 0, "jobs": chosen.jobs}
    options["read"] = "words" if chosen.words else "meaning"
    lots = np.random.default_rng(0).random(len(whole))
    with TemporaryDirectory() as scratch:
        for change, added in ADDED.items():
            study = precompute.fit(whole[lots < 1 / (1 + added)], Path(scratch, change), **options)
            for code in study.topics()["topic"]:
                precompute.label_topic(study, code, f"Topic {code}")
            for afresh in False, True:
                copy = shutil.copytree(study.folder, Path(scratch, f"{change} {afresh}"))
                start = time.process_time()
                updated = precompute.update(copy, whole, afresh=afresh, jobs=chosen.jobs)
                seconds, names = time.process_time() - start, len(updated.notes.topics)
                print(
                    f"{change}, {'afresh' if afresh else 'continued'}: "
                    f"{names - len(unmatched(updated))} of {names} names kept; the same main topic "
                    f"for {same_topic(study, updated, lots < 1 / (1 + added)):.0%} of the earlier "
                    f"answers; {seconds:.1f} s of CPU"
                )


def same_topic(before, after, earlier_rows):
    """How many of the answers in both fits have a main topic of the same name, over all K."""
    agreeing = []
    for k in before.ks:
        old, new = main_topics(before, k), main_topics(after, k)
        old.index = np.flatnonzero(earlier_rows)[old.index]
        both = old.index.intersection(new.index)
        agreeing.append((old[both] == new[both]).mean())
    return np.mean(agreeing)


def main_topics(study, k):
    model, names = study.model(k), study.topics(k).set_index("index")["name"]
    return names[model.shares.argmax(axis=1)].set_axis(model.rows)


if __name__ == "__main__":
    main()
