import re

import pytest
from playwright.sync_api import expect

import precompute
from precompute.text.languages import language
from precompute.text.non_answers import is_stock_phrase
from tests.browser.steps import choose, drop_file, enter, press, settle, visit
from tests.made_up import small_survey

BANNER = ".banner:not(.away)"


@pytest.fixture
def dropped(host, page, demo_study):
    def run(path, address=None):
        visit(page, (address or host(demo_study)) + "/home")
        drop_file(page, path)
        expect(page.get_by_text("1. Which column holds the answers?")).to_be_visible()

    return run


def own_study(tmp_path):
    return precompute.Study(next(tmp_path.rglob("study")))


def fit_quickly(page):
    enter(page, "Held-out splits", "0")
    enter(page, "Numbers of topics", "2-3")
    page.get_by_role("button", name="Fit the topics").dblclick()
    expect(page.locator(".tree")).to_be_visible()
    expect(page.locator(BANNER)).to_have_count(0)


def give_side(page, value, side):
    page.get_by_label(f"Side of {value}").get_by_text(side).click()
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
    press(page, "Words")
    press(page, "Confirm these sides")
    press(page, "Advanced settings")
    fit_quickly(page)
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
    dropped(tmp_path / "mine.csv", serve("serve", demo_study.folder))
    press(page, "Words")
    enter(page, "Call one side", "Backers")
    press(page, "Confirm these sides")
    for chip in "^emissions ", "polution → pollution", "^No idea":
        page.get_by_role("button", name=re.compile(chip)).click()
        settle(page)
    enter(page, "Join", "public transport")
    enter(page, "Numbers of topics", "2-4")
    press(page, "Advanced settings")
    enter(page, "Held-out splits", "1000")  # so that it is still running when it is stopped
    expect(page.locator("pre")).to_contain_text(
        "--drop-word emissions --merge-word polution=pollution --phrase 'public transport'"
    )
    press(page, "Fit the topics")
    page.reload()
    expect(page.locator(".tree")).to_contain_text("Backers")
    press(page, "Cancel")
    expect(page.locator(BANNER)).to_contain_text("cancelled")
    press(page, "Resume")

    address = page.url.split("/", 3)[3]
    page.goto("about:blank")
    serve.process.kill()
    serve.process.wait()
    assert not own_study(tmp_path).manifest.complete
    visit(page, f"{serve('serve', demo_study.folder)}/{address}")
    expect(page.locator(".banner progress")).to_be_visible()
    press(page, "Cancel")
    press(page, "Change the settings")
    press(page, "Advanced settings")
    enter(page, "Held-out splits", "0")
    press(page, "Resume")
    expect(page.locator(BANNER)).to_have_count(0)
    study = own_study(tmp_path)
    assert (study.manifest.complete, study.settings.splits) == (True, 0)
    assert ("emissions" in study.corpus.words, "public transport" in study.corpus.words) == (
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
    expect(page.locator("#k-marks span")).to_have_count(2)
    expect(page.locator(BANNER)).to_have_count(0)

    press(page, "stancetree", "link")
    for accept in False, True:
        page.once(
            "dialog", lambda dialog, accept=accept: dialog.accept() if accept else dialog.dismiss()
        )
        press(page, "Delete")
        assert bool(list((tmp_path / "home" / "studies").iterdir())) != accept


def pick(page, label, *options):
    page.locator("input").and_(page.get_by_label(label, exact=True)).first.click(force=True)
    for option in options:
        page.get_by_role("option", name=option, exact=True).click()
        settle(page)
    page.keyboard.press("Escape")


def test_a_slider_a_missing_code_an_order_and_an_unclear_date(dropped, page, tmp_path):
    survey = small_survey().rename(columns={"side": "support"})
    survey["support"] = (
        survey["support"].map({"for": 75, "unsure": 42, "against": 0}) + survey.index % 16
    )
    survey["Date"] = [f"0{1 + row % 3}/0{4 + row % 5}/2024" for row in survey.index]
    survey.loc[:2, "age"] = 999
    survey.to_csv(tmp_path / "mine.csv", index=False)
    dropped(tmp_path / "mine.csv")
    press(page, "Words")
    enter(page, "Supporters: from", "70")
    enter(page, "Opponents: up to", "20")
    page.get_by_role("button", name="Confirm these sides").dblclick()
    settle(page)

    area, age = page.locator(".readings > li").all()
    expect(age).to_contain_text("Missing: “999” (3)")
    age.get_by_role("button", name="Change").click()
    pick(page, "Counts as missing", "79")
    area.get_by_role("button", name="Change").click()
    pick(page, "Put first, in this order", "Outside the city", "Suburbs")
    expect(area).to_contain_text("In the order 'Outside the city', 'Suburbs' and 'Inner city'")
    press(page, "Done")

    choose(page, "Time", "Date")
    expect(page.locator(".unclear")).to_contain_text("could be 1 April 2024 or 4 January 2024")
    expect(page.get_by_role("button", name="Fit the topics")).to_be_disabled()
    choose(page, "Read as", "month-first")
    choose(page, "Dropped words", "will")
    press(page, "Advanced settings")
    page.get_by_label("Let the columns of step 3 shape the topics").check()
    fit_quickly(page)

    study = own_study(tmp_path)
    assert (study.settings.support, study.settings.oppose) == (("70..90",), ("0..20",))
    assert (study.settings.joint, "will" in study.corpus.words) == (True, True)
    assert study.covariates["age"].isna().tolist() == survey["age"].isin([79, 999]).tolist()
    assert study.covariates["area"].cat.categories[0] == "Outside the city"
    assert study.table("time").iloc[0, 0].month == 1


def test_texts_are_placed_from_the_guided_flow(dropped, page, tmp_path):
    survey = small_survey().assign(
        known=lambda s: s["area"].map({"Inner city": -1, "Outside the city": 1})
    )
    survey.to_csv(tmp_path / "texts.csv", index=False)
    dropped(tmp_path / "texts.csv")
    choose(page, "I want to", "wordscores")
    choose(page, "Add up by", "area")
    choose(page, "Reference scores", "known")
    press(page, "Place the texts")
    expect(page.locator("#positions .ytick")).to_have_count(3)
