"""The `cpsat` and `sat` engines: one formula, two solvers."""

from boxsolve.blackbox.models.lean import encode
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.solvers.run import SolverRun


def solve_with_cpsat(box: Box, settings: Settings) -> BoxAnswer:
    """The box's solutions, by CP-SAT."""
    return _solutions(box, settings, SolverRun("cpsat", settings))


def solve_with_sat(box: Box, settings: Settings) -> BoxAnswer:
    """The box's solutions, by CaDiCaL."""
    return _solutions(box, settings, SolverRun("sat", settings))


def _solutions(box: Box, settings: Settings, run: SolverRun) -> BoxAnswer:
    """Find a layout, rule it out and ask again. The list is complete once the answer is no."""
    found: list[Layout] = []
    try:
        encoding = encode(box, settings.encoding, run.allowance)
        run.load(encoding.formula)
        while len(found) != settings.limit:
            if not run.solver.solve(run.allowance):
                return run.signed(BoxAnswer(tuple(found), complete=True))
            found.append(encoding.layout(run.solver.holds))
            run.solver.add(encoding.excluding(found[-1]))
    except LimitReached as limit:
        return run.signed(BoxAnswer(tuple(found), stopped=str(limit)))
    return run.signed(BoxAnswer(tuple(found)))
