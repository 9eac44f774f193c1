"""What the tests of `run` and `report` share."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import psutil

BOXES = """
seed = 1
[instances]
game = "blackbox"
size = ["3x3", "4x4"]
atoms = 2
count = 5
[vary]
engine = "reference"
"""
"""Ten quick trials."""

# A board's name says what its trial does. Each attempt leaves a line in the file `log`.
SCRIPTED = """
import os, signal, time
from pathlib import Path
import boxsolve

HERE = Path(__file__).parent

def scripted(trial):
    name = trial.puzzle.name
    with (HERE / "log").open("a") as log:
        log.write(name + "\\n")
    while name.startswith("waits") and not (HERE / "mended").exists():
        (HERE / "waiting").write_text(str(os.getppid()))
        time.sleep(0.02)
    if not (HERE / "mended").exists():
        if name == "raises":
            raise ValueError("no luck")
        if name == "exits":
            os._exit(7)
        if name == "dies":
            os.kill(os.getpid(), signal.SIGKILL)
        if name == "slow":
            time.sleep(0.6)
        if name == "hangs":
            time.sleep(600)
        if name == "gives up":
            raise boxsolve.LimitReached("out of time")
    return {"letters": len(name)}

boxsolve.register_task("scripted", scripted)
"""


def written(folder, text, name="spec.toml"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def scripted(folder, names, time_limit=60):
    """A spec with one trial for each name."""
    from boxsolve import Box, save

    save([Box.from_atoms(3, 3, [(1, 2)], name=name) for name in names], folder / "pack.jsonl")
    written(folder, SCRIPTED, "scripted.py")
    return written(
        folder,
        f'task = "scripted"\nplugins = ["scripted.py"]\ntime_limit = {time_limit}\n'
        '[instances]\nfiles = ["pack.jsonl"]\n[vary]\nengine = "reference"\n',
    )


def attempts(folder):
    """The names of the scripted trials that were started."""
    return (folder / "log").read_text().splitlines()


def query(out, text):
    with closing(sqlite3.connect(out / "run.sqlite", timeout=60)) as database, database:
        return database.execute(text).fetchall()


def outcomes(out):
    """Each named board's status and message."""
    rows = query(out, "SELECT name, status, message FROM trials JOIN boards USING (source, number)")
    return {name: (status, message) for name, status, message in rows}


def answers(out):
    """All that must not depend on how or where a run was made."""
    return query(
        out,
        "SELECT label, number, repeat, configurations.definition_json, puzzle_id, verdict,"
        " findings_json FROM trials JOIN sources ON sources.id = source"
        " JOIN configurations ON configurations.id = configuration ORDER BY 1, 2, 3, 4",
    )


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def started(module, *arguments, **options):
    """A Python program in the background, which is killed at the end of the block."""
    with subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], **options) as child:
        try:
            yield child
        finally:
            child.kill()
