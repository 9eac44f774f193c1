"""The programs that trials start: counting their time, limiting them, and ending them.

A worker keeps all of them among its descendants, so one walk of the process tree finds them.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from math import inf
from time import monotonic, process_time, sleep, thread_time

import psutil

from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import Allowance, halt

_LOOK_SECONDS = 0.05
_GRACE_SECONDS = 0.2
"""What a program that keeps to the time limit by itself is given to say so."""
_DYING_SECONDS = 5.0
_OUT_OF_CPU = "the limit on CPU time was reached"
_PR_SET_CHILD_SUBREAPER = 36
# It waits for its input to close, which happens however the worker ends.
_SWEEPER = 'exec 3<&0; { read _ <&3; rm -rf -- "$2"; kill -s KILL -- "-$1"; } &'


def take_charge(scratch: str) -> None:
    """Make this process the head of a family that ends with it, as does the `scratch` folder."""
    if sys.platform == "win32":
        return
    os.setpgid(0, 0)
    # Outside the terminal's group, it may still print.
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    readable, writable = os.pipe()
    command = ["/bin/sh", "-c", _SWEEPER, "sh", str(os.getpid()), scratch]
    subprocess.run(command, stdin=readable, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    os.close(readable)
    os.register_at_fork(after_in_child=os.fdopen(writable, "wb", 0).close)
    if sys.platform == "linux":  # a program whose parent has gone becomes this process's child
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def descendants(pid: int | None = None) -> set[psutil.Process]:
    """The processes below one, or below this one."""
    try:
        if pid is None and hasattr(os, "waitid"):
            # With no child this raises at once, where the walk would outlast a quick trial.
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return set(psutil.Process(pid).children(recursive=True))
    except (ChildProcessError, psutil.Error):
        return set()


def kill_descendants(pid: int | None = None, spared: Collection[psutil.Process] = ()) -> None:
    """Kill them, and any that they start meanwhile."""
    give_up_at = monotonic() + _DYING_SECONDS
    while (living := _living(descendants(pid).difference(spared))) and monotonic() < give_up_at:
        for process in living:
            with suppress(psutil.Error):
                process.kill()
        sleep(0.001)


def end_programs(worker: int) -> None:
    """Kill all that a worker has started, from outside it or from within."""
    if worker != os.getpid():
        with suppress(psutil.Error):
            psutil.Process(worker).suspend()  # or it could start another meanwhile
    kill_descendants(worker)


class ProgramWatch:
    """Holds each trial in turn, with the programs that it starts, to its limits.

    Programs that were there before the trial, such as a server that `prepare` started, are counted
    but never killed.
    """

    def __init__(
        self, time_limit: float | None, cpu_limit: float | None, memory_limit: float | None
    ) -> None:
        self._cpu_limit = cpu_limit or inf
        self._seconds = (time_limit or inf) + _GRACE_SECONDS
        self._memory = Allowance(None, memory_limit)
        self._guard = threading.Lock()
        self._began: float | None = None
        self._watching_cost = 0.0
        threading.Thread(target=self._watch, daemon=True).start()

    def begin(self) -> None:
        """Start a trial."""
        with self._guard:
            self._earlier = descendants()
            self._sizes = {process: _resident(process) for process in self._earlier}
            self._reached: str | None = None
            self._cpu_before = self._cpu_seconds(self._earlier)
            self._began = monotonic()

    def end(self) -> tuple[float, str | None]:
        """The trial's CPU seconds, and the limit for which its programs were killed, if any."""
        with self._guard:
            self._began = None
            halt(None)
        found = descendants()
        spent = max(self._cpu_seconds(found) - self._cpu_before, 0.0)
        if left := found - self._earlier:
            # An idle one may be kept for the next trial, but a busy one would be charged to it.
            if _are_working(_living(left)):
                kill_descendants(spared=self._earlier)
            for process in left.difference(_living(left)):
                with suppress(psutil.Error):
                    process.wait(0)
        return spent, self._reached

    def _cpu_seconds(self, programs: Collection[psutil.Process]) -> float:
        return process_time() - self._watching_cost + cpu_of_ended() + _cpu_of(programs)

    def _watch(self) -> None:
        while True:
            sleep(min(_LOOK_SECONDS, max(self._cpu_limit / 20, 0.005)))
            with self._guard:
                if self._began is None:
                    continue
                woke, programs = thread_time(), descendants()
                spent = self._cpu_seconds(programs) - self._cpu_before
                if spent > self._cpu_limit:
                    halt(_OUT_OF_CPU)
                if living := _living(programs):
                    self._enforce(living, monotonic() - self._began, spent)
                # Only a look that lies wholly within a trial may be taken off its time.
                self._watching_cost += thread_time() - woke

    def _enforce(self, programs: set[psutil.Process], seconds: float, spent: float) -> None:
        worker = psutil.Process()
        self._sizes.setdefault(worker, _resident(worker))
        grown = sum(_resident(each) - self._sizes.get(each, 0) for each in (worker, *programs))
        try:
            if grown > self._memory.bytes:  # worth the slow look at what forked copies share
                self._memory.require(grown - sum(map(_shared, programs - self._earlier)))
            if seconds > self._seconds and programs - self._earlier:
                raise LimitReached("the time limit was reached")
            if spent > self._cpu_limit and programs - self._earlier:
                raise LimitReached(_OUT_OF_CPU)
        except LimitReached as limit:
            self._reached = self._reached or str(limit)
            kill_descendants(spared=self._earlier)


def _living(processes: Collection[psutil.Process]) -> set[psutil.Process]:
    living = set()
    for process in processes:
        with suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE:
                living.add(process)
    return living


def _are_working(processes: Collection[psutil.Process]) -> bool:
    if processes:
        sleep(_LOOK_SECONDS)  # one that has just replied needs a moment to fall idle
    for process in processes:
        with suppress(psutil.Error):
            if process.status() == psutil.STATUS_RUNNING:
                return True
    before = _cpu_of(processes)
    sleep(_LOOK_SECONDS if processes else 0)
    return _cpu_of(processes) > before + _LOOK_SECONDS / 4


def _cpu_of(processes: Collection[psutil.Process]) -> float:
    """Their processor time, with that of the children that they have waited for."""
    seconds = 0.0
    for process in processes:
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def cpu_of_ended() -> float:
    """The processor time of the programs that this process has waited for."""
    if sys.platform == "win32":
        return 0.0
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)  # `os.times` counts only hundredths
    return usage.ru_utime + usage.ru_stime


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _shared(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return memory.rss - memory.uss
    return 0
