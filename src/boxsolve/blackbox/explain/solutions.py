"""A box's solutions, and exact answers to "do these rays fit these marks?"."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from boxsolve.blackbox.explain.board import Board
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY, UNKNOWN, Grid
from boxsolve.blackbox.judge import fits, solve_or_raise
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.core.verdict import Verdict

if TYPE_CHECKING:
    from boxsolve.blackbox.models.encoded import BoxEncoding
    from boxsolve.solvers.sat import Sat

_STRETCHES_BEFORE_SAT = 30_000
WRONG_KEY = "The file's key is wrong."
IMPOSSIBLE = "No layout fits this table, so a result or the atom count is wrong."


def solved(box: Box, settings: Settings) -> BoxResult:
    """A result that is unique, ambiguous or impossible, whatever the key says. Any other raises."""
    result = solve_or_raise(box.without_key(), replace(settings, limit=2))
    if result.verdict is Verdict.UNKNOWN:
        raise LimitReached(result.unfinished[0].stopped)
    return result


def against_key(box: Box, verdict: Verdict) -> Verdict:
    """The verdict, or "mislabelled" if the box has a solution and its key is not one."""
    has_solution = verdict in (Verdict.UNIQUE, Verdict.AMBIGUOUS)
    wrong_key = has_solution and box.atoms is not None and not fits(box, box.atoms)
    return Verdict.MISLABELLED if wrong_key else verdict


class Oracle(ExitStack):
    """Tries the route search first, as the formula takes longer to build than most proofs take.

    No limit here is a time, so the same questions always get the same answers.
    """

    def __init__(self, board: Board, allowance: Allowance) -> None:
        super().__init__()
        self.board, self.allowance = board, allowance

    def layout(self, grid: Grid, rays: Sequence[int]) -> Grid | None:
        """The grid filled in so that `rays` and the atom count come right, if it can be."""
        return self._ask(grid, rays)[0]

    def fits(self, grid: Grid, rays: Sequence[int]) -> bool:
        """Whether some layout has these marks and gives these rays their results."""
        return self.layout(grid, rays) is not None

    def clashing(self, grid: Grid, rays: Sequence[int]) -> list[int] | None:
        """Rays that do not fit the marks, perhaps fewer than were given. None if they all fit."""
        layout, clash = self._ask(grid, rays)
        return clash if layout is None else None

    def needed(self, grid: Grid, rays: Sequence[int]) -> list[int]:
        """Of rays that do not fit the marks, some that still do not, and would if one were gone.

        The rays at the end of the list are dropped first.
        """
        kept = list(rays)
        for ray in reversed(rays):
            if ray in kept:
                clash = self.clashing(grid, [other for other in kept if other != ray])
                kept = kept if clash is None else clash
        return kept

    def _ask(self, grid: Grid, rays: Sequence[int]) -> tuple[Grid | None, list[int]]:
        self.allowance.check()
        board = self.board
        # Detours have the fewest routes and hits the most, so this order fails soonest.
        ordered = sorted(rays, key=lambda ray: (board.partner[ray] == ray, board.rays[ray, 2] < 0))
        found, stretches = board.routes(grid, ordered, 1, _STRETCHES_BEFORE_SAT)
        if len(found):
            layout: Grid = found[0]
            unknown = np.flatnonzero(layout == UNKNOWN)
            layout[unknown] = ATOM
            layout[unknown[: board.spare(layout)[1]]] = EMPTY
            return layout, []
        if stretches <= _STRETCHES_BEFORE_SAT:
            return None, list(rays)
        encoding, solver = self._formula
        switch = {ray: encoding.switch[board.ports[ray]] for ray in rays}
        assumed = [encoding.atom[cell] for cell in board.cells(grid == ATOM)]
        assumed += [-encoding.atom[cell] for cell in board.cells(grid == EMPTY)]
        if solver.solve(self.allowance, [*assumed, *switch.values()]):
            return board.grid(encoding.layout(solver.holds), EMPTY), []
        core = set(solver.core())
        return None, [ray for ray in rays if switch[ray] in core]

    @cached_property
    def _formula(self) -> tuple["BoxEncoding", "Sat"]:
        from boxsolve.blackbox.models.lean import encode_switched
        from boxsolve.solvers.sat import Sat

        encoding = encode_switched(self.board.box)
        solver = self.enter_context(Sat())
        solver.load(encoding.formula, self.allowance)
        return encoding, solver
