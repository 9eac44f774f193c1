"""Finding the steps of a proof, cheapest first, until every cell is settled."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from boxsolve.blackbox.explain.board import Board, denying
from boxsolve.blackbox.explain.route_kernel import (
    ATOM,
    UNKNOWN,
    UNPROVED,
    Grid,
    Numbers,
    meetings,
    walk,
)
from boxsolve.blackbox.explain.solutions import Oracle
from boxsolve.blackbox.explain.steps import MOST_WORK, Pattern, Technique

GLANCE = 1
"""The stretches of a cheap step."""
COMPARING = 1
"""The work of holding routes side by side."""
COUNTING = 2
"""The work of keeping the atom count in mind."""
CHAIN_BUDGETS = (2, 8, 64)
"""The stretches that each link may take, in a plain, a hard and a very hard chain."""
PLAIN_STRETCHES = 16
"""The stretches within which one ray plainly fails."""

_MOST_PAIRED_RAYS = 48
_MOST_CANDIDATES = 6


class Deduction(NamedTuple):
    """A step before it is put into words."""

    technique: Technique
    rays: tuple[int, ...]
    places: tuple[int, ...]
    work: int
    on_offer: int = 0
    """How many rays offered a step of the same cheap technique."""
    open_rays: int = 0
    """How many rays the marks did not yet account for."""
    pattern: Pattern | None = None

    @staticmethod
    def by_rays(rays: int) -> Technique:
        """The technique of comparing the routes of so many rays."""
        return "refute" if rays > 2 else "pair" if rays == 2 else "routes"


class Prover:
    """Settles the cells of a board one step at a time.

    `answer` is any layout that fits `rays`, by default all. It spares the search for proofs of what
    is false: every step is a refutation of the other mark, which holds whatever the answer is.
    """

    def __init__(
        self, oracle: Oracle, answer: Grid, grid: Grid, rays: Sequence[int] | None = None
    ) -> None:
        self.oracle, self.board, self.allowance = oracle, oracle.board, oracle.allowance
        self.answer, self.grid = answer, grid.copy()
        self._ends = sorted(self.board.both_ends(self.board.distinct if rays is None else rays))
        self._live = self._ends
        self._open = np.zeros(len(grid), np.bool_)

    def steps(self, *, plain_only: bool = False) -> Iterator[Deduction]:
        """The steps, until only cells on which solutions differ are left, or no plain step is."""
        while (step := self._next(plain_only)) is not None:
            places = list(step.places)
            self.grid[places] = self.answer[places]
            yield step._replace(open_rays=len(self._distinct()))

    def step_from(self, grid: Grid) -> Deduction | None:
        """The cheapest step from other marks, which every solution must have too."""
        self.grid, self._live = grid.copy(), self._ends
        return self._next(plain_only=False)

    def refutation(self, place: int) -> Deduction:
        """A step that settles this place, which all solutions must agree on."""
        self._live = self.board.open_rays(self.grid, self._ends)
        chains = (self._chain(budget, [place]) for budget in CHAIN_BUDGETS)
        return next(filter(None, chains), None) or self._by_cases([place])

    def _next(self, plain_only: bool) -> Deduction | None:
        self.allowance.check()
        board, grid = self.board, self.grid
        unknown = np.flatnonzero(grid == UNKNOWN)
        if not len(unknown):
            return None
        if 0 in board.spare(grid):
            return Deduction("count", (), tuple(unknown.tolist()), 1)
        self._live = board.open_rays(grid, self._live)
        step = self._entry() or self._follow() or self._routes(4) or self._routes(18)
        if step or plain_only:
            return step
        # The dearer searches would be spent in vain on an ambiguous box that has no step left.
        if not any(map(self._is_settled, self._candidates())):
            return None
        places = self._candidates()
        return (
            self._pair(8)
            or self._chain(CHAIN_BUDGETS[0], places)
            or self._routes(66)
            or self._chain(CHAIN_BUDGETS[1], places)
            or self._pair(64)
            or self._chain(CHAIN_BUDGETS[2], places)
            or self._routes(MOST_WORK)
            or self._by_cases(places)
        )

    def _entry(self) -> Deduction | None:
        offers = entry_steps(self.board, self.grid, self._live)
        best = max(offers, key=lambda step: len(step.places), default=None)
        return best and best._replace(on_offer=len(offers))

    def _follow(self) -> Deduction | None:
        """Lead a ray on for as long as all but one of its choices fail at a glance."""
        board = self.board
        costs = self._survey([(ray,) for ray in self._live], GLANCE, board.uncounted)
        rays = board.rays[self._live]
        costs[meetings(self.grid, self.answer, rays, board.width, costs < UNPROVED) == 0] = UNPROVED
        ranked = self._ranked(costs)
        if not ranked:
            return None
        offers = {min(self._live[row], board.partner[self._live[row]]) for row in ranked}
        places, work = _settled(costs[ranked[0]])
        return Deduction("follow", (self._live[ranked[0]],), places, work, len(offers))

    def _routes(self, most_work: int) -> Deduction | None:
        """Compare one ray's routes: first whatever their atoms, and then within the atom count."""
        rays = [(ray,) for ray in self._live]
        best = None
        for rules, extra in ((self.board.uncounted, 0), (self.board.rules, COUNTING)):
            costs = self._survey(rays, most_work - 1 - extra, rules)
            # Much harder cells wait for a later step, by when they may have become easy.
            costs[costs > 2 * costs.min(axis=1, keepdims=True) + GLANCE] = UNPROVED
            if ranked := self._ranked(costs):
                places, work = _settled(costs[ranked[0]])
                work = min(work + COMPARING + extra, MOST_WORK)
                if best is None or work < best.work:
                    best = Deduction("routes", rays[ranked[0]], places, work)
        return best

    def _pair(self, budget: int) -> Deduction | None:
        if len(self._live) > _MOST_PAIRED_RAYS:
            return None
        pairs = [(a, b) for a, b in permutations(self._live, 2) if b != self.board.partner[a]]
        costs = self._survey(pairs, budget, self.board.rules)
        for row in self._ranked(costs)[: 4 * _MOST_CANDIDATES]:
            # A cell that one of the two settles alone, however laboriously, is not the pair's.
            for place in np.flatnonzero(costs[row] < UNPROVED).tolist():
                if not all(self.oracle.fits(self._denied(place), [ray]) for ray in pairs[row]):
                    costs[row, place] = UNPROVED
            if costs[row].min() < UNPROVED:
                places, work = _settled(costs[row])
                return Deduction("pair", pairs[row], places, min(2 * work + COUNTING, MOST_WORK))
        return None

    def _chain(self, budget: int, places: list[int]) -> Deduction | None:
        """Assume a wrong mark, and follow the rays until one of them fails."""
        chained = ((place, self._chained(place, self._live, budget)) for place in places)
        chains = [(len(rays), place, rays) for place, rays in chained if rays]
        shortest = []
        for _, place, rays in sorted(chains)[: 4 * _MOST_CANDIDATES]:
            for ray in rays[::-1]:
                rays = (
                    self._chained(place, [other for other in rays if other != ray], budget) or rays
                )
            shortest.append((len(rays), self.answer[place] != ATOM, place, rays))
        for _, _, place, rays in sorted(shortest)[:_MOST_CANDIDATES]:
            distinct = list({min(ray, self.board.partner[ray]): ray for ray in rays}.values())
            if len(distinct) > 1 and self.oracle.needed(self._denied(place), distinct) == distinct:
                work = min(len(distinct) * (8 + budget), MOST_WORK)
                return Deduction("refute", tuple(distinct), (place,), work)
        return None

    def _chained(self, place: int, rays: list[int], budget: int) -> list[int]:
        """The rays that take part in a chain that refutes the wrong mark, if there is one."""
        self.allowance.check()
        links = self.board.chain(self._denied(place), rays, budget)
        return list(dict.fromkeys(ray for ray, _ in links))

    def _by_cases(self, places: list[int]) -> Deduction:
        """The last resort, which always works: a solver finds the rays that settle a cell."""
        board = self.board
        clashes: list[tuple[int, int, list[int]]] = []
        rays = self._distinct()
        # Such a step is dear, and one that finds an atom makes the rest much easier.
        for place in sorted(places, key=lambda place: self.answer[place] != ATOM):
            if clashes and (len(clashes) == _MOST_CANDIDATES or self.answer[place] != ATOM):
                break
            nearest = sorted(rays, key=lambda ray: self._distance(ray, place))
            if (clash := self.oracle.clashing(self._denied(place), nearest)) is not None:
                clashes.append((len(clash), place, clash))
        _, place, clash = min(clashes)
        needed = self.oracle.needed(self._denied(place), clash)
        stretches = board.routes(self._denied(place), needed, 1, MOST_WORK)[1]
        work = min(max(len(needed) * (1 + stretches), 10 * len(needed)), MOST_WORK)
        return Deduction(Deduction.by_rays(len(needed)), tuple(needed), (place,), work)

    def _is_settled(self, place: int) -> bool:
        """Whether every solution agrees with the answer on a cell."""
        if self._open[place]:
            return False
        rays = self._distinct()
        rival = self.oracle.layout(self._denied(place), rays)
        if rival is not None:
            self._open |= rival != self.answer
        return rival is None

    def _candidates(self) -> list[int]:
        """The cells that may yet be settled, those that most rays have come up to first."""
        board, watched = self.board, np.zeros(len(self.grid), np.int64)
        for ray in self._live:
            watched[board.facing(self.grid, ray)] += 1
        places: list[int] = np.flatnonzero((self.grid == UNKNOWN) & ~self._open).tolist()
        return sorted(places, key=lambda place: -watched[place])

    def _distance(self, ray: int, place: int) -> int:
        """How far from a cell a ray, or its other end, leaves the marked part of the box."""
        board, (row, col) = self.board, self.board.cell(place)
        ends = (walk(self.grid, board.rays[e], board.width)[1] for e in (ray, board.partner[ray]))
        return min(abs(row - at // board.width) + abs(col - at % board.width) for at in ends)

    def _distinct(self) -> list[int]:
        return [ray for ray in self._live if ray <= self.board.partner[ray]]

    def _denied(self, place: int) -> Grid:
        return denying(self.grid, place, self.answer[place])

    def _survey(self, groups: Sequence[tuple[int, ...]], budget: int, rules: Numbers) -> Numbers:
        return self.board.survey(self.grid, self.answer, groups, budget, self.allowance, rules)

    def _ranked(self, costs: Numbers) -> list[int]:
        """The groups that settle anything: the cheapest first, then those that settle most."""
        rows = np.flatnonzero(costs.min(axis=1) < UNPROVED)
        proved = costs[rows] < UNPROVED
        work = np.maximum((costs[rows] * proved).max(axis=1), GLANCE)
        atoms = proved[:, self.answer == ATOM].sum(axis=1)
        order: list[int] = rows[np.lexsort((-proved.sum(axis=1), -atoms, work))].tolist()
        return order


def entry_steps(board: Board, grid: Grid, rays: Sequence[int]) -> list[Deduction]:
    """The steps that the rules at these rays' ports allow."""
    cleared = ((ray, board.cleared_at_ends(grid, ray)) for ray in rays if ray <= board.partner[ray])
    return [Deduction("entry", (ray,), places, 1) for ray, places in cleared if places]


def _settled(costs: Numbers) -> tuple[tuple[int, ...], int]:
    """The places that a group of rays settles, and the work of the hardest."""
    places = np.flatnonzero(costs < UNPROVED)
    return tuple(places.tolist()), min(1 + max(int(costs[places].max()), GLANCE), MOST_WORK)
