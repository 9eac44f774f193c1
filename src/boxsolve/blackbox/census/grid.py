"""The look-up tables and working space that the census kernels need for one shape."""

from itertools import accumulate
from math import comb
from random import Random

import numpy as np

from boxsolve.blackbox.census.kernel import LANES, TURNS, Array, Grid, Scratch
from boxsolve.blackbox.census.space import MOST, layout_counts, population, symmetries
from boxsolve.blackbox.ports import port_cells
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import Cell, all_cells

_DOWN, _LEFT, _UP, _RIGHT = range(4)
_HEADING_FROM = {"top": _DOWN, "right": _LEFT, "bottom": _UP, "left": _RIGHT}


def grid_of(shape: Shape) -> Grid:
    """The tables for one shape."""
    ports = port_cells(shape.rows, shape.cols)
    cells = all_cells(shape.rows, shape.cols)
    spots = np.array([_spots(shape, cell) for cell in cells], np.uint64)
    entries = [_spots(shape, cell)[_HEADING_FROM[port.side]] for port, cell in ports.items()]
    exits = np.zeros(LANES, np.uint8)
    for number, entry in enumerate(entries):
        exits[(entry // 64 + LANES // 2) % LANES] = number  # the same line, headed the other way
    turned_ports = _turned(shape, list(ports.values()))
    turned_outcomes = np.pad(turned_ports, ((0, 0), (0, 1)), constant_values=len(ports))
    ahead, passed = _sights(spots)
    counts = layout_counts(shape)
    return Grid(
        entries=np.array(entries, np.uint16),
        exits=exits,
        swerves=_swerves(spots),
        spots=spots,
        ahead=ahead,
        passed=passed,
        turned_cells=_turned(shape, cells).T.copy(),
        turned_outcomes=turned_outcomes.astype(np.uint8, order="C"),
        unturned_ports=turned_ports.argsort().astype(np.uint8, order="C"),
        hashes=_hashes(turned_outcomes),
        ways=_ways(shape),
        firsts=np.array([0, *accumulate(counts.get(n, 0) for n in range(shape.most_atoms))]),
        hash_shift=population(shape).bit_length() + 1,
    )


def scratch_for(grid: Grid) -> Scratch:
    """Working space for one call of a kernel."""
    cells, ports, depths = len(grid.spots), len(grid.entries), len(grid.firsts)
    return Scratch(
        lanes=np.zeros(LANES, np.uint64),
        marks=np.zeros(cells, np.uint8),
        atoms=np.empty(depths, np.int64),
        differences=np.empty((depths, TURNS), np.int64),
        table=np.empty(ports, np.uint8),
        last_cells=np.empty(cells, np.int64),
        watchers=np.empty((64, ports), np.uint8),
        watcher_counts=np.empty(64, np.uint8),
        sums=np.empty((2, TURNS), np.uint64),
    )


def random_words(count: int) -> Array:
    """The stuff of the hashes. The counts are the same whatever it is."""
    return np.frombuffer(Random(0).randbytes(8 * count), np.uint64)


def _spots(shape: Shape, cell: Cell) -> list[int]:
    """A cell's spot under each heading."""
    row, col = cell
    places = [(col, row), (row, shape.cols + 1 - col), (col, shape.rows + 1 - row), (row, col)]
    return [(heading * 64 + line) * 64 + at for heading, (line, at) in enumerate(places)]


def _swerves(spots: Array) -> Array:
    swerves = np.zeros((LANES * 64, 2), np.uint16)
    for heading in (_DOWN, _UP):
        swerves[spots[:, heading]] = spots[:, [_LEFT, _RIGHT]]
    for heading in (_LEFT, _RIGHT):
        swerves[spots[:, heading]] = spots[:, [_UP, _DOWN]]
    return swerves.ravel()


def _sights(spots: Array) -> tuple[Array, Array]:
    """The cells that a ray has yet to see from each spot, and those that it has seen by then."""
    bits = np.zeros(LANES * 64, np.uint64)
    bits[spots] = np.uint64(1) << np.arange(len(spots), dtype=np.uint64)[:, None] % 64
    in_front = np.roll(bits, -1).reshape(LANES, 64)
    in_view = in_front | np.roll(in_front, 1, axis=0) | np.roll(in_front, -1, axis=0)
    ahead = np.bitwise_or.accumulate(in_view[:, ::-1], axis=1)[:, ::-1]
    return ahead.flatten(), np.bitwise_or.accumulate(in_view, axis=1).flatten()


def _turned(shape: Shape, cells: list[Cell]) -> Array:
    """[turn, place]: the place in the list to which each of these cells goes."""
    place = {cell: number for number, cell in enumerate(cells)}
    rows, cols = shape.rows, shape.cols
    return np.array(
        [[place[one.cell(at, rows, cols)] for at in cells] for one in symmetries(shape)]
    )


def _hashes(turned_outcomes: Array) -> Array:
    outcomes = turned_outcomes.shape[1]
    words = random_words((outcomes - 1) * outcomes).reshape(outcomes - 1, outcomes)
    turned = [words[np.ix_(images[:-1], images)] for images in turned_outcomes]
    return np.stack(turned * (TURNS // len(turned)), axis=2)


def _ways(shape: Shape) -> Array:
    # Only a range of atom counts has entries past `MOST`, and none of its layouts needs them.
    empties = range(shape.rows * shape.cols - shape.least_atoms + 1)
    atoms = range(shape.most_atoms + 1)
    return np.array([[min(comb(n + empty, n), MOST) for empty in empties] for n in atoms])
