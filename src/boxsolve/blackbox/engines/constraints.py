"""The `cpsat` and `sat` engines: one formula, two solvers."""

from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.solvers.formula import Solver
from boxsolve.solvers.run import SolverRun


def solve_on(solver: Solver | str, box: Box, settings: Settings) -> BoxAnswer:
    """Find a layout, rule it out and ask again. The list is complete once the answer is no."""
    run = SolverRun(solver, settings)
    chosen = ENCODINGS.named(settings.encoding)
    found: list[Layout] = []
    try:
        encoding = chosen.encode(box, run.allowance)
        run.load(encoding.formula)
        while len(found) != settings.limit:
            if found and chosen.keeps == "one":
                raise LimitReached(f"the encoding {chosen.name!r} need keep only one solution")
            if not run.solver.solve(run.allowance):
                return run.signed(BoxAnswer(tuple(found), complete=True))
            found.append(encoding.layout(run.solver.holds))
            run.solver.add(encoding.excluding(found[-1]))
    except LimitReached as limit:
        return run.signed(BoxAnswer(tuple(found), stopped=str(limit)))
    return run.signed(BoxAnswer(tuple(found)))
