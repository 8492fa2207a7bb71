"""Each fault ends in a clear message or a recovery, with nothing lost."""

import errno
import json
import os
import signal
import socket
import subprocess
import sys
import time
from functools import partial

import pandas as pd
import pytest

import precompute
from precompute import Study, UserError
from precompute.commands import topics
from precompute.commands.console import run
from precompute.options import flag
from precompute.study.folder import Manifest
from precompute.study.writer import writing
from tests.made_up import QUICK, QUICK_FLAGS, small_survey
from tests.precompute.run.test_pipeline import assert_same

posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
LONG = {"k": "2-4", "covariate": "area", "splits": 3, "shuffles": 0, "most_fits": 45}
BULKY = {"k": 8, "stance": None, "support": (), "oppose": ()}  # the cache keeps it in a file


def wait_for(process, folder, pattern):
    while not any(folder.glob(pattern)):
        assert process.poll() is None, "the fit ended too soon"
        time.sleep(0.005)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A file, and its study fitted without interruption."""
    folder = tmp_path_factory.mktemp("whole")
    small_survey(600).to_csv(folder / "s.csv", index=False)
    return folder / "s.csv", precompute.fit(folder / "s.csv", folder / "study", **QUICK | LONG)


def fit_command(app, whole, out, *more):
    flags = [word for name, value in LONG.items() for word in (flag(name), str(value))]
    return [*app, "fit", str(whole[0]), *QUICK_FLAGS, *flags, "--out", str(out), *more]


def test_a_killed_fit_opens_and_the_same_command_completes_it(app, whole, tmp_path, empty_cache):
    out = tmp_path / "study"
    with subprocess.Popen(fit_command(app, whole, out)) as process:
        wait_for(process, out, "results-*/combined-3.npz")
        process.kill()
    Study(out).check()
    assert not Study(out).manifest.complete
    assert_same(precompute.fit(whole[0], out, **QUICK | LONG), whole[1])
    assert len(list(out.glob("results-*"))) == 1


@posix
def test_ctrl_c_says_what_is_kept_and_the_fit_goes_on_from_there(app, whole, tmp_path, empty_cache):
    out = tmp_path / "study"
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job does not
    with subprocess.Popen(
        fit_command(app, whole, out), stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as process:
        wait_for(process, out, "results-*/heldout.parquet")
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert (process.returncode, "Traceback" in said, "the same command carries on" in said) == (
        130,
        False,
        True,
    )
    assert Study(out).ks == [2, 3, 4]
    assert_same(precompute.fit(whole[0], out, **QUICK | LONG), whole[1])


def test_a_full_disk_is_named_and_the_old_study_stays_whole(fit, tmp_path, monkeypatch, capsys):
    small_survey().to_csv(tmp_path / "s.csv", index=False)
    before = fit(tmp_path / "s.csv").topics()
    write = pd.DataFrame.to_parquet

    def fill_up(table, path, **options):
        if "topics" in path.name:
            path.write_bytes(b"PAR1")
            raise OSError(errno.ENOSPC, "No space left on device")
        write(table, path, **options)

    monkeypatch.setattr(pd.DataFrame, "to_parquet", fill_up)
    monkeypatch.setattr(
        sys,
        "argv",
        [
            "fit",
            str(tmp_path / "s.csv"),
            *QUICK_FLAGS,
            "--k",
            "5",
            "--out",
            str(tmp_path / "study"),
        ],
    )
    with pytest.raises(SystemExit, match="2"):
        run(topics.fit)
    assert "The disk is full" in capsys.readouterr().err
    assert Study(tmp_path / "study").topics().equals(before)
    assert len(list((tmp_path / "study").glob("results-*"))) == 1


@pytest.mark.parametrize("damage", ["unwritable", "database", "entries"])
def test_a_broken_cache_changes_no_result(fit, empty_cache, monkeypatch, caplog, damage):
    expected = fit(small_survey(900), "first", **BULKY)
    if damage == "unwritable":
        monkeypatch.setenv("STANCETREE_CACHE", str(expected.folder / "study.json" / "cache"))
    broken = list(
        empty_cache.rglob({"database": "cache.db", "entries": "*.val"}.get(damage, "nothing"))
    )
    for path in broken:
        path.write_bytes(path.read_bytes()[:100] + b"rubbish" * 500)
    assert broken or damage == "unwritable"
    assert_same(fit(small_survey(900), "second", **BULKY), expected)
    assert ("without the cache" in caplog.text) == (damage != "entries")


def test_two_fits_into_one_folder(fit):
    study = fit()
    with (
        writing(study.folder, Manifest(**dict(study.manifest))),
        pytest.raises(UserError, match="Another fit is writing"),
    ):
        fit()


@pytest.mark.parametrize(
    "file", ["study.json", "results-*/topics.parquet", "results-*/combined-3.npz"]
)
def test_a_truncated_file_is_named_and_a_refit_repairs_it_with_its_notes(fit, file):
    study = fit()
    precompute.label_topic(study, "3a", "Mine")
    path = next(study.folder.glob(file))
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(UserError, match=f"{path.name}.* is missing or damaged"):
        Study(study.folder).check()
    assert fit().topics(3)["name"].iloc[0] == "Mine"


def test_a_newer_study_is_neither_opened_nor_overwritten(fit):
    path = fit().folder / "study.json"
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"format": 99}))
    for attempt in lambda: Study(path.parent), fit:
        with pytest.raises(UserError, match="newer stancetree"):
            attempt()
    assert path.read_text() == newer


def test_out_never_overwrites_anything_else(fit, tmp_path):
    fit()
    with pytest.raises(UserError, match="is of other data"):
        fit(small_survey(seed=2))
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "thesis.doc").touch()
    with pytest.raises(UserError, match="is not a study"):
        fit(out="papers")
    assert [path.name for path in (tmp_path / "papers").iterdir()] == ["thesis.doc"]


def test_a_cluster_gives_the_local_results_even_when_a_worker_is_killed(
    app, whole, tmp_path, empty_cache
):
    distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")
    out = tmp_path / "study"
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "n_workers": 2,
        "threads_per_worker": 1,
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        pids = list(client.run(os.getpid).values())
        with subprocess.Popen(
            fit_command(app, whole, out, "--scheduler", cluster.scheduler_address)
        ) as process:
            wait_for(process, out, "results-*/heldout.parquet")
            executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
            os.kill(pids[0], getattr(signal, "SIGKILL", signal.SIGTERM))
            assert process.poll() is None
    assert process.returncode == 0
    assert sum(executed.values()) >= 20
    assert_same(Study(out), whole[1])


@pytest.mark.parametrize("listening", [False, True])
def test_an_absent_scheduler_is_named(fit, monkeypatch, listening):
    cluster = pytest.importorskip("precompute.run.cluster")
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    with socket.socket() as other, pytest.raises(UserError, match="No Dask scheduler answers"):
        other.bind(("127.0.0.1", 0))
        if listening:
            other.listen()
        fit(scheduler=f"tcp://127.0.0.1:{other.getsockname()[1]}")
