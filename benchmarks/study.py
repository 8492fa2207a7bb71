"""Whole commands, as a user runs them, each from an empty cache.

python -m benchmarks.study [carbon] [start] [commands] [words|meaning]

`carbon` times the default carbon tax study beside topica's one sweep of the same K.
"""

import json
import os
import subprocess
import time
from functools import cache

import precompute
from benchmarks import common, engine
from benchmarks.calibration import CARBON, run_chosen
from benchmarks.common import browsing, flags, measured, scratch, timed


def fit_with_tree_time(options, folder, file=common.CARBON_FILE):
    """Seconds until every level of the tree is readable, seconds in all, and peak megabytes."""
    path, tree = folder / "study.json", []

    def look(seconds):
        manifest = json.loads(path.read_bytes()) if not tree and path.exists() else None
        if manifest and manifest["ks"] == manifest["settings"]["k"]:
            tree.append(seconds)

    command = "fit", file, *flags(options), "--out", folder
    seconds, megabytes = measured(*command, each_tick=look)
    return min([*tree, seconds]), seconds, megabytes


@cache
def topica_seconds(threads):
    counts, design = engine.load(common.CARBON_FILE, common.CARBON_WORDS)
    return timed(engine.theirs, engine.corpus_of(counts), design, engine.SWEEP, None, threads)[0]


def carbon(read):
    options = CARBON[read]
    for jobs in 2, 1:
        with scratch() as folder:
            tree, whole, megabytes = fit_with_tree_time(options | {"jobs": jobs}, folder / "study")
        print(
            f"carbon tax by {read}, {jobs} jobs: tree {tree:.1f} s, whole study "
            f"{whole:.0f} s, {megabytes:.0f} MB; topica's sweep {topica_seconds(jobs):.0f} s, so "
            f"{whole / topica_seconds(jobs):.1f} times that",
            flush=True,
        )


def start():
    runs = (
        timed(subprocess.run, [*common.APP, "--help"], capture_output=True)[0] for _ in range(5)
    )
    print(f"--help: {min(runs):.2f} s")
    with scratch() as folder:
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "compiled")
        for run in "first", "second":
            with browsing() as (page, base):
                page.goto(base)
                page.wait_for_selector("#page[data-state]")
                shown = time.perf_counter() - page.started
                page.wait_for_selector(".tree", timeout=0)
                tree = time.perf_counter() - page.started
                print(f"{run} run: page {shown:.1f} s, tree {tree:.1f} s")
                page.wait_for_selector("#banner .banner", state="detached", timeout=0)
        del os.environ["NUMBA_CACHE_DIR"]


CORPORA = {
    "wealth tax": (
        common.GERMANY_FILE,
        common.GERMANY | {"k": "2-12", "label": ["topic1", "topic2"]},
    ),
    "Old Bailey": (
        common.BAILEY_FILE,
        common.BAILEY | {"k": "10,20", "splits": 1, "label": "label", "time": "year"},
    ),
}


def time_commands(study, file, k):
    """Each command that reads a study, and the same from Python."""

    def top_responses():
        return precompute.responses(precompute.Study(study), k, 0)

    folder = study.parent
    times = {
        "export": measured("export", study, "--to", folder / "tables")[0],
        "workbook at one K": measured("export", study, "--k", k, "--to", folder / "t.xlsx")[0],
        "report": measured("report", study, "--to", folder / "report.html")[0],
        "score": measured("score", study, file, "--k", k, "--to", folder / "new.csv")[0],
        "Python: open and top responses": timed(top_responses)[0],
    }
    return ", ".join(f"{what} {seconds:.2f} s" for what, seconds in times.items())


def commands():
    for name, (file, options) in CORPORA.items():
        with scratch() as folder:
            study = folder / "study"
            seconds = measured("fit", file, *flags(options), "--out", study)[0]
            print(
                f"{name}: fit {seconds:.1f} s,", time_commands(study, file, int(options["k"][-2:]))
            )


if __name__ == "__main__":
    run_chosen([start, commands], [carbon])
