"""Writing a file so that it is never left half overwritten."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boxsolve.core.errors import InvalidInput


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block ends without an error.

    The scratch file has the same suffix and is made at once, so a destination that cannot be
    written is refused before any work is done.
    """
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
