"""The generator's kernels, in terms of shapes and chambers."""

from dataclasses import replace
from functools import cache, lru_cache
from math import inf, log
from random import Random
from threading import get_ident
from typing import NamedTuple

import numpy as np

from boxsolve.core.cells import all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.generate import kernel
from boxsolve.nucleus.generate.kernel import ANY_PAR, NOTHING, RING, Array, Goal, Workspace
from boxsolve.nucleus.generate.variant_table import VariantTable, variant_table
from boxsolve.nucleus.puzzle import EMITTER_LETTERS, Chamber, Particle
from boxsolve.nucleus.shapes import Shape
from boxsolve.nucleus.variants import variant_named

Board = Array
"""A chamber as the kernels hold it."""

_LONGEST = Goal()

# One search cannot be interrupted, and this many steps of particles take a fraction of a second.
_WORK_IN_ONE_SEARCH = 2**25
_MOST_STATES = 2**20
_WORK_IN_A_SLICE = 2**23
_WORK_IN_A_SECOND, _HASHED_WORK_IN_A_SECOND = 1.7e8, 4e7

# Nominal seconds in Python: for a step of a climb, and to ask a variant for one aim.
_A_STEP, _AN_AIM = 3e-5, 1.5e-6


class Climb(NamedTuple):
    """Where a climb ended, and the best board on its way."""

    last: Board
    best: Board
    par: int
    steps: int


class Boards:
    """Makes and measures boards of one shape. All that it does follows from `rng`.

    With a `plan`, measuring a board first moves its rings to where that plan ends.
    """

    def __init__(self, shape: Shape, rng: Random, plan: str = "") -> None:
        self.shape, self._rng, self._plan, self._in_python = shape, rng, plan, 0.0
        self._cells = all_cells(shape.rows, shape.cols)
        self._length = shape.walls + shape.emitters + 3 * shape.particles
        self._workspace = _workspace(shape, get_ident())._replace(
            dice=np.array([rng.getrandbits(64)], np.uint64),
            work=np.zeros(1, np.int64),
            plan=np.array([EMITTER_LETTERS.index(letter) for letter in plan], np.int64),
        )
        self._asking = 0.0
        """The effort of asking a variant about each board, where it has no table for them all."""
        if shape.rules.variant is not None:
            cells, aim = len(self._cells), variant_named(shape.rules.variant)
            if (table := variant_table(aim, shape.rows, shape.cols, shape.rules)) is None:
                table = VariantTable(
                    np.zeros((cells, 2, cells), np.int32), self._workspace.questions
                )
                self._asking = _AN_AIM * cells * 2 * shape.emitters
            self._workspace = self._workspace._replace(**table._asdict())

    @property
    def effort(self) -> float:
        """The work done so far, in nominal seconds."""
        rate = _WORK_IN_A_SECOND if len(self._workspace.links) else _HASHED_WORK_IN_A_SECOND
        return float(self._workspace.work[0]) / rate + self._in_python

    @property
    def step_in_python(self) -> float:
        """The effort that a step of a climb takes outside the kernels.

        They climb alone by moving the rings to where par is longest, which will not do if a plan
        places the rings, or if the aims may depend on them.
        """
        alone = not (self._plan or self._asking or RING in self._workspace.questions[:, 1])
        return 0.0 if alone else _A_STEP + self._asking

    def deal(self) -> Board:
        """A random board."""
        board = np.zeros(self._length, np.int64)
        kernel.deal(self._workspace, board)
        return board

    def sift(self, deepest: int, most: int = 256) -> tuple[Array, list[list[int]]]:
        """Some random boards, and `par` of each."""
        if self._asking:
            some: list[Board] = []
            found, until = [], self.effort + _WORK_IN_A_SLICE / _WORK_IN_A_SECOND
            while len(some) < most and self.effort < until:
                some.append(self.deal())
                found.append(list(self.par(some[-1], deepest)))
            return np.array(some), found
        boards = np.zeros((most, self._length), np.int64)
        findings = np.zeros((most, 2), np.int64)
        dealt = kernel.sift(self._workspace, boards, findings, deepest, self._slice_end())
        return boards[:dealt], findings[:dealt].tolist()

    def par(self, board: Board, deepest: int = ANY_PAR) -> tuple[int, bool]:
        """Par, or a negative reason for none, and whether only one plan is that short."""
        if self._plan:
            kernel.follow_plan(self._aimed(board), board)
        return kernel.measure(self._aimed(board), board, deepest)

    def is_idle(self, board: Board, par: int, place: int) -> bool:
        """Whether par may be the same without a wall or emitter, counted in that order."""
        without, _ = kernel.par_of(self._aimed(board, place), board, par, place)
        return without in (par, kernel.TOO_MANY_STATES)

    def nudged(self, board: Board) -> Board:
        """A board that differs a little."""
        board = board.copy()
        kernel.nudge(self._workspace, board, True)
        return board

    def with_farthest_rings(self, board: Board, deepest: int, one_plan: bool = False) -> Board:
        """The board with its rings where par is longest, up to `deepest`."""
        board = board.copy()
        kernel.farthest_rings(self._aimed(board), board, deepest, one_plan)
        return board

    def climb(
        self,
        board: Board,
        allowance: Allowance,
        heat: float,
        goal: Goal = _LONGEST,
        steps: int = 2**62,
        effort: float = inf,
    ) -> Climb:
        """Anneal until the goal is reached, or the steps, effort or time run out.

        `heat` is the share of par that a step may typically lose.
        """
        effort += self.effort
        board, in_python = board.copy(), self.step_in_python
        if in_python:
            par = self._worth(board, goal)
        else:
            par = kernel.farthest_rings(self._workspace, board, goal.deepest, goal.one_plan)
        boards, tally = np.array([board, board]), np.array([par, par, 0], np.int64)
        while tally[1] < goal.enough and tally[2] < steps and self.effort < effort:
            if allowance.seconds_left <= 0:
                break
            if in_python:
                self._step(boards, tally, heat, goal)
            else:
                kernel.climb(self._workspace, boards, tally, heat, goal, steps, self._slice_end())
        return Climb(boards[0], boards[1], int(tally[1]), int(tally[2]))

    def _step(self, boards: Array, tally: Array, heat: float, goal: Goal) -> None:
        """A step of `kernel.climb`, in which the farthest rings or start are only a suggestion."""
        workspace, board = self._workspace, self.nudged(boards[0])
        self._in_python += _A_STEP
        tally[2] += 1
        if not self._plan:
            if len(workspace.links) and tally[2] % kernel.STEPS_BETWEEN_BACKWARD_SEARCHES == 0:
                kernel.farthest_start(self._aimed(board), board)
            elif tally[0] == 0 or self._rng.randrange(4) == 0:
                board = self.with_farthest_rings(board, goal.deepest, goal.one_plan)
        par = self._worth(board, goal)
        if par >= tally[0] * (1 + heat * log(1 - self._rng.random())):
            for kept in range(2 if par > tally[1] else 1):
                boards[kept], tally[kept] = board, par

    def _worth(self, board: Board, goal: Goal) -> int:
        """Par, or 0 for none. With plans too many, it is a pulse less, and never enough."""
        par, alone = self.par(board, goal.deepest)
        return max(min(par, goal.enough) - 1 if goal.one_plan and not alone else par, 0)

    def chamber(self, board: Board, par: int) -> Chamber:
        """The puzzle, with `par` as a claim. Without a plan, its letters are in reading order."""
        shape, numbers = self.shape, board.tolist()
        cells = [self._cells[number] for number in numbers[: -shape.particles]]
        fixed = shape.walls + shape.emitters
        emitters = cells[shape.walls : fixed]
        starts = zip(cells[fixed : -shape.particles], numbers[-shape.particles :], strict=True)
        return Chamber(
            rows=shape.rows,
            cols=shape.cols,
            walls=tuple(cells[: shape.walls]),
            emitters=tuple(emitters if self._plan else sorted(emitters)),
            rings=tuple(cells[-shape.particles :]),
            particles=tuple([Particle(at, "+" if positive else "-") for at, positive in starts]),
            rules=shape.rules,
            par=par,
        )

    def _aimed(self, board: Board, gone: int = NOTHING) -> Workspace:
        """The workspace, with the aims on this board of any variant that has no table."""
        if self._asking:
            self._in_python += self._asking
            chamber, number = self.chamber(board, 0), {at: n for n, at in enumerate(self._cells)}
            if gone != NOTHING:
                walls, emitters = (
                    tuple(at for at in cells if number[at] != board[gone])
                    for cells in (chamber.walls, chamber.emitters)
                )
                chamber = replace(chamber, walls=walls, emitters=emitters or chamber.emitters)
            aims = chamber.variant_aims or {}
            for emitter in chamber.emitters:
                self._workspace.tried[number[emitter]] = [
                    [number.get(aims[at, charge, emitter], own) for at, own in number.items()]
                    for charge in "-+"
                ]
        return self._workspace

    def _slice_end(self) -> int:
        return int(self._workspace.work[0]) + _WORK_IN_A_SLICE


