"""What a game is given in order to export one puzzle, and the files that it gives back."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.errors import LimitReached
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.verdict import Verdict

P = TypeVar("P", bound=Puzzle)
R = TypeVar("R", bound=Result)

HEADED = r"[c#%] .*\b[a-z]{2}-[0-9a-f]{16}\b"
"""How a file begins whose first line is our comment with a puzzle's id."""


class File(NamedTuple):
    """One of a puzzle's files."""

    content: str | bytes
    beside: Callable[[Path], Path] | None = None
    """For a second file: its path, given that of the file asked for. It must pickle."""
    streamed: bool = True
    """Whether it may share a pipe with the puzzle's other files."""
    ours: str = HEADED
    """How any such file of ours begins. No other is replaced, unless the user names it."""


class Conversion:
    """The work on one puzzle: what is asked, the limits that cover all of it, and its warnings."""

    def __init__(self, settings: Settings, rival: bool = False, horizon: int | None = None) -> None:
        self.settings, self.rival, self.horizon = settings, rival, horizon
        self.allowance = settings.allowance()
        self.warnings: list[str] = []
        self.warn = self.warnings.append

    def solved(self, solve: Callable[[P, Settings], R], puzzle: P) -> R:
        """A result with a verdict, which a game's `solve` reached without the puzzle's key."""
        # The encoding that is being exported is the thing to be checked, so it has no part here.
        settings = replace(self.settings, encoding=DEFAULT_ENCODING)
        result = solve(puzzle.without_key(), settings.within(self.allowance))
        if result.verdict is Verdict.UNKNOWN:
            why = "; ".join(result.notes)
            raise LimitReached(f"the answer is needed, and was not found ({why})")
        return result
