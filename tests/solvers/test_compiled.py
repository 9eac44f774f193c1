"""A kernel runs whatever state its cache is in, and its first call is like any other."""

import os
import resource
import subprocess
import sys

import pytest

SCRIPT = """
from boxsolve.solvers.compiled import kernel

@kernel("i8(i8)")
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""


@pytest.fixture
def run(tmp_path):
    """Call a kernel in a new process, and return its result and whether it was cached."""
    (tmp_path / "doubling.py").write_text(SCRIPT)

    def call(**options):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", tmp_path / "doubling.py"]
        ran = subprocess.run(command, env=environment, capture_output=True, text=True, **options)
        assert ran.stderr == ""
        return ran.stdout.split()

    return call


@pytest.mark.slow
def test_a_damaged_cache_is_compiled_afresh_and_mended(run, tmp_path):
    assert run() == ["42", "0"]
    for pattern, share in (("*.nbi", 0), ("*.nbi", 0.5), ("*.nbc", 0), ("*.nbc", 0.5)):
        (file,) = (tmp_path / "cache").rglob(pattern)
        os.truncate(file, int(file.stat().st_size * share))
        assert run() == ["42", "0"]
    assert run() == ["42", "1"]


def test_a_cache_that_cannot_be_written_is_done_without(run):
    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert run(preexec_fn=full_disk) == ["42", "0"]


def test_the_first_call_imports_nothing_that_would_be_timed(tmp_path):
    script = """
import sys
import numpy
from boxsolve.solvers.compiled import kernel

@kernel("i8(i8[::1])")
def first(numbers):
    return numbers[0]

numbers, before = numpy.ones(1, numpy.int64), set(sys.modules)
print(first(numbers), *(set(sys.modules) - before))
"""
    (tmp_path / "first.py").write_text(script)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for cache in ("empty", "warm"):
        said = subprocess.check_output([sys.executable, tmp_path / "first.py"], env=environment)
        assert said.split() == [b"1"], cache
