"""From a tree to a checked codebook and a slide, without the mouse."""

from urllib.parse import urlsplit

import pandas as pd
from playwright.sync_api import expect

from precompute import codebook
from tests.browser.steps import (
    choose,
    download,
    drop_file,
    enter,
    go,
    notices,
    press,
    settle,
    visit,
)
from tests.codebooks import decisions, sheet_of
from tests.made_up import small_survey

SURVEY = small_survey(90)
# The reader's codes, in the order of their keys. The first three are the draft's, renamed.
CODES = {"air": "Air", "cost": "Cost", "transit": "Transit", "trust": "Trust"}


def tab_to(page, control, key="Tab"):
    for _ in range(120):
        if control.evaluate("(control) => control === document.activeElement"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"{key} never reaches {control}")


def use(page, name, key="Tab"):
    controls = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name))
    tab_to(page, controls.first, key)
    page.keyboard.press("Enter")
    settle(page)


def read(page, count):
    """Gives each answer in the queue its planted theme, and returns what was given to each id."""
    given = {}
    for _ in range(count):
        row = SURVEY.iloc[int(page.locator("blockquote[data-row]").get_attribute("data-row")) - 1]
        expect(page.locator(".queue blockquote")).to_have_text(row["why"])
        page.keyboard.press("0")
        if row["Theme"] in CODES:
            page.keyboard.press(str(list(CODES).index(row["Theme"]) + 1))
        page.keyboard.press("Enter")
        given[row["id"]] = CODES.get(row["Theme"], "none")
    return given


def test_from_a_tree_to_a_checked_slide_by_keyboard_through_a_restart(page, serve, fit):
    study = fit(SURVEY)
    address = serve("serve", study.folder)
    visit(page, f"{address}/topics?k=3")
    use(page, "Codebook")
    use(page, "Draft 3 codes")
    expect(page.get_by_label("Name of code 1")).to_be_focused()
    for name in list(CODES.values())[:3]:
        page.keyboard.type(f"{name}\n")
    tab_to(page, page.get_by_label("Name of a new code"))
    page.keyboard.type("Trust")
    page.keyboard.press("Tab")
    page.keyboard.type("the government will waste the money\n")
    expect(page.get_by_label("Name of code 4")).to_have_value("Trust")
    use(page, "Start teaching", "Shift+Tab")

    given = read(page, 12)
    page.keyboard.type("1234\n")  # a slip, taken back
    page.keyboard.press("ArrowLeft")
    settle(page)
    assert decisions(study) == given
    serve.process.kill()
    serve.process.wait()
    given |= read(page, 5)  # the queue goes on without the server
    serve("serve", study.folder, port=urlsplit(address).port)
    given |= read(page, 13)
    use(page, "Go to the check", "Shift+Tab")
    assert decisions(study) == given and len(given) == 30

    tab_to(page, page.locator("input").and_(page.get_by_label("Answers", exact=True)))
    for _ in range(8):
        page.keyboard.press("ArrowDown")
        if page.locator("[data-combobox-selected][value='50']").count():
            break
    page.keyboard.press("Enter")
    settle(page)
    use(page, "Check here")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)
    given |= read(page, 50)
    use(page, "See the results", "Shift+Tab")
    assert decisions(study) == given and len(given) == 80
    expect(page.locator(".tree")).to_contain_text("checked on 50 answers")
    assert codebook.codebook_table(study)["definition"][3] == "the government will waste the money"

    use(page, "Make slides")
    use(page, "Start the presentation")
    page.keyboard.press("ArrowRight")
    expect(page.locator("main")).to_contain_text("Checked on 50 answers.")
    expect(page.locator("main")).to_contain_text("“Cost”")


def test_a_search_becomes_a_code_and_two_colleagues_check_in_sheets(page, host, fit, tmp_path):
    study = fit(SURVEY, k=2)
    codebook.teach(study, sheet_of(SURVEY, range(30)))
    visit(page, f"{host(study)}/responses?q=buses")
    page.get_by_text("Recode all").click()
    enter(page, "Make them a new code", "Buses")
    searched = codebook.coded_table(study).merge(SURVEY[SURVEY["why"].str.contains("buses")])
    assert len(searched) > 2 and searched["codes"].str.contains("Buses").all()

    go(page, "/codebook?step=check")
    choose(page, "Answers", "50")
    press(page, "Use a spreadsheet")
    sheet = pd.read_csv(download(page, page.get_by_role("link", name="As CSV")))
    filled = sheet_of(SURVEY, sheet["row"] - 1)
    for name, table in {
        "slip": filled.replace("air", "aire"),
        "Ann": filled,
        "Bo": filled.replace("air", "cost"),
    }.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        drop_file(page, tmp_path / f"{name}.csv")
        expect(notices(page)).to_contain_text("'aire'" if name == "slip" else f"from {name}.csv")
    expect(page.locator("main")).to_contain_text("How well do Ann.csv and Bo.csv agree?")
    expect(page.locator("main")).to_contain_text("The percentages are checked on 50 answers.")
