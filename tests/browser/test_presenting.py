import re

from playwright.sync_api import expect

from tests.browser.steps import download, enter, press, settle, visit


def test_name_pin_present_report_and_reopen_offline(serve, new_page, own_study, tmp_path):
    page, other_tab, base = new_page(), new_page(), serve("serve", own_study.folder)
    visit(page, f"{base}/topics?k=7&topic=7g")
    visit(other_tab, f"{base}/topics?k=7&topic=7a")
    enter(page, "Name of topic 7g", "Cost of living")
    enter(other_tab, "Name of topic 7a", "Climate")
    expect(other_tab.locator(".tree")).to_contain_text("Cost of living")
    page.get_by_role("button", name=re.compile("close descendants")).click()
    settle(page)
    assert "Cost of living" in set(own_study.topics(8)["name"])

    press(page, "Show more")
    chosen = page.locator("blockquote.oppose").nth(5)
    quote = chosen.locator("p").inner_text()
    chosen.get_by_role("button", name="Pin").click()
    expect(page.locator("blockquote").first).to_contain_text(quote)
    press(page, "Add as a slide")

    press(page, "Present", "link")
    enter(page, "Title of slide 9", "What it costs")
    page.locator(".entries li").nth(8).get_by_label("Move up").click()
    settle(page)
    press(page, "Start the presentation")
    titles = []
    for number in range(1, 11):
        expect(page.locator(".slide footer")).to_contain_text(f"{number} / 10")
        titles.append(page.locator(".slide h1").inner_text())
        if "opponents" in titles[-1]:
            expect(page.locator(".slide")).to_contain_text(quote)
        if number != 8:
            assert (
                page.locator(".slide-body").evaluate(
                    "body => body.scrollHeight - body.clientHeight"
                )
                <= 2
            ), titles[-1]
        page.keyboard.press("ArrowRight")
    assert titles[6:9] == [
        "The main reasons of opponents",
        "What it costs",
        "Do the sides reason differently?",
    ]
    page.keyboard.press("Escape")
    saved = download(page, page.get_by_role("link", name="Download the report"))
    (tmp_path / "report.html").write_bytes(saved.read_bytes())
    assert (
        download(page, page.get_by_role("link", name="Download all tables for Excel")).read_bytes()[
            :2
        ]
        == b"PK"
    )

    reader = new_page(offline=True)
    reader.goto((tmp_path / "report.html").as_uri())
    expect(reader.locator(".topics .selected")).to_contain_text("Cost of living")
    expect(reader.locator(".topics .selected")).to_contain_text(quote)
    reader.locator('[data-topic="7a"] rect').click()
    expect(reader.locator(".topics .selected h2")).to_have_text("Climate")
    reader.locator("#k-slider").press("Home")
    expect(reader.locator(".tree .selected")).to_have_attribute("data-topic", "2a")
    expect(reader.locator("#variability .main-svg").first).to_be_visible()
    expect(reader.locator("main")).to_contain_text("Synthetic data")


def test_read_only_offers_nothing_to_edit(serve, page, demo_study):
    base = serve("serve", demo_study.folder, "--read-only")
    for address in (
        "/topics",
        "/topics?tab=names",
        "/responses",
        "/responses?tab=score",
        "/story",
        "/effects?tab=trends",
    ):
        visit(page, base + address)
        assert page.locator("[data-act], [data-upload]").count() == 0
