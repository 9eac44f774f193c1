"""Spreading work over processes, in order and in flat memory."""

import atexit
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from itertools import chain, islice
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import TypeVar

from boxsolve.core.errors import BoxsolveError, LimitReached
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
    with closing(_Pool(len(first))) as pool:
        yield from _in_batches(pool, work, chain(first, remaining), count * _BATCHES_AHEAD, waiting)


class _Pool:
    """Processes that can be killed at any moment.

    The standard library's pools send all results down one pipe, and wait for ever on one that a
    killed worker half sent. Here each worker has its own pipe, which its death closes.
    """

    def __init__(self, size: int) -> None:
        self._workers: list[tuple[BaseProcess, Connection]] = []
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._threads = ThreadPoolExecutor(size)  # none starts until every worker is forked
        atexit.register(self.close)
        for _ in range(size):
            ours, theirs = CONTEXT.Pipe()
            with theirs:
                process = CONTEXT.Process(target=_serve, args=(theirs, os.getpid()))  # type: ignore[attr-defined]
                process.start()
            self._workers.append((process, ours))
            self._idle.put(ours)

    def submit(self, work: Callable[[T], R], batch: list[T]) -> Future[tuple[list[R], float]]:
        """The batch's results, and the seconds that they took."""
        return self._threads.submit(self._ask, work, batch)

    def close(self) -> None:
        atexit.unregister(self.close)
        for process, _ in self._workers:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process, pipe in self._workers:
            process.join()
            pipe.close()

    def _ask(self, work: Callable[[T], R], batch: list[T]) -> tuple[list[R], float]:
        pipe = self._idle.get()
        try:
            pipe.send((work, batch))
            results, seconds = pipe.recv()
        except (EOFError, OSError):
            cause = "a worker process was killed, most likely for want of memory"
            raise LimitReached(cause) from None
        finally:
            self._idle.put(pipe)
        if isinstance(results, BaseException):
            raise results
        return results, seconds


def _in_batches(
    pool: _Pool,
    work: Callable[[T], R],
    items: Iterator[T],
    ahead: int,
    waiting: Callable[[], object],
) -> Iterator[R]:
    pending: deque[Future[tuple[list[R], float]]] = deque()
    size = 1
    while True:
        while len(pending) < ahead and (batch := list(islice(items, size))):
            pending.append(pool.submit(work, batch))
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


def _serve(pipe: Connection, parent: int) -> None:
    become_worker(parent)
    with suppress(EOFError, OSError):  # the parent has gone
        while request := pipe.recv_bytes():
            began = time.perf_counter()
            try:
                work, batch = pickle.loads(request)
                reply = pickle.dumps(([work(item) for item in batch], time.perf_counter() - began))
            except BaseException as error:
                if not isinstance(error, BoxsolveError):
                    error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                reply = pickle.dumps((error, 0.0))
            pipe.send_bytes(reply)


def become_worker(parent: int, last_words: Callable[[], object] = lambda: None) -> None:
    """Leave Ctrl-C to the parent process. However that ends, call `last_words` and end too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def watch() -> None:
        try:
            _outlive(parent)
            last_words()
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _outlive(parent: int) -> None:
    if sys.platform == "win32":  # where an orphan is not given a new parent
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(0.2)
