"""A formula as a `CpModel` that a researcher can add to, with its variables by name."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model_helper import CpBaseModel, CpModelProto

from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import Allowance
from boxsolve.solvers.cpsat import add_constraints, declared, index_of
from boxsolve.solvers.cpsat_parameters import configured_solver, follow_strategy
from boxsolve.solvers.formula import FALSE, TRUE, Formula
from boxsolve.solvers.model_formula import ModelFormula

K = TypeVar("K")


class OpenModel(cp_model.CpModel):
    """A formula's variables, to which constraints are added.

    The formula's own clauses stay as they are unless `proto` is read, as it is by a solve. So they
    reach a solver by the same road with a user's additions as without, and at the same cost.
    """

    def __init__(self, formula: Formula) -> None:
        # `CpModel.__init__` only adds the methods' old names, at the cost of a small box's solve.
        CpBaseModel.__init__(self, declared(formula))
        self._formula: Formula | None = formula
        self._determined, self._given = formula.determined, formula.variable_count
        self._booleans = set(
            formula.booleans if isinstance(formula, ModelFormula) else range(formula.variable_count)
        )

    def __getattr__(self, name: str) -> Any:
        if not name[:1].isupper() or "Add" in vars(self):
            raise AttributeError(f"'CpModel' object has no attribute {name!r}")
        self._add_pre_pep8_methods()
        return getattr(self, name)

    @property
    def proto(self) -> CpModelProto:
        """The whole model."""
        self.complete()
        proto: CpModelProto = self.model_proto
        return proto

    def complete(self) -> None:
        """Write the formula's clauses and counts into the model."""
        if self._formula:
            add_constraints(self.model_proto, self._formula, Allowance(None, None))
            self._formula, self._booleans = None, set()

    def variable(self, literal: int, name: str) -> cp_model.IntVar:
        """One of the formula's variables, or one of its two constants."""
        if literal in (TRUE, FALSE):
            return self.new_constant(int(literal == TRUE))
        self._booleans.discard(index_of(literal))  # its holder may narrow its domain
        return cp_model.IntVar(self.model_proto, index_of(literal)).with_name(name)

    def as_formula(self, encoding: str) -> ModelFormula:
        """The formula with all that has been added."""
        proto = self.model_proto
        added = (proto.variables[n].domain for n in range(self._given, len(proto.variables)))
        determined = (
            self._determined
            and not (proto.has_objective() or proto.has_floating_point_objective())
            and all(len(domain) == 2 and domain[0] == domain[1] for domain in added)
        )
        return ModelFormula(
            encoding, self, self._formula, determined=determined, booleans=self._booleans
        )


class Built:
    """What both games give a researcher: a model to add to, and a solver for it."""

    def __init__(self, formula: Formula) -> None:
        self._formula = formula

    @cached_property
    def model(self) -> OpenModel:
        """The `CpModel`."""
        return OpenModel(self._formula)

    def solver(self, **parameters: object) -> cp_model.CpSolver:
        """A solver with the parameters that the `cpsat` engine uses, and these on top."""
        solver = configured_solver(parameters)
        follow_strategy(solver.parameters, self.model.model_proto, parameters)
        return solver


class Variables(Mapping[K, cp_model.IntVar]):
    """Some of a model's variables. Only those that are asked for are made, and paid for."""

    def __init__(
        self, model: OpenModel, literals: Mapping[K, int], name: Callable[[K], str]
    ) -> None:
        self._model, self._literals, self._name = model, literals, name
        self._made: dict[K, cp_model.IntVar] = {}

    def __getitem__(self, key: K) -> cp_model.IntVar:
        if key not in self._made:
            self._made[key] = self._model.variable(self._literals[key], self._name(key))
        return self._made[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._literals)

    def __len__(self) -> int:
        return len(self._literals)


def with_additions(built: Built, encoding: str) -> Formula:
    """The formula that was built, with whatever a user's encoding has added to its model."""
    return built.model.as_formula(encoding) if "model" in vars(built) else built._formula


def require_solution(solver: cp_model.CpSolver) -> None:
    """Refuse to read a solver that found nothing: it would hand out garbage without raising."""
    status = solver.response_proto.status
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise InvalidInput(f"the solver has no solution to read: its status is {status.name}")
