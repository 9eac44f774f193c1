"""The generator's kernels, in terms of shapes and chambers."""

from __future__ import annotations

from functools import cache, lru_cache
from math import inf
from random import Random
from threading import get_ident
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from boxsolve.core.cells import all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.generate import kernel
from boxsolve.nucleus.generate.kernel import NOTHING, Array, Workspace
from boxsolve.nucleus.puzzle import Chamber, Particle

if TYPE_CHECKING:
    from boxsolve.nucleus.shapes import Shape

Board = Array
"""A chamber as the kernels hold it."""

ANY_PAR = 10**9

# One search cannot be interrupted, and this many steps of particles take a fraction of a second.
_WORK_IN_ONE_SEARCH = 2**25
_MOST_STATES = 2**20
_WORK_IN_A_SLICE = 2**23
_WORK_IN_A_SECOND, _HASHED_WORK_IN_A_SECOND = 1.7e8, 4e7
_BOARDS_IN_A_SIFTING = 256


class Climb(NamedTuple):
    """Where a climb ended, and the best board on its way."""

    last: Board
    best: Board
    par: int
    steps: int


class Workshop:
    """Makes and measures boards of one shape. All that it does follows from `rng`."""

    def __init__(self, shape: Shape, rng: Random) -> None:
        self.shape = shape
        self._cells = all_cells(shape.rows, shape.cols)
        self._length = shape.walls + shape.emitters + 3 * shape.particles
        dice = np.array([rng.getrandbits(64)], np.uint64)
        self._workspace = _workspace(shape, get_ident())._replace(
            dice=dice, work=np.zeros(1, np.int64)
        )

    @property
    def effort(self) -> float:
        """The work done so far, in nominal seconds."""
        rate = _WORK_IN_A_SECOND if len(self._workspace.links) else _HASHED_WORK_IN_A_SECOND
        return float(self._workspace.work[0]) / rate

    def deal(self) -> Board:
        """A random board."""
        board = np.zeros(self._length, np.int64)
        kernel.deal(self._workspace, board)
        return board

    def sift(self, deepest: int) -> tuple[Array, list[list[int]]]:
        """Some random boards, and `par` of each."""
        boards = np.zeros((_BOARDS_IN_A_SIFTING, self._length), np.int64)
        findings = np.zeros((_BOARDS_IN_A_SIFTING, 2), np.int64)
        dealt = kernel.sift(self._workspace, boards, findings, deepest, self._slice_end())
        return boards[:dealt], findings[:dealt].tolist()

    def par(self, board: Board, deepest: int = ANY_PAR) -> tuple[int, bool]:
        """Par, or a negative reason for none, and whether only one plan is that short."""
        return kernel.par_of(self._workspace, board, deepest, NOTHING)

    def is_idle(self, board: Board, par: int, place: int) -> bool:
        """Whether par may be the same without a wall or emitter, counted in that order."""
        without, _ = kernel.par_of(self._workspace, board, par, place)
        return without in (par, kernel.TOO_MANY_STATES)

    def nudged(self, board: Board) -> Board:
        """A board that differs a little."""
        board = board.copy()
        kernel.nudge(self._workspace, board, True)
        return board

    def with_farthest_rings(self, board: Board, deepest: int, one_plan: bool = False) -> Board:
        """The board with its rings where par is longest, up to `deepest`."""
        board = board.copy()
        kernel.farthest_rings(self._workspace, board, deepest, one_plan)
        return board

    def climb(
        self,
        board: Board,
        allowance: Allowance,
        *,
        heat: float,
        steps: int = 2**62,
        effort: float = inf,
        enough: int = ANY_PAR,
        deepest: int = ANY_PAR,
        one_plan: bool = False,
    ) -> Climb:
        """Anneal until par is `enough`, or the steps, effort or time run out.

        Par never passes `deepest`. `heat` is the share of it that a step may typically lose.
        """
        board = board.copy()
        par = kernel.farthest_rings(self._workspace, board, deepest, one_plan)
        boards, tally = np.array([board, board]), np.array([par, par, 0], np.int64)
        effort += self.effort
        while tally[1] < enough and tally[2] < steps and self.effort < effort:
            if allowance.seconds_left <= 0:
                break
            until = self._slice_end()
            kernel.climb(
                self._workspace, boards, tally, heat, enough, deepest, one_plan, steps, until
            )
        return Climb(boards[0], boards[1], int(tally[1]), int(tally[2]))

    def chamber(self, board: Board, par: int) -> Chamber:
        """The puzzle, with `par` as a claim and its emitters lettered in reading order."""
        shape, numbers = self.shape, board.tolist()
        cells = [self._cells[number] for number in numbers[: -shape.particles]]
        fixed = shape.walls + shape.emitters
        starts = zip(cells[fixed : -shape.particles], numbers[-shape.particles :], strict=True)
        return Chamber(
            rows=shape.rows,
            cols=shape.cols,
            walls=tuple(cells[: shape.walls]),
            emitters=tuple(sorted(cells[shape.walls : fixed])),
            rings=tuple(cells[-shape.particles :]),
            particles=tuple([Particle(at, "+" if positive else "-") for at, positive in starts]),
            rules=shape.rules,
            par=par,
        )

    def _slice_end(self) -> int:
        return int(self._workspace.work[0]) + _WORK_IN_A_SLICE


@cache
def compile_kernels(shape: Shape, searching: bool) -> None:
    """Run the kernels on a small shape, so that workers inherit them. Drawing needs only some."""
    workshop = Workshop(shape, Random(0))
    workshop.par(workshop.sift(ANY_PAR)[0][0])
    if searching:
        workshop.climb(workshop.nudged(workshop.deal()), Allowance(None), heat=0.0, steps=1)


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
    )
