"""The census of Nucleus: the par of every board of one shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from math import comb, perm

from boxsolve.core.census import Census, Workload, figures, histogram, share
from boxsolve.core.terminal import paint
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, RULE_OPTIONS, Chamber, Rules
from boxsolve.nucleus.shapes import Shape

MOST = 10**24

RING_SETS_A_BLOCK = 256
"""The sets of rings that the kernel searches at once, with a bit for each."""

SHAPE_FIELDS = ("rows", "cols", "particles", "emitters", "walls", "rules")


@dataclass(frozen=True, kw_only=True)
class ChamberCensus(Census):
    """The pars of all boards of one shape. `examples` are the boards of greatest par."""

    particles: int
    emitters: int
    walls: int
    rules: Rules
    boards: int
    par_counts: Mapping[int, int]
    """The number of boards with each par that occurs, least first."""
    examples: tuple[Chamber, ...]

    @property
    def solvable(self) -> int:
        """The boards that some plan wins, with those that are won at the start."""
        return sum(self.par_counts.values())

    @property
    def fair(self) -> int:
        """The boards with a par of at least 3."""
        return sum(count for par, count in self.par_counts.items() if par >= LEAST_FAIR_PAR)

    @property
    def max_par(self) -> int:
        """The greatest par of any board."""
        return max(self.par_counts)

    def to_json(self) -> dict[str, object]:
        """The counts as `--json` prints them."""
        return {
            "game": Chamber.game,
            "rows": self.rows,
            "cols": self.cols,
            "particles": self.particles,
            "emitters": self.emitters,
            "walls": self.walls,
            "rules": {option: getattr(self.rules, option) for option in RULE_OPTIONS},
            "boards": self.boards,
            "solvable": self.solvable,
            "fair": self.fair,
            "max_par": self.max_par,
            "par_counts": {str(par): count for par, count in self.par_counts.items()},
        }

    def described(self) -> str:
        """The counts, laid out for a terminal."""
        shape = Shape(*(getattr(self, name) for name in SHAPE_FIELDS))
        lines = [
            ("boards", self.boards, ""),
            ("solvable", self.solvable, share(self.solvable, self.boards)),
            ("fair", self.fair, share(self.fair, self.boards)),
            ("greatest par", self.max_par, ""),
        ]
        pars = histogram("par", "boards", self.par_counts)
        return f"{paint(shape.summary, 'bold')}\n{figures(lines)}\n\n{pars}"


def free_cells(shape: Shape) -> int:
    """The cells for rings and starting particles: those with no wall and no emitter."""
    return shape.rows * shape.cols - shape.walls - shape.emitters


def floor_cells(shape: Shape) -> int:
    """The cells that a particle may enter."""
    return free_cells(shape) + (0 if shape.rules.emitters_block else shape.emitters)


def state_count(shape: Shape) -> int:
    """The ways to stand the particles on the floor, in order."""
    return perm(floor_cells(shape), shape.particles)


def block_count(shape: Shape) -> int:
    """The blocks that it takes to hold every set of rings."""
    return -(-comb(free_cells(shape), shape.particles) // RING_SETS_A_BLOCK)


def block_nanoseconds(shape: Shape) -> int:
    """Roughly the nanoseconds to search one block, for given walls, emitters and charges."""
    sweeps = shape.rows + shape.cols + 2 * shape.emitters
    return 1000 + state_count(shape) * sweeps * (shape.emitters + 3) // 2


def room_count(shape: Shape) -> int:
    """The ways to place the walls and the emitters."""
    cells = shape.rows * shape.cols
    return comb(cells, shape.walls) * comb(cells - shape.walls, shape.emitters)


def boards_a_room(shape: Shape) -> int:
    """The ways to add rings and particles to given walls and emitters."""
    free, particles = free_cells(shape), shape.particles
    return comb(free, particles) * perm(free, particles) << particles


def population(shape: Shape) -> int:
    """The number of boards."""
    return room_count(shape) * boards_a_room(shape)


def workload(shape: Shape) -> Workload:
    """How much there is to count."""
    return Workload("boards", population(shape), MOST, partial(_nanoseconds, shape))


def _nanoseconds(shape: Shape) -> int:
    """Roughly how many nanoseconds one core would need."""
    floors = comb(shape.rows * shape.cols, floor_cells(shape))
    searches = room_count(shape) * block_count(shape) * block_nanoseconds(shape)
    return ((searches + floors * 100_000) << shape.particles) // len(Chamber.symmetries)
