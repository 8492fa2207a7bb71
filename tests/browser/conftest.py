import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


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
        page.on(
            "console", lambda message: message.type == "error" and problems.append(message.text)
        )
        page.on("pageerror", lambda error: problems.append(str(error)))
        local = "http://127.0.0.1:", "blob:", "data:", "file:"
        page.on(
            "request", lambda request: request.url.startswith(local) or problems.append(request.url)
        )
        return page

    yield open_page
    found = list(problems)
    for context in contexts:
        context.close()
    assert found == []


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
