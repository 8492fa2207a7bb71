import re
from urllib.parse import quote
from xml.etree import ElementTree

import pandas as pd
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from precompute.edits.topics import label_topic
from tests.browser.steps import download, drop_file, go, press, settle, slide_to, visit
from tests.made_up import MARKUP, small_survey
from tests.pages import addresses

# Where the last of a map's points is on the screen.
A_POINT = """() => {
  const plot = document.querySelector(".plot"), { left, top } = plot.getBoundingClientRect();
  const { x, y } = JSON.parse(plot.dataset.figure).data.at(-1), { xaxis, yaxis } = plot._fullLayout;
  return [left + xaxis._offset + xaxis.l2p(x.at(-1)), top + yaxis._offset + yaxis.l2p(y.at(-1))];
}"""
AXE = "exclude => axe.run({exclude}, {resultTypes: ['violations']})"


def tabs(study):
    return [address for address in addresses(study) if re.search(r"\?(&tab=\w+)?$", address)]


def test_the_first_run_shows_progress_and_then_the_synthetic_tree(serve, page, empty_cache):
    visit(page, serve())
    expect(page.locator(".banner progress")).to_be_visible()
    expect(page.locator(".tree")).to_be_visible()
    expect(page.locator(".masthead")).to_contain_text("Synthetic data")


def test_the_slider_and_the_tree_drive_the_page_and_the_address(host, page, demo_study):
    visit(page, host(demo_study))
    topics = demo_study.topics().set_index("topic")
    page.locator('[data-topic="4b"]').click()
    expect(page.locator("#k-value")).to_have_text("4")
    expect(page.locator(".side-panel")).to_contain_text("Topic 4b")
    lit = set(
        page.locator("[data-topic].lit").evaluate_all(
            "nodes => nodes.map(node => node.dataset.topic)"
        )
    )
    assert {"4b", topics["parent"]["4b"], *topics.index[topics["parent"] == "4b"]} <= lit
    assert not {"4a", "4c", "4d"} & lit
    assert page.locator('.flow.shown[data-to="4b"]').count() >= 1
    quotes = page.locator("blockquote").count()
    press(page, "Show more")
    assert page.locator("blockquote").count() > quotes

    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".tree")).to_have_attribute("data-k", "5")
    page.locator(".tree .selected").focus()
    for key in "ArrowLeft", "ArrowUp", "Enter":
        page.keyboard.press(key)
    expect(page.locator(".side-panel")).to_contain_text("Topic 4a")
    assert page.evaluate("document.activeElement.dataset.topic") == "4a"

    press(page, "Responses", "link")
    page.get_by_role("searchbox").press_sequentially("asthma", delay=60)
    expect(page).to_have_url(re.compile("q=asthma"))
    page.reload()
    expect(page.locator("main")).to_contain_text("asthma")
    expect(page.get_by_role("searchbox")).to_have_value("asthma")
    while "responses" in page.url:
        page.go_back()
    expect(page.locator(".tree .selected")).to_have_attribute("data-topic", "4a")


def test_the_selection_and_the_charts_follow_the_slider(host, page, demo_study):
    visit(page, host(demo_study))
    first = page.locator(".tree .selected").get_attribute("data-topic")
    parent = demo_study.topics().set_index("topic")["parent"][first]
    slide_to(page, int(parent[:-1]))  # before any click on a topic
    expect(page.locator(".tree .selected")).to_have_attribute("data-topic", parent)
    expect(page).to_have_url(re.compile(f"topic={parent}"))

    press(page, "Whose reason?")
    for width, k in (1000, 5), (1600, 4):
        page.set_viewport_size({"width": width, "height": 800})
        room = page.locator(".plot").evaluate("plot => plot.clientWidth")
        expect(page.locator(".main-svg").first).to_have_attribute("width", str(room))
        slide_to(page, k)
        expect(page.locator(".ytick")).to_have_count(k)
    page.keyboard.press("ArrowLeft")  # a press on a number leaves the focus on the slider
    expect(page.locator(".ytick")).to_have_count(3)
    page.locator("#k-slider").click(position={"x": 5, "y": 4})
    expect(page.locator("#k-value")).to_have_text("2")


