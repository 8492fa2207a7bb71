import io
import json
import re

import openpyxl
from playwright.sync_api import expect
from pptx import Presentation

from components.markup import components_in, to_html
from components.slides.html import slide_html
from components.slides.layout import lay_out
from dashboard.jobs import ROOT
from dashboard.slides import add_button, story_slides
from precompute import codebook
from tests import decks
from tests.browser.steps import choose, download, enter, go, notices, press, settle, visit
from tests.hard_slides import HARD
from tests.pages import addresses, render

study = decks.study

# Every line of text is inside its slide, clear of every other, and large enough.
MISFITS = """(smallest) => [...document.querySelectorAll(".slide")].flatMap((slide) => {
  const page = slide.getBoundingClientRect(), lines = [], faults = [];
  const walker = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    range.selectNode(node);
    const small = parseFloat(getComputedStyle(node.parentElement).fontSize) < smallest;
    for (const box of range.getClientRects()) {
      const scrolls = innerWidth < 700 && node.parentElement.closest("table");
      if (!scrolls && (box.left < page.left || box.right > page.right || box.bottom > page.bottom))
        faults.push(`cut: ${node.data}`);
      if (small && !node.parentElement.closest(".part-footer, .part-number"))
        faults.push(`small: ${node.data}`);
      for (const [other, text] of lines) {
        const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
        const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
        if (text !== node && across > 1 && down > 3) faults.push(`${node.data} over ${text.data}`);
      }
      lines.push([box, node]);
    }
  }
  return faults;
})"""
FOURTEEN_POINTS = 14 * 1365 / 960 - 0.1  # in pixels, on a screen of 1366 by 768


def add_every_slide_on_offer(study):
    offered = {}
    for address in addresses(study):
        for control in components_in(add_button(render(study, address)[0])):
            if isinstance(id := getattr(control, "id", None), dict):
                offered.setdefault(id["arguments"], address)
    for arguments, address in offered.items():
        decks.do(study, "add_slide", address, **json.loads(arguments))
    return [json.loads(arguments)["subject"] for arguments in offered]


def test_every_view_that_can_be_a_slide_fits_1366_by_768(page, own_study):
    subjects = add_every_slide_on_offer(own_study)
    kinds = {subject.get("show") or subject["chart"] for subject in subjects}
    assert kinds >= {"tree", "quotes", "contrast", "group", "trend", "crosstab", "map", "heldout"}
    slides = story_slides(decks.view_of(own_study))
    assert len(slides) > len(subjects)
    codebook.draft_from_topics(own_study, 12)
    decks.do(own_study, "remake_story")
    pages = lay_out([*slides, *story_slides(decks.view_of(own_study))[:12], *HARD])
    sheets = "theme.css", "widgets.css", "slides.css"
    styles = "".join((ROOT / "assets" / name).read_text("utf-8") for name in sheets)
    drawn = to_html(slide_html(one, 1) for one in pages)
    page.set_content(f"<!DOCTYPE html><style>{styles}</style><div class=deck>{drawn}</div>")
    assert page.evaluate(MISFITS, FOURTEEN_POINTS) == []
    assert page.locator(".slide").last.bounding_box()["height"] <= 770


def test_from_a_fitted_study_to_a_deck_a_workbook_a_pdf_and_a_report(host, new_page, study):
    page, base = new_page(), host(study)
    visit(page, f"{base}/groups?by=area")
    enter(page, "Call it", "where they live")
    page.get_by_label("Name of Islands").fill("Remote")
    page.keyboard.press("Enter")
    page.get_by_label("Name of Moors").fill("Remote")
    page.keyboard.press("Enter")
    expect(page.locator("#regrouped tr", has_text="Remote")).to_contain_text("26")

    press(page, "Crosstabs", "link")
    choose(page, "Also show", "where they live")
    expect(page.locator(".crosstab-page")).to_contain_text("Where they live (Opponents)")
    page.keyboard.press("Escape")
    page.locator(".crosstab tbody button").nth(1).click()
    expect(page.locator(".cell-answers blockquote.support")).to_have_count(10)
    before = len(story_slides(decks.view_of(study)))
    go(page, "/effects?tab=trends")
    page.get_by_role("button", name="Add as a slide").dblclick()
    expect(notices(page)).to_contain_text("Added")
    assert len(story_slides(decks.view_of(study))) == before + 1

    press(page, "Present", "link")
    enter(page, "Title", "The charge")
    page.get_by_role("button", name="In their own words, opponents").click()
    settle(page)
    words = page.get_by_label("Quote 1", exact=True).input_value().split()
    page.get_by_label("Quote 1", exact=True).fill(" ".join(words[1:]))
    page.get_by_label("Translation of quote 1").fill("Too dear")
    page.get_by_label("Takeaway").fill("Cost comes first")
    saved = download(page, page.get_by_role("link", name="Download for PowerPoint"))  # at once
    slides = Presentation(saved).slides
    written = "\n".join(text for slide in slides for text in decks.texts(slide))
    for typed in "The charge · ", "“Too dear”", f"from: “… {words[1]}", "Cost comes first":
        assert typed in written
    saved = download(page, page.get_by_role("link", name="Download the crosstabs"))
    rows = list(openpyxl.load_workbook(io.BytesIO(saved.read_bytes()))["Crosstabs"].values)
    assert "Where they live (Opponents)" in rows[3] and "Remote †" in rows[4]
    report = study.folder.parent / "report.html"
    report.write_bytes(download(page, page.get_by_text("Download the report")).read_bytes())

    press(page, "Start the presentation")
    for slide in list(slides)[:3]:
        expect(page.locator(".slide h2")).to_have_text(slide.shapes.title.text)
        page.keyboard.press("ArrowRight")
    settle(page)
    box = page.locator(".slide").bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= 768 and box["width"] > 1360
    assert page.evaluate(MISFITS, FOURTEEN_POINTS) == []
    page.keyboard.press("Escape")
    press(page, "Print or save as PDF")
    sizes = re.findall(rb"/MediaBox \[(.*?)\]", page.pdf(prefer_css_page_size=True))
    assert sizes == [b"0 0 960 540"] * len(slides)

    reader = new_page(offline=True)
    reader.set_viewport_size({"width": 390, "height": 800})
    reader.goto(report.as_uri())
    expect(reader.locator(".slide")).to_have_count(len(slides))
    assert reader.evaluate("document.documentElement.scrollWidth") <= 390
    assert reader.evaluate(MISFITS, 11) == []
    reader.locator('[data-topic="5a"] rect').first.click()
    expect(reader.locator(".topics .selected h2")).to_have_text("Reason 5a")
    reader.locator("#k-range").press("Home")
    expect(reader.locator(".tree .selected")).to_have_attribute("data-topic", "2a")


def test_a_read_only_story_can_be_seen_but_not_edited(study):
    for address in "/story", "/crosstabs", "/topics":
        view, content = render(study, address, read_only=True)
        ids = [getattr(one, "id", None) for one in components_in([content, add_button(view)])]
        assert not [id for id in ids if isinstance(id, dict) and "action" in id]
