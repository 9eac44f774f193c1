"""Which cells two particles can hold together, at each moment of a plan that wins.

These are Graphplan's mutexes. A pulse is tried on three particles at a time, in every placing whose
three pairs are allowed, and any other particle is taken to block wherever it might. Only the pairs
of what comes out are kept, so the work grows with the cube of the number of particles.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations, pairwise
from math import inf, prod

import numpy as np
from numpy.typing import NDArray

from boxsolve.core.cells import Cell
from boxsolve.core.limits import Allowance

Numbers = NDArray[np.intp]
Truths = NDArray[np.bool_]

Ranges = list[set[Cell]]

Group = tuple[int, ...]
"""The particles that are stepped together, in list order."""

Steps = NDArray[np.int32]
"""What one pulse can do to a group. `steps[0, :, n]` are the places of its pairs in the table
before step n, in the row of the emitter fired, and `steps[1, :, n]` in a row of the table after."""

# Past these, pairs cost more than they save. They hold the work to about a second and 400 MB.
_MOST_STEPS_AND_PAIRS = 8_000_000
_MOST_STEPS_AT_ONCE = 1_000_000


class _TooMany(Exception):
    """The particles can be in too many cells for a horizon's tables to be worked out."""


class Table:
    """For one moment, whether two particles can be in two cells, and which pulse can come next."""

    def __init__(self, cells: Sequence[Numbers], choices: int) -> None:
        self.cells = cells
        """For each particle, the numbers of the cells that it can be in on its own."""
        pairs = list(combinations(range(len(cells)), 2))
        ends = [0, *accumulate(len(cells[one]) * len(cells[other]) for one, other in pairs)]
        self._spans = {pair: slice(*span) for pair, span in zip(pairs, pairwise(ends), strict=True)}
        self.allowed = np.ones((choices, ends[-1]), bool)
        """A row for each choice of the next pulse, and a column for each pair of places."""

    def of(self, one: int, other: int) -> Truths:
        """Two particles' part of the table, by the next pulse, one's cell and the other's."""
        if one > other:
            return self.of(other, one).swapaxes(1, 2)
        part = self.allowed[:, self._spans[one, other]]
        return part.reshape(len(part), len(self.cells[one]), len(self.cells[other]))

    def placings(self, group: Group) -> tuple[Numbers, ...]:
        """The ways to place a group in which every pair is allowed, as indices into `cells`."""
        shape = [len(self.cells[particle]) for particle in group]
        if prod(shape) > _MOST_STEPS_AND_PAIRS:
            raise _TooMany
        together = np.ones(shape, bool)
        for pair in combinations(group, 2):
            axes = [size if each in pair else 1 for each, size in zip(group, shape, strict=True)]
            together &= self.of(*pair).any(0).reshape(axes)
        return np.unravel_index(np.flatnonzero(together), shape)

    def columns(self, group: Group, placings: Sequence[Numbers] | Numbers) -> Numbers:
        """Where the pairs of some placings stand in a row."""
        pairs = combinations(zip(group, placings, strict=True), 2)
        return np.array(
            [self._spans[i, j].start + a * len(self.cells[j]) + b for (i, a), (j, b) in pairs]
        )

    def trimmed(self) -> "Table":
        """The same, without the cells that are in no allowed pair."""
        count = len(self.cells)
        used = [self.of(one, (one + 1) % count).any((0, 2)) for one in range(count)]
        table = Table([own[kept] for own, kept in zip(self.cells, used, strict=True)], 0)
        parts = [self.of(i, j)[:, used[i]][:, :, used[j]] for i, j in self._spans]
        table.allowed = np.hstack([part.reshape(len(part), -1) for part in parts])
        return table

    def keep_starts(self, group: Group, steps: Steps) -> None:
        """Forbid a pair of the group with each pulse by which none of the steps leaves it."""
        self._keep(group, steps[0], len(self.allowed))

    def keep_ends(self, group: Group, steps: Steps) -> None:
        """Forbid the pairs of the group in which none of the steps ends."""
        self._keep(group, steps[1], 1)

    def _keep(self, group: Group, places: NDArray[np.int32], rows: int) -> None:
        kept = np.zeros((rows, self.allowed.shape[1]), bool)
        kept.put(places, True)
        for pair in combinations(group, 2):
            self.allowed[:, self._spans[pair]] &= kept[:, self._spans[pair]]


