"""No edit is lost or made twice, and every page gets drawn, whatever the timing."""

import time
from itertools import count
from urllib.parse import urlsplit

from playwright.sync_api import expect

from dashboard import routing
from dashboard.actions import ACTIONS
from precompute.errors import UserError
from precompute.study.reader import Study
from tests.browser.steps import enter, go, notices, press, settle, slide_to, visit


def type_fields(page, texts, key="Tab"):
    for text in texts:
        page.keyboard.type(text)
        page.keyboard.press(key)


def saved(study, k):
    return Study(study.folder).topics(k)[["name", "theme"]].to_numpy().tolist()


def test_typing_down_the_table_at_full_speed_fills_each_field(host, page, own_study):
    visit(page, host(own_study) + "/names?k=7")
    rows = [[f"Name {number}", f"Theme {number % 2}"] for number in range(7)]
    page.get_by_label("Name of topic 7a").click()
    type_fields(page, [text for row in rows for text in row])
    settle(page)
    assert saved(own_study, 7) == rows
    expect(page.locator("#themes")).to_contain_text("Name 1; Name 3; Name 5")

    slide_to(page, 3)
    page.get_by_label("Name of topic 3a").click()
    type_fields(page, ["One", "Two", "Three"], "Enter")
    settle(page)
    assert [name for name, _ in saved(own_study, 3)] == ["One", "Two", "Three"]


def test_edits_made_while_the_server_is_away_are_saved_when_it_returns(serve, page, own_study):
    base = serve("serve", own_study.folder)
    visit(page, base + "/names?k=4")
    away = page.get_by_text("stancetree is not answering")
    expect(away).to_be_hidden()
    serve.process.kill()
    serve.process.wait()
    page.get_by_label("Name of topic 4a").click()
    type_fields(page, ["First try", "Cost"])
    expect(away).to_be_visible()
    page.get_by_label("Name of topic 4a").select_text()
    type_fields(page, ["While away"], "Enter")

    serve("serve", own_study.folder, port=urlsplit(base).port)
    expect(away).to_be_hidden()
    type_fields(page, ["Once back"])
    settle(page)
    assert saved(own_study, 4)[:2] == [["While away", "Cost"], ["Once back", ""]]


def test_a_slow_page_is_drawn_while_a_fit_keeps_adding_results(host, page, demo_study, monkeypatch):
    stamps, draw = count(), routing.draw
    monkeypatch.setattr(routing, "fit_status", lambda view: (True, str(next(stamps))))
    monkeypatch.setattr(routing, "draw", lambda view: time.sleep(1.2) or draw(view))
    page.goto(host(demo_study) + "/?k=3")
    expect(page.locator(".tree")).to_have_attribute("data-k", "3")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".tree")).to_have_attribute("data-k", "4")
    monkeypatch.setattr(routing, "FAULT", "Drawn again unasked")
    monkeypatch.setattr(routing, "route", None)
    expect(page.locator("main")).to_contain_text("Drawn again unasked")


def test_a_double_click_acts_once_and_a_refused_text_does_not_stay(
    host, page, own_study, monkeypatch
):
    visit(page, host(own_study) + "/?k=4&topic=4a")
    enter(page, "Name of topic 4a", "Mine")
    presses = []
    monkeypatch.setitem(ACTIONS, "pass_name_down", lambda view, **which: presses.append(which))
    page.get_by_role("button", name="Give this name").dblclick(delay=80)
    settle(page)
    assert len(presses) == 1

    page.get_by_role("button", name="Pin", exact=True).first.dblclick(delay=80)
    settle(page)
    assert len(own_study.notes.pinned) == 1
    go(page, "/responses")
    press(page, "Hide")
    assert len(own_study.notes.hidden) == 1
    go(page, "/?k=4&topic=4a")

    def refuse(view, **which):
        raise UserError("The disk is full.")

    monkeypatch.setitem(ACTIONS, "name_topic", refuse)
    enter(page, "Name of topic 4a", "Never saved")
    expect(notices(page)).to_contain_text("The disk is full.")
    expect(page.get_by_label("Name of topic 4a")).to_have_value("Mine")
    go(page, "/names?k=4")
    expect(page.get_by_label("Name of topic 4a")).to_have_value("Mine")
