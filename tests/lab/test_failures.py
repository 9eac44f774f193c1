"""Runs that are killed, and trials that fail, crash or hang."""

import json
import os
import shutil
import signal
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from subprocess import PIPE

import psutil
import pytest

import boxsolve
from tests.experiments import (
    SCRIPTED,
    attempts,
    eventually,
    has_ended,
    outcomes,
    query,
    scripted,
    started,
    written,
)

pytestmark = pytest.mark.workers

QUICK = [f"quick {number}" for number in range(300)]


def stored(out):
    try:
        return len(outcomes(out))
    except sqlite3.OperationalError:
        return 0


def test_only_the_guilty_trials_become_errors_and_they_can_be_retried(cli, tmp_path):
    guilty = ["raises", "exits", "dies", "gives up"]
    names = [*QUICK[:200], *guilty, *QUICK[200:]]
    command = ("run", scripted(tmp_path, names), "--out", tmp_path / "out", "--json", "-j", 2)
    ran = cli(*command)
    found = outcomes(tmp_path / "out")
    assert ran.status == 0
    assert {found[name] for name in QUICK} == {("ok", None)}
    assert [found[name][0] for name in guilty] == ["error", "crashed", "crashed", "timeout"]
    for cause in ("ValueError: no luck", "scripted.py:", "status 7", "signal 9"):
        assert cause in ran.err
    assert cli(*command, "--strict").status == 3
    assert sorted(attempts(tmp_path)) == sorted(names)
    (tmp_path / "mended").touch()
    assert cli(*command, "--retry-errors").objects[0]["ran"] == 3
    assert cli(*command, "--retry", "--strict").objects[0]["statuses"]["ok"] == len(names)
    assert Counter(attempts(tmp_path)) == Counter(names + guilty)


def test_a_trial_that_hangs_is_killed(tmp_path):
    names = [*QUICK[:200], "hangs", *QUICK[200:]]
    summary = boxsolve.run(scripted(tmp_path, names, time_limit=1), tmp_path / "out", jobs=1)
    status, message = outcomes(tmp_path / "out")["hangs"]
    assert (status, "far past its time limit" in message) == ("crashed", True)
    assert summary.statuses["ok"] == len(QUICK)
    assert attempts(tmp_path) == names


def test_a_board_that_crashes_its_worker_is_a_row(tmp_path):
    parent = os.getpid()

    def fatal(chamber, cell, charge, emitter):
        return cell if os.getpid() == parent else signal.raise_signal(signal.SIGKILL)

    boxsolve.register_variant("nucleus", "fatal", fatal)
    instances = {"game": "nucleus", "variant": "fatal", "fit_only": True, "count": 2}
    summary = boxsolve.run({"instances": instances}, tmp_path, jobs=1)
    assert summary.statuses["crashed"] == 2
    assert query(tmp_path, "SELECT * FROM boards") == []


@pytest.mark.parametrize(
    ("blow", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)]
)
def test_a_killed_run_resumes_with_nothing_lost_or_repeated(cli, tmp_path, blow, status):
    names, out = [*QUICK[:200], "waits", *QUICK[200:]], tmp_path / "out"
    command = ("run", scripted(tmp_path, names), "--out", out, "--jobs", 1)
    with started("boxsolve", *command) as first:
        # The quick trials share a batch with the one that waits, and are stored all the same.
        eventually(lambda: (tmp_path / "waiting").exists() and stored(out) == 200)
        second = cli(*command)
        assert (second.status, "another run is using this folder" in second.err) == (2, True)
        with pytest.warns(boxsolve.InputWarning, match="unfinished: 200 of 301"):
            assert not boxsolve.read_results(out).attrs["finished"]
        [worker] = psutil.Process(first.pid).children()
        first.send_signal(blow)
        assert first.wait() == status
    eventually(lambda: has_ended(worker))
    (tmp_path / "mended").touch()
    assert cli(*command).status == 0
    assert Counter(attempts(tmp_path)) == Counter([*names, "waits"])
    assert query(out, "SELECT session, count(*) FROM trials GROUP BY 1") == [(1, 200), (2, 101)]