class Pairs:
    """Works out one chamber's tables for any horizon."""

    def __init__(
        self,
        wishes: Sequence[Mapping[Cell, Sequence[Cell]]],
        rings: Sequence[Cell],
        vacated_cells_free: bool,
    ) -> None:
        """`wishes[particle][cell][emitter]` is where a particle goes when it is on its own."""
        self._floor = floor = sorted(wishes[0])
        self._number = number = {cell: n for n, cell in enumerate(floor)}
        # After the emitters comes a rest, in which each particle wishes for its own cell.
        self._wishes = [
            np.array([[number[to] for to in (*own[at], at)] for at in floor]) for own in wishes
        ]
        self._rest = self._wishes[0].shape[1] - 1
        self._is_ring = np.array([cell in rings for cell in floor])
        self._vacated_cells_free = vacated_cells_free
        self._groups = list(combinations(range(len(wishes)), min(3, len(wishes))))
        self._known: dict[tuple[object, ...], Steps] = {}
        self._too_long = inf
        self.effort = 0.0
        """The work on the last horizon, in nominal seconds, which are the same on every run."""

    def narrowed(
        self, ranges: list[Ranges], exactly: bool, allowance: Allowance
    ) -> tuple[list[Ranges], list[Table]]:
        """The cells that are in some allowed pair, and each moment's table over them, sorted.

        If no plan fits the horizon, no cell is left. If the work is too much, all are.
        """
        self.effort = 0.0
        if len(ranges) >= self._too_long:
            return ranges, []
        try:
            tables = self._tables(ranges, self._rest + (not exactly), allowance)
        except _TooMany:
            self._too_long, self._known = len(ranges), {}
            return ranges, []
        if tables is None:
            return [[set() for _ in moment] for moment in ranges], []
        tables = [table.trimmed() for table in tables]
        cell = self._floor.__getitem__
        return [[set(map(cell, own.tolist())) for own in each.cells] for each in tables], tables

    def _tables(
        self, ranges: list[Ranges], choices: int, allowance: Allowance
    ) -> list[Table] | None:
        """Go forward from the start, and then to and fro."""
        room = _MOST_STEPS_AND_PAIRS - choices * sum(
            len(one) * len(other) for moment in ranges for one, other in combinations(moment, 2)
        )
        if room < 0:
            raise _TooMany
        tables = [
            Table([np.array(sorted([self._number[at] for at in own])) for own in moment], choices)
            for moment in ranges
        ]
        pulses: list[list[Steps]] = []
        earlier, self._known = self._known, {}
        for before, after in pairwise(tables):
            # Each horizon begins as the last one did, and in a long plan the tables stop changing.
            given = [each.tobytes() for each in (before.allowed, *before.cells, *after.cells)]
            pulses.append([])
            for group in self._groups:
                allowance.check()
                key = (choices, group, *given)
                steps = self._known.get(key, earlier.get(key))
                if steps is None:
                    steps = self._steps(group, before, after)
                if (room := room - steps.shape[2]) < 0:
                    raise _TooMany
                self._known[key] = steps
                pulses[-1].append(steps)
                after.keep_ends(group, steps)
            if not after.allowed.any():
                return None
        return tables if self._settle(tables, pulses, allowance) else None

    def _settle(self, tables: list[Table], pulses: list[list[Steps]], allowance: Allowance) -> bool:
        """Go back from the rings and on from the start until nothing changes. Is anything left?"""
        moments = list(zip(pulses, pairwise(tables), strict=True))
        changed = True
        while changed:
            changed = False
            moments.reverse()
            for by_group, (before, after) in moments:
                allowance.check()
                ends = after.allowed.any(0)
                for n, (group, steps) in enumerate(zip(self._groups, by_group, strict=True)):
                    self.effort += 2e-5 + 2e-8 * steps.shape[2]
                    fits = (before.allowed.take(steps[0]) & ends.take(steps[1])).all(0)
                    by_group[n] = steps.compress(fits, 2)
                    if not by_group[n].size:
                        return False
                    changed |= by_group[n].size < steps.size
                    before.keep_starts(group, by_group[n])
                    after.keep_ends(group, by_group[n])
        return True

    def _steps(self, group: Group, before: Table, after: Table) -> Steps:
        """Try every pulse on every placing of a group, and keep the steps that stay in range."""
        placings, choices, size = before.placings(group), len(before.allowed), len(group)
        if len(placings[0]) * choices > _MOST_STEPS_AT_ONCE:
            raise _TooMany
        self.effort += 1e-4 + 1.5e-7 * len(placings[0]) * choices
        cells = [before.cells[each][at] for each, at in zip(group, placings, strict=True)]
        # A column for each step. It holds the pulse, and then for each of the group its index in
        # the table, the cell in which it began, and the one in which it is now.
        steps = np.array([placings[0], *placings, *cells, *cells]).repeat(choices, 1)
        fired, index, began, now = 0, slice(1, 1 + size), slice(1 + size, -size), slice(-size, None)
        steps[fired] = np.tile(np.arange(choices), len(placings[0]))
        for turn, particle in enumerate(group):
            wish = self._wishes[particle][steps[began][turn], steps[fired]]
            moves = (steps[now] != wish).all(0)
            if not self._vacated_cells_free:
                moves &= (steps[began] != wish).all(0)
            held = None
            if size < len(self._wishes):
                may = self._may_be_held(particle, group, before)[steps[index][turn], steps[fired]]
                held = steps[:, moves & may]
            np.copyto(steps[now][turn], wish, where=moves)
            if held is not None:
                steps = np.hstack([steps, held])
        ends = np.empty_like(steps[now])
        for turn, particle in enumerate(group):
            where = np.full(len(self._number), -1)
            where[after.cells[particle]] = np.arange(len(after.cells[particle]))
            ends[turn] = where[steps[now][turn]]
        # Only rests follow a rest, so one can be taken only on the rings.
        fits = (ends >= 0).all(0)
        if choices > self._rest:
            fits &= (steps[fired] != self._rest) | self._is_ring[steps[began]].all(0)
        starts = before.columns(group, steps[index]) + steps[fired] * before.allowed.shape[1]
        return np.array([starts, after.columns(group, ends)], np.int32).compress(fits, 2)

    def _may_be_held(self, particle: int, group: Group, table: Table) -> Truths:
        """By its cell and the pulse, whether one from outside its group may be in a particle's way.

        An earlier one may have stayed in the cell that it wants, or just have entered it.
        """
        wish = self._wishes[particle][table.cells[particle], None]
        held = np.zeros((len(wish), self._rest + 1), bool)
        for other, cells in enumerate(table.cells):
            if other not in group:
                in_the_way = cells[:, None] == wish
                if other < particle:
                    in_the_way |= self._wishes[other][cells] == wish
                held |= (in_the_way & table.of(particle, other).max(0)[:, :, None]).any(1)
        return held
