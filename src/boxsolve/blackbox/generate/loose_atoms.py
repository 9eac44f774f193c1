"""Compiled search for loose atoms: those that can move, go or be added with the table unchanged.

One loose atom proves a box ambiguous, at a thousandth of a solver's cost. A box with none may still
be ambiguous, so a solver has the last word.

Cells are numbered along the rows of a grid with a margin, so that a heading is a number to add.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxsolve.blackbox.ports import Layout, port_cells
from boxsolve.blackbox.rules import INWARD
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import Cell, all_cells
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


class _Space(NamedTuple):
    """A shape as the kernels take it."""

    empty_grid: Array
    width: int
    cells: Array
    ports: Array
    """The ports' cells, and under them the headings of their rays."""
    reflection_first: bool
    least_atoms: int
    most_atoms: int
    work: Array


class Inspector:
    """Finds the loose atoms in layouts of one shape."""

    def __init__(self, shape: Shape) -> None:
        self._width = width = shape.cols + 2 * _MARGIN
        cells = self._numbers(all_cells(shape.rows, shape.cols))
        grid = np.full(width * (shape.rows + 2 * _MARGIN), _OUTSIDE, np.uint8)
        grid[cells] = _EMPTY
        starts = port_cells(shape.rows, shape.cols)
        steps = [INWARD[port.side][0] * width + INWARD[port.side][1] for port in starts]
        ports = np.array([self._numbers(starts.values()), steps], np.int64)
        given = shape.rules.reflection_first, shape.least_atoms, shape.most_atoms
        self._space = _Space(grid, width, cells, ports, *given, np.zeros(1, np.int64))

    @property
    def effort(self) -> float:
        """The work done so far, in nominal seconds."""
        return float(self._space.work[0]) / _STEPS_IN_A_SECOND

    def inspect(self, layout: Layout, enough: int) -> Looseness:
        """The loose atoms of a layout. The search stops once it has found `enough`."""
        loose = np.zeros(len(layout), np.bool_)
        room, hits = _inspect(self._space, self._numbers(layout), enough, loose)
        return Looseness(tuple([layout[place] for place in np.flatnonzero(loose)]), room, hits)

    def _numbers(self, cells: Iterable[Cell]) -> Array:
        numbers = [(row + _MARGIN - 1) * self._width + col + _MARGIN - 1 for row, col in cells]
        return np.array(numbers, np.int64)


@kernel(inline=True)
def _fire(grid: Array, width: int, first: bool, ports: Array, number: int) -> tuple[int, int]:
    """The cell at which a ray leaves, or `_HIT`, and its steps. `first` is the rule option."""
    port, step = ports[0, number], ports[1, number]
    at, steps = port, 0
    side = width + 1 - abs(step)
    while True:
        steps += 1
        ahead = at + step
        one, other = grid[ahead - side] == _ATOM, grid[ahead + side] == _ATOM
        if grid[ahead] == _ATOM:
            return port if first and at == port and (one or other) else _HIT, steps
        if not (one or other):
            at = ahead
            if grid[at] == _OUTSIDE:
                return at, steps
        elif at == port or (one and other):
            return port, steps  # a ray that turns round retraces its path
        else:
            step, side = side if one else -side, step


@kernel()
def _hiding_place(space: _Space, grid: Array, table: Array, order: Array, but: int) -> bool:
    """Whether one more atom, on a cell other than `but`, can make the grid give `table`."""
    width, first, ports, work = space.width, space.reflection_first, space.ports, space.work
    for cell in space.cells:
        if cell == but or grid[cell] == _ATOM:
            continue
        grid[cell], fits = _ATOM, True
        for turn in range(len(order)):
            port = order[turn]
            end, steps = _fire(grid, width, first, ports, port)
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
def _inspect(space: _Space, atoms: Array, enough: int, loose: Array) -> tuple[bool, int]:
    width, first, ports = space.width, space.reflection_first, space.ports
    grid, count = space.empty_grid.copy(), ports.shape[1]
    for atom in atoms:
        grid[atom] = _ATOM
    table, order, hits = np.zeros(count, np.int64), np.arange(count), 0
    for port in range(count):
        table[port] = _fire(grid, width, first, ports, port)[0]
        hits += table[port] == _HIT
    room = len(atoms) < space.most_atoms and _hiding_place(space, grid, table, order, -1)
    found = int(room)
    for place in range(len(atoms)):
        if found >= enough:
            break
        grid[atoms[place]], missed = _EMPTY, False
        for turn in range(count):
            port = order[turn]
            if _fire(grid, width, first, ports, port)[0] != table[port]:
                order[0], order[turn], missed = port, order[0], True
                break
        may_go = len(atoms) > space.least_atoms and not missed
        loose[place] = may_go or _hiding_place(space, grid, table, order, atoms[place])
        found += loose[place]
        grid[atoms[place]] = _ATOM
    return room, hits
