"""What a user does, and waiting for the page to answer."""

import json
import re

from playwright.sync_api import expect

# Dash marks the document while a callback is pending. One may start another a moment later.
IDLE = """async () => {
  const busy = () =>
    document.querySelector("body.loading, ._dash-loading-callback, .plot:not(:has(.main-svg))") ||
    !document.querySelector("#page[data-state]") || !stancetree.isSaved();
  const deadline = Date.now() + 60000;
  for (let quiet = 0; quiet < 4; quiet = busy() ? 0 : quiet + 1) {
    if (Date.now() > deadline) throw new Error("The page never came to rest.");
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
}"""


def settle(page):
    page.evaluate(IDLE)
    expect(page.locator(".message.error")).to_have_count(0)


def visit(page, address):
    page.goto(address)
    settle(page)


def go(page, address):
    """To another address of the same server, without loading the scripts again."""
    page.evaluate(
        "to => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')); }",
        address,
    )
    settle(page)


def press(page, name, role="button"):
    """A button or a link, or one of a row of options."""
    options = page.locator(".mantine-SegmentedControl-label").get_by_text(name, exact=True)
    page.get_by_role(role, name=name, exact=True).or_(options).first.click()
    settle(page)


def enter(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 250))")  # a search's pause
    settle(page)


def choose(page, label, option):
    """From a menu, by the option's value or by its words."""
    page.locator("input").and_(page.get_by_label(label, exact=True)).click()
    options = page.get_by_role("option")
    by_value = options.and_(page.locator(f"[value={json.dumps(option, ensure_ascii=False)}]"))
    by_value.or_(page.get_by_role("option", name=option, exact=True)).first.click()
    settle(page)


def slide_to(page, k):
    page.locator("#k-marks").get_by_text(re.compile(f"^{k}★?$")).click()
    settle(page)


def notices(page):
    """What actions have said."""
    return page.locator(".mantine-Notifications-root:has(.mantine-Notification-root)")


def drop_file(page, path):
    """Through a real drop event, as from the desktop."""
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('input'), {type: 'file', "
        "id: 'desktop'}))"
    )
    page.set_input_files("#desktop", path)
    page.evaluate(
        """() => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(desktop.files[0]);
          desktop.remove();
          const event = new DragEvent("drop", {dataTransfer, bubbles: true});
          document.querySelector(".drop").dispatchEvent(event);
        }"""
    )
    settle(page)


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path()
