"""The shapes in which the game is usually played."""

from typing import NamedTuple

from boxsolve.blackbox.puzzle import AtomCount


class Shape(NamedTuple):
    """A box's size, and the range of atom counts that the player is told."""

    rows: int
    cols: int
    least_atoms: int
    most_atoms: int

    @property
    def atom_count(self) -> AtomCount:
        """The count as a `Box` holds it."""
        least, most = self.least_atoms, self.most_atoms
        return least if least == most else (least, most)

    @property
    def summary(self) -> str:
        """Such as "Black Box 8x8, 5 atoms"."""
        least, most = self.least_atoms, self.most_atoms
        count = str(least) if least == most else f"{least} to {most}"
        return f"Black Box {self.rows}x{self.cols}, {count} atom{'' if count == '1' else 's'}"


PRESETS = {
    "small": Shape(5, 5, 3, 3),
    "classic": Shape(8, 8, 4, 4),
    "classic5": Shape(8, 8, 5, 5),
    "large": Shape(12, 12, 10, 10),
}
