"""The steps of a proof that a person can follow."""

from dataclasses import dataclass
from typing import Literal

from boxsolve.blackbox.ports import Port
from boxsolve.core.cells import Cell
from boxsolve.core.explaining import Step

MOST_WORK = 1000
"""Past this, a step is beyond a person, and how far beyond does not matter."""

Technique = Literal["entry", "count", "follow", "routes", "pair", "refute", "contradiction"]
Pattern = Literal["straight across", "single bend", "R-H-R", "last atom"]

TAGS: dict[Technique | Pattern, str] = {
    "straight across": "a ray that comes out opposite, which an atom by its line would prevent",
    "single bend": "a ray that comes out on a neighbouring side, turned by one atom",
    "R-H-R": "a hit between reflections, made by an atom on the edge",
    "last atom": "one atom is left, and only one cell suits the rays",
    "entry": "what a port's mark says of the cells just in front of it",
    "follow": "lead one ray on, where any other choice goes wrong at once",
    "routes": "compare the routes that one ray could take",
    "pair": "take two rays together",
    "refute": "suppose the opposite, and follow the rays until one fails",
    "count": "use the number of atoms",
    "contradiction": "no layout fits these rays",
}
"""What each `BoxStep.tag` means, for a legend."""


@dataclass(frozen=True, kw_only=True)
class BoxStep(Step):
    """Cells that follow from the results at `ports`, the earlier steps and the atom count.

    A "contradiction" settles no cell: it ends the proof that a box is impossible.
    """

    technique: Technique
    ports: tuple[Port, ...]
    """One for each ray that the step needs. One end of a detour stands for both."""
    atoms: tuple[Cell, ...]
    """The cells now known to hold an atom."""
    empty: tuple[Cell, ...]
    """The cells now known to be empty."""
    work: int = 1
    """How much a person has to look at to make the step."""
    pattern: Pattern | None = None
    """The name by which players know the step, if it has one."""
    pattern_ports: tuple[Port, ...] = ()
    """All the ports of an R-H-R. A player sees them together, though the proof needs fewer."""

    @property
    def tag(self) -> Technique | Pattern:
        """The kind of step, in a word or two."""
        return self.pattern or self.technique
