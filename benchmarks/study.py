"""Whole commands, as a user runs them, each from an empty cache.

python -m benchmarks.study [carbon] [start] [commands]
"""

import json
import os
import subprocess
import sys
import time

import precompute
from benchmarks import common
from benchmarks.common import TIME_TO_DRAW, browsing, flags, measured, scratch, timed, visit


def fit_with_tree_time(file, options, folder):
    """Seconds until every level of the tree is readable, seconds in all, and peak megabytes."""
    manifest, tree = folder / "study.json", []

    def look(seconds):
        found = json.loads(manifest.read_bytes()) if not tree and manifest.exists() else None
        if found and found["ks"] == found["settings"]["k"]:
            tree.append(seconds)

    seconds, megabytes = measured("fit", file, *flags(options), "--out", folder, each_tick=look)
    return min([*tree, seconds]), seconds, megabytes


def carbon():
    for jobs in 2, 1:
        with scratch() as folder:
            found = fit_with_tree_time(
                common.CARBON_FILE, common.CARBON | {"jobs": jobs}, folder / "study"
            )
            print(
                "carbon tax, {} jobs: tree {:.1f} s, whole study {:.0f} s, {:.0f} MB".format(
                    jobs, *found
                )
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
                print(
                    f"{run} run: page {shown:.1f} s, tree "
                    f"{time.perf_counter() - page.started:.1f} s"
                )
                page.wait_for_selector(".banner", state="detached", timeout=0)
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
VIEWS = [
    *("/topics", "/topics?tab=correlations", "/topics?tab=compare", "/overview", "/map"),
    *("/map?tab=segments", "/effects", "/effects?by=age", "/effects?tab=crosstab"),
    *("/effects?tab=trends", "/effects?tab=axis", "/effects?tab=axis&model=wordfish", "/quality"),
    *("/quality?tab=labels", "/quality?tab=abundance", "/words", "/words?tab=senses"),
    *("/responses", "/responses?tab=score&answer=geld+stolen+bababax"),
]


def time_views(study, views):
    """Each view's first drawing after the server has started, with nothing remembered."""
    with browsing("serve", study) as (page, base):
        visit(page, f"{base}/story")
        page.wait_for_timeout(3000)
        times = {}
        for view in views:
            path, _, query = view[1:].partition("?")
            changes = {"page": path} | dict(pair.split("=") for pair in query.split("&") if pair)
            times[view] = page.evaluate(TIME_TO_DRAW, {"go": changes})
            assert not page.locator(".message.error").count(), view
    return times


def time_commands(study, file, k):
    """Each command that reads a study, and the same from Python."""

    def top_responses():
        return precompute.responses(precompute.Study(study), k, 0)

    folder = study.parent
    found = {
        "export": measured("export", study, "--to", folder / "tables")[0],
        "workbook at one K": measured("export", study, "--k", k, "--to", folder / "t.xlsx")[0],
        "report": measured("report", study, "--to", folder / "report.html")[0],
        "score": measured("score", study, file, "--k", k, "--to", folder / "new.csv")[0],
        "Python: open and top responses": timed(top_responses)[0],
    }
    return ", ".join(f"{what} {seconds:.2f} s" for what, seconds in found.items())


def commands():
    for name, (file, options) in CORPORA.items():
        with scratch() as folder:
            study = folder / "study"
            seconds = measured("fit", file, *flags(options), "--out", study)[0]
            print(
                f"{name}: fit {seconds:.1f} s,", time_commands(study, file, int(options["k"][-2:]))
            )
            opened = time_views(study, VIEWS)
            print(", ".join(f"{view} {ms:.0f}" for view, ms in opened.items()), flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["carbon", "start", "commands"]:
        {"carbon": carbon, "start": start, "commands": commands}[part]()
