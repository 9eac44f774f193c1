"""Narrowing an impossible table down to the ports that contradict each other."""

from boxsolve.blackbox.model import encode_switched
from boxsolve.blackbox.ports import Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.errors import Disagreement
from boxsolve.core.limits import Allowance
from boxsolve.solvers.sat import Sat


def minimal_conflict(box: Box, allowance: Allowance) -> tuple[Port, ...]:
    """Ports that no layout of the box's atom count fits, though one does if any is dropped.

    A detour is one ray, so its two ports are named together.
    """
    encoding = encode_switched(box)
    rays = list(dict.fromkeys(encoding.switch.values()))
    with Sat(encoding.formula) as solver:
        if solver.solve(allowance, rays):
            raise Disagreement("sat finds a solution to a box that was judged impossible")
        smallest = _shrunk(solver, solver.core(), allowance)
        # A short list points at the slip best, and another order of rays may lead to a shorter one.
        solver.solve(allowance, rays[::-1])
        smallest = min(smallest, _shrunk(solver, solver.core(), allowance), key=len)
    return tuple(port for port, switch in encoding.switch.items() if switch in smallest)


def _shrunk(solver: Sat, rays: list[int], allowance: Allowance) -> list[int]:
    """Drop each ray in turn, and keep it only if the rest can then be satisfied."""
    needed: list[int] = []
    while rays:
        ray = rays.pop()
        if solver.solve(allowance, needed + rays):
            needed.append(ray)
        else:
            core = set(solver.core())
            rays = [other for other in rays if other in core]
    return needed