def test_hover_lasso_and_downloads(host, page, demo_study):
    visit(page, host(demo_study) + "/map")
    x, y = page.evaluate(A_POINT)
    page.mouse.move(x, y, steps=4)
    start = page.locator(".hovertext text").first.text_content()[:25]
    assert demo_study.rows["text"].str.startswith(start).any()
    page.mouse.move(x + 12, y - 12)
    page.mouse.down()
    for dx, dy in (12, 12), (-12, 12), (-12, -12), (11, -12):
        page.mouse.move(x + dx, y + dy, steps=4)
    page.mouse.up()
    heading = page.locator(".side-panel h2")
    expect(heading).to_have_text(re.compile(r"^[1-9]\d* answers? in the lasso"))
    saved = pd.read_csv(download(page, page.get_by_role("link", name="Download")))
    assert len(saved) == int(heading.text_content().split()[0])

    for address, texts in (
        ("/map", ["Do the sides separate?", "Opponents"]),
        ("/topics", ["Which reasons", "Supporters"]),
    ):
        go(page, address)
        svg = ElementTree.parse(download(page, page.locator("[data-save=svg]").first))
        assert all(text in "".join(svg.getroot().itertext()) for text in texts)
        png = download(page, page.locator("[data-save=png]").first).read_bytes()
        assert png.startswith(b"\x89PNG") and len(png) > 40_000
    assert download(page, page.locator("[data-save=csv]")).read_text().startswith("k,topic,name")
    press(page, "Table")
    expect(page.locator("#tree table")).to_contain_text("Share of what was written")


def test_no_page_has_a_serious_accessibility_violation(host, new_page, demo_study, tmp_path):
    page = new_page(bypass_csp=True)
    visit(page, host(demo_study) + "/home")
    small_survey().to_csv(tmp_path / "s.csv", index=False)
    drop_file(page, tmp_path / "s.csv")
    page.evaluate(Axe().axe_script)
    pages = [address for address in tabs(demo_study) if "tab=" not in address]
    checks = [
        *(("light", address) for address in [page.url, "/home", *pages, "/present?slide=2"]),
        *(("dark", address) for address in ["/overview", "/topics?table=tree", "/responses"]),
    ]
    violations = {}
    for theme, address in checks:
        page.emulate_media(color_scheme=theme)
        go(page, address)
        previews = [".slide"] if address.startswith("/story") else []  # large text, drawn small
        for violation in page.evaluate(AXE, previews)["violations"]:
            if violation["impact"] in ("serious", "critical"):
                violations[theme, address, violation["id"]] = violation["nodes"][0]["html"][:150]
    assert violations == {}
    expect(page.locator(".ag-root-wrapper")).to_have_css("color-scheme", "dark")


def test_markup_stays_text_everywhere(host, page, fit, command, tmp_path):
    survey = small_survey().rename(columns={"area": MARKUP})
    survey["why"] += " " + MARKUP
    survey[MARKUP] = survey[MARKUP].replace("Suburbs", MARKUP)
    survey["Theme"] = survey["Theme"].replace("air", MARKUP)
    study = fit(
        survey,
        covariate=MARKUP,
        time=MARKUP,
        label="Theme",
        title=MARKUP,
        support_name=MARKUP,
        splits=1,
        shuffles=19,
    )
    for code in "2a", "2b", "3a", "3b", "3c":
        label_topic(study, code, MARKUP, MARKUP)
    live = page.locator('img, [*|href^="//x.invalid"], svg a')
    visit(page, host(study))
    expect(page.locator("blockquote").first).to_contain_text(MARKUP)
    for address in [
        "/home",
        *tabs(study),
        *(f"/present?slide={number}" for number in range(1, 9)),
        "/map",
    ]:
        go(page, f"{address}&by={quote(MARKUP)}" if "?" in address else address)
        assert live.count() == 0, address
    page.mouse.move(*page.evaluate(A_POINT), steps=4)
    expect(page.locator(".hovertext")).to_contain_text("%{y}")
    assert live.count() == 0
    assert command("report", study.folder, "--to", "r.html").returncode == 0
    page.goto((tmp_path / "r.html").as_uri())
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".plot:not(:has(.main-svg))")).to_have_count(0)
    assert live.count() == 0


def test_several_clients_keep_their_own_state(host, new_page, demo_study):
    base, codes = host(demo_study), list(demo_study.topics()["topic"][:2])
    pages = [new_page() for _ in codes]
    for page in pages:
        page.goto(base, wait_until="commit")
    for page in pages:
        settle(page)
    for page, code in zip(pages, codes, strict=True):
        page.evaluate("topic => stancetree.go({k: parseInt(topic), topic})", code)
    for page, code in zip(pages, codes, strict=True):
        expect(page.locator(".side-panel")).to_contain_text(f"Topic {code}")
