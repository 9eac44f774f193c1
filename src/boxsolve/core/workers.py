"""Worker processes: `Worker` supervises one, and `parallel_map` spreads a stream over several."""

import atexit
import multiprocessing
import os
import pickle
import signal
import socket
import struct
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from itertools import chain, islice
from math import inf
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from selectors import EVENT_READ, DefaultSelector
from time import monotonic, sleep
from typing import Any, TypeVar

from boxsolve.core.errors import BoxsolveError, LimitReached
from boxsolve.core.plugins import pack_registrations, repeat_registrations
from boxsolve.core.validation import whole_number

T = TypeVar("T")
R = TypeVar("R")

_BATCH_SECONDS = 0.05
_WAITING_SECONDS = 0.2
_LONGEST_TICK_SECONDS = 1.0
_STALL_SECONDS = 10
_LARGEST_BATCH = 1024
_BATCHES_AHEAD = 8
_MOST_JOBS = 1024

_REPLY, _DEADLINE, _ERROR, _END = range(4)

# `multiprocessing` would spawn by running the user's script again, and not at all from a daemon.
_SPAWNED = """
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[3:]
from boxsolve.core.workers import serve
serve(int(sys.argv[1]), int(sys.argv[2]))
"""


def job_count(jobs: int | None) -> int:
    """The number of processes meant by `jobs`, where None is one for each core."""
    if jobs is not None:
        return whole_number(jobs, "jobs", 1, _MOST_JOBS)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def next_batch_size(size: int, rate: float, seconds: float) -> int:
    """The items that would take `seconds` at `rate` a second. It grows slowly, as rates vary."""
    return max(1, min(int(rate * seconds), 2 * size, _LARGEST_BATCH))


def parallel_map(
    work: Callable[[T], R],
    items: Iterable[T],
    jobs: int | None = 1,
    waiting: Callable[[], object] = lambda: None,
) -> Generator[R, None, None]:
    """Like `map`, on `jobs` processes. The items and the results must pickle.

    Items are drawn only a little ahead of the results, so they may be endless. Quick ones travel in
    batches. Closing the generator, as an error or Ctrl-C does, kills the workers. While a
    worker's result is awaited, `waiting` is called a few times a second, and may raise.
    """
    count = job_count(jobs)
    remaining = iter(items)
    first = list(islice(remaining, count)) if count > 1 else []
    remaining = chain(first, remaining)
    if len(first) < 2:
        yield from map(work, remaining)
        return
    import cloudpickle

    sent_work = cloudpickle.dumps(work)  # it may hold a function from the user's own script
    idle: SimpleQueue[Worker] = SimpleQueue()

    def ask(batch: list[T]) -> tuple[list[R], float]:
        worker = idle.get()
        try:
            worker.give((sent_work, batch))
            replies: list[tuple[list[R], float]] = []
            while worker.busy:
                replies += worker.replies(_WAITING_SECONDS)
            return replies[0]
        except WorkerLost:
            cause = "a worker process was killed, most likely for want of memory"
            raise LimitReached(cause) from None
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        # Threads keep the workers fed while the caller is busy. None starts until all are forked.
        threads, workers = ThreadPoolExecutor(len(first)), []
        for _ in first:
            workers.append(worker := Worker(_mapper))
            stack.callback(worker.stop)
            idle.put(worker)
        stack.callback(threads.shutdown, cancel_futures=True)
        for worker in workers:
            stack.callback(worker.kill)
        pending, size = deque([threads.submit(ask, [next(remaining)])]), 1
        while True:
            while len(pending) < count * _BATCHES_AHEAD and (batch := [*islice(remaining, size)]):
                pending.append(threads.submit(ask, batch))
            if not pending:
                return
            while not wait([pending[0]], _WAITING_SECONDS).done:
                waiting()
            results, seconds = pending.popleft().result()
            size = next_batch_size(size, len(results) / max(seconds, 1e-6), _BATCH_SECONDS)
            yield from results


def _mapper(parent: "Parent") -> Callable[[tuple[bytes, list[Any]]], None]:
    def run(request: tuple[bytes, list[Any]]) -> None:
        work, began = pickle.loads(request[0]), monotonic()
        parent.reply(([work(item) for item in request[1]], monotonic() - began))

    return run


class WorkerLost(BoxsolveError):
    """A worker has died, or was killed for missing its deadline."""


