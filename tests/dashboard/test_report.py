import io
import math
import re

import numpy as np
import openpyxl
import pytest
from pptx.util import Pt

import precompute
from dashboard.report import report_html, write_report
from dashboard.slides import entries, story_slides
from precompute import UserError
from precompute.edits.quotes import mark_quote
from precompute.edits.topics import label_topic
from precompute.explore.quotes import quotes_at
from precompute.story.editing import edit_quote
from precompute.story.quotes import quotes_on
from tests import decks
from tests.decks import K, charts, deck, do, everything_in, survey, texts, view_of
from tests.made_up import MARKUP
from tests.pages import draw

study = decks.study


def chart_data(slide):
    """The rows of the workbook inside a slide's chart, after checking that it draws them."""
    (chart,) = charts(slide)
    book = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    _, *rows = book.active.values
    for place, series in enumerate(chart.series, 1):
        assert list(series.values) == pytest.approx([row[place] for row in rows])
    return {re.sub(r" \([\d,]+ people\)$", "", label): numbers for label, *numbers in rows}


def test_every_number_in_the_deck_equals_its_export(study):
    exported = dict(precompute.tables(study, K))
    story = entries(view_of(study))
    slides = dict(zip((entry.note.id for entry in story), deck(study).slides, strict=True))
    reasons = exported["reasons"].query(f"k == {K}").set_index(["side", "name"])
    support = exported["support"].set_index(["covariate", "level"])
    figure, everyone = ["share", "low", "high"], support.loc["", "Everyone"]

    charted = set()

    def check(id, expected):
        slide = slides.pop(id)
        data = chart_data(slide)
        for label, numbers in data.items():
            assert numbers == pytest.approx(list(expected(label)), abs=1e-6), (id, label)
        in_title = set(re.findall(r"\d+%", slide.shapes.title.text))
        assert in_title <= {f"{n:.0%}" for numbers in data.values() for n in numbers}
        charted.update(round(100 * n) for numbers in data.values() for n in numbers)

    def named_in(id):
        return re.search("Reason 5.", slides[id].shapes.title.text)[0]

    for side in "support", "oppose", "neither":
        check(f"ranking-{side}", lambda name, side=side: reasons.loc[(side, name), figure])
        slide = slides.pop(f"reasons-{side}")
        said = re.findall(r"(Reason 5.)\n(\d+%)", "\n".join(texts(slide)))
        assert said and all(f"{reasons['share'][side, n]:.0%}" == share for n, share in said)
        assert f"from {reasons['base'][side].iloc[0]:,} " in "".join(texts(slide))

    def both_sides(name):
        first, second = (reasons.loc[(side, name), figure] for side in ("support", "oppose"))
        return first["share"], second["share"], *first[1:], *second[1:]

    check("contrast", both_sides)
    total = exported["crosstabs"].query("level == 'Total'").set_index("name")
    themes = chart_data(slides["themes"])
    rest = 1 - total["share"][["Money", "Air"]].sum(), *themes["In no theme"][1:]
    check("themes", lambda name: total.loc[name, figure] if name in total.index else rest)
    stances = support.loc["area"].assign(neither=lambda t: 1 - t["support"] - t["oppose"])
    check("who", lambda level: stances.loc[level, ["support", "neither", "oppose"]])
    effects = exported["effects"].query("not adjusted").set_index(["covariate", "name", "level"])
    for id in [id for id in slides if id.startswith("group-")]:
        own = effects.sort_index().loc[id.removeprefix("group-"), named_in(id)]
        check(id, lambda level, own=own: own.loc[level, figure])
    trend = exported["trends"].set_index(["name", "period"]).loc[named_in("trend")]
    check("trend", lambda period: trend.loc[period, figure])
    sides = chart_data(slides.pop("sides"))
    for side, name in study.settings.side_names.items():
        assert sides[name] == pytest.approx([everyone[side + end] for end in ("", "_low", "_high")])
    leaves = re.findall(r"^(\d+%)\n(Reason 5.)$", "\n".join(texts(slides.pop("tree"))), re.M)
    assert len(leaves) == K and all(f"{total['share'][n]:.0%}" == share for share, n in leaves)
    people = exported["crosstabs"].groupby(["covariate", "level"])["respondents"].first()
    check(
        "profile", lambda label: [people[label[:4].strip(":").lower(), label.split(": ")[1]] / 900]
    )
    charted.update(round(100 * n) for numbers in sides.values() for n in numbers)
    summary = re.findall(r"(\d+)[%–]", " ".join(texts(slides.pop("summary"))))
    assert len(summary) > 20 and set(map(int, summary)) <= charted
    margin = math.ceil(50 * (total["high"] - total["low"])[total["kind"] == "reason"].max())
    assert f"up to {margin} points" in slides["trust"].shapes.title.text
    counts = f"{total['base'].iloc[0]:,}", f"{total['respondents'].iloc[0]:,}"
    for id in "question", "trust":
        words = " ".join(texts(slides.pop(id))).split()
        assert all(count in words for count in counts)
    assert not slides


