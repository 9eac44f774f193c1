"""The one way in which kernels are compiled: by numba, cached on disk, without the GIL."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(
    signature: str | None = None, *, inline: bool = False, allocates: bool = True
) -> Callable[[F], F]:
    """Compile a function.

    With a numba `signature` that happens on import, which keeps it out of timings. Compiled code
    does not see Ctrl-C, so a kernel must return to Python several times a second. The cache notices
    changes to the kernel's own file alone, so a kernel calls no compiled code from another file.

    A kernel that makes no arrays can say so, and is then spared counting references to them.
    """

    def compiled(function: F) -> F:
        options = {"nogil": True, "error_model": "numpy", "inline": "always" if inline else "never"}
        options["_nrt"] = allocates
        try:
            return cast(F, numba.njit(signature, cache=True, **options)(function))
        except RuntimeError as error:
            if "cannot cache" not in str(error):
                raise
            # Neither the package's folder nor the user's cache folder can be written.
            return cast(F, numba.njit(signature, **options)(function))

    return compiled
