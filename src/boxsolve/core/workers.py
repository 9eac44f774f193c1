"""Spreading work over processes, in order and in flat memory."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import TypeVar

from boxsolve.core.errors import LimitReached
from boxsolve.core.validation import whole_number

T = TypeVar("T")
R = TypeVar("R")

_BATCH_SECONDS = 0.05
_WAITING_SECONDS = 0.2
_LARGEST_BATCH = 1024
_BATCHES_AHEAD = 8
_MOST_JOBS = 1024

# Forked workers start at once, inherit registered engines and need no `__main__` guard in a
# user's script. Only Linux forks safely.
CONTEXT = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def job_count(jobs: int | None) -> int:
    """The number of processes meant by `jobs`, where None is one for each core."""
    if jobs is not None:
        return whole_number(jobs, "jobs", 1, _MOST_JOBS)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def parallel_map(
    work: Callable[[T], R],
    items: Iterable[T],
    jobs: int | None = 1,
    waiting: Callable[[], object] = lambda: None,
) -> Generator[R, None, None]:
    """Like `map`, on `jobs` processes. `work`, the items and the results must pickle.

    Items are drawn only a little ahead of the results, so they may be endless. Quick ones travel in
    batches. Closing the generator, as an error or Ctrl-C does, kills the workers. While a
    worker's result is awaited, `waiting` is called a few times a second, and may raise.
    """
    count = job_count(jobs)
    remaining = iter(items)
    first = list(islice(remaining, count)) if count > 1 else []
    if len(first) < 2:
        yield from map(work, chain(first, remaining))
        return
    pool = ProcessPoolExecutor(len(first), CONTEXT, become_worker, (os.getpid(),))
    try:
        yield from _in_batches(pool, work, chain(first, remaining), count * _BATCHES_AHEAD, waiting)
    except BrokenProcessPool:
        raise LimitReached("a worker process was killed, most likely for want of memory") from None
    finally:
        # The executor has no public way to stop running work before Python 3.14.
        for process in list(pool._processes.values()):
            process.kill()
        pool.shutdown(cancel_futures=True)


def _in_batches(
    pool: ProcessPoolExecutor,
    work: Callable[[T], R],
    items: Iterator[T],
    ahead: int,
    waiting: Callable[[], object],
) -> Iterator[R]:
    pending: deque[Future[tuple[list[R], float]]] = deque()
    size = 1
    while True:
        while len(pending) < ahead and (batch := list(islice(items, size))):
            pending.append(pool.submit(_run_batch, work, batch))
        if not pending:
            return
        while not wait([pending[0]], _WAITING_SECONDS).done:
            waiting()
        results, seconds = pending.popleft().result()
        size = next_batch_size(size, len(results) / max(seconds, 1e-6), _BATCH_SECONDS)
        yield from results


def next_batch_size(size: int, rate: float, seconds: float) -> int:
    """The items that would take `seconds` at `rate` a second. It grows slowly, as rates vary."""
    return max(1, min(int(rate * seconds), 2 * size, _LARGEST_BATCH))


def _run_batch(work: Callable[[T], R], batch: list[T]) -> tuple[list[R], float]:
    began = time.perf_counter()
    return [work(item) for item in batch], time.perf_counter() - began


def become_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent process, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
