"""Positions of a box that has too many layouts to list: a sample, renewed after each ray.

This is sequential Monte Carlo. The layouts that give the new ray are copied until the sample is
full again, and each copy then wanders among the layouts that fit. The product of the shares that
survived estimates how many fit. Once they are few, a solver lists them all.
"""

from math import comb

import numpy as np

from boxsolve.blackbox.census.kernel import Array
from boxsolve.blackbox.ports import Outcome, Port
from boxsolve.blackbox.probe.position import Position, shown
from boxsolve.blackbox.probe.proofs import solutions
from boxsolve.blackbox.probe.tracer import Tracer
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.limits import Allowance

SAMPLE = 4000
_MOST_LISTED = 2000
_ENOUGH_SURVIVORS = 100
_MOST_DRAWS = 12
_STEPS_AN_ATOM, _MOST_STEPS = 4, 60


class Sampler:
    """Makes the sampled positions of one box. The seed decides them."""

    def __init__(self, tracer: Tracer, seed: int, allowance: Allowance) -> None:
        self._tracer, self._allowance = tracer, allowance
        self._rng = np.random.default_rng(seed)

    def opening(self, blank: Box) -> Position:
        """Layouts drawn evenly from the whole shape."""
        tracer, cells = self._tracer, len(self._tracer.cells)
        counts = range(blank.least_atoms, blank.most_atoms + 1)
        shares = [comb(cells, count) / tracer.population for count in counts]
        layouts = np.full((SAMPLE, blank.most_atoms), cells, np.uint16)
        for layout, count in zip(layouts, self._rng.choice(counts, SAMPLE, p=shares), strict=True):
            layout[:count] = self._rng.choice(cells, count, replace=False)
        return Position.of(tracer, blank, layouts, estimate=tracer.population)

    def after(self, position: Position, port: Port, outcome: Outcome) -> Position:
        """The position once one more ray is fired."""
        if position.exact:
            return position.after(port, outcome)
        tracer, seen = self._tracer, shown(position.seen, port, outcome)
        fired, number = np.array([tracer.ports.index(port)]), tracer.number(port, outcome)
        layouts, found = position.layouts[position.chosen], []
        while True:  # a rare result takes more than one sample to find
            found.append(layouts[tracer.fire(layouts, fired)[:, 0] == number])
            if sum(map(len, found)) >= _ENOUGH_SURVIVORS or len(found) == _MOST_DRAWS:
                break
            layouts = self._wandered(layouts, position.seen)
        survivors = np.concatenate(found)
        estimate = position.count * max(1, len(survivors)) // (len(found) * len(layouts))
        if estimate < _MOST_LISTED // 2 or len(survivors) < _ENOUGH_SURVIVORS:
            listed, complete = solutions(seen, _MOST_LISTED, self._allowance)
            if complete:
                return Position.of(tracer, seen, tracer.rows_of(listed))
            survivors = survivors if len(survivors) else tracer.rows_of(listed)
            estimate = max(estimate, len(listed))
        copies = np.resize(self._rng.permutation(survivors), (SAMPLE, survivors.shape[1]))
        return Position.of(tracer, seen, self._wandered(copies, seen), estimate=estimate)

    def _wandered(self, layouts: Array, seen: Box) -> Array:
        """Each layout after some random changes, of which those that break a ray are undone."""
        wanted = self._tracer.wanted(seen)
        fired = np.flatnonzero(wanted >= np.arange(len(wanted)))  # one end of a detour will do
        for step in range(min(_STEPS_AN_ATOM * seen.most_atoms, _MOST_STEPS)):
            self._allowance.check()
            changed = self._changed(layouts, seen, step % 2 and seen.least_atoms < seen.most_atoms)
            fits = (self._tracer.fire(changed, fired) == wanted[fired]).all(axis=1)
            layouts = np.where(fits[:, None], changed, layouts)
        return layouts

    def _changed(self, layouts: Array, seen: Box, recount: object) -> Array:
        """Move an atom to a random cell, or with `recount`, add or remove one there.

        Each change is as likely as its reverse, so no layout is favoured.
        """
        spare, rows = len(self._tracer.cells), np.arange(len(layouts))
        cells = self._rng.integers(spare, size=len(layouts))
        there = layouts == cells[:, None]
        taken = there.any(axis=1)
        if recount:
            counts = (layouts < spare).sum(axis=1)
            places = np.where(taken, there.argmax(axis=1), layouts.argmax(axis=1))
            allowed = np.where(taken, counts > seen.least_atoms, counts < seen.most_atoms)
        else:
            places = self._rng.integers(seen.most_atoms, size=len(layouts))
            allowed = ~taken & (layouts[rows, places] < spare)
        changed = layouts.copy()
        changed[rows[allowed], places[allowed]] = np.where(taken, spare, cells)[allowed]
        return changed
