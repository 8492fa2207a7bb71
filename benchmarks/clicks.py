"""Milliseconds from a K change or a click to the frame that shows it, in Chromium.

python -m benchmarks.clicks STUDY [ADDRESS ...] [--beside CHECKOUT]

With `--beside`, another checkout serves the same study, and the two take turns on each view.
"processor" is the time that the server and the page's main thread ran, which a busy machine
disturbs far less.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
VIEWS = [
    *("/topics", "/topics?tab=reasons", "/topics?tab=compare", "/topics?tab=correlations"),
    *("/overview", "/map", "/map?tab=density", "/map?tab=plane", "/map?tab=prediction"),
    *("/map?tab=segments", "/ideology", "/quality", "/quality?tab=abundance", "/words"),
    *("/words?tab=senses", "/effects", "/responses", "/names"),
]
UNCOMPARED = "/crosstabs", "/story"  # views that the first release lacks
LEVELS = 9, 20, 2, 14, 22, 6, 17  # places on the slider

# From the press, to the frame after the page's last change.
WATCH = """() => {
  window.watch = {};
  addEventListener("pointerdown", () => (watch = {start: performance.now()}), true);
  new MutationObserver(() => {
    watch.drawn = Infinity;
    requestAnimationFrame(() => setTimeout(() => (watch.drawn = performance.now())));
  }).observe(document.querySelector("main"), {subtree: true, childList: true, attributes: true});
}"""
AT_REST = """async () => {
  const busy = () => document.querySelector("body.loading, ._dash-loading-callback");
  do await new Promise((resolve) => setTimeout(resolve, 100));
  while (busy() || performance.now() - (watch.drawn ?? watch.start) < 250);
  return (watch.drawn ?? watch.start) - watch.start;
}"""


class Dashboard:
    """One checkout's server, and a page on it."""

    def __init__(self, stack, browser, checkout, study):
        self.page = browser.new_page(viewport={"width": 1366, "height": 768})
        command = [sys.executable, checkout / "app.py", "serve", study, "--port", "0"]
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        start = time.perf_counter()
        self.server = psutil.Popen(
            [*command, "--no-browser"], stdout=subprocess.PIPE, text=True, env=environment
        )
        stack.callback(self.server.kill)
        self.base = self.server.stdout.readline().split()[-1].rstrip("/")
        self.page.goto(self.base)
        self.page.wait_for_selector(".tree .selected", timeout=120_000)
        self.ready, self.ready_processor = time.perf_counter() - start, self.server_seconds()
        self.page.wait_for_function("() => window.Plotly", timeout=120_000)
        self.charts_ready = time.perf_counter() - start
        self.tools = self.page.context.new_cdp_session(self.page)
        self.tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def server_seconds(self):
        return sum(self.server.cpu_times()[:2])

    def page_seconds(self):
        metrics = self.tools.send("Performance.getMetrics")["metrics"]
        return next(one["value"] for one in metrics if one["name"] == "TaskDuration")

    def open(self, address):
        self.page.evaluate(
            "to => { history.pushState(null, '', to); dispatchEvent(new Event('popstate')); }",
            address,
        )
        self.page.evaluate("() => window.watch || (" + WATCH + ")()")
        self.page.wait_for_timeout(300)
        self.page.evaluate("watch.start = performance.now()")
        self.page.evaluate(AT_REST)
        assert not self.page.locator(".message.error").count(), address

    def click(self, target, level_with=None):
        """Milliseconds on the clock, in the server and in the page."""
        across, down = target.bounding_box(), (level_with or target).bounding_box()
        self.page.mouse.move(across["x"] + across["width"] / 2, down["y"] + down["height"] / 2)
        server, page = self.server_seconds(), self.page_seconds()
        self.page.mouse.down()
        self.page.mouse.up()
        clock = self.page.evaluate(AT_REST)
        return clock, 1e3 * (self.server_seconds() - server), 1e3 * (self.page_seconds() - page)

    def slide(self, on_track=False):
        """By the slider's numbers, or by its track above them."""
        marks = self.page.locator(".k-bar .marks span").filter(has_text=re.compile(r"\d"))
        track, count = self.page.locator("#k-slider") if on_track else None, marks.count()
        return [self.click(marks.nth(level % count), track) for level in LEVELS if count]

    def pick_topics(self):
        nodes = self.page.locator(".tree [data-topic]:not(.selected) .ring")
        return [self.click(nodes.nth((37 * i + 25) % nodes.count())) for i in range(9)]


def summary(times):
    if not times:
        return f"{'has no slider':39}"
    clock, server, page = map(median, zip(*times, strict=True))
    return f"{clock:5.0f} ms (processor: {server:3.0f} + {page:3.0f})".ljust(39)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("views", nargs="*", default=[*VIEWS, *UNCOMPARED])
    parser.add_argument("--beside", type=Path, help="another checkout to time in the same run")
    arguments = parser.parse_args()
    checkouts = [ROOT, *filter(None, [arguments.beside])]
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        boards = [Dashboard(stack, browser, one.resolve(), arguments.study) for one in checkouts]

        def row(what, cells):
            print(f"{what:36}", *cells, flush=True)

        row("medians", (f"{one.name:39}" for one in checkouts))
        starts = (f"{one.ready:5.1f} s (server: {one.ready_processor:.1f} s)" for one in boards)
        row("serve to a drawn tree", (start.ljust(39) for start in starts))
        row("and to Plotly loaded", (f"{one.charts_ready:5.1f} s".ljust(39) for one in boards))
        time.sleep(4)  # the servers finish importing
        row("topic click", (one.open("/topics") or summary(one.pick_topics()) for one in boards))
        for view in arguments.views:
            timed = boards[:1] if view in UNCOMPARED else boards
            row(f"K change on {view}", (one.open(view) or summary(one.slide()) for one in timed))
        on_track = (one.open("/topics") or summary(one.slide(on_track=True)) for one in boards)
        row("K change on /topics, by the track", on_track)


if __name__ == "__main__":
    main()
