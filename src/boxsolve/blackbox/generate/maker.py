"""Making boxes that meet requirements: by an even draw, by search, or by design."""

from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from boxsolve.blackbox.engines.table import ENGINES
from boxsolve.blackbox.generate.disambiguation import Repairer
from boxsolve.blackbox.generate.loose_atoms import Inspector
from boxsolve.blackbox.generate.requirements import BoxRequirements
from boxsolve.blackbox.generate.thinning import fewest_rays, minimal_rays
from boxsolve.blackbox.grade.difficulty import rate
from boxsolve.blackbox.judge import solve_or_raise
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.shapes import PRESETS, random_layout, rays_of, with_random_rays
from boxsolve.core.annealing import nearness, toward_grade
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.generating import Batch, Candidate, Maker
from boxsolve.core.grading import Rating
from boxsolve.core.limits import Allowance
from boxsolve.core.verdict import Verdict

if TYPE_CHECKING:
    from boxsolve.blackbox.generate.design import Designer

_DRAWING_EFFORT = 0.8
_EFFORT_A_DRAW = 0.02
_EFFORT_A_REGRADING = 4.0
_HEAT = 2.0

# Nominal seconds, beside what the kernel and the solvers count.
_A_CELL_GRADED, _A_CELL_SOLVED = 1e-5, 3e-5


def box_maker(requirements: BoxRequirements) -> Maker:
    """Load and compile what the requirements need."""
    load_kernels()
    if requirements.fewest:
        ENGINES.load("cpsat")
    if requirements.design:
        from boxsolve.blackbox.generate.design import Designer

        designer = Designer(requirements.shape, requirements.design)
        return Maker(partial(design, designer), search, _DRAWING_EFFORT, designs=True)
    return Maker(draw, search, _DRAWING_EFFORT)


def load_kernels() -> None:
    """Load and compile, so that no clock counts that and workers inherit it."""
    ENGINES.load("auto")
    Inspector(PRESETS["small"]).inspect((), enough=1)


def draw(requirements: BoxRequirements, rng: Random, allowance: Allowance, batch: Batch) -> None:
    """Judge layouts drawn evenly. Those that pass are an even draw from all that would."""
    work = _Work(requirements, rng, allowance, batch)
    while work.effort < _EFFORT_A_DRAW:
        box = work.repairer.proved(random_layout(requirements.shape, rng))
        batch.outcomes.append(work.judged(work.finished(box, evenly=True)))
    batch.effort = work.effort


def search(requirements: BoxRequirements, rng: Random, allowance: Allowance, batch: Batch) -> None:
    """Repair a layout until it is the only one with its table, then move toward the grade."""
    work = _Work(requirements, rng, allowance, batch)
    finished = work.finished(work.repairer.repaired(random_layout(requirements.shape, rng)))
    if not isinstance(finished, str) and (rating := finished.rating):
        until, [wanted] = work.effort + _EFFORT_A_REGRADING, requirements.grades
        finished, rating = toward_grade(
            wanted, (finished, rating), work.neighbour, _HEAT, rng, lambda: work.effort < until
        )
        batch.nearest = nearness(rating, wanted)
    batch.outcomes.append(work.judged(finished))
    batch.effort = work.effort


def design(
    designer: "Designer",
    requirements: BoxRequirements,
    rng: Random,
    allowance: Allowance,
    batch: Batch,
) -> None:
    """Judge the next layout that CP-SAT proposes."""
    work, before = _Work(requirements, rng, allowance, batch), designer.effort
    layout = designer.propose(rng, allowance, requirements.effort_limit)
    if layout is not None:
        box = work.repairer.proved(layout)
        batch.outcomes.append(outcome := work.judged(work.finished(box)))
        # Other rays of the same layout might have been few enough, or given another grade.
        by_chance = isinstance(box, Box) and work.unfires and requirements.grades
        designer.in_doubt |= bool(by_chance) or outcome in ("undecided", "rays")
    elif designer.finished and designer.in_doubt:
        batch.stopped = "every layout of this design was tried, though some not to the end"
    else:
        batch.no_more = designer.finished
    batch.effort = work.effort + designer.effort - before


class _Finished(NamedTuple):
    """A box with its ports unfired as required, and its rating if a grade is required."""

    box: Box
    facts: dict[str, Any]
    rating: Rating | None


class _Work:
    """The work on one batch. Where a step rejects a box, the reason stands in its place."""

    def __init__(
        self, requirements: BoxRequirements, rng: Random, allowance: Allowance, batch: Batch
    ) -> None:
        self.requirements, self.rng, self.allowance = requirements, rng, allowance
        self.batch, self.repairer = batch, Repairer(requirements.shape, rng, allowance)
        self.thins = requirements.minimal or requirements.fewest
        self.unfires = self.thins or requirements.shape.rays is not None

    @property
    def effort(self) -> float:
        return self.batch.effort + self.repairer.effort

    def finished(self, box: Box | str, evenly: bool = False) -> _Finished | str:
        """A unique full table as it would be published."""
        if isinstance(box, str):
            return box
        requirements, facts = self.requirements, {}
        if requirements.fewest:
            thinned = fewest_rays(box, self.rng, self.allowance, requirements.effort_limit)
            proved = thinned.least == thinned.rays
            box, facts = thinned.box, {"rays_at_least": thinned.least, "proved_fewest": proved}
            self.batch.effort += thinned.effort
        elif requirements.minimal:
            box = self.minimal(box)
        elif (count := requirements.shape.rays) is not None:
            needed = [] if evenly else rays_of(self.minimal(box))
            box = with_random_rays(box, count, self.rng, needed)
            self.batch.effort += _A_CELL_SOLVED * box.rows * box.cols
            if len(needed) > count or not self.is_unique(box):
                return "rays"
        if self.unfires:
            facts = {"rays": len(rays_of(box)), **facts}
        if not requirements.grades:
            return _Finished(box, facts, None)
        self.batch.effort += _A_CELL_GRADED * box.rows * box.cols
        return _Finished(box, facts, rate(box, self.allowance))

    def judged(self, finished: _Finished | str) -> Candidate | str:
        if isinstance(finished, str):
            return finished
        box, facts, rating = finished
        if rating:
            if rating.grade not in self.requirements.grades:
                return "grade"
            facts = facts | rating._asdict()
        if self.thins and not self.is_unique(box):
            raise Disagreement(f"with ports unfired, a box is not judged unique: {box}")
        return Candidate(box, self.requirements.likeness(box), facts)

    def neighbour(self, finished: _Finished) -> tuple[_Finished, Rating] | None:
        self.allowance.check()
        after = self.finished(self.repairer.proved(self.repairer.moved(finished.box.atoms or ())))
        return None if isinstance(after, str) or after.rating is None else (after, after.rating)

    def minimal(self, box: Box) -> Box:
        thinned = minimal_rays(box, self.rng, self.allowance)
        self.batch.effort += thinned.effort
        return thinned.box

    def is_unique(self, box: Box) -> bool:
        result = solve_or_raise(box, Settings().within(self.allowance))
        if result.verdict is Verdict.UNKNOWN:
            raise LimitReached(result.unfinished[0].stopped)
        return result.verdict is Verdict.UNIQUE
