"""Whole tables of many layouts at once, as arrays, by the census's kernels.

Ports count from 0 in the order of `port_cells`, and cells in reading order. An outcome is the port
by which a ray leaves, which for a reflection is its own, or the number of ports for a hit. A layout
is a row of cells, in which spare places hold the number of cells.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from boxsolve.blackbox.census import kernel
from boxsolve.blackbox.census.grid import grid_of, scratch_for
from boxsolve.blackbox.census.kernel import Array
from boxsolve.blackbox.census.space import population
from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, Outcome, Port, port_cells
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import all_cells
from boxsolve.core.limits import Allowance

_STEMS_A_CALL = 20_000


class Tracer:
    """Fires rays at the layouts of one shape."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.population = shape, population(shape)
        self.ports = list(port_cells(shape.rows, shape.cols))
        self.cells = all_cells(shape.rows, shape.cols)
        # Tracing needs no ranks, which would take a crowded shape long to tabulate.
        self.grid = grid_of(Shape(shape.rows, shape.cols, 1, 1))

    def number(self, port: Port, outcome: Outcome) -> int:
        """The number of what a port's ray did."""
        if outcome == HIT:
            return len(self.ports)
        return self.ports.index(port if outcome == REFLECTION else outcome)

    def outcome(self, port: int, number: int) -> Outcome:
        """What a port's ray did, by its number."""
        if number == len(self.ports):
            return HIT
        return REFLECTION if number == port else self.ports[number]

    def wanted(self, box: Box) -> Array:
        """A box's table, with -1 at each unfired port."""
        table = box.table
        return np.array([self.number(p, table[p]) if p in table else -1 for p in self.ports])

    def rows_of(self, layouts: Iterable[Layout]) -> Array:
        """Layouts as rows."""
        cols, spare = self.shape.cols, [len(self.cells)] * self.shape.most_atoms
        rows = [[(r - 1) * cols + c - 1 for r, c in each] + spare[len(each) :] for each in layouts]
        return np.array(rows, np.uint16).reshape(len(rows), len(spare))

    def fire(self, layouts: Array, ports: Array | None = None) -> Array:
        """[layout, port]: the outcomes at some ports, or at all."""
        ports = np.arange(len(self.ports)) if ports is None else ports
        outcomes = np.empty((len(layouts), len(ports)), np.uint8)
        kernel.trace_layouts(self.grid, scratch_for(self.grid).lanes, layouts, ports, outcomes)
        return outcomes

    def fitting(self, wanted: Array, allowance: Allowance) -> tuple[Array, Array]:
        """Every layout that fits, and its table."""
        # Pages that are never written cost nothing, so there is room for all of the shape.
        layouts = np.empty((self.population + 1, self.shape.most_atoms), np.uint16)
        tables = np.empty((self.population + 1, len(self.ports)), np.uint8)
        made, work = 0, scratch_for(self.grid)
        if not self.shape.least_atoms:
            layouts[0] = len(self.cells)
            tables[0] = self.fire(layouts[:1])
            made = int(((tables[0] == wanted) | (wanted < 0)).all())
        for stems in self._stems():
            allowance.check()
            allowance.require(made * (layouts.strides[0] + tables.strides[0]))
            more = kernel.list_tables(self.grid, work, stems, wanted, layouts[made:], tables[made:])
            layouts[made : made + more, stems.shape[1] + 1 :] = len(self.cells)
            made += more
        return layouts[:made], tables[:made]

    def completed(self, stems: Array, wanted: Array) -> tuple[Array, Array]:
        """The layouts that fit and add an atom after a stem's last, and their tables."""
        room, work = len(stems) * len(self.cells), scratch_for(self.grid)
        layouts = np.empty((room, stems.shape[1] + 1), np.uint16)
        tables = np.empty((room, len(self.ports)), np.uint8)
        made = kernel.list_tables(self.grid, work, stems, wanted, layouts, tables)
        return layouts[:made], tables[:made]

    def _stems(self) -> Iterator[Array]:
        """The layouts of each atom count, less their last atoms, some at a time."""
        stems, least = np.empty((1, 0), np.int16), self.shape.least_atoms
        for count in range(1, self.shape.most_atoms + 1):
            if count > 1:
                # Each atom leaves room after it for those that the layout must still have.
                room = len(self.cells) - max(1, least - count + 1)
                first = stems[:, -1] + 1 if count > 2 else np.zeros(1, np.int16)
                ways = np.maximum(room - first, 0)
                last = np.arange(ways.sum()) - np.repeat(ways.cumsum() - ways - first, ways)
                stems = np.column_stack([np.repeat(stems, ways, axis=0), last.astype(np.int16)])
            if count >= least:
                yield from np.array_split(stems, len(stems) // _STEMS_A_CALL + 1)


@lru_cache(maxsize=8)
def tracer_of(rows: int, cols: int, least_atoms: int, most_atoms: int) -> Tracer:
    """The tracer of a shape."""
    return Tracer(Shape(rows, cols, least_atoms, most_atoms))
