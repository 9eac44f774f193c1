"""Calling native code so that Ctrl-C and the allowance can still stop it."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from time import monotonic
from typing import Any, TypeVar

from boxsolve.core.limits import Allowance

R = TypeVar("R")

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.5
_PATIENCE_SECONDS = 5.0


class _Caller(threading.Thread):
    """Makes one call after another, since starting a thread costs as much as a small solve."""

    def __init__(self) -> None:
        # A daemon, so that a solver which has hung cannot keep the process from ending.
        super().__init__(daemon=True)
        self.calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self.start()

    def run(self) -> None:
        for call, outcome in iter(self.calls.get, None):
            try:
                outcome.set_result(call())
            except BaseException as error:
                outcome.set_exception(error)
            del call, outcome  # which hold a model and its solution


_idle: list[_Caller] = []


def end_idle_threads() -> None:
    """A forked process would have none of them."""
    with suppress(IndexError):
        while caller := _idle.pop():
            caller.calls.put(None)
            caller.join()


if sys.platform != "win32":
    os.register_at_fork(before=end_idle_threads, after_in_child=_idle.clear)


def watched(call: Callable[[], R], stop: Callable[[], object], allowance: Allowance) -> R:
    """Run `call` on another thread while this one watches. `stop` asks it to return.

    Python handles signals on the main thread and between its own instructions only, so a native
    call made there would be deaf until it returned. One that will not stop is left behind.
    """
    try:
        caller = _idle.pop()
    except IndexError:
        caller = _Caller()
    outcome: Future[R] = Future()
    patience = _PATIENCE_SECONDS
    try:
        caller.calls.put((call, outcome))
        while not _is_done(outcome):
            allowance.check()
        return outcome.result()
    except KeyboardInterrupt:
        patience = _GRACE_SECONDS  # CP-SAT is deaf while it loads a large model
        raise
    finally:
        # A solver that has not quite started misses a request to stop, so it is asked again.
        give_up_at = monotonic() + patience
        while not outcome.done() and monotonic() < give_up_at:
            stop()
            _is_done(outcome)
        if outcome.done():
            _idle.append(caller)
        else:
            caller.calls.put(None)
            # One that is merely slow would abort the process if it returned as Python shut down.
            atexit.register(caller.join, _PATIENCE_SECONDS)


def _is_done(outcome: Future[Any]) -> bool:
    """Waits a moment for it."""
    with suppress(TimeoutError):
        outcome.exception(_POLL_SECONDS)
    return outcome.done()
