"""How much time and memory a piece of work may use, and how it reports its progress."""

import math
from collections.abc import Callable
from numbers import Real
from time import monotonic

from boxsolve.core.errors import InvalidInput, LimitReached, quoted

DEFAULT_SECONDS = 60.0
DEFAULT_GIGABYTES = 4.0
GIGABYTE = 2**30

_MEMORY_POLL_SECONDS = 0.05

Progress = Callable[[int, int | None], None]
"""Called with the work done so far, and the total if it is known."""


def no_progress(done: int, total: int | None) -> None:
    """The `Progress` of a caller who is not watching."""


listeners: list[Callable[[str], None]] = []
"""Those to be told of a wait that no progress measures."""


def announce(wait: str) -> None:
    """Tell the `listeners` what is being waited for."""
    for listener in listeners:
        listener(wait)


_halted: str | None = None


def halt(cause: str | None) -> None:
    """Make every `Allowance` of this process fail its next check, or with None, no longer."""
    global _halted
    _halted = cause


def positive_limit(value: object, what: str) -> float:
    """A limit as a float. None means that there is none."""
    if value is None:
        return math.inf
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) > 0:
        raise InvalidInput(f"{what} must be a number above 0, not {quoted(value)}")
    return float(value)


class Allowance:
    """Time and memory, counted from when this is made. Long loops call `check` as they go."""

    def __init__(
        self,
        time_limit: float | None = DEFAULT_SECONDS,
        memory_limit: float | None = DEFAULT_GIGABYTES,
    ) -> None:
        self._seconds = math.inf if time_limit is None else time_limit
        self._gigabytes = math.inf if memory_limit is None else memory_limit
        self._began = self._memory_read_at = monotonic()
        self._memory_at_start: int | None = None

    @property
    def seconds_left(self) -> float:
        """Infinite where there is no limit, and negative once it has passed."""
        return self._seconds - (monotonic() - self._began)

    @property
    def bytes(self) -> float:
        """The memory allowed, which is infinite where there is no limit."""
        return self._gigabytes * GIGABYTE

    def check(self) -> None:
        """Raise `LimitReached` if the time has passed or the process has grown too much."""
        if cause := _halted:
            raise LimitReached(cause)
        now = monotonic()
        if now - self._began >= self._seconds:
            raise LimitReached("the time limit was reached")
        # Reading the process's size costs more than most solves, so quick ones never do.
        if now - self._memory_read_at >= _MEMORY_POLL_SECONDS:
            self._memory_read_at = now
            resident = _resident_bytes()
            if self._memory_at_start is None:
                self._memory_at_start = resident
            self.require(resident - self._memory_at_start)

    def require(self, size: float) -> None:
        """Raise `LimitReached` if `size` bytes are more than is allowed."""
        if size > self.bytes:
            raise LimitReached(f"the memory limit of {self._gigabytes:g} GB was reached")


def _resident_bytes() -> int:
    import psutil

    return psutil.Process().memory_info().rss