def test_only_the_footer_is_under_14_points(study):
    for slide in deck(study).slides:
        for shape in slide.shapes:
            root = shape.chart._chartSpace if getattr(shape, "has_chart", False) else shape.element
            sizes = [Pt(int(size) / 100) for size in root.xpath(".//@sz")]
            assert shape.name in ("Footer", "Number") or min(sizes, default=Pt(14)) >= Pt(14)


def test_no_form_holds_a_hidden_quote_an_id_or_contact_details(fit, tmp_path):
    people = survey()[:300]
    people.loc[::4, "why"] += " Write to jo@example.org or ring 020 7946 0958."
    study = fit(people, covariate=["area"])

    hidden = max(quotes_on(story_slides(view_of(study))), key=lambda quote: len(quote.text))
    edit_quote(study, hidden.key, translation="HIDDEN TRANSLATION")
    mark_quote(study, hidden.key, "pinned", True)
    mark_quote(study, hidden.key, "hidden", True)
    has_contact = np.flatnonzero(study.rows["text"].str.contains("jo@"))
    (pinned,) = quotes_at(study, np.intersect1d(has_contact, study.kept), 1)
    mark_quote(study, pinned.key, "pinned", True)
    edit_quote(study, pinned.key, translation="Mail jo@example.org")
    label_topic(study, "3a", MARKUP)
    do(study, "add_slide", "/map?k=3", subject={"chart": "map"}, coding="topics-3")
    forms = [draw(study, "/print")[1]]
    for name in "deck.pptx", "report.html", "crosstabs.xlsx":
        write_report(study.folder, tmp_path / name)
        forms.append(everything_in((tmp_path / name).read_bytes()))
    whole = re.compile(rf"[“>]{re.escape(hidden.text)}[”<]")
    for form in forms:
        assert not re.search("SECRET|jo@example|7946 0958|HIDDEN TRANSLATION", form)
        assert not whole.search(form)
    assert all("Mail [e-mail]" in form and "[phone]" in form for form in forms[:3])
    assert "<img src=//x" not in forms[0] + report_html(view_of(study))
    assert MARKUP in forms[1]


def test_the_command_replaces_only_its_own_files(study, tmp_path):
    theirs = tmp_path / "budget.pptx"
    theirs.write_bytes(b"the minister's own")
    for to, template, complaint in (
        (theirs, None, "already exists"),
        (theirs, theirs, "the template itself"),
        (tmp_path / "deck.pdf", None, "must end with"),
        (tmp_path / "report.html", theirs, "--template is for"),
        (tmp_path / "deck.pptx", theirs, "not a PowerPoint file"),
    ):
        with pytest.raises(UserError, match=complaint):
            write_report(study.folder, to, template=template)
    assert theirs.read_bytes() == b"the minister's own"
    for _ in range(2):
        write_report(study.folder, tmp_path / "crosstabs.xlsx")
