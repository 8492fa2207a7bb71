import logging
import os
import shutil
import subprocess
from contextlib import ExitStack
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from dashboard.library import Library
from dashboard.server import create_app
from dashboard.view import Site

expect.set_options(timeout=60_000)
logging.getLogger("werkzeug").setLevel(logging.WARNING)  # or a failure lists every request


def is_fault(message):
    """A server that a test has stopped, or a poll that outlives its test, is none."""
    return message.type == "error" and "net::ERR_" not in message.text


@pytest.fixture(scope="package")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(browser):
    """Any console error, dialog, or request that would leave this computer fails the test."""
    problems, contexts = [], []

    def open_page(**options):
        contexts.append(browser.new_context(viewport={"width": 1366, "height": 768}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.problems = problems
        page.on("console", lambda message: is_fault(message) and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        local = "http://127.0.0.1:", "blob:", "data:", "file:"
        page.on(
            "request", lambda request: request.url.startswith(local) or problems.append(request.url)
        )
        return page

    yield open_page
    before_closing = list(problems)
    for context in contexts:
        context.close()
    assert before_closing == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def serve(app, tmp_path):
    """Starts `stancetree` with a library of its own, and returns its address."""
    with ExitStack() as stack:

        def start(*arguments, port=0):
            command = [*app, *map(str, arguments), "--port", str(port), "--no-browser"]
            environment = os.environ | {"STANCETREE_HOME": str(tmp_path / "home")}
            start.process = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
            )
            stack.callback(start.process.kill)
            return start.process.stdout.readline().split()[-1].rstrip("/")

        yield start


@pytest.fixture
def host(tmp_path):
    """Like `serve` for one study, but sooner, and in this process, where a test can patch it."""
    servers = []

    def start(study, read_only=False):
        site = Site(Library(None if read_only else tmp_path / "library", study.folder), read_only)
        servers.append(make_server("127.0.0.1", 0, create_app(site).server, threaded=True))
        Thread(target=servers[-1].serve_forever, args=(0.05,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].port}"

    yield start
    for server in servers:
        server.shutdown()
