"""The shapes of boxes, and random boxes of one shape."""

from collections.abc import Sequence
from math import sqrt
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from boxsolve.blackbox.ports import STANDARD_RULES, BoxRules, Layout, Port
from boxsolve.blackbox.puzzle import MAX_SIDE, AtomCount, Box
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.limits import Allowance
from boxsolve.core.shapes import BoxOptions, DrawOptions, Shapes, preset_named, read_size, read_span
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number


class Shape(NamedTuple):
    """A box's size, and the range of atom counts that the player is told."""

    rows: int
    cols: int
    least_atoms: int
    most_atoms: int
    rays: int | None = None
    """How many rays are shown. None is all of them."""
    rules: BoxRules = STANDARD_RULES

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
        atoms = f"{count} atom{'' if count == '1' else 's'}"
        shown = "" if self.rays is None else f", {counted(self.rays, 'ray')} shown"
        rule = ", reflection first" if self.rules.reflection_first else ""
        return f"Black Box {self.rows}x{self.cols}, {atoms}{shown}{rule}"

    def box(self, layout: Layout) -> Box:
        """A layout's full table, with the layout as its key."""
        count, rules = self.atom_count, self.rules
        return Box.from_atoms(self.rows, self.cols, layout, atom_count=count, rules=rules)


PRESETS = {
    "small": Shape(5, 5, 3, 3),
    "classic": Shape(8, 8, 4, 4),
    "classic5": Shape(8, 8, 5, 5),
    "large": Shape(12, 12, 10, 10),
}
DEFAULT_PRESET = "classic5"


def shape(options: DrawOptions) -> Shape:
    """The shape asked for. A size alone gets five atoms for every eight cells of its side."""
    rows, cols, least, most, *_ = preset_named(options.get("preset", DEFAULT_PRESET), PRESETS)
    if "size" in options:
        rows, cols = read_size(options["size"], MAX_SIDE)
        if "preset" not in options:
            least = most = round(sqrt(rows * cols) * 5 / 8)
    if "atoms" in options:
        least, top = read_span(options["atoms"], "the atom count")
        if top is None:
            raise InvalidInput("a range of atom counts needs both ends, such as 3-6")
        most = top
    if "density" in options:
        if "atoms" in options:
            raise InvalidInput("atoms and density both give the atom count, so choose one")
        least = most = round(_density(options["density"]) * rows * cols)
    if most > rows * cols:
        raise InvalidInput(f"{most} atoms do not fit in a {rows}x{cols} box")
    rays = options.get("rays")
    if rays is not None:
        rays = whole_number(rays, f"the number of rays for {rows}x{cols}", 0, 2 * (rows + cols))
    rule: Any = options.get("reflection_first", False)
    return Shape(rows, cols, least, most, rays, BoxRules(reflection_first=rule))


def _density(share: object) -> float:
    if isinstance(share, bool) or not isinstance(share, Real) or not 0 <= float(share) <= 1:
        raise InvalidInput(f"density is a share of the cells, from 0 to 1, not {quoted(share)}")
    return float(share)


def random_layout(shape: Shape, rng: Random) -> Layout:
    """The atoms of `random_puzzle`."""
    # The count is drawn first: an even draw among layouts would nearly always take the highest.
    count = rng.randint(shape.least_atoms, shape.most_atoms)
    places = sorted(rng.sample(range(shape.rows * shape.cols), count))
    return tuple([(place // shape.cols + 1, place % shape.cols + 1) for place in places])


def random_puzzle(shape: Shape, rng: Random, allowance: Allowance | None = None) -> Box:
    """A table with its key, unique or not. Layouts of one count are equally likely."""
    box = shape.box(random_layout(shape, rng))
    return box if shape.rays is None else with_random_rays(box, shape.rays, rng)


def with_random_rays(box: Box, count: int, rng: Random, kept: Sequence[Port] = ()) -> Box:
    """The box with `count` of its rays, or all if it has fewer, starting with those `kept`.

    From one state of `rng`, a greater count only adds rays.
    """
    others = [ray for ray in rays_of(box) if ray not in kept]
    rng.shuffle(others)
    return box.with_ports([*kept, *others][:count])


def rays_of(box: Box) -> list[Port]:
    """One port for each ray that is fired."""
    return [port for port, end in box.table.items() if isinstance(end, str) or port < end]


SHAPES = Shapes((*BoxOptions.__annotations__, "rays"), shape, random_puzzle)