@cache
def compile_kernels(shape: Shape, searching: bool) -> None:
    """Run the kernels on a small shape, so that workers inherit them. Drawing needs only some."""
    boards = Boards(shape, Random(0))
    boards.par(boards.sift(ANY_PAR)[0][0])
    if searching:
        boards.climb(boards.nudged(boards.deal()), Allowance(None), heat=0.0, steps=1)


@lru_cache(maxsize=4)
def _workspace(shape: Shape, thread: int) -> Workspace:
    """Working space, which is costly to make and must not be shared between threads."""
    cells, count = shape.rows * shape.cols, shape.particles
    most = min(_MOST_STATES, _WORK_IN_ONE_SEARCH // (shape.emitters * count))
    every_state_fits = cells**count <= most
    room = min(cells**count, most) + shape.emitters + 2
    rng = Random(0)
    codes = np.array([[rng.getrandbits(59) for _ in range(cells)] for _ in range(count + 1)])
    if every_state_fits:
        codes[:count] = np.outer(cells ** np.arange(count), np.arange(cells))
    return Workspace(
        shape.rows,
        shape.cols,
        shape.walls,
        shape.emitters,
        count,
        shape.rules.emitters_block,
        shape.rules.vacated_cells_free,
        dice=np.zeros(1, np.uint64),
        work=np.zeros(1, np.int64),
        aims=np.zeros((shape.emitters, count, cells), np.uint16),
        codes=codes,
        slots=np.zeros(1 << (room * (1 if every_state_fits else 2)).bit_length(), np.uint32),
        homes=np.zeros(room, np.int32),
        keys=np.zeros(room, np.int64),
        places=np.zeros((room, count), np.uint16),
        depths=np.zeros(room, np.int32),
        ways=np.zeros(room, np.uint8),
        links=np.zeros(cells**count * shape.emitters if every_state_fits else 0, np.int32),
        tried=np.zeros((0, 0, 0), np.int32),
        questions=np.zeros((0, 4), np.int32),
        plan=np.zeros(0, np.int64),
    )
