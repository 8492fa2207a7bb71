import io
import mimetypes
import re
import socket

import pandas as pd
import pytest
from plotly.io.json import to_json_plotly

from components.markup import as_children
from dashboard.actions import ACTIONS, perform
from dashboard.library import Library
from dashboard.pages import all_pages, route
from dashboard.routing import draw
from dashboard.server import PORTS, create_app, listen
from dashboard.view import Site, View
from precompute.errors import UserError
from tests.made_up import small_survey

SURVEY = small_survey().to_csv(index=False).encode()


@pytest.fixture
def site(own_study, tmp_path):
    all_pages()
    return Site(Library(tmp_path / "library", own_study.folder))


def client(site, *access):
    return create_app(site, *access).server.test_client()


def test_foreign_hosts_and_cross_site_writes_are_refused(site):
    browser = client(site)
    assert browser.get("/").status_code == 200
    assert browser.get("/", headers={"Host": "example.org"}).status_code == 400
    for headers in (
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        for path in "/upload/survey?name=s.csv", "/_dash-update-component":
            assert browser.post(path, data=SURVEY, headers=headers).status_code == 403
    assert len(site.library.entries()) == 1


def test_another_host_demands_the_token_everywhere(site):
    browser = client(site, "0.0.0.0", "sesame")
    for path in "/", "/?token=wrong", "/_dash-layout", "/download/report.html", "/assets/tree.js":
        assert browser.get(path).status_code == 403
    assert browser.get("/?token=sesame").status_code == 200
    assert browser.get("/_dash-layout").status_code == 200


def test_read_only_allows_no_edit_upload_or_job(own_study):
    site = Site(Library(None, own_study.folder), read_only=True)
    assert {perform(View(site, "/"), one)["say"] for one in ACTIONS.values()} == {
        "This dashboard is read-only."
    }
    assert client(site).post("/upload/survey?name=s.csv", data=SURVEY).status_code == 403
    assert not (own_study.folder / "notes.json").exists()


def test_an_upload_stays_in_its_folder_and_a_bad_one_leaves_nothing(site, tmp_path):
    browser = client(site)
    assert "not a table" in browser.post("/upload/survey?name=a.pdf", data=b"%PDF-1.7").json["say"]
    assert not list((tmp_path / "library").iterdir())
    id = browser.post("/upload/survey?name=../../up.csv", data=SURVEY).json["go"]["study"]
    assert [path.parent for path in tmp_path.rglob("*up.csv")] == [
        tmp_path / "library" / id / "upload"
    ]


def test_the_sides_must_be_confirmed_before_a_fit(site):
    id = client(site).post("/upload/survey?name=s.csv", data=SURVEY).json["go"]["study"]
    assert "Confirm first" in perform(View(site, f"/setup?study={id}"), ACTIONS["start_fit"])["say"]
    assert site.library.entry(id).job is None


def test_a_served_study_cannot_be_deleted(site, own_study):
    assert (
        "cannot be deleted"
        in perform(View(site, "/home"), ACTIONS["delete_study"], id="served")["say"]
    )
    own_study.check()


def test_a_name_typed_before_a_refit_is_not_given_to_another_topic(site, own_study):
    stale = {
        "fit": "results-0",
        "code": "7a",
        "family": "combined",
        "value": "Mine",
    }
    assert "was refitted" in perform(View(site, "/"), ACTIONS["name_topic"], **stale)["say"]
    assert not own_study.notes.topics


def test_a_charts_data_downloads_as_csv(site, own_study):
    response = client(site).get(
        "/download/chart.csv", query_string={"chart": "heldout", "address": "/quality"}
    )
    assert list(pd.read_csv(io.BytesIO(response.data))["mean"]) == pytest.approx(
        list(own_study.table("heldout", family="combined")["mean"])
    )


def test_scripts_are_served_as_scripts_whatever_the_registry_says(site):
    mimetypes.add_type("text/plain", ".js")
    browser = client(site)
    sources = re.findall(r'<script src="([^"]+)"', browser.get("/").text)
    assert len(sources) > 10
    assert all("javascript" in browser.get(source).mimetype for source in sources)


def test_a_reserved_port_is_passed_over(monkeypatch):
    def create_server(address, family):
        if address[1] == PORTS[0]:
            raise OSError(10013, "An attempt was made to access a socket in a way forbidden")
        return address

    monkeypatch.setattr(socket, "create_server", create_server)
    assert listen("127.0.0.1", None) == ("127.0.0.1", PORTS[1])
    with pytest.raises(UserError, match="reserved"):
        listen("127.0.0.1", PORTS[0])


def test_read_only_refuses_an_edit_that_a_callback_brings(own_study):
    app = create_app(Site(Library(None, own_study.folder), read_only=True))
    output = next(key for key, one in app.callback_map.items() if one["inputs"][0]["id"] == "names")
    change = {"row": f"{own_study.manifest.results} combined 7a", "field": "name", "value": "Mine"}
    request = {
        "output": output,
        "outputs": [],
        "inputs": [{"id": "names", "property": "cellRendererData", "value": {"value": [change]}}],
        "state": [{"id": "address", "property": "href", "value": "/names"}],
        "changedPropIds": ["names.cellRendererData"],
    }
    assert (
        "read-only" in app.server.test_client().post("/_dash-update-component", json=request).text
    )
    assert not own_study.notes.topics


def test_a_read_only_server_shows_no_contact_detail_and_no_id(fit):
    survey = small_survey().assign(id=lambda s: "SECRET" + s["id"])
    survey.loc[:59, "why"] += [f" Write to jo{number}@example.org" for number in range(60)]
    study = fit(survey)

    def everything(read_only):
        site = Site(Library(None, study.folder), read_only)
        pages = route(View(site, "/"))[1]
        drawn = (draw(View(site, f"/{page.slug}?more=200")).page for page in pages)
        return to_json_plotly([as_children(page) for page in drawn])

    assert "@example.org" in everything(read_only=False)
    assert not re.search("SECRET|@example.org", everything(read_only=True))
