"""Making chambers that meet requirements."""

from collections.abc import Hashable
from random import Random
from typing import Any

from boxsolve.core.annealing import anneal, nearness, toward_grade
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.grading import Grading
from boxsolve.core.limits import Allowance
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named
from boxsolve.nucleus.engines.table import ENGINES
from boxsolve.nucleus.generate.boards import ANY_PAR, Board, Workshop, compile_kernels
from boxsolve.nucleus.generate.kernel import NO_PLAN, TOO_MANY_STATES
from boxsolve.nucleus.judge import solve
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber
from boxsolve.nucleus.shapes import PRESETS
from boxsolve.workflows.generating import Find, Lot, Requirements

DRY_SPELL = 2.0

_HEAT = 0.06
_EFFORT_A_CLIMB = 2.0
_EFFORT_A_REPAIR = 1.5
_SPREAD_OF_PARS = 12
_HEAT_IN_IDLE_THINGS = 0.25

# Nominal seconds in Python, beside what the kernels count.
_A_BOARD, _A_STEP, _A_PROOF = 1e-6, 3e-5, 5e-4
_A_GRADING, _A_STATE_GRADED = 2e-3, 3e-6


def prepare(requirements: Requirements, searching: bool) -> None:
    """Load and compile."""
    ENGINES.load("search")
    compile_kernels(PRESETS["small"], searching)


def likeness(chamber: Chamber) -> Hashable:
    """Mirror images are alike, whatever their emitters' letters."""
    return chamber.twin_id


def draw(requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
    """Judge boards drawn evenly. Those that pass are an even draw from all that would."""
    maker = _Maker(requirements, rng, allowance, lot)
    boards, findings = maker.workshop.sift(maker.most)
    for place, (par, one_plan) in enumerate(findings):
        lot.outcomes.append(maker.fault(par, bool(one_plan)) or maker.judged(boards[place], par))
    lot.effort += maker.workshop.effort + _A_BOARD * len(findings)


def search(requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
    """Climb to the par, then put every wall and emitter to work, then move toward the grade."""
    maker = _Maker(requirements, rng, allowance, lot)
    lot.outcomes.append(maker.searched())
    lot.effort += maker.workshop.effort


def proved(chamber: Chamber, allowance: Allowance, one_plan: bool = False) -> dict[str, Any]:
    """The facts of a kernel's chamber, once an engine has found the same and it is replayed."""
    result = solve(chamber, Settings(count_plans=one_plan).within(allowance), "search")
    if result.verdict is Verdict.UNKNOWN:
        raise LimitReached(result.unfinished[0].stopped)
    if result.verdict is not Verdict.FAIR or (one_plan and result.shortest_plans != 1):
        found = "; ".join(result.notes) or f"it has {result.shortest_plans} shortest plans"
        raise Disagreement(f"search rejects a generated chamber: {found}: {chamber}")
    return {"par": result.par, "plan": result.plan, "budget": result.budget}


class _Maker:
    """The work on one lot."""

    def __init__(
        self, requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot
    ) -> None:
        self.requirements, self.rng, self.allowance, self.lot = requirements, rng, allowance, lot
        self.workshop = Workshop(requirements.shape, rng)
        least, most = requirements.shape.par or (0, None)
        self.least, self.most = max(least, LEAST_FAIR_PAR), most or ANY_PAR
        self.unique_plan = "unique_plan" in requirements.switches
        self.no_idle = "no_idle" in requirements.switches

    @property
    def effort(self) -> float:
        return self.lot.effort + self.workshop.effort

    def fault(self, par: int, one_plan: bool) -> str | None:
        """Why a board of this par and number of plans is rejected, if it is."""
        if par == NO_PLAN:
            return "impossible"
        if par == TOO_MANY_STATES:
            return "undecided"
        if 0 <= par < LEAST_FAIR_PAR:
            return "trivial"
        if par < self.least:
            return "par"
        return "plans" if self.unique_plan and not one_plan else None

    def judged(self, board: Board, par: int, grading: Grading | None = None) -> Find | str:
        """A board without a `fault` as a find, or else why not."""
        if self.no_idle and self.idle_count(board, par, enough=1):
            return "idle"
        chamber, graded = self.workshop.chamber(board, par), {}
        if self.requirements.grades:
            grading = grading or self.graded(chamber)
            if grading.grade not in self.requirements.grades:
                return "grade"
            graded = {"grade": grading.grade, "score": grading.score}
        self.lot.effort += _A_PROOF
        facts = proved(chamber, self.allowance, self.unique_plan)
        return Find(chamber, likeness(chamber), facts | graded)

    def idle_count(self, board: Board, par: int, enough: float) -> int:
        """How many walls and emitters could each go without changing par, as far as `enough`."""
        idle = 0
        for place in range(self.requirements.shape.walls + self.requirements.shape.emitters):
            self.allowance.check()
            idle += self.workshop.is_idle(board, par, place)
            if idle >= enough:
                break
        return idle

    def graded(self, chamber: Chamber) -> Grading:
        grading = game_named("nucleus").grader.grade(chamber, Settings().within(self.allowance))
        self.lot.effort += _A_GRADING + _A_STATE_GRADED * grading.measures["states"]
        return grading

    def searched(self) -> Find | str:
        requirements, workshop = self.requirements, self.workshop
        climb = workshop.climb(
            workshop.deal(),
            self.allowance,
            heat=_HEAT,
            # The longer the par, the longer a climb is worth going on with.
            effort=min(_EFFORT_A_CLIMB * max(1, self.least / 30) ** 2, requirements.patience),
            enough=self.least,
            deepest=self.rng.randint(self.least, min(self.most, self.least + _SPREAD_OF_PARS)),
            one_plan=self.unique_plan,
        )
        self.lot.effort += _A_STEP
        board, par = climb.best, climb.par
        if par < self.least:
            self.lot.nearest = self.least - par, f"the longest par reached was {par}"
            self.allowance.check()  # a climb that the clock cut short is no rejection
            return "par"
        if self.no_idle:
            board, par = self.without_idlers(board, par)
        if not requirements.grades or (self.no_idle and self.idle_count(board, par, enough=1)):
            return self.judged(board, par)
        return self.regraded(board, par, requirements.grades[0])

    def neighbour(self, board: Board, par: int) -> tuple[Board, int] | None:
        """A board that differs a little and has no `fault`, if the one tried is such."""
        self.allowance.check()
        self.lot.effort += _A_STEP
        board = self.workshop.nudged(board)
        if self.rng.getrandbits(1):
            deepest = min(max(par + self.rng.randint(-2, 3), self.least), self.most)
            board = self.workshop.with_farthest_rings(board, deepest, self.unique_plan)
        par, one_plan = self.workshop.par(board, self.most)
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

    def regraded(self, board: Board, par: int, wanted: str) -> Find | str:
        def step(pair: tuple[Board, int]) -> tuple[tuple[Board, int], Grading] | None:
            after = self.neighbour(*pair)
            if after is None or (self.no_idle and self.idle_count(*after, enough=1)):
                return None
            return after, self.graded(self.workshop.chamber(*after))

        until, pair = self.effort + _EFFORT_A_REPAIR, (board, par)
        grading = self.graded(self.workshop.chamber(board, par))
        steps = toward_grade(wanted, pair, grading, step, self.rng)
        while grading.grade != wanted and self.effort < until:
            pair, grading = next(steps)
        self.lot.nearest = nearness(grading, wanted)
        return self.judged(*pair, grading)
