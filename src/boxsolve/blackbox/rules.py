"""The reference ray simulator. Every answer from every engine is replayed on it."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from boxsolve.blackbox.ports import (
    HIT,
    REFLECTION,
    STANDARD_RULES,
    BoxRules,
    Outcome,
    Port,
    port_cells,
    ports_by_cell,
)
from boxsolve.core.cells import Cell

INWARD = {"top": (1, 0), "right": (0, -1), "bottom": (-1, 0), "left": (0, 1)}


class Ray(NamedTuple):
    """What a ray did, and the cells that it visited.

    The path starts on the port's cell, just outside the box, and ends on the atom that was hit or
    on the cell of the port by which the ray left. A ray reflected at its port goes no further.
    """

    outcome: Outcome
    path: tuple[Cell, ...]


def fire(
    rows: int, cols: int, atoms: Collection[Cell], port: Port, rules: BoxRules = STANDARD_RULES
) -> Ray:
    """Follow the ray from `port` through a box that holds `atoms`."""
    exits = ports_by_cell(rows, cols)
    row, col = port_cells(rows, cols)[port]
    down, across = INWARD[port.side]
    path = [(row, col)]
    while True:
        ahead = (row + down, col + across)
        on_left = (row + down - across, col + across + down) in atoms
        on_right = (row + down + across, col + across - down) in atoms
        if rules.reflection_first and len(path) == 1 and (on_left or on_right):
            return Ray(REFLECTION, tuple(path))
        if ahead in atoms:
            return Ray(HIT, (*path, ahead))
        if not (on_left or on_right):
            row, col = ahead
            path.append(ahead)
            if ahead in exits:
                return Ray(REFLECTION if exits[ahead] == port else exits[ahead], tuple(path))
        elif len(path) == 1:
            return Ray(REFLECTION, tuple(path))
        elif on_left and on_right:
            down, across = -down, -across
        elif on_left:
            down, across = across, -down
        else:
            down, across = -across, down


def table_of(
    rows: int, cols: int, atoms: Collection[Cell], rules: BoxRules = STANDARD_RULES
) -> Mapping[Port, Outcome]:
    """What the ray from every port does, in the order of `port_cells`."""
    return _table_of(rows, cols, frozenset(atoms), rules)


# One layout is often fired at twice: as a file's key, and soon after as an engine's answer.
@lru_cache(maxsize=64)
def _table_of(
    rows: int, cols: int, atoms: frozenset[Cell], rules: BoxRules
) -> Mapping[Port, Outcome]:
    table: dict[Port, Outcome] = dict.fromkeys(port_cells(rows, cols), HIT)
    for port, outcome in table.items():
        if isinstance(outcome, str):
            table[port] = outcome = fire(rows, cols, atoms, port, rules).outcome
        if isinstance(outcome, Port):
            table[outcome] = port  # a ray can be run backwards, so a detour is fired only once
    return MappingProxyType(table)
