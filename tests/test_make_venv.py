"""The first step of every make target."""

import runpy
import sys
from pathlib import Path

import pytest

SCRIPT = str(Path(__file__).parents[1] / ".ci" / "make_venv.py")


@pytest.mark.parametrize("version", [(3, 10, 0), (3, 15, 0)])
def test_a_python_that_cannot_work_is_refused_before_anything_is_made(
    version, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11 to"):
        patch.setattr(sys, "version_info", version)
        runpy.run_path(SCRIPT)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="the Makefile is for POSIX systems")
@pytest.mark.parametrize(("status", "kept"), [(0, True), (1, False)])
def test_only_an_environment_that_cannot_work_is_replaced(status, kept, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    python = Path(".venv/bin/python")
    python.parent.mkdir(parents=True)
    python.write_text(f"#!/bin/sh\nexit {status}\n")
    python.chmod(0o755)
    maker = tmp_path / "maker"
    maker.write_text('#!/bin/sh\necho "$@" > made\n')
    maker.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(maker))
    with pytest.raises(SystemExit) as done:
        runpy.run_path(SCRIPT)
    assert not done.value.code
    assert Path("made").exists() is not kept
