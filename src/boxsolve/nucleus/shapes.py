"""The shapes of chambers."""

from typing import Any, NamedTuple

from boxsolve.core.errors import InvalidInput
from boxsolve.core.shapes import (
    DrawOptions,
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
    Rules,
    unusual,
)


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
