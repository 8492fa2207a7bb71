import hashlib
import socket
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from precompute import UserError, demo_survey
from precompute.examples import catalogue

CONTENT = b"id\tres\n1\ttoo dear\n"


@pytest.fixture
def address(tmp_path):
    (tmp_path / "published.csv").write_bytes(CONTENT)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/published.csv"
        server.shutdown()


def test_a_download_is_checked(address, tmp_path):
    with pytest.raises(UserError, match="checksum differs"):
        catalogue.download(address, "0" * 64, tmp_path / "got.csv")
    assert not (tmp_path / "got.csv").exists()
    catalogue.download(address, hashlib.sha256(CONTENT).hexdigest(), tmp_path / "got.csv")
    assert (tmp_path / "got.csv").read_bytes() == CONTENT


def test_being_offline_is_said_clearly(tmp_path):
    with socket.socket() as closed, pytest.raises(UserError, match="You may be offline"):
        closed.bind(("127.0.0.1", 0))
        catalogue.download(
            f"http://127.0.0.1:{closed.getsockname()[1]}/x", "0" * 64, tmp_path / "got.csv"
        )


def test_the_pinned_file_is_the_published_one(shared):
    folder = shared / "data" / "carbon_tax"
    assert (
        hashlib.sha256((folder / "carbontax_q3_2019data.csv").read_bytes()).hexdigest()
        == catalogue.CARBON_TAX_SHA256
    )
    assert catalogue.CARBON_TAX_URL.split("/")[5] in (folder / "SOURCE.txt").read_text("utf-8")


def test_the_demo_is_seeded_varied_and_marked(demo_study):
    assert demo_survey(50).equals(demo_survey(50))
    assert demo_study.rows["text"].nunique() > 1800
    assert demo_study.manifest.synthetic
