"""Making boxes to order."""

from collections.abc import Hashable
from random import Random
from typing import Any

from boxsolve.blackbox.generate.disambiguation import Repairer
from boxsolve.blackbox.generate.loose_atoms import Inspector
from boxsolve.blackbox.generate.thinning import fewest_rays, minimal_rays
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.shapes import PRESETS, random_layout
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.grading import Grading
from boxsolve.core.limits import Allowance
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named
from boxsolve.workflows.annealing import nearness, toward_grade
from boxsolve.workflows.engines import load_engine
from boxsolve.workflows.generating import Find, Lot, Requirements
from boxsolve.workflows.judging import solve_with

DRY_SPELL = 0.8

_EFFORT_A_DRAW = 0.02
_EFFORT_A_REGRADING = 4.0

# Nominal seconds, beside what the kernel and the solvers count.
_A_CELL_GRADED = 2e-4


def prepare(order: Requirements, searching: bool) -> None:
    """Load and compile."""
    load_engine("blackbox", "auto")
    if order.fewest:
        load_engine("blackbox", "cpsat")
    Inspector(PRESETS["small"]).inspect((), enough=1)


def likeness(box: Box) -> Hashable:
    """Boxes that hide the same atoms are alike, however turned and whichever ports are fired."""
    if box.atoms is None:
        return box.twin_id
    rows, cols = box.rows, box.cols
    turns = []
    for symmetry in box.symmetries:
        atoms = sorted([symmetry.cell(at, rows, cols) for at in box.atoms])
        turns.append((*symmetry.shape(rows, cols), *atoms))
    return min(turns)


def draw(order: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
    """Judge layouts drawn evenly. Those that pass are an even draw from all that would."""
    maker = _Maker(order, rng, allowance, lot)
    while maker.effort < _EFFORT_A_DRAW:
        box = maker.repairer.proved(random_layout(order.shape, rng))
        lot.outcomes.append(box if isinstance(box, str) else maker.judged(*maker.finished(box)))
    lot.effort = maker.effort


def search(order: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
    """Repair a layout until it is the only one with its table, then move toward the grade."""
    maker = _Maker(order, rng, allowance, lot)
    lot.outcomes.append(maker.searched())
    lot.effort = maker.effort


Finished = tuple[Box, dict[str, Any], Grading | None]
"""A box with its ports unfired as ordered, its facts, and its grading if a grade is ordered."""


class _Maker:
    """The work on one lot."""

    def __init__(self, order: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
        self.order, self.rng, self.allowance, self.lot = order, rng, allowance, lot
        self.repairer = Repairer(order.shape, rng, allowance)

    @property
    def effort(self) -> float:
        return self.lot.effort + self.repairer.effort

    def finished(self, box: Box) -> Finished:
        order, facts = self.order, {}
        if order.minimal or order.fewest:
            if order.fewest:
                thinned = fewest_rays(box, self.rng, self.allowance, order.patience)
                proved = thinned.least == thinned.rays
                facts = {"rays_at_least": thinned.least, "proved_fewest": proved}
            else:
                thinned = minimal_rays(box, self.rng, self.allowance)
            self.lot.effort += thinned.effort
            box, facts = thinned.box, {"rays": thinned.rays, **facts}
        if not order.grade:
            return box, facts, None
        self.lot.effort += _A_CELL_GRADED * box.rows * box.cols
        return (
            box,
            facts,
            game_named("blackbox").grader.grade(box, Settings().within(self.allowance)),
        )

    def judged(self, box: Box, facts: dict[str, Any], grading: Grading | None) -> Find | str:
        if grading:
            if grading.grade != self.order.grade:
                return "grade"
            facts = {**facts, "grade": grading.grade, "score": grading.score}
        if "rays" in facts:
            result = solve_with(box, "auto", Settings().within(self.allowance))
            if result.verdict is Verdict.UNKNOWN:
                raise LimitReached(result.unfinished[0].stopped)
            if result.verdict is not Verdict.UNIQUE:
                raise Disagreement(f"with ports unfired, a box is judged {result.verdict}: {box}")
        return Find(box, likeness(box), facts)

    def searched(self) -> Find | str:
        box = self.repairer.repaired(random_layout(self.order.shape, self.rng))
        if isinstance(box, str):
            return box
        finished = self.finished(box)
        if self.order.grade and finished[2]:
            until, grading = self.effort + _EFFORT_A_REGRADING, finished[2]
            steps = toward_grade(self.order.grade, finished, grading, self.neighbour, self.rng)
            while grading.grade != self.order.grade and self.effort < until:
                finished, grading = next(steps)
            self.lot.nearest = nearness(grading, self.order.grade)
        return self.judged(*finished)

    def neighbour(self, finished: Finished) -> tuple[Finished, Grading] | None:
        self.allowance.check()
        box = self.repairer.proved(self.repairer.moved(finished[0].atoms or ()))
        if isinstance(box, str):
            return None
        after = self.finished(box)
        return None if after[2] is None else (after, after[2])
