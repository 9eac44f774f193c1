"""Running a researcher's own Python file, which registers engines or tasks."""

import os
import sys
import traceback
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path

from boxsolve.core.errors import InvalidInput


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Import a Python file, once in each process."""
    file = Path(path).resolve()
    name = f"boxsolve_plugin_{sha256(os.fsencode(file)).hexdigest()[:12]}"
    if name in sys.modules:
        return
    if not file.is_file():
        raise InvalidInput("there is no such Python file", str(path))
    loader = SourceFileLoader(name, str(file))
    spec = spec_from_loader(name, loader)
    assert spec is not None  # a loader was given
    module = sys.modules[name] = module_from_spec(spec)
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        raise InvalidInput(f"{type(error).__name__}: {error}", place) from error
