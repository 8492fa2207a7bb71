"""What the benchmarks share: the public data, a scratch cache, timing, and a browser."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from precompute.examples.catalogue import EXAMPLES

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("STANCETREE_SHARED", ROOT.parent / "shared"))
DATA = SHARED / "data"
CARBON_FILE = DATA / "carbon_tax" / "carbontax_q3_2019data.csv"
CARBON = EXAMPLES["carbon-tax"].options
CARBON_WORDS = CARBON | {"clean_text": "resclean", "read": "words"}  # as the paper reads it
GERMANY_FILE = DATA / "germany_wealthtax" / "answers.csv"
GERMANY = {
    "text": "reasoning",
    "stance": "choice",
    "support": "1",
    "oppose": "2",
    "covariate": ["female", "age", "education", "income", "leftright"],
}
IMMIGRATION_FILE = DATA / "gadarian" / "gadarian.csv"
IMMIGRATION = {"text": "open.ended.response", "covariate": ["treatment", "pid_rep"]}
ETHICS_FILE = DATA / "digex_qualtrics" / "digex-survey-responses-raw.xlsx"
ETHICS = {"text": "ethic_appr", "covariate": ["age", "edu", "politic_views"]}
BAILEY_FILE = DATA / "old_bailey" / "trials.csv.gz"
BAILEY = {"text": "text", "covariate": "year"}
APP = [sys.executable, str(ROOT / "app.py")]


@contextmanager
def scratch():
    """A temporary folder that is also the cache and the library, so nothing is found ready."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STANCETREE_CACHE"] = os.environ["STANCETREE_HOME"] = folder
        yield Path(folder)


def timed(function, *args, **kwargs):
    start = time.perf_counter()
    result = function(*args, **kwargs)
    return time.perf_counter() - start, result


def flags(options):
    pairs = (
        (name, one)
        for name, value in options.items()
        for one in (value if isinstance(value, list) else [value])
    )
    return [word for name, one in pairs for word in (f"--{name.replace('_', '-')}", str(one))]


def measured(*arguments, each_tick=lambda seconds: None):
    """Seconds and peak megabytes of one `stancetree` command."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([*APP, *map(str, arguments)], stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            each_tick(time.perf_counter() - start)
            time.sleep(0.02)
        log.seek(0)
        if process.returncode:
            sys.exit(log.read().decode())
    return time.perf_counter() - start, peak / 1e6


@contextmanager
def browsing(*arguments):
    """A page of Chromium, and the address of a server started with these arguments."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.started = time.perf_counter()
        command = [*APP, *map(str, arguments), "--port", "0", "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield page, server.stdout.readline().split()[-1].rstrip("/")
            finally:
                server.terminate()
