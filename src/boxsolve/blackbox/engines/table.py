"""The built-in engines, each imported with all that it needs when it is first asked for."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.core.engine import Settings
from boxsolve.core.engines import Engines


def _imported(name: str) -> Callable[[Box, Settings], BoxAnswer]:
    if name == "auto":
        from boxsolve.blackbox.engines import auto

        return auto.solve
    if name == "search":
        from boxsolve.blackbox.engines import search

        return search.solve
    if name == "reference":
        from boxsolve.blackbox.engines import reference

        return reference.solve
    from boxsolve.blackbox.engines.constraints import solve_on

    import_module(f"boxsolve.solvers.{name}")
    return partial(solve_on, name)


ENGINES = Engines("blackbox", BoxAnswer, _imported, ENCODINGS)
