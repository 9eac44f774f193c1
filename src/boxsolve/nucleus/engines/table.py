"""The built-in engines, each imported with all that it needs when it is first asked for."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from boxsolve.core.engine import Settings
from boxsolve.core.engines import Engines
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberAnswer


def _imported(name: str) -> Callable[[Chamber, Settings], ChamberAnswer]:
    if name == "auto":
        from boxsolve.nucleus.engines import auto

        return auto.solve
    if name == "search":
        from boxsolve.nucleus.engines import search

        return search.solve
    if name == "reference":
        from boxsolve.nucleus.engines import reference

        return reference.solve
    from boxsolve.nucleus.engines.constraints import solve_on

    import_module(f"boxsolve.solvers.{name}")
    return partial(solve_on, name)


ENGINES = Engines("nucleus", ChamberAnswer, _imported, ENCODINGS)
