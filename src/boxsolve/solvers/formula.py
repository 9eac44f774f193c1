"""A Boolean formula, written once and handed to either solver.

Literals are DIMACS integers: variables count from 1, and a minus sign negates.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple, Protocol

from boxsolve.core.limits import Allowance

TRUE = 1
FALSE = -TRUE

Clause = tuple[int, ...]
"""Not a list, which the garbage collector would visit again and again."""

_MOST_PAIRWISE = 6
_LARGEST_COUNTER = 100_000
_is_not_false = FALSE.__ne__


class Count(NamedTuple):
    """From `least` to `most` of the literals are true."""

    literals: list[int]
    least: int
    most: int


class Solver(Protocol):
    """What the models' engines need of CP-SAT or CaDiCaL."""

    statistics: dict[str, float]
    log: str

    def load(self, formula: "Formula", allowance: Allowance) -> None:
        """Start again on another formula. Statistics add up."""

    def add(self, clause: Sequence[int]) -> None:
        """Add one clause to the formula."""

    def solve(self, allowance: Allowance) -> bool:
        """Whether the formula can be satisfied. A limit raises `LimitReached`."""

    def holds(self, literal: int) -> bool:
        """A literal's value in the solution just found."""

    def count(self, deciding: Sequence[int], allowance: Allowance) -> int:
        """The number of solutions that differ in the `deciding` variables."""


def count_by_excluding(solver: Solver, deciding: Sequence[int], allowance: Allowance) -> int:
    """`Solver.count` for any solver: find a solution, rule it out and ask again."""
    solutions = 0
    while solver.solve(allowance):
        solutions += 1
        solver.add([-variable if solver.holds(variable) else variable for variable in deciding])
    return solutions


class Formula:
    """Clauses and counts. `TRUE` and `FALSE` may stand for literals, and are folded away."""

    determined = True
    """Whether a solver may take it that the variables which it counts on determine all others."""

    def __init__(self) -> None:
        self.variable_count = TRUE
        self.clauses: list[Clause] = [(TRUE,)]
        self.counts: list[Count] = []

    @property
    def clause_count(self) -> int:
        """The size that statistics report."""
        return len(self.clauses)

    @property
    def refuted(self) -> bool:
        """Whether it has the empty clause, so that no solver need be asked."""
        return () in self.clauses

    def variable(self) -> int:
        """A new variable."""
        self.variable_count += 1
        return self.variable_count

    def add(self, *literals: int) -> None:
        """At least one of the literals is true."""
        if TRUE not in literals:
            self.clauses.append(
                tuple(filter(_is_not_false, literals)) if FALSE in literals else literals
            )

    def equate(self, when: int, one: Sequence[int], other: Sequence[int]) -> None:
        """While `when` is true, two lists of literals are equal in every place."""
        unless, clauses = -when, self.clauses
        for left, right in zip(one, other, strict=True):
            if abs(when) > TRUE and left > TRUE and right > TRUE:  # nothing to fold, as is usual
                clauses += ((unless, -left, right), (unless, left, -right))
            elif left != right:
                self.add(unless, -left, right)
                self.add(unless, left, -right)

    def count_between(self, literals: Iterable[int], least: int, most: int) -> None:
        """From `least` to `most` of the literals are true."""
        given = list(literals)
        free = [literal for literal in given if literal not in (TRUE, FALSE)]
        least, most = max(least - given.count(TRUE), 0), min(most - given.count(TRUE), len(free))
        if least > most:
            self.add()
        elif most == 0 or least == len(free):
            self.clauses += [(literal if most else -literal,) for literal in free]
        elif least > 0 or most < len(free):
            self.counts.append(Count(free, least, most))

    def as_cnf(self, allowance: Allowance | None = None) -> tuple[int, list[Clause]]:
        """The number of variables and the clauses, with every count turned into clauses."""
        import pycard
        from pysat.card import EncType

        top, clauses = self.variable_count, list(self.clauses)
        for literals, least, most in self.counts:
            if allowance:
                allowance.check()
            negated = [-literal for literal in literals]
            for side, bound in ((literals, most), (negated, len(literals) - least)):
                if bound == len(side) - 1:
                    clauses.append(tuple([-literal for literal in side]))
                elif bound == 1 and len(side) <= _MOST_PAIRWISE:
                    clauses += [(-one, -other) for one, other in combinations(side, 2)]
                elif bound < len(side):
                    # A counter propagates best, but grows with the product of these two.
                    small = min(bound, len(side) - bound) * len(side) <= _LARGEST_COUNTER
                    kind = EncType.seqcounter if small else EncType.kmtotalizer
                    # This is `CardEnc.atmost` without the handler that turns Ctrl-C into an error.
                    counter, top = pycard.encode_atmost(side, bound, top, kind, 0)
                    clauses += map(tuple, counter)
        return top, clauses
