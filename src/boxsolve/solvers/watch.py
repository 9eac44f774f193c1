"""Calling native code so that Ctrl-C and the allowance can still stop it."""

import atexit
import threading
from collections.abc import Callable
from concurrent.futures import Future
from time import monotonic
from typing import TypeVar

from boxsolve.core.limits import Allowance

R = TypeVar("R")

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.5
_PATIENCE_SECONDS = 5.0


def watched(call: Callable[[], R], stop: Callable[[], object], allowance: Allowance) -> R:
    """Run `call` on a thread of its own while this one watches. `stop` asks it to return.

    Python handles signals on the main thread and between its own instructions only, so a native
    call made there would be deaf until it returned. One that will not stop is left behind.
    """
    outcome: Future[R] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, so that a solver which has hung cannot keep the process from ending.
    thread = threading.Thread(target=work, daemon=True)
    patience = _PATIENCE_SECONDS
    try:
        thread.start()
        while True:
            thread.join(_POLL_SECONDS)
            if outcome.done():
                return outcome.result()
            allowance.check()
    except KeyboardInterrupt:
        patience = _GRACE_SECONDS  # CP-SAT is deaf while it loads a large model
        raise
    finally:
        # A solver that has not quite started misses a request to stop, so it is asked again.
        give_up_at = monotonic() + patience
        while thread.ident and not outcome.done() and monotonic() < give_up_at:
            stop()
            thread.join(_POLL_SECONDS)
        if thread.ident and not outcome.done():
            # One that is merely slow would abort the process if it returned as Python shut down.
            atexit.register(thread.join, _PATIENCE_SECONDS)
