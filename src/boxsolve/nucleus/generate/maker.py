"""Making chambers that meet requirements: by an even draw, or by search."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from boxsolve.core.annealing import anneal, nearness, toward_grade
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.generating import Batch, Candidate, Maker
from boxsolve.core.grading import Rating
from boxsolve.core.limits import Allowance
from boxsolve.core.verdict import Verdict
from boxsolve.nucleus.engines.table import ENGINES
from boxsolve.nucleus.generate.boards import Board, Boards, compile_kernels
from boxsolve.nucleus.generate.kernel import ANY_PAR, NO_PLAN, TOO_MANY_STATES, Goal
from boxsolve.nucleus.generate.requirements import ChamberRequirements
from boxsolve.nucleus.judge import solve
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber
from boxsolve.nucleus.shapes import PRESETS

_DRAWING_EFFORT = 2.0
_HEAT = 0.06
_EFFORT_A_CLIMB = 2.0
_EFFORT_A_REPAIR = 1.5
_SPREAD_OF_PARS = 12
_HEAT_IN_IDLE_THINGS = 0.25

# Nominal seconds in Python, beside what the kernels count.
_A_BOARD, _A_STEP, _A_PROOF = 1e-6, 3e-5, 5e-4
_A_GRADING, _A_PLACING_GRADED, _MOST_PLACINGS = 1e-3, 1e-7, 10**7


def chamber_maker(requirements: ChamberRequirements) -> Maker:
    """Load and compile what the requirements need."""
    load_kernels(searching=False)
    Boards(requirements.shape, Random(0))  # workers inherit a variant's table
    if requirements.grades:
        rater()
    return Maker(draw, search, _DRAWING_EFFORT, partial(load_kernels, searching=True))


def load_kernels(searching: bool) -> None:
    """Load and compile, so that no clock counts that and workers inherit it."""
    ENGINES.load("search")
    compile_kernels(PRESETS["small"], searching)


def rater() -> Callable[[Chamber, Allowance], Rating]:
    """The grader, which is loaded only where grades are wanted."""
    from boxsolve.nucleus.grade.difficulty import rate

    return rate


def draw(
    requirements: ChamberRequirements, rng: Random, allowance: Allowance, batch: Batch
) -> None:
    """Judge boards drawn evenly. Those that pass are an even draw from all that would."""
    work = _Work(requirements, rng, allowance, batch)
    # Grading is dear, and what a batch holds past the end of the pack is wasted.
    boards, findings = work.boards.sift(work.most, 32 if requirements.grades else 256)
    for place, (par, one_plan) in enumerate(findings):
        batch.outcomes.append(work.fault(par, bool(one_plan)) or work.judged(boards[place], par))
    batch.effort = work.effort + _A_BOARD * len(findings)


def search(
    requirements: ChamberRequirements, rng: Random, allowance: Allowance, batch: Batch
) -> None:
    """Climb to the par, then put every wall and emitter to work, then move toward the grade."""
    work = _Work(requirements, rng, allowance, batch)
    batch.outcomes.append(work.searched())
    batch.effort = work.effort


def proved(chamber: Chamber, allowance: Allowance, one_plan: bool = False) -> dict[str, Any]:
    """The facts of a kernel's chamber, once an engine has found the same and it is replayed."""
    result = solve(chamber, Settings(count_plans=one_plan).within(allowance), "search")
    if result.verdict is Verdict.UNKNOWN:
        raise LimitReached(result.unfinished[0].stopped)
    if result.verdict is not Verdict.FAIR or (one_plan and result.shortest_plans != 1):
        found = "; ".join(result.notes) or f"it has {result.shortest_plans} shortest plans"
        raise Disagreement(f"search rejects a generated chamber: {found}: {chamber}")
    return {"par": result.par, "plan": result.plan, "budget": result.budget}


