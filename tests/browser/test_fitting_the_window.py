"""Every number can be read whole, and nothing runs off a narrow screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import go, settle, visit
from tests.made_up import small_survey
from tests.pages import addresses

# Numbers that the window, or an element around them, cuts off at the side.
CLIPPED_NUMBERS = r"""() => {
  const clipped = [], range = document.createRange();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (!/\d%|\d,\d{3}|^[\d.,\s+−-]*\d\s*$/.test(text.data)) continue;
    const element = text.parentElement;
    if (!element.checkVisibility() || element.closest("#js-plotly-tester, .unseen")) continue;
    for (const number of text.data.matchAll(/\d[\d.,]*%?/g)) {
      range.setStart(text, number.index);
      range.setEnd(text, number.index + number[0].length);
      const { left, right, width } = range.getBoundingClientRect();
      const frames = [{ left: 0, right: document.documentElement.clientWidth }];
      for (let around = element; around; around = around.parentElement) {
        const clips = getComputedStyle(around).overflowX !== "visible";
        if (clips) frames.push(around.getBoundingClientRect());
      }
      if (width && frames.some((frame) => left < frame.left - 1 || right > frame.right + 1)) {
        clipped.push(text.data.slice(0, 60));
      }
    }
  }
  return clipped;
}"""
# Axis labels that touch the next, read like it, or start outside their chart.
UNREADABLE_LABELS = """() => [...document.querySelectorAll(".plot :is(.xtick, .ytick)")]
  .filter((tick) => {
    const next = tick.nextElementSibling, a = tick.getBoundingClientRect();
    if (a.left < tick.closest(".plot").getBoundingClientRect().left - 1) return true;
    if (!next) return false;
    const b = next.getBoundingClientRect();
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    return (across > 1 && down > 1) || tick.textContent === next.textContent;
  })
  .map((tick) => tick.textContent)"""
# A grid shares out its width among its columns a moment after the window has changed.
GRIDS_FOLLOWED = """() => [...document.querySelectorAll(".data-grid")].every((grid) =>
  [...grid.querySelectorAll(".ag-cell")].every(
    (cell) => cell.getBoundingClientRect().right <= grid.getBoundingClientRect().right + 1))"""
WIDE_FONT = ':root { --sans: "DejaVu Sans", Verdana, sans-serif !important; }'


@pytest.fixture(scope="module")
def views(demo_study):
    """Every page and each of its tabs."""
    return [one for one in addresses(demo_study) if re.search(r"\?(&tab=\w+)?$", one)]


def resize(page, width):
    if page.viewport_size["width"] != width:
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function(GRIDS_FOLLOWED)
        settle(page)


def test_no_number_is_clipped_on_any_page(host, page, demo_study, views):
    visit(page, host(demo_study) + "/home")
    page.add_style_tag(content=WIDE_FONT)
    clipped, widths = {}, [1280, 1920]
    for address in [
        "/home",
        *views,
        "/topics?k=12",
        "/topics?table=tree",
        "/crosstabs?item=1-no-answer",
    ]:
        go(page, address)
        widths.reverse()  # so that the window changes once for each page
        for width in widths:
            resize(page, width)
            if numbers := page.evaluate(CLIPPED_NUMBERS):
                clipped[address, width] = numbers[:3]
    assert clipped == {}

    go(page, "/topics")
    page.add_style_tag(content=".side-panel > .card { width: 9rem; }")
    assert page.evaluate(CLIPPED_NUMBERS), "the check must notice a panel that is too narrow"


def test_no_page_is_wider_than_a_phone(host, page, demo_study, views):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, host(demo_study))
    slider = page.locator("#k-slider").bounding_box()
    assert slider["width"] > 200 and slider["x"] + slider["width"] <= 390
    expect(page.locator(".labelled .share").first).to_be_in_viewport()
    too_wide = {}
    for address in ["/home", *(view for view in views if "tab" not in view)]:
        go(page, address)
        if (width := page.evaluate("document.documentElement.scrollWidth")) > 390:
            too_wide[address] = width
    assert too_wide == {}


def test_many_topics_and_long_names_keep_their_labels_apart(host, page, fit):
    survey = small_survey(400)
    survey["area"] = "Lives at present in a part of the city that is called " + survey["area"]
    visit(page, host(fit(survey, k="18-19", covariate="area")) + "/home")
    page.add_style_tag(content=WIDE_FONT)
    for address in (
        "/topics?k=19&tab=correlations",
        "/effects?k=19&by=area",
        "/effects?k=19&by=area&tab=crosstab",
    ):
        go(page, address)
        assert page.locator(".ytick").count() >= 19
        assert page.evaluate(UNREADABLE_LABELS) == [], address
