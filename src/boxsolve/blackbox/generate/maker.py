"""Making boxes that meet requirements."""

from collections.abc import Hashable
from random import Random
from typing import Any

from boxsolve.blackbox.engines.table import ENGINES
from boxsolve.blackbox.generate.disambiguation import Repairer
from boxsolve.blackbox.generate.loose_atoms import Inspector
from boxsolve.blackbox.generate.thinning import fewest_rays, minimal_rays
from boxsolve.blackbox.grade.difficulty import MODEL, rate
from boxsolve.blackbox.judge import solve_or_raise
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.shapes import PRESETS, random_layout, rays_of, with_random_rays
from boxsolve.core.annealing import nearness, toward_grade
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.grading import Grading
from boxsolve.core.limits import Allowance
from boxsolve.core.verdict import Verdict
from boxsolve.workflows.generating import Find, Lot, Requirements

DRY_SPELL = 0.8

_EFFORT_A_DRAW = 0.02
_EFFORT_A_REGRADING = 4.0

# Nominal seconds, beside what the kernel and the solvers count.
_A_CELL_GRADED, _A_CELL_SOLVED = 1e-5, 3e-5


def prepare(requirements: Requirements, searching: bool) -> None:
    """Load and compile."""
    ENGINES.load("auto")
    if "fewest" in requirements.switches:
        ENGINES.load("cpsat")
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


def graded(box: Box, allowance: Allowance) -> Grading:
    """The grade and score of a box whose key is its one solution, without the other measures."""
    grade, score = rate(box, allowance)
    return Grading(puzzle=box, verdict=Verdict.UNIQUE, model=MODEL, grade=grade, score=score)


def draw(requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
    """Judge layouts drawn evenly. Those that pass are an even draw from all that would."""
    maker = _Maker(requirements, rng, allowance, lot)
    while maker.effort < _EFFORT_A_DRAW:
        box = maker.repairer.proved(random_layout(requirements.shape, rng))
        done = box if isinstance(box, str) else maker.finished(box, evenly=True)
        lot.outcomes.append(done if isinstance(done, str) else maker.judged(*done))
    lot.effort = maker.effort


def search(requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
    """Repair a layout until it is the only one with its table, then move toward the grade."""
    maker = _Maker(requirements, rng, allowance, lot)
    lot.outcomes.append(maker.searched())
    lot.effort = maker.effort


Finished = tuple[Box, dict[str, Any], Grading | None]
"""A box with its ports unfired as required, its facts, and its grading if a grade is required."""


class _Maker:
    """The work on one lot."""

    def __init__(
        self, requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot
    ) -> None:
        self.requirements, self.rng, self.allowance, self.lot = requirements, rng, allowance, lot
        self.repairer = Repairer(requirements.shape, rng, allowance)

    @property
    def effort(self) -> float:
        return self.lot.effort + self.repairer.effort

    def finished(self, box: Box, evenly: bool = False) -> Finished | str:
        """A unique full table as it would be published, or the reason why it cannot be."""
        requirements, facts = self.requirements, {}
        if "fewest" in requirements.switches:
            thinned = fewest_rays(box, self.rng, self.allowance, requirements.patience)
            proved = thinned.least == thinned.rays
            box, facts = thinned.box, {"rays_at_least": thinned.least, "proved_fewest": proved}
            self.lot.effort += thinned.effort
        elif "minimal" in requirements.switches:
            box = self.minimal(box)
        elif (count := requirements.shape.rays) is not None:
            needed = [] if evenly else rays_of(self.minimal(box))
            box = with_random_rays(box, count, self.rng, needed)
            self.lot.effort += _A_CELL_SOLVED * box.rows * box.cols
            if len(needed) > count or not self.is_unique(box):
                return "rays"
        if requirements.switches or requirements.shape.rays is not None:
            facts = {"rays": len(rays_of(box)), **facts}
        if not requirements.grades:
            return box, facts, None
        self.lot.effort += _A_CELL_GRADED * box.rows * box.cols
        return box, facts, graded(box, self.allowance)

    def minimal(self, box: Box) -> Box:
        thinned = minimal_rays(box, self.rng, self.allowance)
        self.lot.effort += thinned.effort
        return thinned.box

    def is_unique(self, box: Box) -> bool:
        result = solve_or_raise(box, Settings().within(self.allowance))
        if result.verdict is Verdict.UNKNOWN:
            raise LimitReached(result.unfinished[0].stopped)
        return result.verdict is Verdict.UNIQUE

    def judged(self, box: Box, facts: dict[str, Any], grading: Grading | None) -> Find | str:
        if grading:
            if grading.grade not in self.requirements.grades:
                return "grade"
            facts = {**facts, "grade": grading.grade, "score": grading.score}
        if self.requirements.switches and not self.is_unique(box):
            raise Disagreement(f"with ports unfired, a box is not judged unique: {box}")
        return Find(box, likeness(box), facts)

    def searched(self) -> Find | str:
        box = self.repairer.repaired(random_layout(self.requirements.shape, self.rng))
        finished = box if isinstance(box, str) else self.finished(box)
        if isinstance(finished, str):
            return finished
        if grading := finished[2]:
            until, [wanted] = self.effort + _EFFORT_A_REGRADING, self.requirements.grades
            steps = toward_grade(wanted, finished, grading, self.neighbour, self.rng)
            while grading.grade != wanted and self.effort < until:
                finished, grading = next(steps)
            self.lot.nearest = nearness(grading, wanted)
        return self.judged(*finished)

    def neighbour(self, finished: Finished) -> tuple[Finished, Grading] | None:
        self.allowance.check()
        box = self.repairer.proved(self.repairer.moved(finished[0].atoms or ()))
        after = box if isinstance(box, str) else self.finished(box)
        return None if isinstance(after, str) or after[2] is None else (after, after[2])