class _Work:
    """The work on one batch."""

    def __init__(
        self, requirements: ChamberRequirements, rng: Random, allowance: Allowance, batch: Batch
    ) -> None:
        self.requirements, self.rng, self.allowance = requirements, rng, allowance
        self.batch, self.boards = batch, Boards(requirements.shape, rng, requirements.plan)
        least, most = requirements.shape.par or (0, None)
        self.least, self.most = max(least, LEAST_FAIR_PAR), most or ANY_PAR
        self.unique_plan, self.no_idle = requirements.unique_plan, requirements.no_idle

    @property
    def effort(self) -> float:
        return self.batch.effort + self.boards.effort

    def fault(self, par: int, one_plan: bool) -> str | None:
        """Why a board of this par and number of plans is rejected, if it is."""
        if par == NO_PLAN:
            return "impossible"
        if par == TOO_MANY_STATES:
            return "undecided"
        if self.requirements.plan and par != self.least:
            return "plan"
        if 0 <= par < LEAST_FAIR_PAR:
            return "trivial"
        if par < self.least:
            return "par"
        return "plans" if self.unique_plan and not one_plan else None

    def judged(self, board: Board, par: int, rating: Rating | None = None) -> Candidate | str:
        """A board without a `fault` as a candidate, or else why not."""
        if self.no_idle and self.idle_count(board, par, enough=1):
            return "idle"
        chamber, graded = self.boards.chamber(board, par), {}
        if self.requirements.grades:
            rating = rating or self.graded(chamber)
            if rating.grade not in self.requirements.grades:
                return "grade"
            graded = rating._asdict()
        self.batch.effort += _A_PROOF
        facts = proved(chamber, self.allowance, self.unique_plan)
        if self.requirements.plan not in ("", facts["plan"]):
            raise Disagreement(f"search finds the plan {facts['plan']} for a generated {chamber}")
        return Candidate(chamber, self.requirements.likeness(chamber), facts | graded)

    def idle_count(self, board: Board, par: int, enough: float) -> int:
        """How many walls and emitters could each go without changing par, as far as `enough`."""
        idle = 0
        for place in range(self.requirements.shape.walls + self.requirements.shape.emitters):
            self.allowance.check()
            idle += self.boards.is_idle(board, par, place)
            if idle >= enough:
                break
        return idle

    def graded(self, chamber: Chamber) -> Rating:
        placings = min((chamber.rows * chamber.cols) ** len(chamber.particles), _MOST_PLACINGS)
        self.batch.effort += _A_GRADING + _A_PLACING_GRADED * placings
        return rater()(chamber, self.allowance)

    def searched(self) -> Candidate | str:
        requirements, boards = self.requirements, self.boards
        # A longer par is worth a longer climb. One toward a plan sticks early, and starts again.
        length = self.least / 18 if requirements.plan else max(1, self.least / 30)
        effort = min(_EFFORT_A_CLIMB * length**2, requirements.effort_limit)
        board, highest = boards.deal(), min(self.most, self.least + _SPREAD_OF_PARS)
        goal = Goal(self.least, self.rng.randint(self.least, highest), self.unique_plan)
        climb = boards.climb(board, self.allowance, _HEAT, goal, effort=effort)
        self.batch.effort += _A_STEP
        board, par = climb.best, climb.par
        if par < self.least:
            if not requirements.plan:
                self.batch.nearest = self.least - par, f"the longest par reached was {par}"
            self.allowance.check()  # a climb that the clock cut short is no rejection
            return "plan" if requirements.plan else "par"
        if self.no_idle:
            board, par = self.without_idlers(board, par)
        if not requirements.grades or (self.no_idle and self.idle_count(board, par, enough=1)):
            return self.judged(board, par)
        return self.regraded(board, par, requirements.grades[0])

    def neighbour(self, board: Board, par: int) -> tuple[Board, int] | None:
        """A board that differs a little and has no `fault`, if the one tried is such."""
        self.allowance.check()
        self.batch.effort += _A_STEP
        board = self.boards.nudged(board)
        if self.rng.getrandbits(1):
            deepest = min(max(par + self.rng.randint(-2, 3), self.least), self.most)
            board = self.boards.with_farthest_rings(board, deepest, self.unique_plan)
        par, one_plan = self.boards.par(board, self.most)
        return None if self.fault(par, one_plan) else (board, par)

    def without_idlers(self, board: Board, par: int) -> tuple[Board, int]:
        def step(pair: tuple[Board, int], least: float) -> tuple[tuple[Board, int], float] | None:
            after = self.neighbour(*pair)
            return after and (after, -self.idle_count(*after, enough=int(-least) + 1))

        until, pair = self.effort + _EFFORT_A_REPAIR, (board, par)
        value = -float(self.idle_count(board, par, enough=float("inf")))
        steps = anneal(pair, value, step, _HEAT_IN_IDLE_THINGS, self.rng)
        while value < 0 and self.effort < until:
            pair, value = next(steps)
        return pair

    def regraded(self, board: Board, par: int, wanted: str) -> Candidate | str:
        def step(pair: tuple[Board, int]) -> tuple[tuple[Board, int], Rating] | None:
            after = self.neighbour(*pair)
            if after is None or (self.no_idle and self.idle_count(*after, enough=1)):
                return None
            return after, self.graded(self.boards.chamber(*after))

        until, rating = self.effort + _EFFORT_A_REPAIR, self.graded(self.boards.chamber(board, par))
        pair, rating = toward_grade(
            wanted,
            ((board, par), rating),
            step,
            rating.score / 50,
            self.rng,
            lambda: self.effort < until,
        )
        self.batch.nearest = nearness(rating, wanted)
        return self.judged(*pair, rating)
