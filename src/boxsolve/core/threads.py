"""Spreading compiled work over threads, for jobs that must share one large array."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_ITEMS_AHEAD = 4


def thread_map(work: Callable[[T], R], items: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """Like `map`, on `jobs` threads. Items are drawn only a little ahead of the results.

    A thread cannot be killed, so closing the generator waits for the items under way. Each should
    take a fraction of a second, and spend it in code that lets go of the GIL.
    """
    pool = ThreadPoolExecutor(jobs)
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) >= jobs * _ITEMS_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
