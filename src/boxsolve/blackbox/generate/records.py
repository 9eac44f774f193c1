"""Searching for the box of greatest score."""

from random import Random

from boxsolve.blackbox.generate import maker
from boxsolve.blackbox.generate.disambiguation import Repairer
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.shapes import Shape, random_layout
from boxsolve.core.annealing import anneal
from boxsolve.core.grading import Grading
from boxsolve.core.limits import Allowance
from boxsolve.workflows.generating import Find, Requirements
from boxsolve.workflows.record_search import Leg, Route, take_steps

_CELLS_A_LEG = 2500
_FEWEST_STEPS = 4

Graded = tuple[Layout, Grading]


def prepare(shape: Shape, measure: str) -> None:
    """Load and compile."""
    maker.prepare(Requirements(game="blackbox", shape=shape), searching=True)


def leg_steps(shape: Shape, measure: str) -> int:
    """Fewer, the larger the box that a step has to grade."""
    return max(_CELLS_A_LEG // (shape.rows * shape.cols), _FEWEST_STEPS)


def walk(route: Route, rng: Random, allowance: Allowance) -> Leg:
    """One leg of a climb. A step moves one atom, and counts only if the box is still unique."""
    repairer = Repairer(route.shape, rng, allowance)

    def graded(layout: Layout) -> tuple[Graded, float]:
        grading = maker.graded(repairer.box(layout), allowance)
        return (layout, grading), grading.score or 0.0

    def step(pair: Graded, least: float) -> tuple[Graded, float] | None:
        layout = repairer.moved(pair[0])
        return None if isinstance(repairer.proved(layout), str) else graded(layout)

    layout = route.start
    if layout is None:
        box = repairer.repaired(random_layout(route.shape, rng))
        if isinstance(box, str):
            return Leg(route.steps)
        layout = box.atoms
    first = graded(layout)
    walk = anneal(*first, step, first[1] * route.heat / 2, rng)
    taken, (last, _), (best, grading) = take_steps(first, walk, route.steps, allowance)
    box = repairer.box(best)
    facts = {"grade": grading.grade, "score": grading.score}
    return Leg(taken, last, best, Find(box, maker.likeness(box), facts))
