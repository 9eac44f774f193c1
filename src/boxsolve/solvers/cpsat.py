"""OR-Tools' CP-SAT, behind the `Solver` protocol."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from time import perf_counter

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model_helper import CpModelProto

from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.solvers.cpsat_parameters import configured_solver
from boxsolve.solvers.formula import FALSE, TRUE, Formula, count_by_excluding
from boxsolve.solvers.model_formula import ModelFormula
from boxsolve.solvers.watch import watched

_CLAUSES_AT_ONCE = 20_000


def index_of(literal: int) -> int:
    """A literal as CP-SAT numbers it."""
    return literal - 1 if literal > 0 else literal


def literal_of(variable: cp_model.IntVar) -> int:
    """A model's Boolean variable as a formula numbers it."""
    return variable.index + 1


def to_model(formula: Formula, allowance: Allowance | None = None) -> cp_model.CpModel:
    """The formula as a new `CpModel`."""
    model = formula.model.clone() if isinstance(formula, ModelFormula) else cp_model.CpModel()
    count = formula.variable_count - len(model.proto.variables)
    for bit in range(count.bit_length()):
        if count >> bit & 1:
            model.proto.merge_from(_booleans(1 << bit))
    # Text is the only bulk input that the model takes, and it beats a call for each clause.
    for text in constraint_texts(formula, allowance or Allowance(None, None)):
        merge_text(model, text)
    return model


def constraint_texts(formula: Formula, allowance: Allowance) -> Iterator[str]:
    """A formula's clauses and counts in CP-SAT's text form, many lines at a time."""
    count = formula.variable_count
    written = ["", *map(str, range(count)), *map(str, range(-count, 0))].__getitem__
    opening, closing = "constraints{bool_or{literals:[", "]}}\n"
    for start in range(0, len(formula.clauses), _CLAUSES_AT_ONCE):
        allowance.check()
        clauses = formula.clauses[start : start + _CLAUSES_AT_ONCE]
        lists = [",".join(map(written, clause)) for clause in clauses]
        yield opening + (closing + opening).join(lists) + closing
    for literals, least, most in formula.counts:
        allowance.check()
        if most == 1:
            kind = "exactly_one" if least else "at_most_one"
            yield f"constraints{{{kind}{{literals:[{','.join(map(written, literals))}]}}}}\n"
        else:
            signs = [1 if literal > 0 else -1 for literal in literals]
            negated = signs.count(-1)  # "not x" counts as 1 - x
            terms = f"vars:{[abs(literal) - 1 for literal in literals]} coeffs:{signs}"
            yield f"constraints{{linear{{{terms} domain:{[least - negated, most - negated]}}}}}\n"


def merge_text(model: cp_model.CpModel, text: str) -> None:
    """Add text to a model. OR-Tools does not raise if it took only a part."""
    if not model.proto.merge_text_format(text):
        raise Disagreement("CP-SAT cannot read the model that was written for it")


@cache
def _booleans(count: int) -> CpModelProto:
    """A block of variables, which is much quicker to copy than to declare."""
    block = CpModelProto()
    block.merge_text_format("variables{domain:[0,1]}" * count)
    return block


def named_variable(model: cp_model.CpModel, variable: int, name: str) -> cp_model.IntVar:
    """A formula's variable, or one of its two constants, as the `IntVar` of its model."""
    if variable in (TRUE, FALSE):
        return model.new_constant(int(variable == TRUE))
    model.proto.variables[index_of(variable)].name = name
    return model.get_bool_var_from_proto_index(index_of(variable))


def require_solution(solver: cp_model.CpSolver) -> None:
    """Refuse to read a solver that found nothing: it would hand out garbage without raising."""
    status = solver.response_proto.status
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise InvalidInput(f"the solver has no solution to read: its status is {status.name}")


class CpSat:
    """CP-SAT on one model at a time. Every `solve` starts from nothing."""

    def __init__(self, model: cp_model.CpModel | None, settings: Settings) -> None:
        if model is not None:  # or `load` supplies it, and making an empty one is not free
            self.model = model
        self.statistics: dict[str, float] = defaultdict(int)
        self.log = ""
        self._determined = False
        # CP-SAT's own Ctrl-C handler makes an interrupt look like a time-out.
        self._parameters: dict[str, object] = {"catch_sigint_signal": False}
        if settings.log:
            self._parameters["log_search_progress"] = True
        if settings.seed is not None:
            # With our parameters CP-SAT may draw no random number, and repeat one search.
            self._parameters |= {"random_seed": settings.seed, "random_branches_ratio": 0.01}
        self._parameters |= settings.parameters
        self._solver = configured_solver(self._parameters)
        # We list solutions ourselves. CP-SAT would go through every value of every helper variable.
        self._solver.parameters.enumerate_all_solutions = False
        self._values: Sequence[int] = ()

    def load(self, formula: Formula, allowance: Allowance) -> None:
        """Start again on another formula. Statistics add up."""
        self.model = to_model(formula, allowance)
        self._determined = formula.determined

    def add(self, clause: Sequence[int]) -> None:
        """Add one clause to the model."""
        self.model.proto.constraints.add().bool_or.literals.extend([index_of(n) for n in clause])

    def solve(self, allowance: Allowance) -> bool:
        """Whether the model has a solution. A limit raises `LimitReached`."""
        self._values = ()  # after any other status the solver would hand out garbage
        status = self._run(self._solver, allowance)
        if status == cp_model.UNKNOWN:
            raise LimitReached("a limit among the CP-SAT parameters was reached")
        if status == cp_model.INFEASIBLE:
            return False
        self._values = self._solver.response_proto.solution
        return True

    def holds(self, literal: int) -> bool:
        """A literal's value in the solution just found."""
        return bool(self._values[abs(literal) - 1]) == (literal > 0)

    def count(self, deciding: Sequence[int], allowance: Allowance) -> int:
        """The number of solutions that differ in the `deciding` variables."""
        if not self._determined:
            return count_by_excluding(self, deciding, allowance)
        # With several workers CP-SAT 9.15 skips solutions and still says that it found them all.
        enumerating = {"enumerate_all_solutions": True, "num_workers": 1, "num_search_workers": 0}
        counter = _Counter()
        status = self._run(configured_solver(self._parameters | enumerating), allowance, counter)
        if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise LimitReached("a limit among the CP-SAT parameters was reached")
        return counter.solutions

    def _run(
        self, solver: cp_model.CpSolver, allowance: Allowance, counter: "_Counter | None" = None
    ) -> cp_model.CpSolverStatus:
        allowance.check()
        solver.parameters.log_to_stdout = False
        lines: list[str] = []
        solver.log_callback = lines.append
        began = perf_counter()
        try:
            status = watched(
                lambda: solver.solve(self.model, counter), solver.stop_search, allowance
            )
        finally:
            self.statistics["solve_seconds"] += perf_counter() - began
            self.log += "".join(line + "\n" for line in lines)
        if status == cp_model.MODEL_INVALID:
            raise InvalidInput(f"CP-SAT refuses the model or parameters: {solver.solution_info()}")
        self.statistics["solves"] += 1
        self.statistics["conflicts"] += solver.num_conflicts
        self.statistics["branches"] += solver.num_branches
        self.statistics["deterministic_time"] += solver.deterministic_time
        return status


class _Counter(cp_model.CpSolverSolutionCallback):
    solutions = 0

    def on_solution_callback(self) -> None:
        self.solutions += 1
