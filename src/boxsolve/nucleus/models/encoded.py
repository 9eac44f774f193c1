"""What every encoding makes of a chamber."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from boxsolve.core.cells import Cell
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.puzzle import EMITTER_LETTERS
from boxsolve.solvers.formula import Formula

MAX_HORIZON = 1000
LONGEST_PAR_TO_REFUTE = 40
"""Past this, a solver can seldom refute a horizon of par - 1."""

Places = list[dict[Cell, int]]
"""For each particle at one moment, the literal that puts it in each cell."""


@dataclass(frozen=True)
class ChamberEncoding:
    """A formula whose solutions are the winning plans of some length."""

    formula: Formula
    fire: list[list[int]]
    """`fire[pulse][emitter]`, both from 0. Once a short plan is over, none is true."""
    at: list[Places]
    """`at[pulses so far][particle][cell]`. A cell that is left out cannot be occupied then."""
    effort: float = 0.0
    """The work on tables of pairs, in nominal seconds, which are the same on every run."""

    def plan(self, holds: Callable[[int], bool]) -> str:
        """The emitters that a solver's solution fires."""
        fired = (zip(EMITTER_LETTERS, pulse, strict=False) for pulse in self.fire)
        return "".join(letter for pulse in fired for letter, fires in pulse if holds(fires))


class ChamberEncoder(Protocol):
    """Writes one chamber's formula for any horizon."""

    def stranded(self) -> bool:
        """Whether the encoding can tell, with no solver, that no horizon has a plan."""

    def encode(self, horizon: int, *, exactly: bool, allowance: Allowance) -> ChamberEncoding:
        """The plans of `horizon` pulses, or unless `exactly`, of at most that many."""
