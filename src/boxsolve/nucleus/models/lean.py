"""Nucleus as a Boolean formula. It shares nothing about movement with the simulator.

There is a variable for each pulse and emitter, and for each pulse, particle and cell. Beforehand it
drops the cells that a particle, taken on its own, cannot reach in time or leave for a ring in time,
and then the cells that two particles cannot hold together.

A particle ends a pulse in the cell that it wants or in its own, in the first unless a particle in
its way is there, and never where one is. Those in its way are the earlier ones where they end the
pulse, and the later ones where they began it. Going down the list, that fixes every cell, so the
plan determines all other variables, and a solver can count plans.
"""

from collections.abc import Collection
from functools import cached_property
from itertools import accumulate, combinations, compress, pairwise, permutations
from math import comb
from typing import TYPE_CHECKING, TypeVar

from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.models.encoded import ChamberEncoding, Places
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.formula import FALSE, TRUE, Formula

if TYPE_CHECKING:
    from boxsolve.nucleus.models.pairs import Pairs, Table

T = TypeVar("T")

Emitters = tuple[int, ...]

Ranges = list[set[Cell]]
"""For each particle at one moment, the cells that it may be in."""


IDEAS = ("pruning", "pairs", "implied")
"""What can be left out. Pairs are built on pruning and go with it. Textbook has none of them."""


