"""Writing a file so that it is never left half overwritten, and never takes an input's place."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from boxsolve.core.errors import InvalidInput

_is_input: ContextVar[Callable[[Path], bool] | None] = ContextVar("is_input", default=None)


@contextmanager
def protecting(is_input: Callable[[Path], bool]) -> Iterator[None]:
    """Within the block, `replacing` refuses any file that `is_input`."""
    token = _is_input.set(is_input)
    try:
        yield
    finally:
        _is_input.reset(token)


def is_protected(path: str | os.PathLike[str]) -> bool:
    """Whether a file exists, and is an input of the work in hand."""
    is_input = _is_input.get()
    # Path.is_file raises on a name that is too long.
    return bool(is_input and os.path.isfile(path) and is_input(Path(path)))  # noqa: PTH113


@contextmanager
def replacing(path: str | os.PathLike[str], *, in_place: bool = False) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block ends without an error.

    The scratch file has the same suffix and is made at once, so a destination that cannot be
    written is refused before any work is done. Only work `in_place` may replace an input.
    """
    if not in_place and is_protected(path):
        raise InvalidInput("this is an input, which the output would overwrite", str(path))
    given = Path(path)
    if given.is_dir():
        raise InvalidInput("this is a folder, and a file name is needed", str(path))
    if given.exists() and not given.is_file():
        yield given  # a pipe or a device such as /dev/stdout is written to, never replaced
        return
    target = given.resolve()
    scratch = target.with_name(f".{target.stem[:100]}.{os.getpid()}.part{given.suffix}")
    try:
        scratch.touch()
    except OSError as error:
        raise InvalidInput(f"cannot write here: {error.strerror}", str(path)) from None
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
