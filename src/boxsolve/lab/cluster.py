"""Running batches on a Dask cluster.

Each Dask task hands its batch to a worker process like a local one. So a crash or a hang costs one
trial and never a Dask worker, and no two trials share an interpreter, which would slow both.
"""

import logging
import queue
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, cast
from uuid import uuid4

from boxsolve import __version__
from boxsolve.core.errors import BoxsolveError, InvalidInput, LimitReached
from boxsolve.lab.machine import hardware, versions
from boxsolve.lab.outside import OutsideSolver
from boxsolve.lab.pool import WAIT_SECONDS, TrialWorker
from boxsolve.lab.rows import Assignment, Done, Ended, crashed
from boxsolve.lab.trial_runner import Experiment

_CONNECT_SECONDS = 10
_LOOK_SECONDS = 1.0
_BATCHES_A_THREAD = 2
_IDLE_SECONDS = 120.0


class ClusterPool:
    """The workers of a Dask scheduler. They may come and go while the run lasts."""

    def __init__(self, experiment: Experiment, address: str, warn: Callable[[str], None]) -> None:
        try:
            from distributed import Client
            from distributed.versions import VersionMismatchWarning
        except ImportError:
            advice = "pip install 'boxsolve[cluster]'"
            raise InvalidInput(f"a scheduler needs the cluster extra: {advice}") from None
        # Dask logs pages of tracebacks for a lost connection, which is reported here in a line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
        try:
            connect: Any = Client
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                self._client: Any = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InvalidInput(f"cannot reach a Dask scheduler: {error}", address) from None
        self._experiment, self._address, self._warn = experiment, address, warn
        self._token = uuid4().hex
        self._batches: dict[Any, list[Assignment]] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._machines: dict[str, dict[str, Any]] = {}
        self._threads: dict[str, int] = {}
        self._looked_at: float | None = None
        self._mismatch = ""
        try:
            self._look()
        except BaseException:
            self._client.close()
            raise

    @property
    def busy(self) -> bool:
        """Whether any batch is under way."""
        return bool(self._batches)

    @property
    def has_room(self) -> bool:
        """Whether a thread lacks a batch to run or one to go on with."""
        return len(self._batches) < _BATCHES_A_THREAD * sum(self._threads.values())

    def submit(self, batch: list[Assignment]) -> None:
        """Send a batch to the scheduler."""
        # Dask would search every tuple of a bare list for tasks of its own.
        work = _Work(self._token, self._experiment, batch)
        future = self._client.submit(work, key=f"boxsolve-{uuid4().hex}")
        self._batches[future] = batch
        future.add_done_callback(self._finished.put)

    def collect(self) -> list[Done | Ended]:
        """The batches that have come back."""
        if monotonic() - (self._looked_at or 0) > _LOOK_SECONDS:
            self._look()
        news = []
        with suppress(queue.Empty):
            news += self._news(self._finished.get(timeout=WAIT_SECONDS))
            while True:
                news += self._news(self._finished.get_nowait())
        return news

    def hardware(self) -> list[dict[str, Any]]:
        """Every machine that has had a worker, once for each set of versions that it had."""
        by_host: dict[str, dict[str, Any]] = {}
        for machine in self._machines.values():
            host = by_host.setdefault(
                f"{machine['host']} {machine['versions']}", machine | {"jobs": 0}
            )
            host["jobs"] += machine["jobs"]
        return list(by_host.values())

    def close(self) -> None:
        """Stop this run's processes, and leave the cluster as it was."""
        with suppress(Exception):  # the scheduler may be what was lost
            if self._client.status == "running":
                self._client.cancel(list(self._batches))
                self._client.run(_release, self._token, on_error="ignore", callback_timeout=2)
        self._client.close()

    def _news(self, future: Any) -> list[Done | Ended]:
        from distributed import KilledWorker

        batch = self._batches.pop(future)
        try:
            # A result that was lost with its worker would otherwise be waited for without end.
            return list(future.result(timeout=_CONNECT_SECONDS))
        except BoxsolveError:
            raise
        except KilledWorker:
            if len(batch) == 1:
                cause = "Dask gave the trial up, after several of its workers died on it"
                return [Done(crashed(batch[0], cause)), Ended(0, 0.0, [])]
        except Exception as error:
            if future.status == "error" or self._mismatch:
                raise self._refusal(f"a Dask worker failed: {error!r}", self._address) from None
            self._look()
        finally:
            future.release()
        return [Ended(0, 0.0, batch)]

    def _look(self) -> None:
        """Count the workers, and check any new ones."""
        had_workers = self._looked_at is None or bool(self._threads)
        try:
            if self._client.status != "running":
                raise ConnectionError
            self._threads = self._client.nthreads()
            new = [address for address in self._threads if address not in self._machines]
            if new or self._looked_at is None:
                self._compare_versions()
            asking = (_describe, self._experiment.solvers)
            found = self._client.run(*asking, workers=new, on_error="return") if new else {}
        except (OSError, RuntimeError) as error:
            if self._mismatch and not isinstance(error, OSError):
                raise self._refusal(f"the scheduler failed: {error!r}", self._address) from None
            advice = "the same command resumes the run"
            raise LimitReached(f"the scheduler at {self._address} was lost; {advice}") from None
        for address, reply in found.items():
            if isinstance(reply, OSError):
                continue  # it left as it was asked
            if isinstance(reply, BoxsolveError):
                raise InvalidInput(str(reply), address)
            if isinstance(reply, Exception):
                cause = f"this worker cannot run boxsolve {__version__}: {reply!r}"
                raise self._refusal(cause, address)
            if (has := reply["versions"]["boxsolve"]) != __version__:
                raise InvalidInput(f"this worker needs boxsolve {__version__}, not {has}", address)
            self._machines[address] = reply | {"jobs": self._threads[address]}
        if had_workers and not self._threads:
            self._warn(f"waiting for a worker: start one with `dask worker {self._address}`")
        self._looked_at = monotonic()

    def _compare_versions(self) -> None:
        """Ask Dask itself, as a mismatch may keep any function of ours from arriving."""
        from distributed.versions import error_message

        found, compare = self._client.get_versions(), cast(Any, error_message)
        mismatch = compare(found["scheduler"], found["workers"], found["client"])["warning"]
        if mismatch and mismatch != self._mismatch:
            self._warn(mismatch)
        self._mismatch = mismatch

    def _refusal(self, cause: str, address: str) -> InvalidInput:
        return InvalidInput(f"{cause}\n{self._mismatch}".strip(), address)