class Worker:
    """One process, which does one request at a time and can be killed at any moment.

    `start(parent)` runs in it once, and returns the function that takes each request. Each worker
    has a socket of its own: the standard library's pools share one pipe, and wait for ever on a
    result that a killed worker half sent.

    Linux forks, which is quick. Elsewhere, or with BOXSOLVE_WORKERS=spawn, it is a new program that
    is sent whatever has been registered. A `fresh` one is always new, and is sent none of that.
    `cleanup(pid)` is called before the process is killed, or in it once its parent has gone.
    """

    def __init__(
        self,
        start: Callable[["Parent"], Callable[[Any], object]],
        *,
        fresh: bool = False,
        cleanup: Callable[[int], object] | None = None,
    ) -> None:
        forks = sys.platform == "linux" and os.environ.get("BOXSOLVE_WORKERS") != "spawn"
        registered = None if forks or fresh else pack_registrations()
        near, far = socket.socketpair()
        for end in (near, far):
            end.setblocking(True)
        # Our end waits only so long for the rest of a message.
        stall = _STALL_SECONDS * 1000 if sys.platform == "win32" else _STALL_SECONDS
        near.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", stall, 0))
        with far:
            self._process = _forked(near, far) if forks and not fresh else _spawned(far)
        self.connection = Connection(near.detach())
        self._selector = DefaultSelector()  # `connection.poll` makes a new one for each message
        self._selector.register(self.connection, EVENT_READ)
        self._cleanup, self._deadline, self.busy = cleanup, inf, False
        self.silence = 0.0
        """The seconds since it was last heard from, or was given its request."""
        atexit.register(self.kill)
        self._send((registered, start, cleanup))

    def give(self, request: object) -> None:
        """Start a request."""
        self._send(request)
        self.busy, self.silence, self._polled_at = True, 0.0, monotonic()

    def replies(self, timeout: float = 0) -> Iterator[Any]:
        """What has arrived, after a wait of up to `timeout` for the first of it.

        `busy` is false once the request is done. This raises the request's error, or `WorkerLost`.
        """
        lost = self.has_ended()  # asked first, so that all that it sent is read below
        while self.busy and self._selector.select(0 if lost else timeout):
            try:
                kind, value = self.connection.recv()
            except (EOFError, OSError):  # it died or froze, perhaps halfway through a message
                lost = True
                break
            self.silence, self._polled_at, timeout = 0.0, monotonic(), 0
            if kind == _REPLY:
                yield value
            elif kind == _DEADLINE:
                self._deadline = value
            else:
                self.busy = False
                if kind == _ERROR:
                    raise value
        # Time in which this process was suspended too is not held against the worker.
        self.silence += min(monotonic() - self._polled_at, _LONGEST_TICK_SECONDS)
        self._polled_at = monotonic()
        if self.busy and (lost or self.silence > self._deadline):
            self.busy = False
            self.kill()
            raise WorkerLost(_fate(self._wait()) if lost else _HUNG)

    def has_ended(self) -> bool:
        """Whether the process is gone."""
        if isinstance(self._process, BaseProcess):
            return self._process.exitcode is not None
        return self._process.poll() is not None

    def kill(self) -> None:
        """End the process, whatever it is doing. Another thread may be awaiting its replies."""
        if self._cleanup and not self.has_ended():
            self._cleanup(self._process.pid or 0)
        self._process.kill()

    def stop(self) -> None:
        """`kill`, and free all that the worker holds."""
        atexit.unregister(self.kill)
        self.kill()
        self._wait()
        self._selector.close()
        self.connection.close()

    def _wait(self) -> int:
        if not isinstance(self._process, BaseProcess):
            return self._process.wait()
        self._process.join()
        return self._process.exitcode or 0

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # it has died, which `replies` will find
            self.connection.send(message)


_HUNG = "the trial ran far past its time limit, and its worker was killed"


def _fate(status: int) -> str:
    if status >= 0:
        return f"the worker exited with status {status}"
    return f"the worker was ended by signal {-status} ({signal.strsignal(-status)})"


def _forked(near: socket.socket, far: socket.socket) -> "BaseProcess | subprocess.Popen[bytes]":
    def main(parent_id: int) -> None:
        near.close()
        serve(far.detach(), parent_id)

    process = multiprocessing.get_context("fork").Process(target=main, args=(os.getpid(),))
    process.start()
    return process


def _spawned(far: socket.socket) -> "subprocess.Popen[bytes]":
    arguments = map(str, (far.fileno(), os.getpid(), *sys.path))
    command = [sys.executable, "-P", "-c", _SPAWNED, *arguments]
    if sys.platform == "win32":
        far.set_inheritable(True)
        handles = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [far.fileno()]})
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, startupinfo=handles)
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[far.fileno()])


# The rest runs in the worker.


class Parent:
    """The supervising process, as a worker speaks to it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def reply(self, value: object) -> None:
        """Send a value, which the parent then has even if this process dies."""
        self._send(_REPLY, value)

    def set_deadline(self, seconds: float) -> None:
        """From now on, so long a silence during a request means that this worker has hung."""
        self._send(_DEADLINE, seconds)

    def _send(self, kind: int, value: object) -> None:
        # `connection.send` would set up a new pickler for each message.
        self._connection.send_bytes(pickle.dumps((kind, value)))


def serve(descriptor: int, parent_id: int) -> None:
    """Do requests until the parent has gone. Ctrl-C is left to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # What a user's code prints must not mix with `--json`, nor wait in a buffer that a kill loses.
    if sys.__stderr__:
        os.dup2(2, 1)
        sys.stdout = sys.stderr = sys.__stderr__
    parent = Parent(connection := Connection(descriptor))
    with suppress(EOFError, ConnectionError):
        registered, start, cleanup = connection.recv()
        watcher = threading.Thread(target=end_with, args=(parent_id, cleanup), daemon=True)
        watcher.start()
        run = None
        with suppress(EOFError, ConnectionError):
            while request := connection.recv_bytes():
                try:
                    if run is None:
                        if registered:
                            repeat_registrations(registered)
                        run = start(parent)
                    run(pickle.loads(request))
                    parent._send(_END, None)
                except BaseException as error:
                    if not isinstance(error, BoxsolveError):
                        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                    parent._send(_ERROR, error)
        watcher.join()


def end_with(parent_id: int, cleanup: Callable[[int], object] | None = None) -> None:
    """Wait for the parent process to end, however it does, and then end this one."""
    try:
        if sys.platform == "win32":  # where an orphan is not given a new parent
            import psutil

            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent_id).wait()
        else:
            while os.getppid() == parent_id:
                sleep(_WAITING_SECONDS)
        if cleanup:
            cleanup(os.getpid())
    finally:
        os._exit(1)
