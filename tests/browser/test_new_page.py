"""The page that docs/architecture.md teaches works as it is written there."""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from dashboard import pages
from dashboard.actions import ACTIONS
from tests.browser.steps import notices, press, visit

MANUAL = Path(__file__).parents[2] / "docs" / "architecture.md"


@pytest.fixture
def with_the_manuals_page(tmp_path, monkeypatch):
    pieces = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    (folder := tmp_path / "pages").mkdir()
    (folder / "longest.py").write_text("\n\n".join(pieces), "utf-8")
    monkeypatch.setattr(pages, "__path__", [*pages.__path__, str(folder)])
    pages.all_pages.cache_clear()
    yield
    del sys.modules["dashboard.pages.longest"], ACTIONS["pin_longest"]
    pages.all_pages.cache_clear()


def test_the_manuals_page_table_and_action_work(with_the_manuals_page, host, page, own_study):
    visit(page, host(own_study) + "/names")
    press(page, "Longest", "link")
    expect(page.get_by_role("columnheader")).to_have_text(["Answer", "Characters"])
    press(page, "Twenty")
    expect(page.locator("tbody tr")).to_have_count(20)
    press(page, "Five")
    press(page, "Pin them")
    expect(notices(page)).to_contain_text("Pinned 5 answers.")
    assert len(own_study.notes.pinned) == 5
