"""The one guard by which no command overwrites a file that it reads."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any

from boxsolve.cli.console import warn
from boxsolve.core.errors import InputWarning
from boxsolve.core.files import protecting
from boxsolve.reading.sources import is_puzzle_file

_SOURCES = ("inputs", "source")
# A run's folder is read for its store alone, and holds the tables of any earlier report.
_OUTPUTS = ("output", "out", "folder", "certificate")
_REMEMBERED = 1 << 20
"""How many bytes of standard input are kept, to tell which file they came from."""


def keeping_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Protect every path that a command is given to read, and print its job's warnings."""

    @wraps(command)
    def guarded(**given: Any) -> None:
        read = [
            each
            for name, value in given.items()
            for each in (value if isinstance(value, list | tuple) else [value])
            if each and name not in _OUTPUTS and (name in _SOURCES or isinstance(each, Path))
        ]
        watched = "-" in map(str, read) and any(map(given.get, _OUTPUTS))
        with (
            _remembering_stdin(watched) as piped,
            protecting(partial(_is_input, read, piped)),
            _printing_warnings(),
        ):
            command(**given)

    return guarded


@contextmanager
def _printing_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        usual = warnings.showwarning

        def show(message: Any, category: Any, *rest: Any, **more: Any) -> None:
            if issubclass(category, InputWarning):
                warn(str(message))
            else:
                usual(message, category, *rest, **more)

        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = show
        yield


class _Tap(io.RawIOBase):
    """Passes a stream on, and keeps a copy of its opening."""

    def __init__(self, stream: Any, opening: bytearray) -> None:
        self._stream, self._opening = stream, opening

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._stream.fileno())

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto1(buffer)
        self._opening += buffer[: min(size, _REMEMBERED - len(self._opening))]
        return size


@contextmanager
def _remembering_stdin(wanted: bool) -> Iterator[bytearray]:
    opening, stdin = bytearray(), sys.stdin
    if wanted and hasattr(stdin, "buffer"):
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Tap(stdin.buffer, opening)), stdin.encoding)
    try:
        yield opening
    finally:
        sys.stdin = stdin


def _is_input(read: list[str | Path], piped: bytearray, file: Path) -> bool:
    return _is_among(read, file) or (bool(piped) and _was_piped(bytes(piped), file))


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


def _was_piped(opening: bytes, file: Path) -> bool:
    """Whether a pipe carried only lines of a file, as from `head`, or all of them, as from `cat`.

    A pipe does not say where it came from, so its contents must.
    """
    lines = opening.split(b"\n")
    piped = {line.strip() for line in lines[: -1 if len(opening) == _REMEMBERED else None]} - {b""}
    found, others = set(), False
    with file.open("rb") as stream:
        for line in filter(None, map(bytes.strip, stream)):
            if line in piped:
                found.add(line)
            else:
                others = True
    return bool(found) and (found == piped or not others)
