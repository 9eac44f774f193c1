"""The `cpsat` and `sat` engines: one formula for each horizon, two solvers."""

from collections.abc import Callable

from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.nucleus.models import pairs  # noqa: F401  (loading stays out of timings)
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberAnswer
from boxsolve.solvers.formula import Solver
from boxsolve.solvers.run import SolverRun

Worth = Callable[[int, float, float], bool]
"""Whether to go on, given the horizon just refuted, the effort on it, and the effort on all."""


def solve_on(
    solver: Solver | str, chamber: Chamber, settings: Settings, worth: Worth | None = None
) -> ChamberAnswer:
    """Ask for a plan of 0, 1, 2… pulses. Each refusal proves that par is greater, and no more."""
    run = SolverRun(solver, settings)
    chosen = ENCODINGS.named(settings.encoding)
    encoder = chosen.encode(chamber)
    if encoder.stranded():
        return run.signed(ChamberAnswer(complete=True, shortest_plans=0))
    answer = ChamberAnswer(statistics={"horizons_refuted_beforehand": 0})
    tables = spent = 0.0
    try:
        for horizon in range(settings.max_pulses + 1):
            encoding = encoder.encode(horizon, exactly=True, allowance=run.allowance)
            if encoding.formula.refuted:
                answer.statistics["horizons_refuted_beforehand"] += 1
            else:
                run.load(encoding.formula)
                if run.solver.solve(run.allowance):
                    plan = encoding.plan(run.solver.holds)
                    answer = ChamberAnswer(plan, complete=True, statistics=answer.statistics)
                    if settings.count_plans and chosen.keeps == "all":
                        pulses = [fires for pulse in encoding.fire for fires in pulse]
                        answer.shortest_plans = run.solver.count(pulses, run.allowance)
                    break
            answer.no_plan_within = horizon
            tables += encoding.effort
            before, spent = spent, tables + run.effort
            if worth and not worth(horizon, spent - before, spent):
                raise LimitReached("its turn was over")
        else:
            answer.stopped = f"no plan within {settings.max_pulses} pulses"
    except LimitReached as limit:
        if not answer.complete:
            bound = answer.no_plan_within
            answer.stopped = f"no plan within {bound} pulses, and {limit}" if bound else str(limit)
    return run.signed(answer)
