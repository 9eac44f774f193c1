"""The steps of a proof that a person can follow."""

from dataclasses import dataclass
from typing import Literal, get_args

from boxsolve.blackbox.ports import Port
from boxsolve.core.cells import Cell
from boxsolve.core.explaining import Step

Technique = Literal["entry", "count", "follow", "routes", "pair", "refute", "contradiction"]
TECHNIQUES: tuple[Technique, ...] = get_args(Technique)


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

    def to_json(self) -> dict[str, object]:
        """The step as `--json` prints it."""
        return {
            "text": self.text,
            "technique": self.technique,
            "ports": [list(port) for port in self.ports],
            "atoms": [list(cell) for cell in self.atoms],
            "empty": [list(cell) for cell in self.empty],
            "work": self.work,
        }
