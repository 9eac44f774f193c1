"""A formula that is a `CpModel`, so that it may hold any of CP-SAT's constraints."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import Allowance
from boxsolve.solvers.formula import Formula

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


class ModelFormula(Formula):
    """A model that was made of `base` and then added to. Its variable 0 is the literal 1.

    More clauses can be added as to any formula. A SAT solver can take it for as long as the
    additions to the model are clauses and counts.
    """

    def __init__(
        self, encoding: str, model: "CpModel", base: Formula, *, determined: bool = False
    ) -> None:
        super().__init__()
        self.encoding, self.model, self.determined = encoding, model, determined
        self.variable_count = len(model.proto.variables)
        self.clauses = []
        self._base = base

    @property
    def constraint_count(self) -> int:
        """The model's constraints, and the clauses added since."""
        return len(self.model.proto.constraints) + super().constraint_count

    @property
    def clause_count(self) -> int:
        """The base's clauses, and whatever was added to them."""
        return self._base.clause_count + self.constraint_count - self._base.constraint_count

    def as_cnf(self, allowance: Allowance | None = None) -> tuple[int, list[list[int]]]:
        """The same as clauses, or a refusal that names the constraint which is none."""
        return self._plain().as_cnf(allowance)

    def _plain(self) -> Formula:
        base = self._base._plain() if isinstance(self._base, ModelFormula) else self._base
        plain, proto = Formula(), self.model.proto
        plain.clauses, plain.counts = base.clauses + self.clauses, list(base.counts)
        plain.variable_count = self.variable_count
        constants: dict[int, int] = {}
        for literal, variable in enumerate(proto.variables, 1):
            if (domain := list(variable.domain)) in ([0, 0], [1, 1]):
                constants[literal] = domain[0]
                plain.add(literal if domain[0] else -literal)
            elif domain != [0, 1]:
                raise self._refusal("an integer variable")
        plain.clauses += [[literal] for literal in _literals(proto.assumptions)]
        for index in range(self._base.constraint_count, len(proto.constraints)):
            constraint = proto.constraints[index]
            unless = [-literal for literal in _literals(constraint.enforcement_literal)]
            # As a formula of its own, so that the condition can be put on each of its clauses.
            part = Formula()
            part.variable_count = plain.variable_count
            for literals, least, most in self._as_counts(constraint, constants):
                if least == 1 and most == len(literals):
                    part.add(*literals)
                else:
                    part.count_between(literals, least, most)
            plain.variable_count, clauses = part.as_cnf()
            for clause in clauses:
                plain.add(*unless, *clause)
        return plain

    def _as_counts(
        self, constraint: Any, constants: dict[int, int]
    ) -> Iterator[tuple[list[int], int, int]]:
        if constraint.has_bool_or():
            yield (literals := _literals(constraint.bool_or.literals)), 1, len(literals)
        elif constraint.has_bool_and():
            yield from (([literal], 1, 1) for literal in _literals(constraint.bool_and.literals))
        elif constraint.has_at_most_one():
            yield _literals(constraint.at_most_one.literals), 0, 1
        elif constraint.has_exactly_one():
            yield _literals(constraint.exactly_one.literals), 1, 1
        elif constraint.has_linear():
            linear, literals, offset = constraint.linear, [], 0
            for weight, variable in zip(linear.coeffs, _literals(linear.vars), strict=True):
                if variable in constants:  # all the places that are out of reach are one constant
                    offset += weight * constants[variable]
                elif weight in (1, -1):
                    literals.append(weight * variable)
                    offset -= weight == -1  # -x is (not x) - 1
                else:
                    raise self._refusal("a weighted sum")
            if len(domain := list(linear.domain)) != 2:
                raise self._refusal("a sum whose values are not one range")
            yield literals, domain[0] - offset, domain[1] - offset
        else:
            kinds = [
                n for n in dir(constraint) if n.startswith("has_") and getattr(constraint, n)()
            ]
            if kinds:
                raise self._refusal(f"CP-SAT's {kinds[0].removeprefix('has_')} constraint")

    def _refusal(self, obstacle: str) -> InvalidInput:
        return InvalidInput(
            f"the encoding {self.encoding!r} uses {obstacle}, which cpsat can take but a SAT "
            "solver or a DIMACS file cannot"
        )


def _literals(references: Any) -> list[int]:
    """CP-SAT's literals as DIMACS numbers them."""
    return [reference + 1 if reference >= 0 else reference for reference in references]
