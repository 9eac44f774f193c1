"""Keeping workers fed: the batching that local processes and a cluster share."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from multiprocessing.connection import wait
from time import sleep
from typing import Any, Protocol

from boxsolve.core.workers import next_batch_size
from boxsolve.lab.machine import hardware, versions
from boxsolve.lab.rows import Assignment, Done, Ended
from boxsolve.lab.trial_runner import Brief
from boxsolve.lab.worker import Worker

WAIT_SECONDS = 0.05
"""The longest that a pool waits for news."""

_BATCH_SECONDS = 0.25
_NAP_SECONDS = 0.004
_MANY = 32


class Pool(Protocol):
    """Somewhere to run batches of trials."""

    @property
    def busy(self) -> bool:
        """Whether any batch is under way."""

    @property
    def has_room(self) -> bool:
        """Whether another batch can be taken."""

    def submit(self, batch: list[Assignment]) -> None:
        """Start a batch."""

    def collect(self) -> list[Done | Ended]:
        """What has happened, after a short wait."""

    def hardware(self) -> list[dict[str, Any]]:
        """The machines that run the trials, each with its `versions` and number of `jobs`."""

    def close(self) -> None:
        """Stop all work."""


def results(pool: Pool, orders: Iterator[Assignment]) -> Iterator[list[Done]]:
    """Run every trial. Yields the trials that have ended, or none, many times a second."""
    returned: deque[Assignment] = deque()
    size, more = 1, True
    while more or returned or pool.busy:
        while (more or returned) and pool.has_room:
            batch = [returned.popleft() for _ in range(min(size, len(returned)))]
            batch += islice(orders, size - len(batch))
            more = more and len(batch) == size
            if batch:
                pool.submit(batch)
        ended = []
        for news in pool.collect():
            if isinstance(news, Done):
                ended.append(news)
                continue
            returned.extendleft(reversed(news.unrun))
            size = next_batch_size(size, news.ran / max(news.seconds, 1e-6), _BATCH_SECONDS)
        yield ended


class LocalPool:
    """Processes on this machine, started as they are needed."""

    def __init__(self, brief: Brief, jobs: int) -> None:
        self._brief, self._jobs = brief, jobs
        self._workers: list[Worker] = []
        self._size = 1
        self._machine = hardware() | {"jobs": jobs, "versions": versions(brief.solvers)}

    @property
    def busy(self) -> bool:
        """Whether any batch is under way."""
        return any(worker.busy for worker in self._workers)

    @property
    def has_room(self) -> bool:
        """Whether a process is idle, or another may be started."""
        return sum(worker.busy for worker in self._workers) < self._jobs

    def submit(self, batch: list[Assignment]) -> None:
        """Give a batch to an idle process."""
        if all(worker.busy for worker in self._workers):
            self._workers.append(Worker(self._brief))
        next(worker for worker in self._workers if not worker.busy).give(batch)
        self._size = len(batch)

    def collect(self) -> list[Done | Ended]:
        """What the processes have sent."""
        busy = [worker for worker in self._workers if worker.busy]
        if self._size >= _MANY:
            sleep(_NAP_SECONDS)  # waking for every quick trial would cost as much as the trial
        elif busy:
            wait_for(busy)
        return [news for worker in busy for news in worker.poll()]

    def hardware(self) -> list[dict[str, Any]]:
        """This machine."""
        return [self._machine]

    def close(self) -> None:
        """Kill the processes."""
        for worker in self._workers:
            worker.stop()


def wait_for(workers: list[Worker]) -> None:
    """Wait a moment for any of the workers to speak."""
    wait([worker.line for worker in workers], WAIT_SECONDS)
