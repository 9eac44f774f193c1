"""Running a researcher's own code: plugin files, and carrying what is registered to workers."""

import os
import pickle
import sys
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial, wraps
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, NoReturn, ParamSpec

from boxsolve.core.errors import InvalidInput

P = ParamSpec("P")

_registrations: list[partial[None]] = []
_registering = ContextVar("registering", default=False)


def carried(register: Callable[P, None]) -> Callable[P, None]:
    """Have a spawned worker repeat each call of a function, as a forked one inherits its effect."""

    @wraps(register)
    def recorded(*args: P.args, **kwargs: P.kwargs) -> None:
        is_inner, token = _registering.get(), _registering.set(True)
        try:
            register(*args, **kwargs)
        finally:
            _registering.reset(token)
        if not is_inner:  # repeating the outer call, such as a plugin's, repeats this one
            _registrations.append(partial(recorded, *args, **kwargs))

    return recorded


def pack_registrations() -> bytes:
    """The `carried` calls so far. They are pickled together, so they still share their globals."""
    import cloudpickle

    def sendable(call: partial[None]) -> partial[None]:
        try:
            cloudpickle.dumps(call)
        except Exception as error:
            refuse = partial(_refuse, str(error))  # so only work that uses this one fails
            keywords = {key: refuse if callable(v) else v for key, v in call.keywords.items()}
            args = [refuse if callable(value) else value for value in call.args]
            return partial(call.func, *args, **keywords)
        return call

    return bytes(cloudpickle.dumps([sendable(call) for call in _registrations]))


def repeat_registrations(packed: bytes) -> None:
    """Make the calls of `pack_registrations` in this process."""
    try:
        calls = pickle.loads(packed)
    except Exception as error:
        _refuse(str(error))
    for call in calls:
        call()


def _refuse(cause: str, *args: object, **kwargs: object) -> NoReturn:
    raise InvalidInput(
        f"a registered function cannot be sent to a worker process ({cause}); "
        "register it in a plugin file instead"
    )


class Plugin(NamedTuple):
    """A plugin as it was read. Every worker runs this code, whatever becomes of the file."""

    path: str
    code: str | bytes

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Plugin":
        """The plugin in a Python file."""
        if not Path(path).is_file():
            raise InvalidInput("there is no such Python file", str(path))
        return cls(str(Path(path).resolve()), Path(path).read_bytes())

    @property
    def module_name(self) -> str:
        """Its key in `sys.modules`, once it has been run."""
        return f"boxsolve_plugin_{sha256(os.fsencode(self.path)).hexdigest()[:12]}"


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file, unless this process has done so."""
    if (plugin := Plugin.read(path)).module_name not in sys.modules:
        run_plugin(plugin)


@carried
def run_plugin(plugin: Plugin) -> None:
    """Run a plugin's code as a module of its own."""
    module = sys.modules[plugin.module_name] = ModuleType(plugin.module_name)
    module.__file__ = plugin.path
    try:
        # Not imported, because cached bytecode can outlive an edit made within the same second.
        exec(compile(plugin.code, plugin.path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[plugin.module_name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == plugin.path]
        place = f"{plugin.path}, line {lines[-1]}" if lines else plugin.path
        raise InvalidInput(f"{type(error).__name__}: {error}", place) from error
