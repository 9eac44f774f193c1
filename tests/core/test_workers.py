import multiprocessing
import os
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
