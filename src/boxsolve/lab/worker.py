"""A process that runs trials, and the handle by which it is watched.

A worker sends each row as its trial ends. So when it dies or falls silent, the first trial without
a row is the guilty one, and nothing finished is lost with it.
"""

import os
import pickle
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from selectors import EVENT_READ, DefaultSelector
from time import monotonic

import psutil

from boxsolve.core.errors import BoxsolveError, InvalidInput
from boxsolve.core.workers import CONTEXT, become_worker
from boxsolve.lab.machine import HOST
from boxsolve.lab.programs import kill_descendants, take_charge
from boxsolve.lab.rows import Assignment, Done, Ended, Row, crashed
from boxsolve.lab.trial_runner import LOADING_SECONDS, Brief, TrialRunner

_LONGEST_BATCH_SECONDS = 0.5
_LONGEST_TICK_SECONDS = 1.0
_READ_AHEAD = 32
_STALL_SECONDS = 10
_COMMAND = "import sys; from boxsolve.lab.worker import main; main(*map(int, sys.argv[1:]))"


def main(descriptor: int, parent: int) -> None:
    """The entry point of a worker that is a program of its own."""
    serve(Connection(descriptor), parent)


def serve(line: Connection, parent: int) -> None:
    """Take a brief, and then run batches until the line closes.

    What it sends is a trial's row, the seconds that the next step may take, None at the end of a
    batch, or the error that stops it from starting.
    """
    become_worker(parent, kill_descendants)
    # What a task prints must not mix with `--json`, nor wait in a buffer for a kill to lose it.
    if sys.__stderr__:
        os.dup2(2, 1)
        sys.stdout = sys.stderr = sys.__stderr__

    def send(message: object) -> None:
        line.send_bytes(pickle.dumps(message))  # `line.send` sets up a new pickler for each

    with suppress(EOFError, ConnectionError):
        brief, scratch = line.recv()
        take_charge(scratch)
        try:
            bench = TrialRunner(brief, send, scratch)
        except BoxsolveError as error:
            send(error)
            while True:  # leaving before the line closes would look like a crash
                line.recv()
        send(brief.patience)
        while True:
            batch, began = line.recv(), monotonic()
            for number, order in enumerate(batch):
                if number % _READ_AHEAD == 0 and len(batch) >= _READ_AHEAD:
                    bench.read_ahead(batch[number : number + _READ_AHEAD])
                row, board, warnings = bench.run(order)
                send((tuple(row), board, warnings))  # plain tuples pickle several times faster
                # Trials that turn out slow go back, so that other workers can share them.
                if monotonic() - began > _LONGEST_BATCH_SECONDS:
                    break
            send(None)
    kill_descendants()


def _pipe() -> tuple[Connection, Connection]:
    """Our end of a line and the worker's. Ours waits only so long for the rest of a message."""
    near, far = socket.socketpair()
    timeout = _STALL_SECONDS * 1000 if sys.platform == "win32" else _STALL_SECONDS
    near.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", timeout, 0))
    return Connection(near.detach()), Connection(far.detach())


class Worker:
    """One worker process. With `apart` it is a new program, which even a daemon may start."""

    def __init__(self, brief: Brief, *, apart: bool = False) -> None:
        self._brief, self._apart = brief, apart
        self._orders: deque[Assignment] = deque()
        self.busy = False
        self._start()

    def give(self, batch: list[Assignment]) -> None:
        """Start a batch."""
        if self._has_ended():  # on the last batch, or since: no new trial is to blame
            self.stop()
            self._start()
        self._orders, self._ran, self.busy = deque(batch), 0, True
        self._given_at = self._polled_at = monotonic()
        self._silence = 0.0
        self._send(batch)

    def poll(self) -> Iterator[Done | Ended]:
        """Whatever has happened since the last call."""
        now = monotonic()
        # Time in which this process was suspended too is not held against the worker.
        self._silence += min(now - self._polled_at, _LONGEST_TICK_SECONDS)
        self._polled_at = now
        dead = self._has_ended()  # asked first, so that all that it sent is read below
        for message in self._received():
            self._silence = 0.0
            if isinstance(message, tuple):
                self._orders.popleft()
                self._ran += 1
                yield Done(Row._make(message[0]), *message[1:])
            elif message is None:
                yield self._end()
            elif isinstance(message, float):
                self._patience, self._ready = message, True
            else:
                raise InvalidInput(f"a worker on {HOST} cannot start: {message}")
        if self.busy and (dead or self._silence > self._patience):
            yield from self._bury(self._fate() if dead else None)

    def stop(self) -> None:
        """Kill the process and the programs that it started, whatever they are doing."""
        if not self._has_ended():
            with suppress(psutil.Error):
                psutil.Process(self._process.pid).suspend()  # or it could start another meanwhile
            kill_descendants(self._process.pid)
        self._process.kill()
        if isinstance(self._process, subprocess.Popen):
            self._process.wait()
        else:
            self._process.join()
        self._selector.close()
        self.line.close()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _start(self) -> None:
        self.line, far_end = _pipe()
        with far_end:
            if self._apart:
                command = [sys.executable, "-c", _COMMAND, str(far_end.fileno()), str(os.getpid())]
                process = subprocess.Popen(command, pass_fds=[far_end.fileno()])
            else:
                process = CONTEXT.Process(target=serve, args=(far_end, os.getpid()))  # type: ignore[attr-defined]
                process.start()
        self._process: subprocess.Popen[bytes] | BaseProcess = process
        self._selector = DefaultSelector()  # `line.poll` would make a new one for each message
        self._selector.register(self.line, EVENT_READ)
        self._patience, self._ready = LOADING_SECONDS, False
        self._scratch = tempfile.mkdtemp(prefix="boxsolve-") if self._brief.solvers else ""
        self._send((self._brief, self._scratch))

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # it has died, which the next poll will find
            self.line.send(message)

    def _received(self) -> Iterator[object]:
        try:
            while self._selector.select(0):
                yield self.line.recv()
        except BlockingIOError:
            self._process.kill()  # it froze halfway through a message, and the rest is of no use
        except (EOFError, OSError):
            pass  # it has died, perhaps halfway through one

    def _exit_code(self) -> int | None:
        process = self._process
        return process.poll() if isinstance(process, subprocess.Popen) else process.exitcode

    def _has_ended(self) -> bool:
        return self._exit_code() is not None

    def _fate(self) -> str:
        code = self._exit_code() or 0
        if code >= 0:
            return f"the worker exited with status {code}"
        return f"the worker was ended by signal {-code} ({signal.strsignal(-code)})"

    def _bury(self, fate: str | None) -> Iterator[Done | Ended]:
        """Blame the trial under way, and hand back the rest."""
        cause = fate or "the trial ran far past its time limit, and its worker was killed"
        self.stop()
        if not self._ready:
            raise InvalidInput(f"a worker on {HOST} cannot start: {cause}")
        if self._orders:
            key, board, earlier = order = self._orders.popleft()
            if earlier:
                yield Done(earlier)  # even its board cannot be had
            else:
                self._orders.appendleft((key, board, crashed(order, cause, self._silence, HOST)))
        yield self._end()

    def _end(self) -> Ended:
        self.busy = False
        return Ended(self._ran, monotonic() - self._given_at, list(self._orders))
