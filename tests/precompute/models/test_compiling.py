import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import precompute
from precompute.models.documents import Documents
from precompute.models.shares import shares
from precompute.models.stm import compiling, engine
from precompute.models.stm.spectral import Start
from precompute.settings import Settings
from tests.made_up import planted_counts

on_x86 = pytest.mark.skipif(not compiling.HAS_MXCSR, reason="only x86 flags subnormal numbers")
FLAGS, MET_A_SUBNORMAL = 0x3F, 0x02  # bits of MXCSR


def meets_a_subnormal(counts, k):
    """Whether any arithmetic of a fit does, in a kernel or in NumPy."""
    documents, design = Documents(counts), np.ones((counts.shape[0], 1))
    compiling.set_mxcsr(FLAGS, 0)
    shares(engine.fit(documents, design, k, Start(0.01), Settings()), documents)
    return bool(compiling.set_mxcsr(0, 0) & MET_A_SUBNORMAL)


@on_x86
def test_no_fit_meets_a_subnormal_number_though_it_would_unguarded(monkeypatch):
    counts, *_ = planted_counts(words=200, length=8)
    engine.fit(Documents(counts), np.ones((400, 1)), 2, Start(0.01), Settings())  # compiles
    assert not meets_a_subnormal(counts, 12)
    monkeypatch.setattr(compiling, "SUBNORMALS_AS_ZERO", 0)
    assert meets_a_subnormal(counts, 12)


@on_x86
def test_no_fit_of_the_carbon_tax_survey_meets_a_subnormal_number(shared):
    file = shared / "data" / "carbon_tax" / "carbontax_q3_2019data.csv"
    settings = Settings.checked(text="res", clean_text="resclean")
    counts = precompute.prepare(precompute.read_table(file), settings).counts
    engine.fit(Documents(counts), np.ones((counts.shape[0], 1)), 2, Start(0.01), settings)
    assert not [k for k in range(2, 25) if meets_a_subnormal(counts, k)]


@on_x86
@pytest.mark.parametrize("mode", [0, 0x8000, 0x8040])
def test_a_fit_leaves_the_callers_floating_point_mode_as_it_was(mode):
    counts, design, _ = planted_counts(60)
    before = compiling.set_mxcsr(0x8040, mode)
    try:
        engine.fit(Documents(counts), design, 3, Start(0.01), Settings(max_steps=2))
        assert compiling.set_mxcsr(0, 0) & ~FLAGS == before & ~FLAGS & ~0x8040 | mode
    finally:
        compiling.set_mxcsr(0x8040, before)


@pytest.fixture
def package(tmp_path):
    """A kernel whose helper is in another file, and a function that runs it in a new process."""
    folder = tmp_path / "kernels"
    folder.mkdir()
    shutil.copy(compiling.__file__, folder)
    (folder / "inner.py").write_text("from compiling import helper\nvalue = helper(lambda: 1)\n")
    (folder / "outer.py").write_text(
        "from compiling import kernel\nfrom inner import value\n"
        "@kernel\ndef answer():\n    return value()\nprint(answer())\n"
    )

    def run(**environment):
        own = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        command = [sys.executable, "-B", folder / "outer.py"]
        return subprocess.check_output(command, text=True, env=own | environment).strip()

    return folder, run


def test_a_kernel_is_rebuilt_when_only_its_helper_changes(package):
    folder, run = package
    assert run() == "1"
    assert list(folder.glob("__pycache__/outer.answer*.nbc"))
    (folder / "inner.py").write_text("from compiling import helper\nvalue = helper(lambda: 2)\n")
    assert run() == "2"


@pytest.mark.skipif(sys.platform == "win32", reason="there the home folder is not set this way")
def test_a_kernel_runs_with_no_folder_to_write_to(package):
    folder, run = package
    blocked = folder / "__pycache__"
    blocked.touch()  # a file in a folder's place stops the administrator too
    assert run(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "1"
    assert not list(folder.parent.rglob("*.nbc"))
