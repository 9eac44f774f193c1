"""The one guard by which no command overwrites a file that it reads."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any

from boxsolve.core.files import protecting
from boxsolve.reading.sources import is_puzzle_file

_SOURCES = ("inputs", "source")
# A run's folder is read for its store alone, and holds the tables of any earlier report.
_OUTPUTS = ("output", "out", "folder")


def keeping_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Protect a command's puzzle sources, and every other path that it is given to read."""

    @wraps(command)
    def guarded(**given: Any) -> None:
        read = [
            each
            for name, value in given.items()
            for each in (value if isinstance(value, list | tuple) else [value])
            if each and name not in _OUTPUTS and (name in _SOURCES or isinstance(each, Path))
        ]
        with protecting(partial(_is_among, read)):
            command(**given)

    return guarded


def _is_among(read: list[str | Path], file: Path) -> bool:
    """Whether a file is read under any name, as part of a folder, or as standard input."""
    real = file.resolve()
    folders = [
        folder
        for name in (file.absolute(), real)
        if is_puzzle_file(name.name)
        for folder in name.parents
    ]
    places = [place.stat() for place in (real, *folders)]
    for each in read:
        with suppress(OSError, ValueError, AttributeError):  # a game ID, or no standard input
            found = os.fstat(sys.stdin.fileno()) if each == "-" else Path(each).stat()
            if any(os.path.samestat(found, place) for place in places):
                return True
    return False
