"""Exact answers to "do these rays fit these marks?", for when a short argument does not say."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from boxsolve.blackbox.explain.marked_grid import MarkedGrid
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY, UNKNOWN, Grid
from boxsolve.core.limits import Allowance

if TYPE_CHECKING:
    from boxsolve.blackbox.models.encoded import BoxEncoding
    from boxsolve.solvers.sat import Sat

_STRETCHES_BEFORE_SAT = 30_000


class Oracle(ExitStack):
    """Tries the route search first, as the formula takes longer to build than most proofs take.

    No limit here is a time, so the same questions always get the same answers.
    """

    def __init__(self, sheet: MarkedGrid, allowance: Allowance) -> None:
        super().__init__()
        self.sheet, self.allowance = sheet, allowance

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
        sheet = self.sheet
        # Detours have the fewest routes and hits the most, so this order fails soonest.
        ordered = sorted(rays, key=lambda ray: (sheet.partner[ray] == ray, sheet.rays[ray, 2] < 0))
        found, stretches = sheet.routes(grid, ordered, 1, _STRETCHES_BEFORE_SAT)
        if len(found):
            layout: Grid = found[0]
            unknown = np.flatnonzero(layout == UNKNOWN)
            layout[unknown] = ATOM
            layout[unknown[: sheet.spare(layout)[1]]] = EMPTY
            return layout, []
        if stretches <= _STRETCHES_BEFORE_SAT:
            return None, list(rays)
        encoding, solver = self._formula
        switch = {ray: encoding.switch[sheet.ports[ray]] for ray in rays}
        assumed = [encoding.atom[cell] for cell in sheet.cells(grid == ATOM)]
        assumed += [-encoding.atom[cell] for cell in sheet.cells(grid == EMPTY)]
        if solver.solve(self.allowance, [*assumed, *switch.values()]):
            return sheet.grid(encoding.layout(solver.holds), EMPTY), []
        core = set(solver.core())
        return None, [ray for ray in rays if switch[ray] in core]

    @cached_property
    def _formula(self) -> tuple["BoxEncoding", "Sat"]:
        from boxsolve.blackbox.models.lean import encode_switched
        from boxsolve.solvers.sat import Sat

        encoding = encode_switched(self.sheet.box)
        solver = self.enter_context(Sat())
        solver.load(encoding.formula, self.allowance)
        return encoding, solver
