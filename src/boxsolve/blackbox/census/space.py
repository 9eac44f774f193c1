"""The census of Black Box: how the layouts of one shape fall into classes with one table each."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from math import ceil, comb

from boxsolve.blackbox.puzzle import AtomCount, Box
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import MIRRORS, SYMMETRIES, Symmetry
from boxsolve.core.census import Census, Workload, figures, histogram, share
from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import GIGABYTE
from boxsolve.core.terminal import counted, paint

MOST = 2**40

KEY_BYTES = 8
STORE_SHARE = 0.875
"""The part of the memory allowance that holds keys. The rest is the jobs' working space."""

_LEAST_MEMORY = 2**16
_SIZES_SHOWN = 20


@dataclass(frozen=True, kw_only=True)
class BoxCensus(Census):
    """All layouts of one shape. A class is the layouts that give one table.

    `examples` has a box for each of the largest classes, named for the size of its class.
    """

    atom_count: AtomCount
    class_counts: Mapping[int, int]
    """The number of classes of each size that occurs, smallest first."""
    examples: tuple[Box, ...]

    @property
    def layouts(self) -> int:
        """The ways to place the atoms."""
        return sum(size * count for size, count in self.class_counts.items())

    @property
    def tables(self) -> int:
        """The different tables that they give."""
        return sum(self.class_counts.values())

    @property
    def unique(self) -> int:
        """The layouts that share their table with no other, and so are fit to publish."""
        return self.class_counts.get(1, 0)

    @property
    def largest_class(self) -> int:
        """The most layouts that give one table."""
        return max(self.class_counts)

    def to_json(self) -> dict[str, object]:
        """The counts as `--json` prints them."""
        count = self.atom_count
        return {
            "game": Box.game,
            "rows": self.rows,
            "cols": self.cols,
            "atom_count": count if isinstance(count, int) else list(count),
            "layouts": self.layouts,
            "tables": self.tables,
            "unique": self.unique,
            "largest_class": self.largest_class,
            "class_counts": {str(size): count for size, count in self.class_counts.items()},
        }

    def described(self) -> str:
        """The counts, laid out for a terminal."""
        count = self.atom_count
        least, most = (count, count) if isinstance(count, int) else count
        title = paint(Shape(self.rows, self.cols, least, most).summary, "bold")
        lines = [
            ("layouts", self.layouts, ""),
            ("tables", self.tables, ""),
            ("unique", self.unique, f"{share(self.unique, self.layouts)} of layouts"),
            ("largest class", self.largest_class, ""),
        ]
        sizes = list(self.class_counts.items())
        shown = histogram("class size", "classes", dict(sizes[:_SIZES_SHOWN]))
        if len(sizes) > _SIZES_SHOWN:
            shown += (
                f"\nand {counted(len(sizes) - _SIZES_SHOWN, 'larger size')}, which --json lists"
            )
        return f"{title}\n{figures(lines)}\n\n{shown}"


def symmetries(shape: Shape) -> tuple[Symmetry, ...]:
    """The ways to turn a box that keep its shape."""
    return SYMMETRIES if shape.rows == shape.cols else MIRRORS


def layout_counts(shape: Shape) -> dict[int, int]:
    """The number of layouts for each atom count."""
    cells = shape.rows * shape.cols
    return {atoms: comb(cells, atoms) for atoms in range(shape.least_atoms, shape.most_atoms + 1)}


def population(shape: Shape) -> int:
    """The number of layouts."""
    return sum(layout_counts(shape).values())


def key_count(shape: Shape) -> int:
    """About how many layouts differ from each other however they are turned."""
    turns = 2 if min(shape.rows, shape.cols) == 1 else len(symmetries(shape))
    return -(-population(shape) // turns)


def part_count(shape: Shape, memory: float) -> int:
    """The passes over all layouts that it takes to keep within `memory` bytes."""
    if memory < _LEAST_MEMORY:
        least = f"a census needs at least {_LEAST_MEMORY / GIGABYTE:.4f} GB"
        raise LimitReached(f"the memory limit of {memory / GIGABYTE:g} GB is too low: {least}")
    unevenness = 1.05
    return max(1, ceil(key_count(shape) * KEY_BYTES * unevenness / (memory * STORE_SHARE)))


def keys_at_once(shape: Shape, memory: float) -> int:
    """The keys that all jobs may have in hand. Each takes a table and some rows of findings."""
    ports = 2 * (shape.rows + shape.cols)
    return int(min(memory, 2**60) * (1 - STORE_SHARE)) // (ports + 16 * KEY_BYTES)


def layout_nanoseconds(shape: Shape) -> int:
    """Roughly the nanoseconds to set up one layout and trace all of its rays."""
    return 30 * (shape.rows + shape.cols + shape.most_atoms)


def workload(shape: Shape, memory: float) -> Workload:
    """How much there is to count, within `memory` bytes."""
    return Workload("layouts", population(shape), MOST, partial(_nanoseconds, shape, memory))


def _nanoseconds(shape: Shape, memory: float) -> int:
    """Roughly how many nanoseconds one core would need."""
    parts, keys = part_count(shape, memory), key_count(shape)
    # Crowding leaves the last atom fewer places to share one tracing, and makes more twins.
    crowding = shape.most_atoms / (shape.rows * shape.cols)
    keying = 100 + layout_nanoseconds(shape) * min(1, 2 * crowding)
    comparing = 30 + layout_nanoseconds(shape) * min(1, 3 * crowding)
    calls = population(shape) / keys_at_once(shape, memory)
    return round((keys * keying + calls * 100_000) * parts + keys * comparing)
