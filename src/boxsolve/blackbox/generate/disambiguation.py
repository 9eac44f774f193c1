"""Moving a crowded box's atoms until no other layout has its table.

The kernel clears the rivals that are one move away, which are most. A solver finds the rest, and
an atom on which the rival differs is moved. A hit tells the player least, so every such setback
also buys a longer search for a layout with fewer hits.
"""

from random import Random

from boxsolve.blackbox.engines import search
from boxsolve.blackbox.generate.loose_atoms import Inspector, Looseness
from boxsolve.blackbox.generate.thinning import sat_effort
from boxsolve.blackbox.judge import fits
from boxsolve.blackbox.models.lean import encode
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import all_cells, cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement
from boxsolve.core.limits import Allowance
from boxsolve.solvers.sat import Sat

_ROUNDS = 9
_EFFORT_A_TIGHTENING = 1.0
_SLICES_A_PROOF = 4
_GUESSES_A_CELL = 200

# Nominal seconds, beside what the kernel and the solver count.
_A_LAYOUT, _A_CELL_FIRED_AT, _A_GUESS = 2e-5, 6e-6, 3e-7


class _Undecided(Exception):
    """A proof took too long to be worth finishing."""


class _Slices(Allowance):
    """Stops a solver after a number of its slices, which unlike seconds is repeatable."""

    def __init__(self, slices: int, within: Allowance) -> None:
        super().__init__(None, None)
        self._left, self._within = slices, within

    def check(self) -> None:
        self._within.check()
        if not self._left:
            raise _Undecided
        self._left -= 1


class Repairer:
    """Moves the atoms of boxes of one shape. All that it does follows from `rng`."""

    def __init__(self, shape: Shape, rng: Random, allowance: Allowance) -> None:
        self._shape, self._rng, self._allowance = shape, rng, allowance
        self._cells = all_cells(shape.rows, shape.cols)
        self._inspector = Inspector(shape)
        self._effort = 0.0

    @property
    def effort(self) -> float:
        """The work done so far, in nominal seconds."""
        return self._effort + self._inspector.effort

    def proved(self, layout: Layout) -> Box | str:
        """A layout's box if it is proved unique, or else the reason for rejecting it."""
        if self._is_loose(layout):
            return "ambiguous"
        box = self._shape.box(layout)
        try:
            return box if self._rival(box, layout, 2 * _SLICES_A_PROOF) is None else "ambiguous"
        except _Undecided:
            return "undecided"

    def moved(self, layout: Layout, suspects: Layout = ()) -> Layout:
        """The layout with one atom, of the suspects if there are any, on another cell."""
        self._effort += _A_LAYOUT
        if not 0 < len(layout) < len(self._cells):
            return layout
        while (cell := self._rng.choice(self._cells)) in layout:
            pass
        return tuple(sorted({*layout, cell} - {self._rng.choice(suspects or layout)}))

    def repaired(self, layout: Layout) -> Box | str:
        """A box that is proved unique, or else the reason for giving the layout up."""
        reason = "ambiguous"
        for setbacks in range(_ROUNDS):
            layout = self._tightened(layout, moves=len(layout) * (2**setbacks - 1))
            if self._is_loose(layout):
                return "ambiguous"
            box = self._shape.box(layout)
            try:
                rival = self._rival(box, layout, _SLICES_A_PROOF * (1 + setbacks))
            except _Undecided:
                reason = "undecided"
                continue
            if rival is None:
                return box
            reason = "ambiguous"
            layout = self.moved(layout, tuple(at for at in layout if at not in rival))
        return reason

    def _tightened(self, layout: Layout, moves: int) -> Layout:
        """Try `moves` moves, and more while an atom is loose. Keep any that is no worse."""

        def rank(looseness: Looseness) -> tuple[int, int]:
            return looseness.faults, looseness.hits if moves else 0

        now = self._inspector.inspect(layout, enough=len(layout) + 1)
        until, tried = self.effort + _EFFORT_A_TIGHTENING, 0
        while (now.faults or tried < moves) and self.effort < until:
            self._allowance.check()
            tried += 1
            after = self.moved(layout, now.atoms if self._rng.getrandbits(1) else ())
            then = self._inspector.inspect(after, enough=now.faults + 1)
            if rank(then) <= rank(now):
                layout, now = after, then
        return layout

    def _is_loose(self, layout: Layout) -> bool:
        self._effort += _A_LAYOUT
        return self._inspector.inspect(layout, enough=1).faults > 0

    def _rival(self, box: Box, layout: Layout, slices: int) -> Layout | None:
        """Another layout with the same table, replayed, or None if it is proved to have none."""
        blind, cells = box.without_key(), len(self._cells)
        answer = search.solve(blind, Settings().within(self._allowance), _GUESSES_A_CELL * cells)
        self._allowance.check()
        self._effort += _A_CELL_FIRED_AT * cells + _A_GUESS * answer.statistics["nodes"]
        found = [tuple(sorted(solution)) for solution in answer.solutions]
        if answer.complete and layout not in found:
            raise Disagreement(f"search misses a box's own atoms: {cell_names(layout)}")
        rival = next((other for other in found if other != layout), None)
        if rival is None and not answer.complete:
            rival = self._rival_by_sat(blind, layout, slices)
        if rival is not None and not fits(box, rival):
            raise Disagreement(f"a solver's answer fails its replay: {cell_names(rival)}")
        return rival

    def _rival_by_sat(self, box: Box, layout: Layout, slices: int) -> Layout | None:
        encoding = encode(box, allowance=self._allowance)
        others = encoding.excluding(layout)
        with Sat(encoding.formula) as solver:
            try:
                # "No rival" proves nothing if the formula allows no layout at all.
                if not solver.solve(self._allowance, [-literal for literal in others]):
                    raise Disagreement(f"sat rejects a box's own atoms: {cell_names(layout)}")
                solver.add(others)
                if not solver.solve(_Slices(slices, self._allowance)):
                    return None
            finally:
                conflicts = solver.statistics["conflicts"]
                self._effort += sat_effort(len(encoding.formula.clauses), conflicts)
            return encoding.layout(solver.holds)
