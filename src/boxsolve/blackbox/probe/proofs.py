"""What a sample can only suggest, put to a solver."""

from collections.abc import Iterator, Mapping

from boxsolve.blackbox.judge import solve_or_raise
from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, Outcome
from boxsolve.blackbox.probe.position import shown
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import Cell
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import GIGABYTE, Allowance


def solutions(box: Box, limit: int, allowance: Allowance) -> tuple[tuple[Layout, ...], bool]:
    """Up to `limit` replayed layouts that fit, and whether they are all."""
    settings = Settings(limit=limit, memory_limit=allowance.bytes / GIGABYTE).within(allowance)
    result = solve_or_raise(box, settings)
    assert isinstance(result, BoxResult)
    if not result.complete and len(result.solutions) < limit:
        allowance.check()
        if not result.solutions:
            raise LimitReached("; ".join(result.notes))
    return result.solutions, result.complete


def other_table(seen: Box, layout: Layout, allowance: Allowance) -> Layout | None:
    """A layout that fits the rays and whose whole table is not this one's, if there is any."""
    table = table_of(seen.rows, seen.cols, layout)
    unfired = [port for port in table if port not in seen.table]
    for place, port in enumerate(unfired):
        outcomes: list[Outcome] = [HIT, REFLECTION, *unfired[place + 1 :]]
        for outcome in outcomes:
            if outcome != table[port]:
                found, _ = solutions(shown(seen, port, outcome), 1, allowance)
                if found:
                    return found[0]
    return None


def certain(seen: Box, suspected: Mapping[Cell, bool], allowance: Allowance) -> Iterator[Cell]:
    """Those cells that hold an atom, or none, as suspected, in every layout that fits."""
    from boxsolve.blackbox.models.lean import encode
    from boxsolve.solvers.sat import Sat

    encoding = encode(seen, allowance=allowance)
    literals = {cell: encoding.atom[cell] * (1 if atom else -1) for cell, atom in suspected.items()}
    with Sat() as solver:
        solver.load(encoding.formula, allowance)
        while literals:
            cell, literal = literals.popitem()
            if solver.solve(allowance, [-literal]):
                literals = {other: each for other, each in literals.items() if solver.holds(each)}
            else:
                yield cell
