"""How often the tips in players' guides apply to a layout, and how often they mislead."""

from collections.abc import Collection, Iterable
from itertools import combinations, pairwise
from typing import NamedTuple

from boxsolve.blackbox.ports import HIT, REFLECTION, STANDARD_RULES, BoxRules, Port, port_cells
from boxsolve.blackbox.rules import INWARD, Ray, fire
from boxsolve.core.cells import Cell

TIPS = {
    "opposite": "A ray that comes out straight across has clear lanes on and beside its line.",
    "one_turn": "A ray that comes out on a neighbouring side turned once.",
    "reflection": "A reflection has an atom next to the first cell of its line.",
    "hit_on_line": "A hit has an atom somewhere on its line.",
    "hit_straight": "A hit was stopped on its line, without turning first.",
    "knight": "Two atoms a knight's move apart return some ray to its port between them.",
}
"""The tips that can be wrong. The others are sound, or only put the work in order."""


class TipTally(NamedTuple):
    """A tip's record on one layout. A detour counts once, and so does a pair of atoms."""

    applies: int
    misleads: int


def tip_records(
    rows: int,
    cols: int,
    atoms: Collection[Cell],
    ports: Iterable[Port] | None = None,
    rules: BoxRules = STANDARD_RULES,
) -> dict[str, TipTally]:
    """The record of each of `TIPS` on a layout, at the fired `ports`, by default all.

    >>> tip_records(8, 8, [(1, 1), (3, 4), (5, 1)])["opposite"]
    TipTally(applies=6, misleads=1)
    """
    layout = set(atoms)
    held: dict[str, list[bool]] = {tip: [] for tip in TIPS}
    returned_by: list[set[Cell]] = []
    for port in port_cells(rows, cols) if ports is None else ports:
        ray = fire(rows, cols, layout, port, rules)
        turns = turning_atoms(ray)
        if ray.outcome == HIT:
            axis = 1 if port.side in ("top", "bottom") else 0
            held["hit_on_line"].append(any(atom[axis] == port.number for atom in layout))
            held["hit_straight"].append(not turns)
        elif ray.outcome == REFLECTION:
            held["reflection"].append(len(ray.path) == 1)
            returned_by.append(set(turns))
        elif isinstance(ray.outcome, Port) and port < ray.outcome:
            (down, across), far = INWARD[port.side], INWARD[ray.outcome.side]
            if far == (-down, -across) and port.number == ray.outcome.number:
                held["opposite"].append(not turns)
            elif down * far[0] + across * far[1] == 0:
                held["one_turn"].append(len(turns) == 1)
    for one, other in combinations(layout, 2):
        if {abs(one[0] - other[0]), abs(one[1] - other[1])} == {1, 2}:
            held["knight"].append(any({one, other} <= turns for turns in returned_by))
    return {tip: TipTally(len(cases), cases.count(False)) for tip, cases in held.items()}


def turning_atoms(ray: Ray) -> list[Cell]:
    """The atoms that turn a ray inside the box, in order. Two together turn it round."""
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(ray.path)]
    atoms = []
    for (row, col), (old, new) in zip(ray.path[1:], pairwise(steps), strict=False):
        row, col = row + old[0], col + old[1]
        if new == (-old[0], -old[1]):
            atoms += [(row - old[1], col - old[0]), (row + old[1], col + old[0])]
        elif new != old:
            atoms.append((row - new[0], col - new[1]))
    return atoms
