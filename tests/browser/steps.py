"""What a user does, and waiting for the page to answer."""

from playwright.sync_api import expect


def settle(page):
    expect(page.locator("body:not(.loading) #page[data-state]")).to_be_attached()
    expect(page.locator(".plot:not(:has(.main-svg))")).to_have_count(0)
    expect(page.locator(".message.error")).to_have_count(0)


def visit(page, address):
    page.goto(address)
    settle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    settle(page)


def enter(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")
    settle(page)


def choose(page, label, value):
    page.locator("label", has=page.get_by_text(label, exact=True)).locator("select").select_option(
        value
    )
    settle(page)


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
