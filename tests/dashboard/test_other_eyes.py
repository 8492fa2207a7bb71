"""Private things are planted in a survey, and looked for in everything that can be shared."""

import io
import re
from zipfile import ZipFile

import pandas as pd
import pytest
from plotly.io.json import to_json_plotly

import precompute
from components.markup import as_children
from dashboard.pages.answer_list import answers_csv
from dashboard.report import deck_of, report_html
from precompute.edits.quotes import mark_quote
from precompute.exports import workbook
from precompute.sharing import quote_keys
from tests.made_up import QUICK, small_survey
from tests.pages import addresses, render

TOPICAL = "Dirty air, fumes and pollution cause asthma in children"
PLANTED = [
    "555-010-0142",  # a non-answer, hidden
    f"{TOPICAL} like my twins Hiddenchild",  # hidden
    f"{TOPICAL}, says Jane Roebuck",
    f"{TOPICAL} at 12 Larch Street",
    f"{TOPICAL}, so write to jroe at example.com",  # pinned
]
PRIVATE = re.compile(r"010-0142|Hiddenchild|Roebuck|Larch|jroe|PERSON\d", re.IGNORECASE)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    survey = small_survey().assign(id=lambda rows: "PERSON" + rows.index.astype(str))
    survey.loc[:4, "why"], survey.loc[:4, "side"] = PLANTED, "for"
    survey.loc[5, ["area", "side"]] = "Lighthouse", "against"
    folder = tmp_path_factory.mktemp("eyes") / "study"
    study = precompute.fit(survey, folder, **QUICK | {"k": "2,6"}, covariate="area")
    for position, mark in (0, "hidden"), (1, "hidden"), (4, "pinned"):
        mark_quote(study, quote_keys(study)[position], mark)
    return study


def sent_to_browser(study, address, read_only):
    view, content = render(study, address, read_only)
    tables = [chart.table for chart in view.charts.values()]
    return to_json_plotly(as_children(content)) + "".join(one.to_csv() for one in tables), tables


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return "".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())


def gives_figures_of_one_person(table):
    own = table[table.astype(str).eq("Lighthouse").any(axis=1)]
    figures = own.select_dtypes("float").drop(columns=["base", "answers", "k"], errors="ignore")
    return figures.notna().any(axis=None)


def test_no_page_of_a_read_only_server_leaks(study):
    assert len(set(PRIVATE.findall(sent_to_browser(study, "/responses", False)[0]))) > 5
    lists = ["/words?word=asthma", "/responses?like=5&near=loose&item=5", "/responses?item=3"]
    for address in [*addresses(study, "by=area&k=6"), *lists]:
        sent, tables = sent_to_browser(study, address, True)
        assert not PRIVATE.findall(sent), address
        assert not any(map(gives_figures_of_one_person, tables)), address


def test_no_download_of_a_read_only_server_leaks(study):
    view = render(study, "/overview?address=/responses", read_only=True)[0]
    assert not PRIVATE.findall(answers_csv(view).decode())
    assert not PRIVATE.findall(unzipped(workbook(view.study, 6)))


def test_the_report_and_the_deck_hold_the_pin_masked_and_nothing_private(study):
    view = render(study, "/overview?k=6")[0]
    shared_view = type(view)(view.site, view.address, shared=True)
    for content in report_html(view), unzipped(deck_of(shared_view)):
        assert "write to [e-mail]" in content
        assert not PRIVATE.findall(content)


def test_an_export_has_ids_only_in_its_tables_of_respondents(study, tmp_path):
    for path in precompute.export(study, tmp_path):
        table = pd.read_csv(path)
        assert not PRIVATE.findall(table.drop(columns="id", errors="ignore").to_csv()), path.name
        assert not gives_figures_of_one_person(table), path.name
    assert pd.read_csv(tmp_path / "rows.csv")["id"][0] == "PERSON0"


def test_the_texts_of_a_scaling_study_are_screened_too(tmp_path):
    survey = small_survey(90)
    survey.loc[:2, "why"], survey.loc[:2, "area"] = PLANTED[2:], "Suburbs"
    study = precompute.scale("wordfish", survey, tmp_path / "study", text="why", pool="area")
    assert len(set(PRIVATE.findall(sent_to_browser(study, "/?item=0", False)[0]))) == 3
    assert not PRIVATE.findall(sent_to_browser(study, "/?item=0", True)[0])


def test_a_side_of_three_people_has_no_curve_for_other_eyes(fit):
    survey = small_survey().replace({"side": {"unsure": "for"}})
    survey.loc[:2, "side"] = "unsure"
    study = fit(survey, covariate="age", k=2)
    own, seen = (
        render(study, "/effects?by=age&among=neither", read_only)[0].charts["effect-curve"].table
        for read_only in (False, True)
    )
    assert own["share"].notna().all() and own["value"].min() == survey["age"][:3].min()
    assert seen[["value", "share", "low", "high"]].isna().all(axis=None)
