"""The shapes of chambers, and random chambers of one shape."""

from random import Random
from typing import NamedTuple

from boxsolve.core.cells import all_cells
from boxsolve.core.errors import InvalidInput
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number
from boxsolve.nucleus.puzzle import (
    DEFAULT_RULES,
    MAX_EMITTERS,
    MAX_PARTICLES,
    MAX_SIDE,
    Chamber,
    Particle,
    Rules,
)
from boxsolve.workflows.sampling import ShapeOptions, preset_named, read_size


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

OPTIONS = (
    "preset",
    "size",
    "walls",
    "particles",
    "emitters",
    "emitters_block",
    "vacated_cells_free",
)


def shape(options: ShapeOptions) -> Shape:
    """The shape asked for. A size alone gets the counts of the preset nearest in area."""
    preset = preset_named(options.get("preset", "small"), PRESETS)
    rows, cols = preset.rows, preset.cols
    if "size" in options:
        rows, cols = read_size(options["size"], MAX_SIDE)
        if "preset" not in options:
            preset = min(PRESETS.values(), key=lambda one: abs(one.rows * one.cols - rows * cols))
    particles = whole_number(
        options.get("particles", preset.particles), "the number of particles", 1, MAX_PARTICLES
    )
    emitters = whole_number(
        options.get("emitters", preset.emitters), "the number of emitters", 1, MAX_EMITTERS
    )
    walls = whole_number(options.get("walls", preset.walls), "the number of walls")
    if walls + emitters + particles > rows * cols:
        raise InvalidInput(
            f"the walls ({walls}), emitters ({emitters}) and particles ({particles}) need a cell "
            f"each, and a {rows}x{cols} chamber has {rows * cols}"
        )
    block, free = options.get("emitters_block"), options.get("vacated_cells_free")
    rules = Rules(
        emitters_block=DEFAULT_RULES.emitters_block if block is None else block,
        vacated_cells_free=DEFAULT_RULES.vacated_cells_free if free is None else free,
    )
    return Shape(rows, cols, particles, emitters, walls, rules)


def random_puzzle(shape: Shape, rng: Random) -> Chamber:
    """Any board of the shape, fair or not, each as likely as the next.

    Rings and particles stand on neither walls nor emitters. A particle may start on a ring.
    """
    cells = all_cells(shape.rows, shape.cols)
    rng.shuffle(cells)
    fixed = shape.walls + shape.emitters
    free = cells[fixed:]
    return Chamber(
        rows=shape.rows,
        cols=shape.cols,
        walls=tuple(cells[: shape.walls]),
        emitters=tuple(sorted(cells[shape.walls : fixed])),
        rings=tuple(rng.sample(free, shape.particles)),
        particles=tuple(
            Particle(at, "+" if rng.getrandbits(1) else "-")
            for at in rng.sample(free, shape.particles)
        ),
        rules=shape.rules,
    )
