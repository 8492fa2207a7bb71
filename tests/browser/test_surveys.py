"""A survey of several questions, from its first upload to one story, and then a changed file."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from pptx import Presentation

import precompute
from precompute import Study, codebook
from precompute.edits.topics import unmatched
from tests.browser.steps import choose, download, drop_file, enter, go, press, settle, visit
from tests.worked import (
    HIDDEN_ROW,
    PINNED,
    REWORDED,
    marked_rows,
    two_questions,
    work_in,
    work_on,
)

FIT = 240_000  # milliseconds


def made_up(request, file):
    """A source writes all but its last 20 rows, and gives every row and each question's stance."""
    names = {"why": "q1_why", "side": "q1_side", "else": "q2_why", "vote": "q2_side"}
    whole = two_questions().drop(columns=["Date", "Theme"]).rename(columns=names)
    whole[:-20].to_excel(file, index=False)
    return whole, {"q1_why": "q1_side", "q2_why": "q2_side"}


def digex(request, file):
    public = request.getfixturevalue("shared") / "data/digex_qualtrics"
    export = public / "digex-survey-responses-raw.xlsx"
    pd.read_excel(export, dtype=str, keep_default_na=False, engine="openpyxl")[:-20].to_excel(
        file, index=False
    )
    stances = {f"study_{n}_conc": f"study_{n}_ethic_acc" for n in range(1, 5)}
    return precompute.read_table(export).cells, stances


def wait_for_the_fit(page):
    expect(page.locator("#banner .banner")).to_have_count(0, timeout=FIT)
    settle(page)


def titles_in_the_deck(page):
    deck = Presentation(download(page, page.get_by_role("link", name="Download for PowerPoint")))
    return [slide.shapes.title.text for slide in deck.slides]


@pytest.mark.parametrize("source", [made_up, digex])
def test_from_one_upload_to_one_story_and_through_a_second_upload(
    source, request, host, page, demo_study, tmp_path
):
    whole, stances = source(request, file := tmp_path / "first.xlsx")
    first, *further = stances
    visit(page, host(demo_study) + "/home")
    drop_file(page, file)
    choose(page, "Answers", first)
    for question in further:
        page.get_by_role("checkbox", name=re.compile(f"^{question}")).check()
        settle(page)
    press(page, "Words")
    enter(page, "Numbers of topics", "3")
    press(page, "Advanced settings")
    enter(page, "Held-out splits", "0")
    press(page, "Confirm these sides")
    press(page, "Fit the topics")
    wait_for_the_fit(page)
    (survey,) = (tmp_path / "library").glob("*/study")
    assert {
        name: Study(survey, name).settings.stance for name in Study(survey).questions
    } == stances

    rows = {question: marked_rows(Study(survey, question)) for question in stances}
    work_on(survey)
    wordings = Study(survey).manifest.questions
    work, address = work_in(survey), f"?study={survey.parent.name}"
    go(page, f"/story{address}")
    titles = titles_in_the_deck(page)
    assert "Thank you" in titles
    for question in stances:
        assert any(f"{question} 3" in title for title in titles)

    changed = whole.copy()
    for question, own in rows.items():
        changed.loc[own[[PINNED, HIDDEN_ROW, REWORDED]], question] += " That is all."
    changed = changed.drop(index=range(150, 160)).sample(frac=1, random_state=0)
    changed.to_csv(tmp_path / "second.csv", index=False)
    go(page, f"/update{address}")
    drop_file(page, tmp_path / "second.csv")
    expect(page.locator("main")).to_contain_text(re.compile("20 added, 10 removed.*another order"))
    assert Study(survey).manifest.source == file.name
    page.get_by_role("button", name="Update the study").dblclick()
    expect(page.get_by_role("heading", name="The last update")).to_be_visible(timeout=FIT)
    wait_for_the_fit(page)
    expect(page.locator("main")).to_contain_text(re.compile("offer [123] answers? again"))

    assert (work_in(survey), Study(survey).manifest.questions) == (work, wordings)
    for question in stances:
        study = Study(survey, question)
        assert (len(study.rows), unmatched(study)) == (len(changed), [])
    go(page, f"/story{address}")
    expect(page.locator("main")).not_to_contain_text("has no match")
    assert len(titles_in_the_deck(page)) == len(titles)
    go(page, f"/topics{address}")
    choose(page, "Question", further[0])
    expect(page.locator("main")).to_contain_text(f"{further[0]} 3")
    codebook.share_codebook(Study(survey, further[0]), first, replace=True)
    go(page, f"/questions{address}")
    expect(page.locator(".ranking")).to_have_count(len(stances))
    page.get_by_role("button", name="Its codes in every question").first.click()
    expect(page.locator("#by-question")).to_be_visible()
    settle(page)
    go(page, f"/setup{address}")
    expect(page.locator("main")).to_contain_text(f"{len(changed)} rows")
    assert [path.name for path in survey.parent.glob("upload/**/*.*")] == ["second.csv"]
