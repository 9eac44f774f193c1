import os
import subprocess
import sys
import threading
import time
from itertools import count, islice

import psutil
import pytest

import boxsolve
from boxsolve import LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.core.workers import parallel_map
from tests.experiments import written
from tests.samples import BOX

pytestmark = pytest.mark.workers


def workers():
    children = psutil.Process().children()
    return [child for child in children if "python" in child.name() or "pytest" in child.name()]


def test_results_keep_their_order_and_endless_input_is_drawn_lazily():
    numbers, others = count(), workers()
    results = parallel_map(str, numbers, jobs=2)
    assert list(islice(results, 5000)) == [str(number) for number in range(5000)]
    results.close()
    assert next(numbers) < 30_000
    assert workers() == others


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ValueError, match="three"):
        list(parallel_map(int, ["1", "2", "three"], jobs=2))


def test_a_limit_is_noticed_while_workers_are_busy():
    others = workers()
    with pytest.raises(LimitReached, match="time limit"):
        next(parallel_map(time.sleep, [60, 60], jobs=2, waiting=Allowance(0.1).check))
    assert workers() == others


def test_a_worker_that_dies_is_a_limit_and_no_hang():
    with pytest.raises(LimitReached, match="killed"):
        list(parallel_map(os._exit, [1, 1], jobs=2))


STOPPED_OFTEN = """
import os
from itertools import repeat
from boxsolve.core.workers import parallel_map
for _ in range(3 if os.environ.get('BOXSOLVE_WORKERS') else 25):
    results = parallel_map(bytes, repeat(4_000_000), jobs=4)
    next(results)
    results.close()
"""


def test_stopping_does_not_wait_for_a_result_that_was_half_sent():
    subprocess.run([sys.executable, "-c", STOPPED_OFTEN], check=True, timeout=60)


def test_a_script_that_never_finishes_its_results_still_ends():
    script = "from boxsolve.core.workers import *; r = parallel_map(str, range(999), 2); next(r)"
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_work_that_cannot_be_sent_is_an_error_and_no_hang():
    with pytest.raises(TypeError, match="pickle"):
        list(parallel_map(threading.Lock().acquire, [1, 2], jobs=2))
    with pytest.raises(TypeError, match="pickle"):
        list(parallel_map(memoryview, [b"1", b"2"], jobs=2))


def test_more_workers_than_windows_can_wait_on_at_once(monkeypatch):
    monkeypatch.delenv("BOXSOLVE_WORKERS", raising=False)  # so many new programs would be slow
    assert list(parallel_map(lambda n: n, range(65), jobs=65)) == list(range(65))


ORPHAN = """
import os, sys
from boxsolve.core.workers import end_with
import psutil
sys.platform, os.getppid = "win32", lambda: int(sys.argv[1])
print(flush=True)
end_with(int(sys.argv[1]))
"""


def test_an_orphan_ends_where_its_parents_id_never_changes():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        command = [sys.executable, "-c", ORPHAN, str(parent.pid)]
        orphan = subprocess.Popen(command, stdout=subprocess.PIPE)
        orphan.stdout.readline()
        parent.communicate(b"\n")
    try:
        orphan.communicate(timeout=20)
    finally:
        orphan.kill()
    assert orphan.returncode == 1


@pytest.fixture
def spawned(monkeypatch):
    monkeypatch.setenv("BOXSOLVE_WORKERS", "spawn")


UNGUARDED = """
import boxsolve
print("the script runs once")
state = {}

def stay(chamber, cell, charge, emitter):
    return cell

def engine(box, settings):
    return boxsolve.BoxAnswer(stopped="tired", statistics=state)

def task(trial):
    state["shared"] = 7
    return {"shared": trial.solve().unfinished[0].statistics["shared"]}

boxsolve.register_variant("nucleus", "stay", stay)
boxsolve.register_encoding("blackbox", "none", lambda built, box: built.model.add_bool_or([]))
boxsolve.register_engine("blackbox", "mine", engine)
boxsolve.register_task("mine", task)

still = boxsolve.Chamber(
    rows=1, cols=3, emitters=[(1, 3)], rings=[(1, 2)], particles=[((1, 1), "-")],
    rules=boxsolve.Rules(variant="stay"),
)
print(*(each.verdict for each in boxsolve.solve_all([still] * 2, engine="reference", jobs=2)))
box = boxsolve.Box.from_atoms(3, 3, [(2, 2)]).without_key()
print(*(each.verdict for each in boxsolve.solve_all([box] * 2, encoding="none", jobs=2)))
spec = {"task": "mine", "instances": {"game": "blackbox", "count": 1}, "vary": {"engine": "mine"}}
print(boxsolve.run(spec, "out", jobs=1).statuses["ok"], *boxsolve.read_results("out")["shared"])
"""


def test_spawned_workers_have_all_that_a_script_registered(spawned, tmp_path):
    command = [sys.executable, written(tmp_path, UNGUARDED, "script.py")]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    expected = ["the script runs once", *["impossible impossible"] * 2, "1 7.0"]
    assert ran.stdout.splitlines() == expected, ran.stderr


def test_spawned_workers_run_the_plugins_of_a_command(spawned, cli, pack, tmp_path):
    code = (
        "import boxsolve, os, threading\n"
        "lock = threading.Lock()\n"
        "def engine(box, settings):\n"
        "    with lock:\n"
        "        return boxsolve.BoxAnswer(stopped='tired', statistics={'pid': os.getpid()})\n"
        "boxsolve.register_engine('blackbox', 'plugged', engine)\n"
    )
    plugin = written(tmp_path, code, "plugged.py")
    path = pack(*[BOX] * 600)
    ran = cli("solve", path, "--plugin", plugin, "--engine", "plugged", "--jobs", 2, "--json")
    pids = {each["unfinished"][0]["statistics"]["pid"] for each in ran.objects}
    assert len(ran.objects) == 600
    assert pids - {os.getpid()}


def test_a_registration_that_cannot_travel_fails_only_where_it_is_used(spawned):
    lock = threading.Lock()
    boxsolve.register_engine("blackbox", "locked", lambda box, settings: lock)
    assert list(parallel_map(abs, [-1, -2], jobs=2)) == [1, 2]
    with pytest.raises(boxsolve.InvalidInput, match="register it in a plugin file"):
        list(parallel_map(lambda box: boxsolve.solve(box, engine="locked"), [BOX] * 2, jobs=2))
