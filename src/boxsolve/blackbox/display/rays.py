"""Which rays to draw, and how far, so that a picture is no tangle and says nothing unproved."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from boxsolve.blackbox.ports import HIT, STANDARD_RULES, BoxRules, Layout, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.rules import INWARD, Ray, fire
from boxsolve.core.cells import Cell

Rays = Mapping[Port, Ray]

_MOST_CROSSINGS = 2
# In cells of length. A hit or a reflection shows less than a detour, and a ray that never got in
# less again.
_UNPAIRED_COST = 6
_CROSSING_COST = 8


def fired(box: Box, atoms: Layout) -> dict[Port, Ray]:
    """The rays of the table, with each detour once."""
    rays: dict[Port, Ray] = {}
    for port, outcome in box.table.items():
        if outcome not in rays:
            rays[port] = fire(box.rows, box.cols, set(atoms), port, box.rules)
    return rays


def clearest(box: Box, atoms: Layout) -> list[Port]:
    """A few short rays that show the atoms at work, and of which no two run along each other."""
    left = fired(box, atoms)
    shows = {port: set(_met(box, set(atoms), port, ray)) for port, ray in left.items()}
    chosen: dict[Port, Ray] = {}
    unshown = set(atoms)

    def cost(port: Port) -> float:
        ray = left[port]
        length = len(ray.path) + _UNPAIRED_COST * (
            isinstance(ray.outcome, str) + (not ray.path[1:])
        )
        return (length + _CROSSING_COST * _crossings(ray, chosen)) / len(shows[port] & unshown)

    while left := {
        port: ray for port, ray in left.items() if shows[port] & unshown and _is_clear(ray, chosen)
    }:
        best = min(left, key=cost)
        chosen[best] = left[best]
        unshown -= shows[best]
    return list(chosen)


def untangled(rays: Rays) -> list[Rays]:
    """All the rays, in groups that can each be followed on one board."""
    groups: list[dict[Port, Ray]] = []
    for port, ray in rays.items():
        group = next((group for group in groups if _is_clear(ray, group)), None)
        if group is None:
            groups.append(group := {})
        group[port] = ray
    return [*groups]


def certain_part(
    ray: Ray, port: Port, unknown: Collection[Cell], rules: BoxRules = STANDARD_RULES
) -> tuple[tuple[Cell, ...], bool]:
    """The cells that a ray must visit whatever `unknown` holds, and whether that is all of them."""
    path, heading = ray.path, INWARD[port.side]
    if len(path) == 1:
        return path, rules.reflection_first or _in_front(path[0], heading)[1] not in unknown
    for count, (here, there) in enumerate(pairwise(path), 1):
        leaving = there[0] - here[0], there[1] - here[1]
        seen = set(_in_front(here, heading)) if leaving != heading else set()
        # A hit is a hit whatever lies beside it, except at a port where reflection comes first.
        if ray.outcome != HIT or count < len(path) - 1 or (count == 1 and rules.reflection_first):
            seen.update(_in_front(here, leaving))
        if any(cell in unknown for cell in seen):
            return path[:count], False
        heading = leaving
    return path, True


def _in_front(cell: Cell, heading: tuple[int, int]) -> list[Cell]:
    down, across = heading
    return [(cell[0] + down + side * across, cell[1] + across + side * down) for side in (-1, 0, 1)]


def _met(box: Box, atoms: set[Cell], port: Port, ray: Ray) -> Iterator[Cell]:
    """The atoms without which a ray would have gone another way."""
    near = {(row + r, col + c) for row, col in ray.path for r in (-1, 0, 1) for c in (-1, 0, 1)}
    return (
        atom
        for atom in near & atoms
        if fire(box.rows, box.cols, atoms - {atom}, port, box.rules) != ray
    )


def _is_clear(ray: Ray, others: Rays) -> bool:
    steps = {*pairwise(ray.path), *pairwise(reversed(ray.path))}
    apart = all(steps.isdisjoint(pairwise(other.path)) for other in others.values())
    return apart and _crossings(ray, others) <= _MOST_CROSSINGS


def _crossings(ray: Ray, others: Rays) -> int:
    inside = set(ray.path[1:-1])
    return sum(len(inside.intersection(other.path[1:-1])) for other in others.values())
