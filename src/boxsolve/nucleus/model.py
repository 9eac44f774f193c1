"""Nucleus as a Boolean formula. It shares nothing about movement with the simulator.

There is a variable for each pulse and emitter, and for each pulse, particle and cell. No state of
the whole chamber is ever listed: the lean encoding only drops the cells that a particle, taken on
its own, cannot reach in time or leave for a ring in time. docs/encodings.md gives the argument.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, pairwise

from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.puzzle import EMITTER_LETTERS, Chamber
from boxsolve.solvers.formula import FALSE, TRUE, Formula

Places = list[dict[Cell, int]]
"""For each particle at one moment, the literal that puts it in each cell."""

Ranges = list[set[Cell]]
"""For each particle at one moment, the cells that it may be in."""


@dataclass(frozen=True)
class ChamberEncoding:
    """A formula whose solutions are the winning plans of some length."""

    formula: Formula
    fire: list[list[int]]
    """`fire[pulse][emitter]`, both from 0. Once a short plan is over, none is true."""
    at: list[Places]
    """`at[pulses so far][particle][cell]`. A cell that is left out cannot be occupied then."""

    def plan(self, holds: Callable[[int], bool]) -> str:
        """The emitters that a solver's solution fires."""
        fired = (zip(EMITTER_LETTERS, pulse, strict=False) for pulse in self.fire)
        return "".join(letter for pulse in fired for letter, fires in pulse if holds(fires))


def encode(
    chamber: Chamber, horizon: int, encoding: str = "lean", allowance: Allowance | None = None
) -> ChamberEncoding:
    """A formula that can be satisfied exactly when some plan wins within `horizon` pulses."""
    return Encoder(chamber, encoding).encode(horizon, exactly=False, allowance=allowance)


class Encoder:
    """Writes one chamber's formula for any horizon."""

    def __init__(self, chamber: Chamber, encoding: str = "lean") -> None:
        self.chamber, self.pruned = chamber, encoding == "lean"
        self.floor = set(all_cells(chamber.rows, chamber.cols)).difference(chamber.walls)
        free = self.floor.difference(chamber.emitters if chamber.rules.emitters_block else ())
        by_charge = {
            charge: {cell: _wishes(cell, charge, chamber.emitters, free) for cell in self.floor}
            for charge in {particle.charge for particle in chamber.particles}
        }
        self.wishes = [by_charge[particle.charge] for particle in chamber.particles]
        self._reachable: list[Ranges] = [[{cell} for cell in chamber.start]]

    def stranded(self) -> bool:
        """Whether some particle can never reach a ring, however the others help or hinder it."""
        for start, wishes in zip(self.chamber.start, self.wishes, strict=True):
            seen = frontier = {start}
            while frontier:
                frontier = {wish for cell in frontier for wish in wishes[cell]} - seen
                seen = seen | frontier
            if seen.isdisjoint(self.chamber.rings):
                return True
        return False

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
            for particle in range(len(before)):
                self._add_step(formula, particle, before, after, fire[pulse], rest[pulse])
            self._add_no_sharing(formula, before, after)
        return ChamberEncoding(formula, fire, at)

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
        fire: list[int],
        rest: int,
    ) -> None:
        """The particle enters the cell that it wants, or something is there and it stays."""
        add, now, then = formula.add, before[particle], after[particle]
        in_the_way = [*after[:particle], *before[particle + 1 :]]
        if not self.chamber.rules.vacated_cells_free:
            in_the_way += before[:particle]
        sources: dict[Cell, list[int]] = {cell: [] for cell in then}
        for cell, here in now.items():
            stays, may_stay = then.get(cell, FALSE), rest != FALSE
            add(-here, -rest, stays)
            for wish, emitters in self.wishes[particle][cell].items():
                # Exactly one emitter fires, so "none of the others" means "one of these".
                otherwise = [fires for e, fires in enumerate(fire) if e not in emitters]
                moves = then.get(wish, FALSE)
                blockers = [place[wish] for place in in_the_way if wish in place and wish != cell]
                add(-here, rest, *otherwise, moves, *blockers)
                if blockers:
                    add(-here, rest, *otherwise, moves, stays)
                may_stay = may_stay or wish == cell or bool(blockers)
                if wish != cell and wish in sources:
                    sources[wish].append(here)
            if may_stay and cell in sources:
                sources[cell].append(here)
        if self.pruned:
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

    def _ranges(self, horizon: int, exactly: bool, allowance: Allowance) -> list[Ranges]:
        """Where each particle can be at each moment of a plan that wins."""
        while len(self._reachable) <= horizon:
            allowance.check()
            self._reachable.append(self._one_pulse_on(self._reachable[-1]))
        ranges: list[Ranges] = []
        for moment in range(horizon, -1, -1):
            allowance.check()
            reachable = self._reachable[moment]
            if not exactly:  # a plan that is over leaves the particles where they were
                earlier = zip(*self._reachable[: moment + 1], strict=True)
                reachable = [set().union(*cells) for cells in earlier]
            if not ranges:
                ranges.append([cells.intersection(self.chamber.rings) for cells in reachable])
                continue
            ranges.append(
                [
                    {cell for cell in cells if cell in later or not later.isdisjoint(wishes[cell])}
                    for cells, later, wishes in zip(reachable, ranges[-1], self.wishes, strict=True)
                ]
            )
        return ranges[::-1]

    def _one_pulse_on(self, before: Ranges) -> Ranges:
        """A particle can go where it wants, or stay if another might be there."""
        after: Ranges = []
        for particle, (cells, wishes) in enumerate(zip(before, self.wishes, strict=True)):
            others: set[Cell] = set().union(*after, *before[:particle], *before[particle + 1 :])
            blocked = {cell for cell in cells if not others.isdisjoint(wishes[cell])}
            after.append(blocked.union(*(wishes[cell] for cell in cells)))
        return after


def _wishes(
    cell: Cell, charge: str, emitters: tuple[Cell, ...], free: set[Cell]
) -> dict[Cell, set[int]]:
    """Each cell that a lone particle goes to from here, with the emitters that send it there."""
    row, col = cell
    wishes: dict[Cell, set[int]] = {}
    for emitter, (emitter_row, emitter_col) in enumerate(emitters):
        along_row = abs(emitter_col - col) >= abs(emitter_row - row)
        if (emitter_row, emitter_col) == cell:
            wish = cell
        elif along_row:
            wish = (row, col + 1 if (emitter_col > col) == (charge == "-") else col - 1)
        else:
            wish = (row + 1 if (emitter_row > row) == (charge == "-") else row - 1, col)
        wishes.setdefault(wish if wish in free else cell, set()).add(emitter)
    return wishes