class Encoder:
    """Writes one chamber's formula for any horizon."""

    def __init__(self, chamber: Chamber, without: Collection[str] = ()) -> None:
        self.chamber = chamber
        self.pruned, self.implied = "pruning" not in without, "implied" not in without
        self.paired = self.pruned and "pairs" not in without and len(chamber.particles) > 1
        self.floor = set(all_cells(chamber.rows, chamber.cols)).difference(chamber.walls)
        free = self.floor.difference(chamber.emitters if chamber.rules.emitters_block else ())
        charges = [particle.charge for particle in chamber.particles]
        aims = {
            charge: {cell: _aims(chamber, cell, charge, free) for cell in self.floor}
            for charge in set(charges)
        }
        by_charge = {
            charge: {cell: _wishes(to) for cell, to in aims[charge].items()} for charge in aims
        }
        self.wishes = [by_charge[charge] for charge in charges]
        self._aims = [aims[charge] for charge in charges]
        self._groups = {
            e for by_cell in by_charge.values() for w in by_cell.values() for e in w.values()
        }
        self._reachable: list[Ranges] = [[{cell} for cell in chamber.start]]

    @cached_property
    def _pairs(self) -> "Pairs":
        from boxsolve.nucleus.models.pairs import Pairs

        return Pairs(self._aims, self.chamber.rings, self.chamber.rules.vacated_cells_free)

    def stranded(self) -> bool:
        """Whether some particles can reach too few rings between them, whatever the others do."""
        if not self.pruned:
            return False
        rings = []
        for start, wishes in zip(self.chamber.start, self.wishes, strict=True):
            seen = frontier = {start}
            while frontier:
                frontier = {wish for cell in frontier for wish in wishes[cell]} - seen
                seen = seen | frontier
            rings.append(seen.intersection(self.chamber.rings))
        groups = (group for size in range(len(rings)) for group in combinations(rings, size + 1))
        return any(len(set().union(*group)) < len(group) for group in groups)

    def encode(
        self, horizon: int, *, exactly: bool, allowance: Allowance | None = None
    ) -> ChamberEncoding:
        """The plans of `horizon` pulses, or unless `exactly`, of at most that many."""
        allowance = allowance or Allowance(None, None)
        formula = Formula()
        if self.pruned:
            ranges = self._ranges(horizon, exactly, allowance)
        else:
            ranges = [[self.floor] * len(self.wishes)] * (horizon + 1)
        tables: list[Table] = []
        effort = 0.0
        # The tables cost in proportion to the triples of particles, and a solver finds a short
        # horizon easy however many there are.
        if self.paired and all(ranges[0]) and horizon >= comb(len(self.wishes), 3):
            ranges, tables = self._pairs.narrowed(ranges, exactly, allowance)
            effort = self._pairs.effort
        at = []
        for moment in ranges:
            allowance.check()
            at.append([self._somewhere(formula, cells) for cells in moment])
        for cell, first, last in zip(self.chamber.start, at[0], at[-1], strict=True):
            formula.add(first.get(cell, FALSE))
            formula.add(*(last.get(ring, FALSE) for ring in self.chamber.rings))
        fire = [[formula.variable() for _ in self.chamber.emitters] for _ in range(horizon)]
        rest = [FALSE if exactly else formula.variable() for _ in range(horizon)]
        for now, later in pairwise(rest):
            formula.add(-now, later)
        for pulse, (before, after) in enumerate(pairwise(at) if all(at[0]) else ()):
            allowance.check()
            formula.count_between([*fire[pulse], rest[pulse]], 1, 1)
            # One emitter fires, so "none of the others" means "one that sends it there".
            resting = [] if exactly else [rest[pulse]]
            unless = {each: [fire[pulse][e] for e in each] + resting for each in self._groups}
            for particle in range(len(before)):
                self._add_step(formula, particle, before, after, unless, rest[pulse])
            self._add_no_sharing(formula, before, after)
        for table, places, fires in zip(tables, at, [*fire, []], strict=False):
            allowance.check()
            self._add_pairs(formula, table, places, fires)
        return ChamberEncoding(formula, fire, at, effort)

    @staticmethod
    def _somewhere(formula: Formula, cells: set[Cell]) -> dict[Cell, int]:
        """A particle is in exactly one of the cells."""
        place = {cell: formula.variable() if len(cells) > 1 else TRUE for cell in sorted(cells)}
        formula.count_between(place.values(), 1, 1)
        return place

    def _add_step(
        self,
        formula: Formula,
        particle: int,
        before: Places,
        after: Places,
        unless: dict[Emitters, list[int]],
        rest: int,
    ) -> None:
        """The particle enters the cell that it wants, or something is there and it stays."""
        add, now, then = formula.add, before[particle], after[particle]
        blockers: dict[Cell, list[int]] = {}
        for place in self._in_the_way(particle, before, after):
            for cell, there in place.items():
                blockers.setdefault(cell, []).append(there)
        sources: dict[Cell, list[int]] = {cell: [] for cell in then}
        for cell, here in now.items():
            stays, may_stay = then.get(cell, FALSE), rest != FALSE
            if may_stay:
                add(-here, -rest, stays)
            for wish, others in self.wishes[particle][cell].items():
                if wish == cell:
                    add(-here, stays, *unless[others])
                    may_stay = True
                    continue
                moves = then.get(wish, FALSE)
                add(-here, moves, *unless[others], *blockers.get(wish, ()))
                if wish in blockers:
                    may_stay = True
                    add(-here, moves, stays, *unless[others])
                if wish in sources:
                    sources[wish].append(here)
            if may_stay and cell in sources:
                sources[cell].append(here)
        if self.implied:
            # Implied by the rest, but it lets the solver reason back from the rings.
            for cell, origins in sources.items():
                add(-then[cell], *origins)

    def _add_no_sharing(self, formula: Formula, before: Places, after: Places) -> None:
        """No particle enters a cell that another holds when its turn comes."""
        for early, late in combinations(range(len(before)), 2):
            pairs = [(after[early], after[late]), (after[early], before[late])]
            if not self.chamber.rules.vacated_cells_free:
                pairs.append((before[early], after[late]))
            for one, other in pairs:
                for cell in one:
                    if cell in other:
                        formula.add(-one[cell], -other[cell])

    @staticmethod
    def _add_pairs(formula: Formula, table: "Table", places: Places, fires: list[int]) -> None:
        """This particle is here, so that one is in one of these cells, or fewer for each pulse."""
        for one, other in permutations(range(len(places)), 2):
            heres, theres = list(places[one].values()), list(places[other].values())
            by_here = table.of(one, other).swapaxes(0, 1)
            for here, row, by_pulse in zip(heres, by_here.max(1).tolist(), by_here, strict=True):
                if not all(row):
                    formula.add(-here, *compress(theres, row))
                for fired, fewer in zip(fires, by_pulse.tolist(), strict=False):
                    if fewer != row:
                        formula.add(-here, -fired, *compress(theres, fewer))

    def _ranges(self, horizon: int, exactly: bool, allowance: Allowance) -> list[Ranges]:
        """Where each particle can be at each moment of a plan that wins."""
        while len(self._reachable) <= horizon:
            allowance.check()
            self._reachable.append(self._one_pulse_on(self._reachable[-1]))
        ranges = self._reachable[: horizon + 1]
        if not exactly:  # a plan that is over leaves the particles where they were
            ranges = list(accumulate(ranges, lambda a, b: list(map(set.union, a, b))))
        ranges[-1] = [cells.intersection(self.chamber.rings) for cells in ranges[-1]]
        for moment in reversed(range(horizon)):
            allowance.check()
            later = ranges[moment + 1]
            if not all(later) or len(set().union(*later)) < len(later):
                return [[set()] * len(later)] * (horizon + 1)  # too few cells to go round
            ranges[moment] = self._one_pulse_back(ranges[moment], later, exactly)
        return ranges

    def _one_pulse_on(self, before: Ranges) -> Ranges:
        """A particle can go where it wants, or stay if another might be there."""
        after: Ranges = []
        for particle, (cells, wishes) in enumerate(zip(before, self.wishes, strict=True)):
            others: set[Cell] = set().union(*self._in_the_way(particle, before, after))
            blocked = {cell for cell in cells if not others.isdisjoint(wishes[cell])}
            after.append(blocked.union(*[wishes[cell] for cell in cells]))
        return after

    def _one_pulse_back(self, before: Ranges, after: Ranges, exactly: bool) -> Ranges:
        """Those cells of `before` from which one pulse can lead into `after`."""
        kept: Ranges = []
        for particle, (cells, wishes) in enumerate(zip(before, self.wishes, strict=True)):
            others: set[Cell] = set().union(*self._in_the_way(particle, before, after))
            later = after[particle]
            moving = {cell for cell in cells if not later.isdisjoint(wishes[cell])}
            staying = (cells & later) - moving
            if exactly:
                staying = {cell for cell in staying if not others.isdisjoint(wishes[cell])}
            kept.append(moving | staying)
        return kept

    def _in_the_way(self, particle: int, before: list[T], after: list[T]) -> list[T]:
        """The other particles as they stand when this one's turn comes."""
        vacated = [] if self.chamber.rules.vacated_cells_free else before[:particle]
        return [*after[:particle], *before[particle + 1 :], *vacated]


def _aims(chamber: Chamber, cell: Cell, charge: str, free: set[Cell]) -> list[Cell]:
    """Where each emitter sends a lone particle from here."""
    row, col = cell
    wishes = []
    for emitter_row, emitter_col in chamber.emitters:
        along_row = abs(emitter_col - col) >= abs(emitter_row - row)
        if chamber.variant_aims:
            wish = chamber.variant_aims[cell, charge, (emitter_row, emitter_col)]
        elif (emitter_row, emitter_col) == cell:
            wish = cell
        elif along_row:
            wish = (row, col + 1 if (emitter_col > col) == (charge == "-") else col - 1)
        else:
            wish = (row + 1 if (emitter_row > row) == (charge == "-") else row - 1, col)
        wishes.append(wish if wish in free else cell)
    return wishes


def _wishes(aims: list[Cell]) -> dict[Cell, Emitters]:
    """Each cell that a lone particle can go to, with the emitters that do not send it there."""
    return {
        wish: tuple([emitter for emitter, other in enumerate(aims) if other != wish])
        for wish in dict.fromkeys(aims)
    }
