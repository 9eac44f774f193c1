"""What each port of a blank box would show, counted from a fraction of its layouts.

The box's symmetries sort its cells into orbits. A layout belongs to the first orbit in which it has
an atom, and only those with an atom on that orbit's first cell are traced. Their images are all the
layouts, each as often as it has atoms in the orbit, so they are weighted to make up for that.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from math import lcm

import numpy as np

from boxsolve.blackbox.census.kernel import Array
from boxsolve.blackbox.probe.strategy_kernel import tally
from boxsolve.blackbox.probe.tracer import Tracer, tracer_of
from boxsolve.core.limits import Allowance

_FEWEST_ATOMS = 3
"""One on the orbit's first cell, and two more, since the last atom only goes after another."""

_WHOLE = lcm(*range(1, 9))
"""An orbit has at most 8 cells, so this keeps every weight a whole number."""

_LAYOUTS_A_CALL = 200_000


def blank_outcomes(tracer: Tracer, allowance: Allowance) -> Array:
    """[port, outcome]: how many of all the shape's layouts give it."""
    ports, turns = len(tracer.ports), tracer.grid.turned_outcomes
    weighted = np.zeros((ports, ports + 1), np.int64)
    for tables, chosen, weight in _traced(tracer, allowance):
        counts = np.zeros_like(weighted)
        tally(tables, chosen.astype(np.int32), counts)
        weighted += weight * counts
    summed: Array = np.sum([weighted[np.ix_(to[:-1], to)] for to in turns], axis=0)
    return summed // (_WHOLE * len(turns))


def _traced(tracer: Tracer, allowance: Allowance) -> Iterator[tuple[Array, Array, int]]:
    """Tables, which of them count, and how much."""
    shape, unfired = tracer.shape, np.full(len(tracer.ports), -1)
    if shape.least_atoms < _FEWEST_ATOMS:
        most = min(shape.most_atoms, _FEWEST_ATOMS - 1)
        few = tracer_of(shape.rows, shape.cols, shape.least_atoms, most)
        tables = few.fitting(unfired, allowance)[1]
        yield tables, np.arange(len(tables)), _WHOLE
    free = np.ones(len(tracer.cells), bool)
    orbits = {tuple(sorted(set(images))) for images in tracer.grid.turned_cells.tolist()}
    for orbit in sorted(orbits, key=lambda cells: (-len(cells), cells)):
        free[orbit[0]] = False
        inside = np.bincount(orbit, minlength=len(free))
        for count in range(max(shape.least_atoms, _FEWEST_ATOMS), shape.most_atoms + 1):
            others = combinations(np.flatnonzero(free)[:-1].tolist(), count - 2)
            while some := list(islice(others, _LAYOUTS_A_CALL // len(free))):
                allowance.check()
                stems = np.insert(np.array(some, np.int16), 0, orbit[0], axis=1)
                layouts, tables = tracer.completed(stems, unfired)
                shared = inside[layouts.T].sum(axis=0) * free[layouts[:, -1]]
                for atoms in range(1, min(count, len(orbit)) + 1):
                    yield tables, np.flatnonzero(shared == atoms), _WHOLE * len(orbit) // atoms
        free[list(orbit)] = False
