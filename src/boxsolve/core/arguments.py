"""Checks on arguments that several public functions take."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle, require_puzzle


def one_or_many(puzzles: Puzzle | Iterable[Puzzle]) -> Iterator[Puzzle]:
    """Each puzzle given. A file's name or a dict is refused whole, not letter by letter."""
    if isinstance(puzzles, Iterable) and not isinstance(puzzles, str | bytes | Mapping):
        return map(require_puzzle, puzzles)
    return iter([require_puzzle(puzzles)])


def suffix_of(path: str | os.PathLike[str]) -> str:
    """How the name of a file to be written ends, in lower case."""
    if not isinstance(path, str | os.PathLike):
        raise InvalidInput(f"expected the name of a file to write, not {quoted(path)}")
    return Path(path).suffix.lower()


def page_path(path: str | os.PathLike[str]) -> Path:
    """A web page's path. Asking for the suffix keeps a slip from overwriting a pack."""
    if suffix_of(path) not in (".html", ".htm"):
        raise InvalidInput("this is to be a web page, so its name must end in .html", str(path))
    return Path(path)
