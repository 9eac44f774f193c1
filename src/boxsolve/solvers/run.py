"""One engine run on a solver: its clock, and its statistics with building and solving apart."""

from time import perf_counter, process_time
from typing import TypeVar

from boxsolve.core.engine import Answer, Settings
from boxsolve.solvers.formula import Formula, Solver

A = TypeVar("A", bound=Answer)


class SolverRun:
    """A solver, or by name CP-SAT ("cpsat") or CaDiCaL ("sat"), imported only when chosen."""

    def __init__(self, solver: Solver | str, settings: Settings) -> None:
        self._began, self._began_on_cpu = perf_counter(), process_time()
        self._size: dict[str, float] = {}
        self._clauses_loaded = 0
        self.allowance = settings.allowance()
        self._in_process = isinstance(solver, str)
        self.solver: Solver
        if not isinstance(solver, str):
            self.solver = solver
        elif solver == "cpsat":
            from boxsolve.solvers.cpsat import CpSat

            self.solver = CpSat(None, settings)
        else:
            from boxsolve.solvers.sat import Sat

            self.solver = Sat(seed=settings.seed)

    def load(self, formula: Formula) -> None:
        """Hand the solver a formula in place of the last."""
        self._size = {"variables": formula.variable_count, "clauses": formula.clause_count}
        self._clauses_loaded += formula.clause_count
        self.solver.load(formula, self.allowance)

    @property
    def effort(self) -> float:
        """The work so far, in nominal seconds, which are the same on every run."""
        return 4e-6 * self._clauses_loaded + 50e-6 * self.solver.statistics["conflicts"]

    def signed(self, answer: A) -> A:
        """The answer with this run's log and statistics. The sizes are the last formula's."""
        counted = self.solver.statistics
        building = {"build_seconds": perf_counter() - self._began - counted["solve_seconds"]}
        # An outside solver's time on the CPU is its own process's, and no part of ours.
        solving = counted["solve_cpu_seconds"] if self._in_process else 0
        building["build_cpu_seconds"] = process_time() - self._began_on_cpu - solving
        answer.statistics |= {**building, **counted, **self._size}
        answer.log = self.solver.log
        return answer
