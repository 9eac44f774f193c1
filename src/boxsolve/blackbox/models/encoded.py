"""What every encoding makes of a box."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from boxsolve.blackbox.ports import Layout, Port
from boxsolve.core.cells import Cell
from boxsolve.solvers.formula import Formula


@dataclass(frozen=True)
class BoxEncoding:
    """A formula whose solutions, read on `atom` alone, are the box's."""

    formula: Formula
    atom: dict[Cell, int]
    switch: dict[Port, int] = field(default_factory=dict)
    """Where rays can be switched off, the literal under which each fired port binds."""

    def layout(self, holds: Callable[[int], bool]) -> Layout:
        """The atoms of a solver's solution."""
        return tuple(cell for cell, atom in self.atom.items() if holds(atom))

    def excluding(self, layout: Iterable[Cell]) -> list[int]:
        """The clause that rules out one layout. The atoms do not determine the other variables."""
        atoms = set(layout)
        return [-atom if cell in atoms else atom for cell, atom in self.atom.items()]
