"""Getting the model, from a hub on this computer that serves a tiny one."""

import errno
import hashlib
import json
import shutil
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import constants, file_download
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter
from safetensors.numpy import load, save

import precompute
from precompute import UserError
from precompute.meaning import encoder, graph, model
from precompute.meaning.choice import choose_reading
from precompute.settings import Settings
from tests.made_up import small_survey

VOCABULARY = [[piece, -1.0] for piece in ("<unk>", "▁too", "▁dear", "▁clean", "▁air")]


def tiny_weights(seed):
    rng, width, layer = np.random.default_rng(seed), encoder.WIDTH, "encoder.layer.0."
    tables = {"word": len(VOCABULARY), "position": encoder.LONGEST, "token_type": 1}
    shapes = {f"embeddings.{kind}_embeddings.weight": (n, width) for kind, n in tables.items()}
    dense = "attention.output.dense", "intermediate.dense", "output.dense"
    for name in *(f"attention.self.{part}" for part in ("query", "key", "value")), *dense:
        shapes |= {f"{layer}{name}.weight": (width, width), f"{layer}{name}.bias": (width,)}
    for name in "embeddings", f"{layer}attention.output", f"{layer}output":
        shapes |= {f"{name}.LayerNorm.{part}": (width,) for part in ("weight", "bias")}
    return save({name: rng.normal(0, 0.1, size).astype("f") for name, size in shapes.items()})


@pytest.fixture(scope="module")
def files():
    from tokenizers import Tokenizer

    spaces = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
    pieces = {"type": "Unigram", "unk_id": 0, "vocab": VOCABULARY, "byte_fallback": False}
    tokenizer = json.dumps({"version": "1.0", "pre_tokenizer": spaces, "model": pieces})
    assert Tokenizer.from_str(tokenizer)
    return {model.TOKENIZER: tokenizer.encode(), model.WEIGHTS: tiny_weights(0)}


class Hub(BaseHTTPRequestHandler):
    """Offers the server's `files`, and sends what its `spoil` makes of the weights."""

    def do_HEAD(self):
        content = self.server.files[self.path.rpartition("/")[2]]
        self.send_response(200)
        self.send_header("X-Repo-Commit", model.REVISION)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        if self.path.rpartition("/")[2] not in self.server.files:
            return self.send_error(404)
        self.server.downloads += 1
        content = self.do_HEAD()
        self.wfile.write(self.server.spoil(content) if model.WEIGHTS in self.path else content)
        return None

    def log_message(self, *_):
        pass


def point_at(monkeypatch, port):
    address = f"http://127.0.0.1:{port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)


@pytest.fixture(autouse=True)
def hub(files, tmp_path, monkeypatch):
    """A computer without the model, on which the tiny one is the right one."""
    monkeypatch.delenv("STANCETREE_ENCODER", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for name in "HF_HUB_CACHE", "HF_ASSETS_CACHE":
        monkeypatch.setattr(constants, name, str(tmp_path / name))
    monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setattr(graph, "LAYERS", 1)
    monkeypatch.setattr(model, "VOCABULARY_HASH", model._hash_vocabulary(VOCABULARY))
    monkeypatch.setattr(model, "WEIGHTS_HASH", model._hash_weights(load(files[model.WEIGHTS])))
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.spoil, server.downloads = files, bytes, 0
        point_at(monkeypatch, server.server_port)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def offline(hub, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        point_at(monkeypatch, closed.getsockname()[1])
        yield


@pytest.fixture
def folder(files, tmp_path):
    (tmp_path / "model").mkdir()
    for name, content in files.items():
        (tmp_path / "model" / name).write_bytes(content)
    return tmp_path / "model"


def test_it_is_downloaded_once_with_progress(hub):
    reports = []
    assert not model.is_ready()
    model.install(report=lambda *report: reports.append(report))
    assert max(done for stage, done in reports if stage.startswith("Downloading")) > 0
    assert reports[-1][0] == "Preparing the language model"
    dear, again, air = encoder.load().encode(["too dear", "too dear", "clean air"])
    assert dear @ again == pytest.approx(1) != dear @ air
    model.install()
    assert hub.downloads == 2


def test_progress_is_reported_under_the_hubs_other_transport_too():
    reports = []
    bar = model._reporting_bar(lambda stage, done: reports.append(done))
    counts = "total_bytes_completed", "total_transfer_bytes_completed"
    rates = "total_bytes_completion_rate", "total_transfer_bytes_completion_rate"
    half = dict.fromkeys(counts + rates, model.DOWNLOAD_MB * 500_000)
    with XetDownloadProgressReporter(reconstruction_desc="", log_level=0, tqdm_class=bar) as hubs:
        hubs.update_progress(SimpleNamespace(total_bytes=model.DOWNLOAD_MB * 10**6, **half))
    assert reports == sorted(reports)
    assert reports[-1] == 0.5


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "broke off"),
        (lambda content: content[: len(content) // 2], "broke off"),
        (lambda content: content[:-4] + b"oops", "was damaged"),
        (lambda content: b"<html>Sign in".ljust(len(content)), "was damaged"),
    ],
)
def test_a_bad_download_is_named_and_the_next_try_succeeds(hub, spoil, message):
    hub.spoil = spoil
    with pytest.raises(model.Unavailable, match=f"{message}.*--encoder"):
        model.install()
    assert not model.is_ready()
    hub.spoil = bytes
    model.install()
    assert model.is_installed()


def test_a_full_disk_is_named_before_the_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**6))
    with pytest.raises(model.Unavailable, match=r"disk is full.*705 MB.*HF_HOME"):
        model.install()
    assert not hub.downloads


