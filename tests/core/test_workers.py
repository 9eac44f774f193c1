import multiprocessing
import os
import subprocess
import sys
import time
from itertools import count, islice

import pytest

from boxsolve import LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.core.workers import parallel_map


def test_results_keep_their_order_and_endless_input_is_drawn_lazily():
    numbers = count()
    results = parallel_map(str, numbers, jobs=2)
    assert list(islice(results, 5000)) == [str(number) for number in range(5000)]
    results.close()
    assert next(numbers) < 30_000
    assert not multiprocessing.active_children()


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ValueError, match="three"):
        list(parallel_map(int, ["1", "2", "three"], jobs=2))


def test_a_limit_is_noticed_while_workers_are_busy():
    with pytest.raises(LimitReached, match="time limit"):
        next(parallel_map(time.sleep, [60, 60], jobs=2, waiting=Allowance(0.1).check))
    assert not multiprocessing.active_children()


def test_a_worker_that_dies_is_a_limit_and_no_hang():
    with pytest.raises(LimitReached, match="killed"):
        list(parallel_map(os._exit, [1, 1], jobs=2))


STOPPED_OFTEN = """
from itertools import repeat
from boxsolve.core.workers import parallel_map
for _ in range(25):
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
    with pytest.raises(Exception, match="lambda"):
        list(parallel_map(lambda item: item, [1, 2], jobs=2))
    with pytest.raises(TypeError, match="pickle"):
        list(parallel_map(memoryview, [b"1", b"2"], jobs=2))


def test_more_workers_than_windows_can_wait_on_at_once(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert list(parallel_map(abs, range(62), jobs=62)) == list(range(62))


ORPHAN = """
import os, sys, time
from boxsolve.core.workers import become_worker
import psutil
sys.platform, os.getppid = "win32", lambda: int(sys.argv[1])
become_worker(int(sys.argv[1]))
print(flush=True)
time.sleep(600)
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
