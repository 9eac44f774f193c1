"""One pulse of a walkthrough: what each particle tried, and what came of it."""

from dataclasses import dataclass
from typing import Literal

from boxsolve.core.cells import Cell
from boxsolve.core.explaining import Step
from boxsolve.nucleus.puzzle import State

Obstacle = Literal["wall", "edge", "emitter", "particle", "vacated"]
"""What stops a particle. "vacated" is a cell just left, where `vacated_cells_free` is off."""


@dataclass(frozen=True, kw_only=True)
class ParticleMove:
    """One particle's part in a pulse."""

    particle: int
    """Its place in the list, from 1."""
    before: Cell
    aim: Cell
    """The cell that it tried, which may be off the grid. It is its own if it tried no other."""
    after: Cell
    blocked_by: Obstacle | None = None
    blocker: int | None = None
    """The particle that holds the cell, or has just left it."""
    tie: bool = False
    """Whether the standard rules' tie chose its row. Under a variant it is always false."""

    def to_json(self) -> dict[str, object]:
        """The move as `--json` prints it."""
        return {
            "particle": self.particle,
            "before": list(self.before),
            "aim": list(self.aim),
            "after": list(self.after),
            "blocked_by": self.blocked_by,
            "blocker": self.blocker,
            "tie": self.tie,
        }


@dataclass(frozen=True, kw_only=True)
class PulseStep(Step):
    """One pulse."""

    letter: str
    """The emitter fired."""
    before: State
    after: State
    moves: tuple[ParticleMove, ...]
    """One for each particle, in list order."""

    def to_json(self) -> dict[str, object]:
        """The pulse as `--json` prints it."""
        return {
            "text": self.text,
            "letter": self.letter,
            "before": [list(cell) for cell in self.before],
            "after": [list(cell) for cell in self.after],
            "moves": [move.to_json() for move in self.moves],
        }
