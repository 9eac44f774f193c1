"""Running a search kernel under the limits, at no cost to the many searches that end at once."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.solvers.watch import watched

R = TypeVar("R", bound=tuple[Any, ...])

UNLIMITED = 2**62
OUT_OF_FUEL = "it took all the steps that it was allowed"


def fuelled(
    search: Callable[[NDArray[np.int64]], R], quick: int, most: int, settings: Settings
) -> tuple[R, str | None]:
    """What a kernel returned, and why it was stopped, if it was.

    `search(fuel)` takes at most `fuel[0]` steps, and returns a tuple that begins with 0 if they ran
    out. It is first given `quick` steps on this thread. If that is too few it starts again on a
    watched one, with `most` steps that Ctrl-C or a limit takes away.
    """
    fuel = np.array([min(quick, most)], np.int64)
    outcomes = [search(fuel)]
    try:
        if not outcomes[0][0] and quick < most:
            fuel[0] = most
            watched(
                lambda: outcomes.append(search(fuel)), lambda: fuel.fill(0), settings.allowance()
            )
    except LimitReached as limit:
        return outcomes[-1], str(limit)
    return outcomes[-1], None if outcomes[-1][0] else OUT_OF_FUEL
