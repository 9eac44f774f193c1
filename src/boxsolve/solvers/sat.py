"""CaDiCaL through python-sat, behind the `Solver` protocol. It keeps what it learns."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from time import perf_counter, process_time
from typing import Self

import pysat.card  # noqa: F401  (`Formula.as_cnf` needs it, and loading stays out of timings)
import pysolvers
from pysat.solvers import Cadical195

from boxsolve.core.errors import Disagreement
from boxsolve.core.limits import Allowance
from boxsolve.solvers.formula import Formula, count_by_excluding

_CLAUSES_AT_ONCE = 20_000
_FEWEST_CONFLICTS, _MOST_CONFLICTS = 30, 3000
_CLAUSE_CONFLICTS_A_SLICE = 6 * 10**7


class Sat:
    """An incremental SAT solver."""

    def __init__(
        self, formula: Formula | None = None, seed: int | None = None, proving: bool = False
    ) -> None:
        self._seed, self._proving = seed, proving
        self.statistics: dict[str, float] = defaultdict(int)
        self.log = ""
        self.load(formula or Formula(), Allowance(None, None))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._solver.delete()

    def load(self, formula: Formula, allowance: Allowance) -> None:
        """Start again on another formula. Statistics add up."""
        self._solver = Cadical195(with_proof=self._proving)
        self._values: list[int] = []
        self._counted = {"conflicts": 0, "decisions": 0}
        clauses = formula.as_cnf(allowance)[1]
        if self._seed is not None:
            # CaDiCaL's own seed hardly alters its search, and the order of the clauses does.
            Random(self._seed).shuffle(clauses)
        # CaDiCaL cannot be interrupted, so it runs in slices of conflicts, each a fraction of a
        # second. Their size never depends on the clock, which keeps the answers repeatable.
        conflicts = _CLAUSE_CONFLICTS_A_SLICE // len(clauses)
        self._slice = max(_FEWEST_CONFLICTS, min(conflicts, _MOST_CONFLICTS))
        add, handle = pysolvers.cadical195_add_cl, self._solver.cadical
        for start in range(0, len(clauses), _CLAUSES_AT_ONCE):
            allowance.check()
            for clause in clauses[start : start + _CLAUSES_AT_ONCE]:
                add(handle, clause)

    def add(self, clause: Sequence[int]) -> None:
        """Add one clause to the formula."""
        self._solver.add_clause(list(clause))

    def solve(self, allowance: Allowance, assumptions: Sequence[int] = ()) -> bool:
        """Whether the formula holds with the assumptions. A limit raises `LimitReached`."""
        self._assumptions, self._values = list(assumptions), []
        began, began_on_cpu, status = perf_counter(), process_time(), 0
        try:
            while not status:
                allowance.check()
                self._solver.conf_budget(self._slice)
                # `solve_limited` would install a Ctrl-C handler that jumps out of the C++ code and
                # leaves the process's own handler unset. The last argument turns that off.
                status = pysolvers.cadical195_solve_lim(self._solver.cadical, self._assumptions, 0)
        finally:
            self.statistics["solve_seconds"] += perf_counter() - began
            self.statistics["solve_cpu_seconds"] += process_time() - began_on_cpu
            self._add_counts()
        if status > 0:
            self._values = pysolvers.cadical195_model(self._solver.cadical) or []
        return status > 0

    def holds(self, literal: int) -> bool:
        """A literal's value in the solution just found. A variable in no clause is false."""
        variable = abs(literal)
        return (variable <= len(self._values) and self._values[variable - 1] > 0) == (literal > 0)

    def core(self) -> list[int]:
        """After a failed `solve`: those of its assumptions that sufficed for the failure."""
        return pysolvers.cadical195_core(self._solver.cadical, self._assumptions) or []

    def proof(self) -> str:
        """After a failed `solve` by a solver that is `proving`: its refutation, as DRAT text."""
        steps: list[str] = self._solver.get_proof()
        if "0" not in steps:
            raise Disagreement("CaDiCaL's proof stops short of the empty clause")
        return "\n".join(steps[: steps.index("0") + 1]) + "\n"

    def count(self, deciding: Sequence[int], allowance: Allowance) -> int:
        """The number of solutions that differ in the `deciding` variables."""
        return count_by_excluding(self, deciding, allowance)

    def _add_counts(self) -> None:
        totals = self._solver.accum_stats()
        self.statistics["solves"] += 1
        self.statistics["conflicts"] += totals["conflicts"] - self._counted["conflicts"]
        self.statistics["branches"] += totals["decisions"] - self._counted["decisions"]
        self._counted = totals
