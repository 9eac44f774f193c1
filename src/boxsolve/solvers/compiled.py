"""The one way in which kernels are compiled: by numba, cached on disk, without the GIL."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy.ma  # noqa: F401  # or numba imports it in the first call, which is timed
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from boxsolve.core.limits import announce

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, which only saves time, and so must never be the cause of a failure."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            # Numba's own method first imports all that its compiler needs, SciPy included, which
            # is a third of a short command's time. Code that is compiled needs only the runtime.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that could not be flushed
            super().save_overload(signature, compiled)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("boxsolve."):
            announce("compiling, which takes some seconds the first time")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(
    signature: str | None = None,
    *,
    inline: bool = False,
    allocates: bool = True,
    template: bool = False,
) -> Callable[[F], F]:
    """Compile a function.

    With a numba `signature` that happens on import, which keeps it out of timings. Compiled code
    does not see Ctrl-C, so a kernel must return to Python several times a second. The cache notices
    changes to the kernel's own file alone, so a kernel calls no compiled code from another file.

    A kernel that makes no arrays can say so, and is then spared counting references to them. A
    `template` is typed once, and then copied into each caller and fitted to the constants there.
    """

    def compiled(function: F) -> F:
        options = {"nogil": True, "error_model": "numpy", "inline": "always" if inline else "never"}
        options["_nrt"] = allocates
        options["forceinline"] = template
        dispatcher = numba.njit(**options)(function)
        if not numba.config.DISABLE_JIT:
            with suppress(RuntimeError):  # there is no folder in which a cache can be written
                dispatcher._cache = _Cache(function)  # all that `cache=True` does
            if signature:
                dispatcher.compile(signature)
                dispatcher.disable_compile()
        return cast(F, dispatcher)

    return compiled
