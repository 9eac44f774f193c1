"""The shapes of chambers, and random chambers of one shape."""

from random import Random
from typing import Any, NamedTuple

from boxsolve.core.cells import all_cells
from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.core.shapes import (
    ChamberOptions,
    DrawOptions,
    Shapes,
    preset_named,
    read_size,
    read_span,
)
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
    unusual,
)

_EFFORT_A_PAR, _A_BOARD = 10.0, 1e-6


class Shape(NamedTuple):
    """A chamber's size, counts and rule options. There are as many rings as particles."""

    rows: int
    cols: int
    particles: int
    emitters: int
    walls: int
    rules: Rules = DEFAULT_RULES
    par: tuple[int, int | None] | None = None
    """The least par, and the most if there is one. None is any board, solvable or not."""

    @property
    def summary(self) -> str:
        """Such as "Nucleus 5x5, 2 particles, 4 emitters, 2 walls"."""
        parts = [
            f"Nucleus {self.rows}x{self.cols}",
            counted(self.particles, "particle"),
            counted(self.emitters, "emitter"),
            counted(self.walls, "wall"),
        ]
        parts += [option.label for option in unusual(self.rules).values()]
        if self.rules.variant:
            parts.append(f"variant {self.rules.variant}")
        if self.par:
            least, most = self.par
            top = " or more" if most is None else f" to {most}" * (most > least)
            parts.append(f"par {least}{top}")
        return ", ".join(parts)


PRESETS = {
    "small": Shape(5, 5, particles=2, emitters=4, walls=2),
    "medium": Shape(6, 6, particles=3, emitters=4, walls=3),
    "large": Shape(7, 7, particles=3, emitters=5, walls=5),
}
DEFAULT_PRESET = "small"


def shape(options: DrawOptions) -> Shape:
    """The shape asked for. A size alone gets the counts of the preset nearest in area."""
    preset = preset_named(options.get("preset", DEFAULT_PRESET), PRESETS)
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
    rules: Any = {rule: value for rule, value in options.items() if rule in vars(DEFAULT_RULES)}
    par = read_span(options["par"], "par") if "par" in options else None
    return Shape(rows, cols, particles, emitters, walls, Rules(**rules), par)


def random_puzzle(shape: Shape, rng: Random, allowance: Allowance | None = None) -> Chamber:
    """Any board of the shape, fair or not, each as likely as the next.

    Rings and particles stand on neither walls nor emitters. A particle may start on a ring.
    """
    if shape.par:
        return _with_par(shape, *shape.par, rng, allowance or Allowance(None, None))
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


def _with_par(
    shape: Shape, least: int, most: int | None, rng: Random, allowance: Allowance
) -> Chamber:
    """Draw until a board has the par. The work is counted, so every machine gives up alike."""
    from boxsolve.nucleus.generate.boards import ANY_PAR, Boards

    kernels, drawn = Boards(shape, rng), 0
    while kernels.effort + _A_BOARD * drawn < _EFFORT_A_PAR:
        allowance.check()
        boards, findings = kernels.sift(ANY_PAR if most is None else most)
        drawn += len(findings)
        for place, (par, _) in enumerate(findings):
            if par >= least:
                return kernels.chamber(boards[place], par)
    raise LimitReached(f"none of {drawn:,} random boards had the par ({shape.summary})")


SHAPES = Shapes((*ChamberOptions.__annotations__, "par"), shape, random_puzzle)
