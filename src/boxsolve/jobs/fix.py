"""`fix`."""

import os

from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.shapes import Span
from boxsolve.jobs.load import load
from boxsolve.reading.sources import Source
from boxsolve.workflows.fixing import DEFAULT_FIXES, Fixing, FixResult


def fix(
    draft: Puzzle | Source | InvalidInput,
    *,
    grade: str | None = None,
    par: Span | None = None,
    count: int = DEFAULT_FIXES,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = DEFAULT_GIGABYTES,
) -> FixResult:
    """List at most `count` ways to make a draft fit with the fewest edits, each one verified.

    A table with an unpaired detour cannot be loaded, so give its file, or the error that loading
    raised.

    >>> from boxsolve import Chamber
    >>> near = Chamber(rows=1, cols=5, emitters=[(1, 5)], rings=[(1, 3)], particles=[((1, 1), "-")])
    >>> print(*fix(near).fixes[0].edits)
    move the ring at r1c3 to r1c4
    """
    fixing = Fixing(grade, par, count, Settings(time_limit=time_limit, memory_limit=memory_limit))
    if isinstance(draft, str | os.PathLike):
        try:
            draft = load(draft)
        except InvalidInput as error:
            draft = error
    return fixing(draft if isinstance(draft, InvalidInput) else require_puzzle(draft))
