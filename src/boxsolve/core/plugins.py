"""Running a researcher's own Python file, which registers engines or tasks."""

import os
import sys
import traceback
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from boxsolve.core.errors import InvalidInput


def load_plugin(path: str | os.PathLike[str], *, again: bool = False) -> None:
    """Run a Python file: once in each process, or `again` in case it has been edited since."""
    file = Path(path).resolve()
    name = f"boxsolve_plugin_{sha256(os.fsencode(file)).hexdigest()[:12]}"
    if name in sys.modules and not again:
        return
    if not file.is_file():
        raise InvalidInput("there is no such Python file", str(path))
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    try:
        # Not imported, because cached bytecode can outlive an edit made within the same second.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        raise InvalidInput(f"{type(error).__name__}: {error}", place) from error
