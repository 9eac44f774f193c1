"""Runs on a real Dask scheduler and workers, on loopback."""

import json
import os
import re
import signal
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from subprocess import DEVNULL

import psutil
import pytest

import boxsolve
from tests.experiments import (
    BOXES,
    answers,
    attempts,
    eventually,
    has_ended,
    outcomes,
    scripted,
    started,
    written,
)

pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
QUICK = [f"quick {number}" for number in range(300)]


class Cluster:
    def __init__(self, folder, stack):
        self._stack, self._options = stack, {"cwd": folder, "stdout": DEVNULL, "stderr": DEVNULL}
        contact = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", contact)

        def address():
            with suppress(OSError, ValueError):
                return json.loads(contact.read_text())["address"]

        self.address = eventually(address)

    def add_worker(self, *flags):
        return self._start("worker", self.address, "--nthreads", 1, *flags)

    def _start(self, *arguments):
        return self._stack.enter_context(started("dask", *arguments, *LOOPBACK, **self._options))


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


def waiting_worker(folder):
    """The Dask worker whose trial is waiting."""
    file = folder / "waiting"
    return psutil.Process(int(eventually(lambda: file.exists() and file.read_text())))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:waiting for a worker")
def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(cluster, tmp_path):
    for _ in range(2):
        cluster.add_worker("--no-nanny")
    spec = written(tmp_path, BOXES.replace("count = 5", "count = 60"), "boxes.toml")
    boxsolve.run(spec, tmp_path / "there", scheduler=cluster.address)
    boxsolve.run(spec, tmp_path / "here")
    assert answers(tmp_path / "there") == answers(tmp_path / "here")

    names, out = [*QUICK[:200], "waits", *QUICK[200:]], tmp_path / "out"
    with ThreadPoolExecutor() as threads:
        run = threads.submit(
            boxsolve.run, scripted(tmp_path, names), out, scheduler=cluster.address
        )
        try:
            victim = waiting_worker(tmp_path)
            children = victim.children()
            victim.kill()
            eventually(lambda: all(map(has_ended, children)))
        finally:
            (tmp_path / "mended").touch()
        assert run.result(120).ran == len(names)
    assert outcomes(out) == dict.fromkeys(names, ("ok", None))
    assert attempts(tmp_path).count("waits") >= 2


@pytest.mark.slow
def test_a_crash_costs_one_trial_and_a_stopped_run_resumes(cluster, cli, tmp_path):
    cluster.add_worker()  # under a nanny, which makes it a daemon
    names, out = [*QUICK[:100], "dies", "raises", *QUICK[100:]], tmp_path / "out"
    command = ("run", scripted(tmp_path, names), "--out", out, "--scheduler", cluster.address)
    assert cli(*command).status == 0
    statuses = Counter(status for status, _ in outcomes(out).values())
    assert statuses == {"ok": len(QUICK), "crashed": 1, "error": 1}
    assert sorted(attempts(tmp_path)) == sorted(names)

    scripted(tmp_path, [*names, "slow", "waits"])
    with started("boxsolve", *command) as client:
        [child] = waiting_worker(tmp_path).children()
        eventually(lambda: "slow" in outcomes(out))  # stored without waiting for any other trial
        client.send_signal(signal.SIGINT)
        assert client.wait() == 130
    eventually(lambda: has_ended(child), 30)

    (tmp_path / "waiting").unlink()
    with started("boxsolve", *command) as client:
        waiting_worker(tmp_path)
        cluster.scheduler.kill()
        assert client.wait(120) == 3
    (tmp_path / "mended").touch()
    assert boxsolve.run(tmp_path / "spec.toml", out).ran == 1


def test_a_plugin_that_a_worker_lacks_is_copied_there(tmp_path):
    from boxsolve.core.plugins import Plugin
    from boxsolve.lab.cluster import _release, _Work
    from boxsolve.lab.configurations import defaults
    from boxsolve.lab.trial_runner import Experiment

    code = b"import boxsolve; boxsolve.register_task('far', lambda trial: {'far': True})"
    experiment = Experiment(
        task="far",
        seed=0,
        time_limit=None,
        cpu_limit=None,
        memory_limit=None,
        plugins=(Plugin(os.fspath(tmp_path / "elsewhere.py"), code),),
        sources={1: {"game": "blackbox", "shape": {"size": "3x3"}, "fit_only": False}},
        configurations={1: defaults({}) | {"engine": "reference"}},
    )
    try:
        done, _ = _Work("token", experiment, [((1, 1, 1, 1), None, None)])()
    finally:
        _release("token")
    assert done.row.findings_json == '{"far":true}'


def test_a_scheduler_that_is_not_there_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("boxsolve.lab.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        ran = cli("run", written(tmp_path, BOXES), "-o", tmp_path / "out", "--scheduler", address)
    assert (ran.status, f"{address}: cannot reach a Dask scheduler" in ran.err) == (2, True)


@pytest.mark.slow
def test_a_run_records_its_workers_versions_and_names_a_dask_mismatch(cluster, cli, tmp_path):
    older = (
        "import distributed.versions as theirs, boxsolve.lab.machine as machine\n"
        "from importlib.metadata import version as real\n"
        "machine.version = lambda library: '0.5'\n"
        "theirs.version = lambda n: '2024.1.0' if n == 'distributed' else real(n)\n"
        "theirs._version_cached.cache_clear()\n"
    )
    cluster.add_worker("--no-nanny", "--preload", written(tmp_path, older, "older.py"))
    out = tmp_path / "out"
    ran = cli("run", written(tmp_path, BOXES), "--out", out, "--scheduler", cluster.address)
    assert ran.status == 0
    assert re.search("(?s)Mismatched versions.*distributed .* 2024.1.0", ran.err)
    facts = boxsolve.read_results(out).attrs
    assert facts["versions"]["ortools"] == facts["hardware"][0]["versions"]["ortools"] == "0.5"
