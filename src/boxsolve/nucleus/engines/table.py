"""The built-in engines. Each entry imports all that its engine needs, so that no timing does."""

from collections.abc import Callable

from boxsolve.core.engine import Settings
from boxsolve.core.engines import Engines
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberAnswer

Engine = Callable[[Chamber, Settings], ChamberAnswer]


def _auto() -> Engine:
    from boxsolve.nucleus.engines.auto import solve

    return solve


def _cpsat() -> Engine:
    import boxsolve.solvers.cpsat  # noqa: F401
    from boxsolve.nucleus.engines.constraints import solve_with_cpsat

    return solve_with_cpsat


def _sat() -> Engine:
    import boxsolve.solvers.sat  # noqa: F401
    from boxsolve.nucleus.engines.constraints import solve_with_sat

    return solve_with_sat


def _search() -> Engine:
    from boxsolve.nucleus.engines.search import solve

    return solve


def _reference() -> Engine:
    from boxsolve.nucleus.engines.reference import solve

    return solve


ENGINES = Engines(
    "nucleus",
    ChamberAnswer,
    {"auto": _auto, "cpsat": _cpsat, "sat": _sat, "search": _search, "reference": _reference},
    ENCODINGS,
)
