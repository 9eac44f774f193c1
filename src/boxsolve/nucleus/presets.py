"""The shapes in which the game is usually played."""

from typing import NamedTuple

from boxsolve.core.terminal import counted
from boxsolve.nucleus.puzzle import DEFAULT_RULES, Rules


class Shape(NamedTuple):
    """A chamber's size, counts and rule options. There are as many rings as particles."""

    rows: int
    cols: int
    particles: int
    emitters: int
    walls: int
    rules: Rules = DEFAULT_RULES

    @property
    def summary(self) -> str:
        """Such as "Nucleus 5x5, 2 particles, 4 emitters, 2 walls"."""
        parts = [
            f"Nucleus {self.rows}x{self.cols}",
            counted(self.particles, "particle"),
            counted(self.emitters, "emitter"),
            counted(self.walls, "wall"),
        ]
        if self.rules.emitters_block:
            parts.append("emitters block")
        if not self.rules.vacated_cells_free:
            parts.append("vacated cells not free")
        return ", ".join(parts)


PRESETS = {
    "small": Shape(5, 5, particles=2, emitters=4, walls=2),
    "medium": Shape(6, 6, particles=3, emitters=4, walls=3),
    "large": Shape(7, 7, particles=3, emitters=5, walls=5),
}
