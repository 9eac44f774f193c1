"""Searching for the box of greatest score."""

from functools import partial
from random import Random

from boxsolve.blackbox.generate.disambiguation import Repairer
from boxsolve.blackbox.generate.maker import load_kernels
from boxsolve.blackbox.generate.requirements import BoxRequirements
from boxsolve.blackbox.grade.difficulty import rate
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.shapes import Shape, random_layout
from boxsolve.core.annealing import anneal, take_steps
from boxsolve.core.generating import Candidate, Leg, Walk
from boxsolve.core.grading import Rating
from boxsolve.core.limits import Allowance

_CELLS_A_LEG = 2500
_FEWEST_STEPS = 4
_USUAL_POINTS = 40
"""About what a box scores within its grade. Heat is a share of this, so that no grade is lost."""

Rated = tuple[Layout, Rating]


def box_walk(shape: Shape) -> tuple[Walk, int]:
    """The walk, loaded and compiled, and about as many steps as take half a second."""
    load_kernels()
    return partial(_walk, shape), max(_CELLS_A_LEG // (shape.rows * shape.cols), _FEWEST_STEPS)


def _walk(
    shape: Shape, start: Layout | None, heat: float, steps: int, rng: Random, allowance: Allowance
) -> Leg:
    """A step moves one atom, and counts only if the box is still unique."""
    repairer = Repairer(shape, rng, allowance)

    def rated(layout: Layout) -> tuple[Rated, float]:
        rating = rate(shape.box(layout), allowance)
        return (layout, rating), rating.score

    def step(pair: Rated, least: float) -> tuple[Rated, float] | None:
        layout = repairer.moved(pair[0])
        return None if isinstance(repairer.proved(layout), str) else rated(layout)

    if start is None:
        box = repairer.repaired(random_layout(shape, rng))
        if isinstance(box, str):
            return Leg(steps)
        start = box.atoms or ()
    first = rated(start)
    walk = anneal(*first, step, _USUAL_POINTS * heat, rng)
    taken, (last, _), (best, rating) = take_steps(first, walk, steps, allowance)
    box = shape.box(best)
    return Leg(taken, last, best, Candidate(box, BoxRequirements.likeness(box), rating._asdict()))
