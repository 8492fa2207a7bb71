"""Every number can be read whole, and nothing runs off a narrow screen."""

import re

import pytest

from tests.browser.steps import go, visit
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
WIDE_FONT = ':root { --sans: "DejaVu Sans", Verdana, sans-serif !important; }'


@pytest.fixture(scope="module")
def views(demo_study):
    """Every page and each of its tabs."""
    return [one for one in addresses(demo_study) if re.search(r"\?(&tab=\w+)?$", one)]


@pytest.mark.parametrize("width", [1280, 1920])
def test_no_number_is_clipped_on_any_page(host, new_page, demo_study, views, width):
    page = new_page()
    page.set_viewport_size({"width": width, "height": 900})
    visit(page, host(demo_study))
    page.add_style_tag(content=WIDE_FONT)
    clipped = {}
    for address in [*views, "/home", "/topics?k=12", "/topics?table=tree"]:
        go(page, address)
        if numbers := page.evaluate(CLIPPED_NUMBERS):
            clipped[address] = numbers[:3]
    assert clipped == {}

    go(page, "/topics")
    page.add_style_tag(content=".side-panel > .card { width: 9rem; }")
    assert page.evaluate(CLIPPED_NUMBERS), "the check must notice a panel that is too narrow"


def test_no_page_is_wider_than_a_phone(host, page, demo_study, views):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, host(demo_study))
    too_wide = {}
    for address in ["/home", *(view for view in views if "tab" not in view)]:
        go(page, address)
        if (width := page.evaluate("document.documentElement.scrollWidth")) > 390:
            too_wide[address] = width
    assert too_wide == {}
    go(page, "/topics")
    slider = page.locator("#k-slider").bounding_box()
    assert slider["width"] > 200 and slider["x"] + slider["width"] <= 390
