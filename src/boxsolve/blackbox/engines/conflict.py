"""Finding the slip in an impossible table: ports that contradict each other, or the atom count."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from boxsolve.blackbox.judge import HINT_SECONDS
from boxsolve.blackbox.models.lean import encode, encode_switched
from boxsolve.blackbox.ports import Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.judging import disputed
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.solvers.sat import Sat

_MOST_MISCOUNTED = 3


def find_the_slip(result: BoxResult, allowance: Allowance) -> None:
    """Name the ports of an impossible box that contradict each other, and a count that fits."""
    try:
        for conflict in conflicts(result.puzzle, allowance):
            result.conflict = conflict
    except LimitReached as limit:
        result.notes += (f"the contradicting ports were not fully narrowed down: {limit}",)
    except Disagreement as bug:
        disputed(result, bug)
    else:
        with suppress(LimitReached):
            short = Allowance(min(allowance.seconds_left, HINT_SECONDS))
            if (count := fitting_count(result.puzzle, short)) is not None:
                atoms = counted(count, "atom")
                result.notes += (f"the whole table fits {atoms}, so the count may be the slip",)


def conflicts(box: Box, allowance: Allowance) -> Iterator[tuple[Port, ...]]:
    """Ever smaller sets of ports that no layout of the box's atom count fits.

    The last is minimal: some layout fits it once any ray is dropped. A detour is one ray, so its
    two ports are named together.
    """
    encoding = encode_switched(box, allowance)
    rays = list(dict.fromkeys(encoding.switch.values()))
    fewest = len(rays) + 1
    with Sat() as solver:
        solver.load(encoding.formula, allowance)
        # A short list points at the slip best, and another order of rays may lead to a shorter one.
        for order in (rays, rays[::-1]):
            if solver.solve(allowance, order):
                raise Disagreement("sat finds a solution to a box that was judged impossible")
            for core in _shrinking(solver, allowance):
                if len(core) < fewest:
                    fewest = len(core)
                    yield tuple(port for port, switch in encoding.switch.items() if switch in core)


def fitting_count(box: Box, allowance: Allowance) -> int | None:
    """A nearby number of atoms that would make the table possible, if there is one."""
    for offset in range(1, _MOST_MISCOUNTED + 1):
        for count in (box.least_atoms - offset, box.most_atoms + offset):
            if 0 <= count <= box.rows * box.cols:
                encoding = encode(replace(box, atom_count=count), allowance=allowance)
                with Sat(encoding.formula) as solver:
                    if solver.solve(allowance):
                        return count
    return None


def _shrinking(solver: Sat, allowance: Allowance) -> Iterator[set[int]]:
    """Drop each ray of the solver's core in turn, unless the rest can then be satisfied."""
    needed: list[int] = []
    rays = solver.core()
    yield set(rays)
    while rays:
        ray = rays.pop()
        if solver.solve(allowance, needed + rays):
            needed.append(ray)
        else:
            core = set(solver.core())
            rays = [other for other in rays if other in core]
            yield {*needed, *rays}
