"""Mending a chamber, by moving, adding and removing its walls, emitters, rings and particles."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, cast

from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.edits import Candidate, Edit, cells_away, placing, widening
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.explaining import joined
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.display.terminal import grid
from boxsolve.nucleus.fix.obstacles import states_by_depth
from boxsolve.nucleus.judge import solve_or_raise, wins
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber
from boxsolve.nucleus.results import ChamberResult

_MOST_EDITS = 4


class _Change(NamedTuple):
    """One thing's cell before and after, of which one is None where it is added or removed."""

    thing: str
    at: Cell | None
    to: Cell | None
    charge: str = ""
    """That of a particle which is added."""


class ChamberMender:
    """One kind of edit serves every chamber."""

    most = proves = _MOST_EDITS

    def __init__(self, draft: ChamberResult) -> None:
        self._claimed, self._par = draft.puzzle.par, draft.par
        self._correction = _correction(draft)
        self._chamber = chamber = draft.puzzle.without_key()
        self._things: dict[str, Sequence[Cell]] = {
            "ring": chamber.rings,
            "wall": chamber.walls,
            "emitter": chamber.emitters,
            "particle": chamber.start,
        }

    def of_size(self, size: int, allowance: Allowance) -> Iterator[Candidate]:
        """Where the draft states a par, the edits that make it true come before other changes."""
        candidates = self._candidates(size, allowance)
        if size == 1 and self._correction:
            yield Candidate((self._correction,), self._chamber)
        if size == 1 and self._claimed not in (None, self._par):
            half = Allowance(allowance.seconds_left / 2, None)
            with suppress(LimitReached):
                for candidate in self._candidates(size, half):
                    edited = cast(Chamber, candidate.puzzle)
                    if solve_or_raise(edited, Settings().within(half)).par == self._claimed:
                        yield candidate
        yield from candidates

    def roughly(self, allowance: Allowance) -> Iterator[Candidate]:
        """Move the rings to where some pulses leave the particles, as few rings as may be."""
        chamber, rings = self._chamber, set(self._chamber.rings)
        ends = []
        with suppress(LimitReached):
            for state, depth in states_by_depth(chamber, allowance):
                if depth >= LEAST_FAIR_PAR and not set(state) & set(chamber.emitters):
                    ends.append(set(state))
        for end in sorted(ends, key=lambda end: len(end - rings)):
            moves = zip(sorted(rings - end), sorted(end - rings), strict=False)
            if changes := [_Change("ring", at, to) for at, to in moves]:
                yield self._candidate(changes)

    def _candidates(self, size: int, allowance: Allowance) -> Iterator[Candidate]:
        for changes in widening(self._changes(), size):
            allowance.check()
            taken = [(change.thing, change.at) for change in changes if change.at]
            if len(set(taken)) == len(taken):
                with suppress(InvalidInput):  # such as a ring on a wall
                    yield self._candidate(changes)

    def _changes(self) -> Iterator[_Change]:
        """Those that leave each thing a cell of its own come first."""
        held = {cell: thing for thing, cells in self._things.items() for cell in cells}

        def crowds(change: _Change) -> bool:
            there = held.get(change.to) if change.to else None
            return there is not None and {there, change.thing} != {"ring", "particle"}

        for crowding in (False, True):
            yield from (change for change in self._every_change() if crowds(change) == crowding)

    def _every_change(self) -> Iterator[_Change]:
        """Moves, the shortest first, and then changes of count, a particle's last."""
        rows, cols = self._chamber.rows, self._chamber.cols
        things = [(thing, at) for thing, cells in self._things.items() for at in cells]
        for steps in range(1, rows + cols - 1):
            for thing, at in things:
                yield from (_Change(thing, at, to) for to in cells_away(at, steps, rows, cols))
        yield from (_Change(thing, at, None) for thing, at in things if thing != "particle")
        for thing in ("wall", "emitter", "ring"):
            yield from (_Change(thing, None, to) for to in all_cells(rows, cols))
        yield from (_Change("particle", at, None) for at in self._chamber.start)
        for charge in "-+":
            yield from (_Change("particle", None, to, charge) for to in all_cells(rows, cols))

    def _candidate(self, changes: Sequence[_Change]) -> Candidate:
        chamber, edits = self._chamber, []
        cells: dict[str, list[Any]] = {thing: list(at) for thing, at in self._things.items()}
        charges: list[Any] = [particle.charge for particle in chamber.particles]
        for thing, at, to, charge in changes:
            called = None
            if at is None:
                cells[thing].append(to)
                charges += charge
                called = charge and f"a {'negative' if charge == '-' else 'positive'} particle"
            else:
                place = self._things[thing].index(at)
                cells[thing][place] = to
                if thing in ("emitter", "particle"):
                    called = (
                        f"{thing} {chamber.letters[place] if thing == 'emitter' else place + 1}"
                    )
            edits.append(placing(thing, at, to, called))
        particles: Any = [pair for pair in zip(cells["particle"], charges, strict=True) if pair[0]]
        walls, emitters, rings = (
            tuple(filter(None, cells[thing])) for thing in ("wall", "emitter", "ring")
        )
        fixed = replace(chamber, walls=walls, emitters=emitters, rings=rings, particles=particles)
        return Candidate(tuple(edits), fixed)


def _correction(draft: ChamberResult) -> Edit | None:
    """The one edit that makes true whatever a solvable chamber's file claims falsely."""
    chamber, plan = draft.puzzle, draft.plan
    if plan is None:
        return None
    # Any shortest plan is a true claim, and need not be the one that was found.
    if chamber.plan is not None and len(chamber.plan) == len(plan) and wins(chamber, chamber.plan):
        plan = chamber.plan
    claims = {
        "par": (chamber.par, draft.par),
        "plan": (chamber.plan, plan),
        "budget": (chamber.stated_budget, draft.budget),
    }
    false = [
        (what, said, true) for what, (said, true) in claims.items() if said not in (None, true)
    ]
    if not false:
        return None
    text = joined([f"{what} from {said} to {true}" for what, said, true in false])
    thing, _, to = false[0]
    return Edit("change", thing, None, to, f"change {text}")


def marked_chamber(chamber: Chamber, edits: tuple[Edit, ...]) -> str:
    """The chamber with a ! on each cell that a thing has left or come to."""
    cells = {cell for edit in edits if edit.at for cell in (edit.at, edit.to) if cell}
    return grid(chamber, chamber.start, flagged=cells)
