"""A formula with a CP-SAT model beside its clauses, so that it may hold any constraint."""

from collections.abc import Iterator, Set
from typing import TYPE_CHECKING, Any

from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import Allowance
from boxsolve.solvers.formula import Clause, Formula

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


class ModelFormula(Formula):
    """A model's constraints, and the clauses and counts of `base`, on the same variables.

    The model's variable 0 is the literal 1. More clauses can be added as to any formula. A SAT
    solver can take it for as long as the model's own constraints are clauses and counts.
    """

    def __init__(
        self,
        encoding: str,
        model: "CpModel",
        base: Formula | None = None,
        *,
        determined: bool = False,
        booleans: Set[int] = frozenset(),
    ) -> None:
        super().__init__()
        self.encoding, self._model, self.determined = encoding, model, determined
        self.proto = model.model_proto
        self.booleans = booleans
        """The model's variables that are known to be free Booleans, and so need not be read."""
        self.variable_count = len(self.proto.variables)
        self.clauses, self.counts = (base.clauses, base.counts) if base else ([], [])

    @property
    def clause_count(self) -> int:
        """Each of the model's constraints counts as one."""
        return len(self.clauses) + len(self.proto.constraints)

    def as_cnf(self, allowance: Allowance | None = None) -> tuple[int, list[Clause]]:
        """The same as clauses, or a refusal that names the constraint which is none."""
        plain, proto = Formula(), self.proto
        plain.clauses, plain.counts = list(self.clauses), self.counts
        plain.variable_count = self.variable_count
        constants: dict[int, int] = {}
        for index in sorted(set(range(len(proto.variables))) - self.booleans):
            if (domain := _items(proto.variables[index].domain)) in ([0, 0], [1, 1]):
                constants[index + 1] = domain[0]
                plain.clauses.append((index + 1 if domain[0] else -index - 1,))
            elif domain != [0, 1]:
                raise self._refusal("an integer variable")
        plain.clauses += [(literal,) for literal in _literals(proto.assumptions)]
        for constraint in _items(proto.constraints):
            if allowance:
                allowance.check()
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
        return plain.as_cnf(allowance)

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
            for weight, variable in zip(_items(linear.coeffs), _literals(linear.vars), strict=True):
                if variable in constants:  # all the places that are out of reach are one constant
                    offset += weight * constants[variable]
                elif weight in (1, -1):
                    literals.append(weight * variable)
                    offset -= weight == -1  # -x is (not x) - 1
                else:
                    raise self._refusal("a weighted sum")
            if len(domain := _items(linear.domain)) != 2:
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


def _items(repeated: Any) -> list[Any]:
    """By index, as iterating over one of OR-Tools' lists ends in a slow C++ exception."""
    return [repeated[index] for index in range(len(repeated))]


def _literals(references: Any) -> list[int]:
    """CP-SAT's literals as DIMACS numbers them."""
    return [reference + 1 if reference >= 0 else reference for reference in _items(references)]
