"""Milliseconds from a K change or a topic click to the frame that shows it, in Chromium.

python -m benchmarks.clicks STUDY [ADDRESS ...]
"""

import sys
import time
from statistics import median

from benchmarks.common import TIME_TO_DRAW, browsing, scratch, visit

VIEWS = [
    *("/topics", "/topics?tab=reasons", "/topics?tab=compare", "/topics?tab=correlations"),
    *("/overview", "/map", "/map?tab=density", "/map?tab=plane", "/map?tab=prediction"),
    *("/map?tab=segments", "/ideology", "/quality", "/quality?tab=abundance", "/words"),
    *("/words?tab=senses", "/effects", "/responses"),
]
LEVELS = 9, 20, 2, 14, 22, 6, 17, 1, 11  # places on the slider, each new to the server


def report(what, times):
    print(f"{what:45} median {median(times):4.0f}   slowest {max(times):4.0f}", flush=True)


def main(study, *views):
    with scratch(), browsing("serve", study) as (page, base):
        page.goto(base)
        page.wait_for_selector(".tree .selected")
        print(f"serve to a drawn tree: {time.perf_counter() - page.started:.1f} s")
        early = page.evaluate(TIME_TO_DRAW, {"go": {"page": "map"}})
        print(f"the Map, opened at once: {early:.0f} ms")
        visit(page, base)
        report(
            "topic click", [page.evaluate(TIME_TO_DRAW, {"node": 37 * i + 25}) for i in range(15)]
        )
        for view in views or VIEWS:
            visit(page, base + view)
            report(f"K change on {view}", [page.evaluate(TIME_TO_DRAW, {"k": k}) for k in LEVELS])
        visit(page, base + "/responses")
        report(
            "search", [page.evaluate(TIME_TO_DRAW, {"go": {"q": q}}) for q in ("tax", "the", "a b")]
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
