"""Puzzles that many tests share."""

import random

from boxsolve import Box, Chamber, Particle, Rules
from boxsolve.core.cells import all_cells
from boxsolve.nucleus.shapes import PRESETS

ALL_RULES = [
    Rules(emitters_block=block, vacated_cells_free=free)
    for block in (False, True)
    for free in (True, False)
]

BOX = Box.from_atoms(5, 5, [(1, 1), (2, 4), (4, 2)])
"""Unique."""

SHIELDED = Box.from_atoms(8, 8, [(3, 3), (3, 6), (4, 4), (6, 3), (6, 6)])
"""Four solutions: no ray reaches the four middle cells."""

CHAMBER = Chamber(
    rows=5,
    cols=5,
    walls=[(1, 3), (4, 4)],
    emitters=[(3, 3), (5, 1), (3, 1), (2, 5)],
    rings=[(2, 1), (4, 1)],
    particles=[Particle((4, 2), "-"), Particle((3, 4), "+")],
)
"""Par 5, by DDDCB alone."""


def random_box(rng: random.Random, rows, cols, atoms):
    return Box.from_atoms(rows, cols, rng.sample(all_cells(rows, cols), atoms))


def random_chamber(rng: random.Random, shape=PRESETS["small"], rules=ALL_RULES[0]):
    """Any board of the shape, fair or not. Particles may start on rings."""
    cells = all_cells(shape.rows, shape.cols)
    rng.shuffle(cells)
    fixed = shape.walls + shape.emitters
    return Chamber(
        rows=shape.rows,
        cols=shape.cols,
        walls=cells[: shape.walls],
        emitters=cells[shape.walls : fixed],
        rings=rng.sample(cells[fixed:], shape.particles),
        particles=[
            Particle(at, rng.choice("-+")) for at in rng.sample(cells[fixed:], shape.particles)
        ],
        rules=rules,
    )


def crowded_box():
    """Far beyond every engine."""
    return random_box(random.Random(1), 50, 50, 130).without_key()


def vast_chamber():
    """Far beyond every engine: eight particles, with their rings across the largest grid."""
    rng = random.Random(1)
    return Chamber(
        rows=32,
        cols=32,
        emitters=[*rng.sample(all_cells(32, 32), 8), (1, 1), (1, 32), (32, 1), (32, 32)],
        rings=[(28 - 2 * n, 20 + n) for n in range(8)],
        particles=[Particle((3 + 2 * n, 4 + n), "-+"[n % 2]) for n in range(8)],
    )
