"""OR-Tools' CP-SAT, behind the `Solver` protocol.

It is called through `cp_model_helper`, since importing `cp_model` loads pandas, which takes longer
than solving a hundred boxes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from time import perf_counter, process_time
from typing import TYPE_CHECKING

from ortools.sat.python.cp_model_helper import (
    CpModelProto,
    CpSolverResponse,
    CpSolverStatus,
    IntVar,
    SatParameters,
    SolutionCallback,
    SolveWrapper,
)

from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.solvers.cpsat_parameters import follow_strategy, set_parameters
from boxsolve.solvers.formula import Formula, count_by_excluding
from boxsolve.solvers.model_formula import ModelFormula
from boxsolve.solvers.watch import watched

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

_CLAUSES_AT_ONCE = 20_000
_FEW_VARIABLES = 2_000


def index_of(literal: int) -> int:
    """A literal as CP-SAT numbers it."""
    return literal - 1 if literal > 0 else literal


def literal_of(variable: IntVar) -> int:
    """A model's Boolean variable as a formula numbers it."""
    return variable.index + 1


def to_model(formula: Formula, allowance: Allowance | None = None) -> "CpModel":
    """The formula as a new `CpModel`."""
    from ortools.sat.python.cp_model import CpModel

    model = CpModel(declared(formula))
    add_constraints(model.proto, formula, allowance or Allowance(None, None))
    return model


def declared(formula: Formula) -> CpModelProto:
    """A new model with all of a formula but its clauses and counts."""
    proto = CpModelProto()
    if isinstance(formula, ModelFormula):
        proto.copy_from(formula.proto)
    count = formula.variable_count - len(proto.variables)
    for bit in range(count.bit_length()):
        if count >> bit & 1:
            proto.merge_from(_booleans(1 << bit))
    return proto


def add_constraints(proto: CpModelProto, formula: Formula, allowance: Allowance) -> None:
    """Text is the only bulk input that a model takes, and it beats a call for each clause."""
    for text in constraint_texts(formula, allowance):
        merge_text(proto, text)


def constraint_texts(formula: Formula, allowance: Allowance) -> Iterator[str]:
    """A formula's clauses and counts in CP-SAT's text form, many lines at a time."""
    count = formula.variable_count
    numerals = _numerals if count <= _FEW_VARIABLES else _numerals.__wrapped__
    written = numerals(max(count, _FEW_VARIABLES)).__getitem__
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


def merge_text(proto: CpModelProto, text: str) -> None:
    """Add text to a model. OR-Tools does not raise if it took only a part."""
    if not proto.merge_text_format(text):
        raise Disagreement("CP-SAT cannot read the model that was written for it")


@cache
def _numerals(count: int) -> list[str]:
    """Each literal's number in CP-SAT, as text. The negative ones are found from the end."""
    return ["", *map(str, range(count)), *map(str, range(-count, 0))]


@cache
def _booleans(count: int) -> CpModelProto:
    """A block of variables, which is much quicker to copy than to declare."""
    block = CpModelProto()
    block.merge_text_format("variables{domain:[0,1]}" * count)
    return block


class CpSat:
    """CP-SAT on one model at a time. Every `solve` starts from nothing."""

    def __init__(self, model: "CpModel | None", settings: Settings) -> None:
        self._model = model
        self._proto = CpModelProto() if model is None else model.proto
        self.statistics: dict[str, float] = defaultdict(int)
        self.log = ""
        self._determined = False
        # CP-SAT's own Ctrl-C handler makes an interrupt look like a time-out.
        self._given: dict[str, object] = {"catch_sigint_signal": False}
        if settings.log:
            self._given["log_search_progress"] = True
        if settings.seed is not None:
            # With our parameters CP-SAT may draw no random number, and repeat one search.
            self._given |= {"random_seed": settings.seed, "random_branches_ratio": 0.01}
        self._given |= settings.parameters
        self._parameters = SatParameters()
        set_parameters(self._parameters, self._given)
        # We list solutions ourselves. CP-SAT would go through every value of every helper variable.
        self._parameters.enumerate_all_solutions = self._parameters.log_to_stdout = False
        self._solved: CpSolverResponse | None = None
        """Held whole, since its list of values does not keep it alive."""

    def load(self, formula: Formula, allowance: Allowance) -> None:
        """Start again on another formula. Statistics add up."""
        self._proto, self._determined = declared(formula), formula.determined
        add_constraints(self._proto, formula, allowance)

    def add(self, clause: Sequence[int]) -> None:
        """Add one clause to the model."""
        self._proto.constraints.add().bool_or.literals.extend([index_of(n) for n in clause])

    def solve(self, allowance: Allowance) -> bool:
        """Whether the model has a solution. A limit raises `LimitReached`."""
        self._solved = None  # after any other status the solver would hand out garbage
        response = self._run(allowance)
        if response.status == CpSolverStatus.UNKNOWN:
            raise LimitReached("a limit among the CP-SAT parameters was reached")
        if response.status == CpSolverStatus.INFEASIBLE:
            return False
        self._solved = response
        return True

    def holds(self, literal: int) -> bool:
        """A literal's value in the solution just found."""
        assert self._solved is not None
        return bool(self._solved.solution[abs(literal) - 1]) == (literal > 0)

    def count(self, deciding: Sequence[int], allowance: Allowance) -> int:
        """The number of solutions that differ in the `deciding` variables."""
        if not self._determined:
            return count_by_excluding(self, deciding, allowance)
        counter = _Counter()
        status = self._run(allowance, counter).status
        if status not in (CpSolverStatus.OPTIMAL, CpSolverStatus.INFEASIBLE):
            raise LimitReached("a limit among the CP-SAT parameters was reached")
        return counter.solutions

    def _run(self, allowance: Allowance, counter: "_Counter | None" = None) -> CpSolverResponse:
        allowance.check()
        parameters, solver = SatParameters(), SolveWrapper()
        parameters.copy_from(self._parameters)
        follow_strategy(parameters, self._proto, self._given)
        if counter is not None:
            # With several workers CP-SAT 9.15 skips solutions and still says that it found all.
            parameters.num_workers, parameters.num_search_workers = 1, 0
            parameters.enumerate_all_solutions = True
            solver.add_solution_callback(counter)
        solver.set_parameters(parameters)
        lines: list[str] = []
        solver.add_log_callback(lines.append)
        began, began_on_cpu = perf_counter(), process_time()
        try:
            solve: Callable[[], CpSolverResponse] = partial(solver.solve, self._proto)
            response = watched(solve, solver.stop_search, allowance)
        finally:
            self.statistics["solve_seconds"] += perf_counter() - began
            self.statistics["solve_cpu_seconds"] += process_time() - began_on_cpu
            self.log += "".join(line + "\n" for line in lines)
        if counter is not None:
            solver.clear_solution_callback(counter)
        if response.status == CpSolverStatus.MODEL_INVALID:
            raise InvalidInput(f"CP-SAT refuses the model or parameters: {response.solution_info}")
        self.statistics["solves"] += 1
        self.statistics["conflicts"] += response.num_conflicts
        self.statistics["branches"] += response.num_branches
        self.statistics["deterministic_time"] += response.deterministic_time
        return response


class _Counter(SolutionCallback):
    solutions = 0

    def OnSolutionCallback(self) -> None:
        self.solutions += 1
