"""What only a real process shows: its imports, its terminal and its signals."""

import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from boxsolve.cli.app import COMMANDS, build_app
from boxsolve.jobs.register import load_engine
from tests.samples import BOX, crowded_box, vast_chamber

COMMAND = [sys.executable, "-m", "boxsolve"]
HEAVY = {"ortools", "numba", "pysat", "numpy", "pandas", "matplotlib", "networkx", "distributed"}

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["--help"], 0), (["verify", "missing.json"], 2), (["solve", "a", "--engine", "b"], 2)],
)
def test_help_and_errors_load_no_solver(arguments, status):
    command = [sys.executable, "-X", "importtime", "-m", "boxsolve", *arguments]
    ran = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert ran.returncode == status
    assert "typer" in loaded
    assert not loaded & HEAVY
    assert "Traceback" not in ran.stderr


def test_the_list_of_commands_gives_each_ones_own_summary():
    listed = {name: text for panel in COMMANDS.values() for name, text in panel.items()}
    commands = build_app().registered_commands
    assert listed == {each.name: each.callback.__doc__.splitlines()[0] for each in commands}


@pytest.mark.parametrize("name", [name for names in COMMANDS.values() for name in names])
def test_every_command_has_help(cli, name):
    ran = cli(name, "--help")
    assert ran.status == 0
    assert f"boxsolve {name}" in ran.out


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_colour_in_a_terminal(pack, no_colour, coloured):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_colour}
    command = [*COMMAND, "solve", pack(BOX), "--engine", "sat"]
    subprocess.run(command, stdout=theirs, env=environment, check=True)
    assert (b"\x1b[32munique" in os.read(ours, 4096)) == coloured
    os.close(ours)
    os.close(theirs)


def test_a_closed_pipe_is_no_verdict_and_no_traceback(pack):
    command = [*COMMAND, "solve", pack(*[BOX] * 3000), "--engine", "sat", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("puzzle", "engine", "jobs", "stop"),
    [
        (crowded_box(), "cpsat", 1, signal.SIGINT),
        (crowded_box(), "sat", 1, signal.SIGINT),
        (crowded_box(), "search", 1, signal.SIGINT),
        (vast_chamber(), "search", 1, signal.SIGINT),
        (crowded_box(), "cpsat", 2, signal.SIGINT),
        (crowded_box(), "search", 2, signal.SIGTERM),
        (crowded_box(), "sat", 2, signal.SIGKILL),
    ],
)
def test_a_signal_stops_the_solver_and_leaves_no_worker(pack, puzzle, engine, jobs, stop):
    load_engine(puzzle.game, engine)  # so that the signal meets the solver and not the compiler
    command = [*COMMAND, "solve", pack(puzzle, puzzle), "--engine", engine, "--jobs", str(jobs)]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        family = [process]
        while family[-1].cpu_times().user < 3:
            time.sleep(0.05)
            family = [process, *process.children()]
        process.send_signal(stop)
        # Workers hold the pipes too, so this ends only when all have gone. Left alone they would
        # run for a minute.
        assert process.communicate(timeout=15) == (b"", b"")
    assert len(family) == (1 if jobs == 1 else 3)
    assert process.returncode == (-stop if stop == signal.SIGKILL else 130)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("redirection", "status"),
    [(">&-", 2), (">/dev/full", 2), (">/dev/full 2>/dev/full", 2), ("2>&-", 0), ("2>/dev/full", 0)],
)
def test_a_closed_or_full_stream_is_no_verdict(pack, redirection, status):
    command = shlex.join([*COMMAND, "solve", str(pack(BOX, BOX)), "--engine", "sat", "-j1"])
    ran = subprocess.run(f"{command} {redirection}", shell=True, capture_output=True, text=True)
    assert ran.returncode == status
    assert "Traceback" not in ran.stderr


@pytest.mark.parametrize("fault", [EOFError(), SystemExit(1), SystemExit("gave up")])
def test_only_a_verdict_exits_with_1(cli, pack, monkeypatch, fault):
    def broken(*_, **__):
        raise fault

    monkeypatch.setattr("boxsolve.cli.stream.parallel_map", broken)
    ran = cli("solve", pack(BOX))
    assert ran.status == 4
    assert type(fault).__name__ in ran.err


ON_WINDOWS = """
import os, types, typer.core
from boxsolve.cli.app import main
typer.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
main()
"""


def test_wildcards_are_expanded_where_the_shell_does_not(pack, tmp_path):
    pack(BOX, name="one.jsonl"), pack(BOX, name="two.jsonl")
    command = [sys.executable, "-c", ON_WINDOWS, "export", "*.jsonl", "--to", "json"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, len(ran.stdout.splitlines())) == (0, 2)


def on_a_terminal(command, **environment):
    """What a command prints, and what it shows on a terminal that is its standard error."""
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=environment) as ran:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # which is how Linux ends a terminal
            while block := os.read(ours, 4096):
                shown += block
        os.close(ours)
        return ran.stdout.read(), shown


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_workers_are_forked_while_no_other_thread_runs(pack):
    # Hooks that run before a fork do so last first, so this one counts after ours has run.
    script = (
        "import os, threading\n"
        "os.register_at_fork(before=lambda: os.write(1, b'%d ' % threading.active_count()))\n"
        "from boxsolve.cli.app import main; main()"
    )
    arguments = ["solve", pack(BOX, BOX), "--engine", "sat", "-j2"]
    printed, shown = on_a_terminal([sys.executable, "-c", script, *arguments])
    assert printed.startswith(b"1 1 ")
    assert b"solving" in shown


@pytest.mark.slow
def test_compiling_is_announced_once(tmp_path):
    command = [*COMMAND, "probe", "--size", "3", "--atoms", "1"]
    cold, warm = (on_a_terminal(command, NUMBA_CACHE_DIR=str(tmp_path))[1] for _ in range(2))
    assert (cold.count(b"compiling"), warm.count(b"compiling")) == (1, 0)


def test_help_shows_no_type_after_a_switch(cli):
    for name in ("", *(name for names in COMMANDS.values() for name in names)):
        assert "<bool" not in cli(*name.split(), "--help").out