# The rest runs inside Dask's workers.

_idle: dict[TrialWorker, tuple[str, float]] = {}
"""Processes that wait for their run's next batch, with its token and when they last worked."""
_released: set[str] = set()
_guard = threading.Lock()


class _Work:
    """One batch, as a Dask task."""

    def __init__(self, token: str, experiment: Experiment, batch: list[Assignment]) -> None:
        self.token, self.experiment, self.batch = token, experiment, batch

    def __call__(self) -> tuple[Done | Ended, ...]:
        with _guard:
            # A client that was killed never releases its processes.
            _stop_idle(lambda token, since: monotonic() - since > _IDLE_SECONDS)
            worker = next((each for each, (token, _) in _idle.items() if token == self.token), None)
            worker = worker or TrialWorker(self.experiment, fresh=True)
            _idle.pop(worker, None)
        news: list[Done | Ended] = []
        try:
            worker.give(self.batch)
            while worker.busy and self.token not in _released:
                news += worker.news(WAIT_SECONDS)
        finally:
            with _guard:
                if worker.busy or self.token in _released:
                    worker.stop()
                else:
                    _idle[worker] = self.token, monotonic()
        return tuple(news)


def _describe(solvers: tuple[OutsideSolver, ...]) -> dict[str, Any]:
    return hardware() | {"versions": versions(solvers)}


def _release(released: str) -> None:
    with _guard:
        _released.add(released)
        _stop_idle(lambda token, since: token == released)


def _stop_idle(is_due: Callable[[str, float], bool]) -> None:
    for worker in [worker for worker, state in _idle.items() if is_due(*state)]:
        del _idle[worker]
        worker.stop()
