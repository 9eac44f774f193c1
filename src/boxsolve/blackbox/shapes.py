"""The shapes of boxes, and random boxes of one shape."""

from math import sqrt
from random import Random
from typing import NamedTuple

from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import MAX_SIDE, AtomCount, Box
from boxsolve.core.errors import InvalidInput
from boxsolve.workflows.sampling import ShapeOptions, preset_named, read_size, read_span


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

OPTIONS = ("preset", "size", "atoms")


def shape(options: ShapeOptions) -> Shape:
    """The shape asked for. A size alone gets five atoms for every eight cells of its side."""
    rows, cols, least, most = preset_named(options.get("preset", "classic5"), PRESETS)
    if "size" in options:
        rows, cols = read_size(options["size"], MAX_SIDE)
        if "preset" not in options:
            least = most = round(sqrt(rows * cols) * 5 / 8)
    if "atoms" in options:
        least, top = read_span(options["atoms"], "the atom count")
        if top is None:
            raise InvalidInput("a range of atom counts needs both ends, such as 3-6")
        most = top
    if most > rows * cols:
        raise InvalidInput(f"{most} atoms do not fit in a {rows}x{cols} box")
    return Shape(rows, cols, least, most)


def random_layout(shape: Shape, rng: Random) -> Layout:
    """The atoms of `random_puzzle`."""
    # The count is drawn first: an even draw among layouts would nearly always take the highest.
    count = rng.randint(shape.least_atoms, shape.most_atoms)
    places = sorted(rng.sample(range(shape.rows * shape.cols), count))
    return tuple([(place // shape.cols + 1, place % shape.cols + 1) for place in places])


def random_puzzle(shape: Shape, rng: Random) -> Box:
    """A full table with its key, unique or not. Layouts of one count are equally likely."""
    layout = random_layout(shape, rng)
    return Box.from_atoms(shape.rows, shape.cols, layout, atom_count=shape.atom_count)
