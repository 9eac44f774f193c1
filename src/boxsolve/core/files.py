"""The one way in which a file is written: whole or not at all, and never over an input."""

import errno
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from boxsolve.core.errors import InvalidInput, quoted

Destination = str | os.PathLike[str]

_OPENING = 4 * 2**20
"""How much of a file is read to tell whose it is. A PDF names its creator after its fonts."""
_OF_WRITING = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
"""The errors that a write to an open file raises, which do not say what file it was."""

_is_input: ContextVar[Callable[[Path], bool] | None] = ContextVar("is_input", default=None)


@contextmanager
def protecting(is_input: Callable[[Path], bool]) -> Iterator[None]:
    """Within the block, `replacing` refuses any file that `is_input`."""
    token = _is_input.set(is_input)
    try:
        yield
    finally:
        _is_input.reset(token)


def is_protected(path: Destination) -> bool:
    """Whether a file exists, and is an input of the work in hand."""
    is_input = _is_input.get()
    # Path.is_file raises on a name that is too long.
    return bool(is_input and os.path.isfile(path) and is_input(Path(path)))  # noqa: PTH113


@contextmanager
def replacing(
    path: Destination, *, ours: str | None = None, in_place: bool = False
) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block ends without an error.

    The scratch file has the same suffix and is made at once, so a destination that cannot be
    written is refused before any work is done. Where the user did not name the file, give `ours`:
    a pattern for how our own files of that kind begin. Any other file is then left alone. Only
    work `in_place` may replace an input, and it must itself see that nothing is lost.
    """
    given = Path(path)
    if not in_place:
        refuse_input(path)
    if given.is_dir():
        raise InvalidInput("this is a folder, and a file name is needed", str(path))
    if given.exists() and not given.is_file():
        with _named_on_failure(path, given):
            yield given  # a pipe or a device such as /dev/stdout is written to, never replaced
        return
    if given.exists() and not os.access(given, os.W_OK):
        raise InvalidInput("cannot write here: the file is read-only", str(path))
    if ours is not None and given.exists():
        with given.open("rb") as file:
            if not re.match(ours, file.read(_OPENING).decode(errors="replace")):
                cause = "this would be overwritten, and boxsolve did not write it"
                raise InvalidInput(f"{cause}; move it, or write somewhere else", str(path))
    target = given.resolve()
    scratch = target.with_name(f".{target.stem[:100]}.{os.getpid()}.part{given.suffix}")
    try:
        scratch.touch()
    except OSError as error:
        raise InvalidInput(f"cannot write here: {error.strerror}", str(path)) from None
    try:
        with _named_on_failure(path, scratch):
            yield scratch
            if not in_place:
                refuse_input(path)
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def back_up(path: Destination) -> Path:
    """Copy a file to NAME.~N~, with the next free number. No folder of puzzles includes these."""
    names = (Path(f"{os.fspath(path)}.~{number}~") for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    with replacing(backup) as scratch:
        shutil.copy2(path, scratch)
    return backup


def suffix_of(path: Destination) -> str:
    """How the name of a file to be written ends, in lower case."""
    if not isinstance(path, str | os.PathLike):
        raise InvalidInput(f"expected the name of a file to write, not {quoted(path)}")
    return Path(path).suffix.lower()


def page_path(path: Destination) -> Path:
    """A web page's path. Asking for the suffix keeps a slip from overwriting a pack."""
    if suffix_of(path) not in (".html", ".htm"):
        raise InvalidInput("this is to be a web page, so its name must end in .html", str(path))
    return Path(path)


def in_its_folder(path: Path) -> Path:
    """A file's path, once its folder exists."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot write here: {error.strerror}", str(path.parent)) from None
    return path


def refuse_input(path: Destination) -> None:
    """Raise if a file is an input. One that comes by a pipe is known only once it is read."""
    if is_protected(path):
        raise InvalidInput("this is an input, which the output would overwrite", str(path))


@contextmanager
def _named_on_failure(path: Destination, scratch: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        unnamed = error.filename is None and error.errno in _OF_WRITING
        if unnamed or str(scratch) in (str(error.filename), str(error.filename2)):
            raise OSError(error.errno, f"cannot write: {error.strerror}", os.fspath(path)) from None
        raise