def test_changed_plugin_code_is_refused_unless_allowed(cli, tmp_path):
    command = ("run", scripted(tmp_path, ["quick"]), "--out", tmp_path / "out")
    cli(*command)
    written(tmp_path, SCRIPTED + "# a comment changes nothing\n", "scripted.py")
    assert cli(*command).status == 0
    written(tmp_path, SCRIPTED.replace("len(name)", "0"), "scripted.py")
    ran = cli(*command)
    assert (ran.status, "the code of scripted.py has changed" in ran.err) == (2, True)
    assert cli(*command, "--allow-plugin-changes").status == 0
    assert cli(*command).status == 0


def test_a_plugin_may_be_renamed_but_not_swapped_for_another(cli, tmp_path):
    spec = scripted(tmp_path, ["quick"])
    text, command = spec.read_text(), ("run", spec, "--out", tmp_path / "out")
    cli(*command)
    for name, code, status in [("same", SCRIPTED, 0), ("v2", SCRIPTED + "version = 2", 2)]:
        written(tmp_path, code, f"{name}.py")
        written(tmp_path, text.replace("scripted.py", f"{name}.py"))
        ran = cli(*command)
        assert ran.status == status
    assert "v2.py has taken the place of same.py" in ran.err
    written(tmp_path, "", "more.py")
    written(tmp_path, text.replace('"scripted.py"', '"same.py", "more.py"'))
    assert cli(*command).status == 0


def test_what_a_task_prints_is_kept_and_stays_out_of_the_json(tmp_path):
    spec = scripted(tmp_path, ["quick"])
    noisy = "print('said'); os.write(1, b'written'); return {"
    written(tmp_path, SCRIPTED.replace("return {", noisy), "scripted.py")
    with started(
        "boxsolve", "run", spec, "-o", tmp_path, "--json", stdout=PIPE, stderr=PIPE
    ) as run:
        out, err = run.communicate()
    assert json.loads(out)["ran"] == 1
    assert b"said\nwritten" in err


@pytest.mark.parametrize("then", [signal.SIGKILL, signal.SIGSTOP])
def test_a_worker_lost_halfway_through_a_message_costs_one_trial(tmp_path, monkeypatch, then):
    halving = f"""
from multiprocessing.connection import Connection
whole = Connection.send_bytes

def halved(line, data):
    if b"cut off" in data and b"letters" in data:
        os.write(line.fileno(), len(data).to_bytes(4) + data[:10])
        signal.raise_signal({then:d})
    whole(line, data)

prepare = lambda game: setattr(Connection, "send_bytes", halved)
boxsolve.register_task("scripted", scripted, prepare=prepare)
"""
    spec = scripted(tmp_path, ["before", "cut off", "after"])
    written(tmp_path, SCRIPTED + halving, "scripted.py")
    monkeypatch.setattr("boxsolve.core.workers._STALL_SECONDS", 1)
    boxsolve.run(spec, tmp_path / "out", jobs=1)
    statuses = {name: status for name, (status, _) in outcomes(tmp_path / "out").items()}
    assert statuses == {"before": "ok", "cut off": "crashed", "after": "ok"}


@pytest.mark.parametrize("read_meanwhile", [False, True])
def test_the_database_alone_holds_the_trials_of_a_killed_run(tmp_path, read_meanwhile):
    out, copy = tmp_path / "out", tmp_path / "copy"
    copy.mkdir()

    def in_a_copy():
        shutil.copy(out / "run.sqlite", copy)
        with suppress(sqlite3.DatabaseError):  # it was copied as it was written
            return stored(copy)

    spec = scripted(tmp_path, ["slow", *QUICK[:20], "waits"])
    with started("boxsolve", "run", spec, "--out", out, "--jobs", 1) as run:
        eventually((tmp_path / "log").exists)
        with closing(sqlite3.connect(out / "run.sqlite")) as reader:
            if read_meanwhile:  # as `report` does, which holds the log back
                reader.executescript("BEGIN; SELECT * FROM trials;")
            eventually(lambda: stored(out) == 21)
        eventually(lambda: in_a_copy() == 21, 15)
        run.kill()
    shutil.copy(out / "run.sqlite", copy)
    with pytest.warns(boxsolve.InputWarning, match="unfinished"):
        assert len(boxsolve.read_results(copy)) == 21
