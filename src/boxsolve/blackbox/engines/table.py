"""The built-in engines. Each entry imports all that its engine needs, so that no timing does."""

from collections.abc import Callable

from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.core.engine import Settings
from boxsolve.core.engines import Engines

Engine = Callable[[Box, Settings], BoxAnswer]


def _auto() -> Engine:
    from boxsolve.blackbox.engines.auto import solve

    return solve


def _cpsat() -> Engine:
    import boxsolve.solvers.cpsat  # noqa: F401
    from boxsolve.blackbox.engines.constraints import solve_with_cpsat

    return solve_with_cpsat


def _sat() -> Engine:
    import boxsolve.solvers.sat  # noqa: F401
    from boxsolve.blackbox.engines.constraints import solve_with_sat

    return solve_with_sat


def _search() -> Engine:
    from boxsolve.blackbox.engines.search import solve

    return solve


def _reference() -> Engine:
    from boxsolve.blackbox.engines.reference import solve

    return solve


ENGINES = Engines(
    "blackbox",
    BoxAnswer,
    {"auto": _auto, "cpsat": _cpsat, "sat": _sat, "search": _search, "reference": _reference},
    ENCODINGS,
)
