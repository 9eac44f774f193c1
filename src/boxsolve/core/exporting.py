"""What a game is given in order to export one puzzle, and the files that it gives back."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.files import replacing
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


@dataclass
class Conversion:
    """The work on one puzzle: what is asked, the limits that cover all of it, and its warnings."""

    settings: Settings
    rival: bool = False
    horizon: int | None = None
    solution: bool = False
    fields: tuple[str, ...] = ()
    binary: bool = False

    def __post_init__(self) -> None:
        self.allowance = self.settings.allowance()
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


def streamed(files: list[File]) -> str:
    """A puzzle's files as one text, for a pipe."""
    return "\n".join(str(file.content) for file in files if file.streamed)


def write_files(files: list[File], path: Path, named: bool) -> None:
    """Write all of a puzzle's files or none. `named` says whether the user chose `path`."""
    if len(files) > 1 and path.exists() and not path.is_file():
        files = [File(streamed(files))]  # a pipe has nothing beside it
    paths = [file.beside(path) if file.beside else path for file in files]
    if len(set(paths)) < len(paths):
        raise InvalidInput("this name is needed for the file that goes beside it", str(path))
    with ExitStack() as stack:
        for each, file in zip(paths, files, strict=True):
            ours = None if named and each == path else file.ours
            scratch = stack.enter_context(replacing(each, ours=ours))
            content = file.content
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)
