import re

import pytest
from playwright.sync_api import expect

import precompute
from precompute.text.languages import language
from precompute.text.non_answers import is_stock_phrase
from tests.browser.steps import choose, drop_file, enter, press, settle, visit
from tests.made_up import small_survey


@pytest.fixture
def dropped(serve, page, demo_study):
    def run(path):
        visit(page, serve("serve", demo_study.folder) + "/home")
        drop_file(page, path)
        expect(page.get_by_text("1. Which column holds the answers?")).to_be_visible()

    return run


def own_study(tmp_path):
    return precompute.Study(next((tmp_path / "home").glob("studies/*/study")))


def give_side(page, value, side):
    page.get_by_role("group", name=f"Side of {value}").get_by_role("button", name=side).click()
    settle(page)


@pytest.mark.parametrize(
    ("file", "text", "stance", "sides", "languages"),
    [
        (
            "digex_qualtrics/digex-survey-responses-raw.xlsx",
            "study_1_conc",
            "study_1_ethic_acc",
            (),
            ["en"],
        ),
        ("germany_wealthtax/answers.csv", "reasoning", "choice", ("1", "2"), ["de"]),
        ("gadarian/gadarian.csv", "open.ended.response", "treatment", ("0", "1"), ["en"]),
        ("carbon_tax/carbontax_q3_2019data.csv", "res", "restype", (), ["en", "fr"]),
    ],
)
def test_from_a_public_file_to_a_tree(
    shared, dropped, page, tmp_path, file, text, stance, sides, languages
):
    dropped(shared / "data" / file)
    expect(page.get_by_role("button", name="Fit the topics")).to_be_disabled()
    for value, side in zip(sides, ("Supporters", "Opponents"), strict=False):
        give_side(page, value, side)
    press(page, "Confirm these sides")
    press(page, "Fit the topics")
    expect(page.locator(".tree")).to_be_visible()
    study = own_study(tmp_path)
    assert (study.settings.text, study.settings.stance, study.manifest.languages) == (
        (text,),
        stance,
        languages,
    )
    top = {word for words in study.topics()["top_words"] for word in words.split(", ")}
    top -= {word for code in languages for word in language(code).negations}
    function_words = set.union(*(set(language(code).function_words) for code in languages)) - {
        "car",
        "ton",
    }  # also English nouns
    assert not {word for word in top if word in function_words or is_stock_phrase(word)}


def test_edit_fit_reload_cancel_restart_rename_refit_and_delete(
    dropped, serve, page, demo_study, tmp_path, empty_cache
):
    survey = small_survey(900)
    survey.loc[:1, "why"] = "the polution is bad"
    survey.to_csv(tmp_path / "mine.csv", index=False)
    dropped(tmp_path / "mine.csv")
    enter(page, "Call one side", "Backers")
    press(page, "Confirm these sides")
    for chip in "^council ", "polution → pollution", "^No idea":
        page.get_by_role("button", name=re.compile(chip)).click()
        settle(page)
    enter(page, "Join", "public transport")
    enter(page, "Numbers of topics", "2-12")
    expect(page.locator("pre")).to_contain_text(
        "--drop-word council --merge-word polution=pollution --phrase 'public transport'"
    )
    press(page, "Fit the topics")
    page.reload()
    expect(page.locator(".tree")).to_contain_text("Backers")
    press(page, "Cancel")
    expect(page.locator(".banner")).to_contain_text("cancelled")
    press(page, "Resume")

    address = page.url.split("/", 3)[3]
    page.goto("about:blank")
    serve.process.kill()
    serve.process.wait()
    assert not own_study(tmp_path).manifest.complete
    visit(page, f"{serve('serve', demo_study.folder)}/{address}")
    expect(page.locator(".banner progress")).to_be_visible()
    expect(page.locator(".banner")).to_have_count(0, timeout=120_000)
    study = own_study(tmp_path)
    assert study.has("verdicts")
    assert ("council" in study.corpus.words, "public transport" in study.corpus.words) == (
        False,
        True,
    )
    assert set(study.rows["status"][study.rows["text"] == "No idea"]) <= {"kept", "neither side"}

    press(page, "stancetree", "link")
    mine = page.locator(".entries li").filter(has_text="mine.csv")
    mine.get_by_label("Name of the study").fill("Wave 1")
    page.keyboard.press("Enter")
    settle(page)
    mine.get_by_role("button", name="Settings").click()
    expect(page.locator("h1")).to_have_text("Wave 1")
    enter(page, "Numbers of topics", "2-3")
    press(page, "Refit")
    expect(page.locator("#k-slider")).to_have_attribute("data-ks", "[2, 3]")

    press(page, "stancetree", "link")
    for accept in False, True:
        page.once(
            "dialog", lambda dialog, accept=accept: dialog.accept() if accept else dialog.dismiss()
        )
        press(page, "Delete")
        assert bool(list((tmp_path / "home" / "studies").iterdir())) != accept


@pytest.mark.parametrize("model", ["wordfish", "wordscores"])
def test_texts_are_placed_from_the_guided_flow(dropped, page, tmp_path, model):
    survey = small_survey().assign(
        known=lambda s: s["area"].map({"Inner city": -1, "Outside the city": 1})
    )
    survey.to_csv(tmp_path / "texts.csv", index=False)
    dropped(tmp_path / "texts.csv")
    choose(page, "I want to", model)
    choose(page, "Add up by", "area")
    if model == "wordscores":
        choose(page, "Reference scores", "known")
    press(page, "Place the texts")
    expect(page.locator("#positions .ytick")).to_have_count(3)
