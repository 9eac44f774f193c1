"""Work on threads."""

import threading
from itertools import count, islice

import pytest

from boxsolve.blackbox.census.counting import thread_map


def test_results_come_in_order():
    assert list(thread_map(str, range(100), 3)) == list(map(str, range(100)))


def test_endless_items_are_drawn_as_needed_and_closing_ends_the_threads():
    before, items = threading.active_count(), count()
    results = thread_map(abs, items, 2)
    assert list(islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert next(items) < 20
    assert threading.active_count() <= before


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(thread_map(lambda number: 1 / number, [1, 0], 2))
