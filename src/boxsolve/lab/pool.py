"""Running trials on worker processes, and the batching that they share with a cluster.

A worker sends each row as its trial ends. So when it dies or falls silent, the first trial without
a row is the guilty one, and nothing finished is lost with it.
"""

import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from multiprocessing.connection import wait
from time import monotonic, sleep
from typing import Any, Protocol

from boxsolve.core.errors import BoxsolveError, InvalidInput
from boxsolve.core.workers import Parent, Worker, WorkerLost, next_batch_size
from boxsolve.lab.machine import HOST, hardware, versions
from boxsolve.lab.programs import end_programs, take_charge
from boxsolve.lab.rows import Assignment, Done, Ended, Row, crashed
from boxsolve.lab.trial_runner import LOADING_SECONDS, Experiment, TrialRunner, deadline_for

WAIT_SECONDS = 0.05
"""The longest that a pool waits for news."""

_BATCH_SECONDS = 0.25
_LONGEST_BATCH_SECONDS = 0.5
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


def results(pool: Pool, trials: Iterator[Assignment]) -> Iterator[list[Done]]:
    """Run every trial. Yields the trials that have ended, or none, many times a second."""
    returned: deque[Assignment] = deque()
    size, more = 1, True
    while more or returned or pool.busy:
        while (more or returned) and pool.has_room:
            batch = [returned.popleft() for _ in range(min(size, len(returned)))]
            batch += islice(trials, size - len(batch))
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

    def __init__(self, experiment: Experiment, jobs: int) -> None:
        self._experiment, self._jobs = experiment, jobs
        self._workers: list[TrialWorker] = []
        self._size = 1
        self._machine = hardware() | {"jobs": jobs, "versions": versions(experiment.solvers)}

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
            self._workers.append(TrialWorker(self._experiment))
        next(worker for worker in self._workers if not worker.busy).give(batch)
        self._size = len(batch)

    def collect(self) -> list[Done | Ended]:
        """What the processes have sent."""
        busy = [worker for worker in self._workers if worker.busy]
        if self._size >= _MANY:
            sleep(_NAP_SECONDS)  # waking for every quick trial would cost as much as the trial
        elif busy:
            wait([worker.process.connection for worker in busy], WAIT_SECONDS)
        return [news for worker in busy for news in worker.news()]

    def hardware(self) -> list[dict[str, Any]]:
        """This machine."""
        return [self._machine]

    def close(self) -> None:
        """Kill the processes."""
        for worker in self._workers:
            worker.stop()


class TrialWorker:
    """A `Worker` that runs trials. It is replaced when it dies, and one trial takes the blame."""

    def __init__(self, experiment: Experiment, *, fresh: bool = False) -> None:
        self._experiment, self._fresh = experiment, fresh
        self._start()

    @property
    def busy(self) -> bool:
        """Whether it has a batch."""
        return self.process.busy

    def give(self, batch: list[Assignment]) -> None:
        """Start a batch."""
        if self.process.has_ended():  # on the last batch, or since: no new trial is to blame
            self.stop()
            self._start()
        self._unrun, self._ran, self._given_at = deque(batch), 0, monotonic()
        self.process.give(batch)

    def news(self, timeout: float = 0) -> Iterator[Done | Ended]:
        """Whatever has happened since the last call."""
        try:
            for reply in self.process.replies(timeout):
                if reply is None:
                    self._ready = True
                    continue
                self._unrun.popleft()
                self._ran += 1
                yield Done(Row._make(reply[0]), *reply[1:])
        except BoxsolveError as error:
            if not (self._ready and isinstance(error, WorkerLost)):
                raise InvalidInput(f"a worker on {HOST} cannot start: {error}") from None
            # One that is still dying would be given the next batch, whose trial would be blamed.
            self.process.stop()
            if self._unrun:
                key, board, earlier = trial = self._unrun.popleft()
                if earlier:
                    yield Done(earlier)  # even its board cannot be had
                else:
                    row = crashed(trial, str(error), self.process.silence, HOST)
                    self._unrun.appendleft((key, board, row))
        if not self.busy:
            yield Ended(self._ran, monotonic() - self._given_at, list(self._unrun))

    def stop(self) -> None:
        """Kill the process and the programs that it started, whatever they are doing."""
        self.process.stop()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _start(self) -> None:
        self._scratch = tempfile.mkdtemp(prefix="boxsolve-") if self._experiment.solvers else ""
        start = partial(_serve_trials, self._experiment, self._scratch)
        self.process = Worker(start, fresh=self._fresh, cleanup=end_programs)
        self._ready = False


def _serve_trials(
    experiment: Experiment, scratch: str, parent: Parent
) -> Callable[[list[Assignment]], None]:
    """In the worker. Its first reply, None, says that it is ready, and each later one is a row."""
    parent.set_deadline(LOADING_SECONDS)
    take_charge(scratch)
    runner = TrialRunner(experiment, parent.set_deadline, scratch)
    parent.set_deadline(deadline_for(experiment.time_limit))
    parent.reply(None)

    def run(batch: list[Assignment]) -> None:
        began = monotonic()
        for number, trial in enumerate(batch):
            if number % _MANY == 0 and len(batch) >= _MANY:
                runner.read_ahead(batch[number : number + _MANY])
            row, board, warnings = runner.run(trial)
            parent.reply((tuple(row), board, warnings))  # plain tuples pickle several times faster
            # Trials that turn out slow go back, so that other workers can share them.
            if monotonic() - began > _LONGEST_BATCH_SECONDS:
                break

    return run
