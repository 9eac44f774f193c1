"""Compiled search for loose atoms: those that can move, go or be added with the table unchanged.

One loose atom proves a box ambiguous, at a thousandth of a solver's cost. A box with none may still
be ambiguous, so a solver has the last word.

Cells are numbered along the rows of a grid with a margin, so that a heading is a number to add.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxsolve.blackbox.ports import Layout, port_cells
from boxsolve.blackbox.rules import INWARD
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import all_cells
from boxsolve.solvers.compiled import kernel

Array = NDArray[Any]

_MARGIN = 2
_EMPTY, _ATOM, _OUTSIDE = 0, 1, 2
_HIT = -1
_STEPS_IN_A_SECOND = 3e8


class Looseness(NamedTuple):
    """How far a layout is from being the only one with its table."""

    atoms: Layout
    """Those that can move or go."""
    room: bool
    """Whether the count allows one more atom, and there is a cell where it would not show."""
    hits: int

    @property
    def faults(self) -> int:
        """None, where no rival is one atom away."""
        return len(self.atoms) + self.room


class Inspector:
    """Finds the loose atoms in layouts of one shape."""

    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self._width = width = shape.cols + 2 * _MARGIN
        self._cells = np.array(self._numbers(tuple(all_cells(shape.rows, shape.cols))), np.int64)
        self._grid = np.full(width * (shape.rows + 2 * _MARGIN), _OUTSIDE, np.uint8)
        self._grid[self._cells] = _EMPTY
        ports = port_cells(shape.rows, shape.cols)
        steps = [INWARD[port.side][0] * width + INWARD[port.side][1] for port in ports]
        rule = [shape.rules.reflection_first] * len(ports)
        self._ports = np.array([self._numbers(tuple(ports.values())), steps, rule], np.int64)
        self._work = np.zeros(1, np.int64)

    @property
    def effort(self) -> float:
        """The work done so far, in nominal seconds."""
        return float(self._work[0]) / _STEPS_IN_A_SECOND

    def inspect(self, layout: Layout, enough: int) -> Looseness:
        """The loose atoms of a layout. The search stops once it has found `enough`."""
        shape, loose = self._shape, np.zeros(len(layout), np.bool_)
        atoms = np.array(self._numbers(layout), np.int64)
        fewer, more = len(layout) > shape.least_atoms, len(layout) < shape.most_atoms
        room, hits = _inspect(
            self._grid,
            self._width,
            self._cells,
            self._ports,
            atoms,
            fewer,
            more,
            enough,
            loose,
            self._work,
        )
        return Looseness(tuple([layout[place] for place in np.flatnonzero(loose)]), room, hits)

    def _numbers(self, cells: Layout) -> list[int]:
        return [(row + _MARGIN - 1) * self._width + col + _MARGIN - 1 for row, col in cells]


@kernel(inline=True)
def _fire(grid: Array, width: int, ports: Array, number: int) -> tuple[int, int]:
    """The cell at which a ray leaves, or `_HIT`, and the steps that it took."""
    port, step, reflection_first = ports[0, number], ports[1, number], ports[2, number]
    at, steps = port, 0
    side = width + 1 - abs(step)
    while True:
        steps += 1
        ahead = at + step
        one, other = grid[ahead - side] == _ATOM, grid[ahead + side] == _ATOM
        if grid[ahead] == _ATOM:
            return port if reflection_first and at == port and (one or other) else _HIT, steps
        if not (one or other):
            at = ahead
            if grid[at] == _OUTSIDE:
                return at, steps
        elif at == port or (one and other):
            return port, steps  # a ray that turns round retraces its path
        else:
            step, side = side if one else -side, step


@kernel()
def _hiding_place(
    grid: Array,
    width: int,
    cells: Array,
    ports: Array,
    table: Array,
    order: Array,
    but: int,
    work: Array,
) -> bool:
    """Whether one more atom, on a cell other than `but`, can make the grid give `table`."""
    for cell in cells:
        if cell == but or grid[cell] == _ATOM:
            continue
        grid[cell], fits = _ATOM, True
        for turn in range(len(order)):
            port = order[turn]
            end, steps = _fire(grid, width, ports, port)
            work[0] += steps + 4
            if end != table[port]:
                # The ray that ruled out this cell is likely to rule out the next.
                order[0], order[turn], fits = port, order[0], False
                break
        grid[cell] = _EMPTY
        if fits:
            return True
    return False


@kernel()
def _inspect(
    empty_grid: Array,
    width: int,
    cells: Array,
    ports: Array,
    atoms: Array,
    may_be_fewer: bool,
    may_be_more: bool,
    enough: int,
    loose: Array,
    work: Array,
) -> tuple[bool, int]:
    grid, count = empty_grid.copy(), ports.shape[1]
    for atom in atoms:
        grid[atom] = _ATOM
    table, order, hits = np.zeros(count, np.int64), np.arange(count), 0
    for port in range(count):
        table[port] = _fire(grid, width, ports, port)[0]
        hits += table[port] == _HIT
    room = may_be_more and _hiding_place(grid, width, cells, ports, table, order, -1, work)
    found = int(room)
    for place in range(len(atoms)):
        if found >= enough:
            break
        grid[atoms[place]], missed = _EMPTY, False
        for turn in range(count):
            port = order[turn]
            if _fire(grid, width, ports, port)[0] != table[port]:
                order[0], order[turn], missed = port, order[0], True
                break
        loose[place] = (may_be_fewer and not missed) or _hiding_place(
            grid, width, cells, ports, table, order, atoms[place], work
        )
        found += loose[place]
        grid[atoms[place]] = _ATOM
    return room, hits