def test_a_disk_that_fills_leaves_no_part_of_a_model(hub, monkeypatch):
    def fill(path, _):
        path.write_bytes(b"a part")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full, pytest.raises(model.Unavailable, match="disk is full"):
        full.setattr(np, "save", fill)
        model.install()
    assert not model.is_installed()
    assert not list(model.home().glob(".partial*"))
    assert encoder.load()
    assert hub.downloads == 2


def test_a_named_folder_needs_no_network_and_is_not_stored(offline, folder):
    table = precompute.read_table(small_survey())
    settings, _ = choose_reading(table, Settings.checked(text="why", encoder=str(folder)))
    assert (settings.read, settings.encoder) == ("meaning", None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (model.WEIGHTS, lambda own: tiny_weights(1), "holds another model"),
        (model.WEIGHTS, lambda own: own[:-100], "damaged or cut short"),
        (model.TOKENIZER, lambda own: own.replace(b"dear", b"deer"), "holds another model"),
        (model.TOKENIZER, lambda own: b'{"model": {"vocab": {"a": 0}}}', "holds another model"),
        (model.TOKENIZER, lambda own: b"[]", "holds another model"),
    ],
)
def test_a_folder_with_another_model_is_refused_and_left_alone(
    files, folder, name, content, message
):
    (folder / name).write_bytes(content(files[name]))
    with pytest.raises(UserError, match=message):
        model.install(str(folder))
    assert not model.is_installed()
    assert len(list(folder.iterdir())) == 2


def test_a_wrong_folder_is_named_even_if_the_model_is_here(folder, tmp_path):
    model.install(str(folder))
    with pytest.raises(UserError, match=r"lacks model.safetensors and tokenizer.json"):
        model.install(str(tmp_path))


def test_a_damaged_installation_is_made_anew(hub):
    model.install()
    (model.home() / model.GRAPH).write_bytes(b"not a graph")
    with pytest.raises(model.Unavailable, match="was damaged"):
        encoder.load()
    assert encoder.load()
    assert hub.downloads == 2


def test_without_the_model_a_default_fit_reads_by_words_and_records_why(offline, fit):
    study = fit(read=None)
    assert study.settings.read == "words"
    assert "could not be downloaded" in study.manifest.notices[0]


def test_without_the_model_asking_for_meaning_stops_with_the_remedy(offline, fit, tmp_path):
    with pytest.raises(UserError, match=r"could not be downloaded.*--encoder.*--read words"):
        fit(read="meaning")
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"clean_text": "why"},
        {"engine": "r"},
        {"engine": "lda"},
        {"text": "long"},
        {"read": "words"},
    ],
)
def test_these_are_read_by_words_with_no_download(hub, options):
    table = precompute.read_table(small_survey(20).assign(long="A whole speech. " * 100))
    assert choose_reading(table, Settings.checked(**{"text": "why"} | options))[0].read == "words"
    assert not hub.downloads


def test_a_refit_of_a_study_by_words_stays_so_and_says_it(hub, fit):
    fit(read="words")
    study = fit(read=None)
    assert study.settings.read == "words"
    assert "--read meaning" in study.manifest.notices[0]
    assert not hub.downloads
