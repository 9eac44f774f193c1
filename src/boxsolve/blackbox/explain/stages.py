"""Proving the next atom by a short way, and leaving out every mark that no later step needs.

A *stage* is the steps up to and including one that finds an atom. To plan one, every cheap step is
made at once, in *waves*, until an atom comes within reach. The plan is then read backward from that
atom, through the marks that each step needs.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from boxsolve.blackbox.explain.board import denying
from boxsolve.blackbox.explain.patterns import last_atom_rays, pattern_of
from boxsolve.blackbox.explain.proof import (
    CHAIN_BUDGETS,
    COMPARING,
    COUNTING,
    GLANCE,
    Deduction,
    Prover,
    entry_steps,
)
from boxsolve.blackbox.explain.route_kernel import (
    ATOM,
    EMPTY,
    UNKNOWN,
    UNPROVED,
    Grid,
    Numbers,
    survey,
)
from boxsolve.blackbox.explain.solutions import Oracle
from boxsolve.blackbox.explain.steps import MOST_WORK

_REACH = 8
"""The stretches within which an atom is in reach."""
_A_STEP = 2
"""The work of reading one more step, however plain."""
_MOST_GOALS = 4
_EXTRA_WAVES = 2
"""The waves spent on a shorter way, once there is a way."""


class _Wave(NamedTuple):
    before: Grid
    offers: list[Deduction]
    """Steps that each hold on `before`. They may overlap."""


class _Argument(NamedTuple):
    """How a step of comparing routes is made."""

    rules: Numbers
    stretches: int
    work: int
    glance: bool


class Planner:
    """Plans stages. `answer` is any layout that fits, and spares the search for false proofs."""

    def __init__(self, oracle: Oracle, answer: Grid) -> None:
        self.oracle, self.board, self.answer = oracle, oracle.board, answer
        self._prover = Prover(oracle, answer, self.board.grid())

    def stage(self, start: Grid) -> list[Deduction]:
        """The steps to one more atom, or none if no atom can be proved. They are not trimmed."""
        grid, best, waves_left = start.copy(), None, _EXTRA_WAVES
        waves: list[_Wave] = []
        if not (self.answer[grid == UNKNOWN] == ATOM).any():
            return []
        while True:
            for goal in self._goals(grid):
                plan = self._plan(goal, waves, grid)
                best = plan if best is None or _cost(plan) < _cost(best) else best
            # No plan that takes another wave could have fewer steps than this.
            if best and (not waves_left or _cost(best) <= (len(waves) + 2) * (_A_STEP + 2)):
                break
            waves_left -= best is not None
            if not (offers := self._cheap(grid)):
                if best or (step := self._prover.step_from(grid)) is None:
                    break
                if self._atoms(step):
                    best = self._plan(step._replace(places=self._atoms(step)), waves, grid)
                    break
                offers = [step]
            waves.append(_Wave(grid.copy(), offers))
            for offer in offers:
                grid[list(offer.places)] = EMPTY
        return self._widened(start, best) if best else []

    def trimmed(self, start: Grid, steps: Sequence[Deduction]) -> list[Deduction]:
        """Steps with only their atoms, and the empty cells that a later one needs."""
        grid, wanted, kept = self.after(start, steps), set[int](), []
        for turn in reversed(range(len(steps))):
            step = steps[turn]
            grid[list(step.places)] = UNKNOWN
            if places := tuple(at for at in step.places if at in wanted or self.answer[at] == ATOM):
                kept.append(step._replace(places=places))
                earlier = [each.places for each in steps[:turn]]
                wanted |= self._needs(kept[-1], grid, earlier, wanted)
        restated = []
        for step in reversed(kept):
            restated.append(self._restated(step, grid))
            grid = self.after(grid, [step])
        return restated

    def after(self, grid: Grid, steps: Sequence[Deduction]) -> Grid:
        """A copy of a grid with the marks of some steps."""
        grid, places = grid.copy(), [place for step in steps for place in step.places]
        grid[places] = self.answer[places]
        return grid

    def _cheap(self, grid: Grid) -> list[Deduction]:
        """Every step that clears cells by the entry rules, or by one ray at a glance."""
        board, rays = self.board, self.board.open_rays(grid)
        offers = entry_steps(board, grid, rays)
        costs = self._at_a_glance(grid, rays)
        for ray, row in zip(rays, costs, strict=True):
            cleared = np.flatnonzero((row < UNPROVED) & (self.answer == EMPTY))
            if set(cleared.tolist()) - set(board.cleared_at_ends(grid, ray)):
                offers.append(Deduction("follow", (ray,), tuple(cleared.tolist()), 1 + GLANCE))
        return offers

    def _at_a_glance(self, grid: Grid, rays: Sequence[int]) -> Numbers:
        board, alone = self.board, [(ray,) for ray in rays]
        return board.survey(
            grid, self.answer, alone, GLANCE, self.oracle.allowance, board.uncounted
        )

    def _goals(self, grid: Grid) -> Iterator[Deduction]:
        """A few of the cheapest steps that find an atom."""
        board, unknown = self.board, np.flatnonzero(grid == UNKNOWN)
        if board.spare(grid)[1] == 0:
            yield Deduction("count", (), tuple(unknown.tolist()), 1)
            return
        atoms = unknown[self.answer[unknown] == ATOM]
        alone = [(ray,) for ray in board.open_rays(grid)]
        costs = board.survey(grid, self.answer, alone, _REACH, self.oracle.allowance, places=atoms)
        goals = [
            self._restated(Deduction("routes", alone[row], (place,), 0), grid)
            for row, place in np.argwhere(costs < UNPROVED).tolist()
        ]
        yield from sorted(goals, key=lambda goal: _cost([goal]))[:_MOST_GOALS]
        if board.spare(grid)[0] == 1 and (rays := last_atom_rays(board, grid)):
            step = Deduction("routes", rays, (int(atoms[0]),), 0, pattern="last atom")
            yield self._restated(step, grid)

    def _plan(self, goal: Deduction, waves: Sequence[_Wave], grid: Grid) -> list[Deduction]:
        """The goal, after the few steps of each wave that lead to it."""
        layers = [sorted({at for offer in wave.offers for at in offer.places}) for wave in waves]
        plan, wanted = [goal], self._needs(goal, grid, layers, set())
        for depth in reversed(range(len(waves))):
            owed = wanted.intersection(layers[depth])
            while owed:
                offer = max(waves[depth].offers, key=lambda it: len(owed.intersection(it.places)))
                step = offer._replace(places=tuple(sorted(owed.intersection(offer.places))))
                owed.difference_update(step.places)
                wanted |= self._needs(step, waves[depth].before, layers[:depth], wanted)
                plan.append(step)
        return plan[::-1]

    def _widened(self, grid: Grid, plan: list[Deduction]) -> list[Deduction]:
        """A plan whose steps also clear what they can at no cost, which a later stage may need."""
        board, steps = self.board, []
        for step in plan:
            places = set(step.places)
            if step.technique == "entry":
                places.update(board.cleared_at_ends(grid, step.rays[0]))
            elif len(step.rays) == 1 and step.pattern != "last atom":
                row = self._at_a_glance(grid, step.rays)[0]
                places.update(np.flatnonzero((row < UNPROVED) & (self.answer == EMPTY)).tolist())
            # A mark that the plan did not allow for could make one ray of a later step spare.
            if any(len(later.rays) > 1 or later.pattern == "last atom" for later in plan):
                places = set(step.places)
            if fresh := tuple(sorted(place for place in places if grid[place] == UNKNOWN)):
                steps.append(step._replace(places=fresh))
                grid = self.after(grid, steps[-1:])
        return steps

    def _needs(
        self, step: Deduction, grid: Grid, groups: Sequence[Sequence[int]], free: set[int]
    ) -> set[int]:
        """The empty cells of `groups` without which a step would fail, or be harder.

        Those in `free` are needed anyway. The rest are dropped by halves, the latest first.
        """
        holds, grid = self._test(step, grid), grid.copy()
        needed: set[int] = set()

        def drop(parts: Sequence[Sequence[int]]) -> None:
            self.oracle.allowance.check()
            places = [place for part in parts for place in part]
            grid[places] = UNKNOWN
            if holds(grid):
                return
            grid[places] = EMPTY
            if len(places) == 1:
                needed.add(places[0])
                return
            parts = parts if len(parts) > 1 else [[place] for place in places]
            drop(parts[len(parts) // 2 :])
            drop(parts[: len(parts) // 2])

        spare = [[at for at in group if grid[at] == EMPTY and at not in free] for group in groups]
        if spare := [group for group in spare if group]:
            drop(spare)
        return needed

    def _test(self, step: Deduction, found_on: Grid) -> Callable[[Grid], bool]:
        """Whether a step holds on fewer marks, by an argument no longer than it has now."""
        board, rays = self.board, step.rays
        if step.technique == "entry":
            return lambda grid: set(step.places) <= set(board.cleared_at_ends(grid, rays[0]))
        if step.pattern == "last atom":
            return lambda grid: board.last_places(grid, rays) == list(step.places)
        if step.technique == "refute":
            ends = board.both_ends(rays)
            for budget in CHAIN_BUDGETS:
                if board.chain(self._denied(found_on, step.places[0]), ends, budget):
                    at = step.places[0]
                    return lambda grid: bool(board.chain(self._denied(grid, at), ends, budget))
        elif rays and (argument := self._argument(step, found_on)):
            groups, places = board.rays[np.array([rays])], np.array(step.places)
            how = argument.rules, argument.stretches, places
            return lambda grid: survey(grid, self.answer, groups, *how)[0, places].max() < UNPROVED
        # The count needs every mark, and each one spares a step by cases some of its cases.
        return lambda grid: False

    def _argument(self, step: Deduction, grid: Grid) -> _Argument | None:
        """The shorter way to compare a step's routes: with the atom count, or without."""
        board, best = self.board, None
        denied = [self._denied(grid, place) for place in step.places]
        for rules, extra in ((board.rules, COUNTING), (board.uncounted, 0)):
            budget = MOST_WORK if best is None else best.work
            costs = [board.cost(each, step.rays, budget, rules) for each in denied]
            if None in costs:
                break
            stretches = max(GLANCE, *(each[0] for each in costs if each))
            cost = max(GLANCE, *(sum(each) for each in costs if each))
            glance = stretches == GLANCE and not extra and len(step.rays) == 1
            if len(step.rays) > 1:
                work = 2 * (1 + cost) + COUNTING
            else:
                work = 1 + cost + (0 if glance else COMPARING + extra)
            if best is None or work <= best.work:
                best = _Argument(rules, stretches, min(work, MOST_WORK), glance)
        return best

    def _restated(self, step: Deduction, grid: Grid) -> Deduction:
        """A step with the technique, work and pattern that it has on these marks."""
        board, rays = self.board, step.rays
        if step.pattern == "last atom":
            work = COUNTING + 2 * len(rays)
            return step._replace(technique=Deduction.by_rays(len(rays)), work=work)
        if step.technique in ("entry", "count", "refute"):
            return step
        if len(rays) == 1 and set(step.places) <= set(board.cleared_at_ends(grid, rays[0])):
            return step._replace(technique="entry", work=1, pattern=None)
        if argument := self._argument(step, grid):
            technique = "follow" if argument.glance else Deduction.by_rays(len(rays))
            step = step._replace(technique=technique, work=argument.work)
        return step._replace(pattern=pattern_of(board, grid, rays, step.places, self._atoms(step)))

    def _atoms(self, step: Deduction) -> tuple[int, ...]:
        return tuple(place for place in step.places if self.answer[place] == ATOM)

    def _denied(self, grid: Grid, place: int) -> Grid:
        return denying(grid, place, self.answer[place])


def _cost(plan: Sequence[Deduction]) -> float:
    """A plan's work. A player takes in a familiar pattern more easily than its size suggests."""
    return sum(_A_STEP + step.work / (2 if step.pattern else 1) for step in plan)
