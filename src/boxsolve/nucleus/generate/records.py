"""Searching for the chamber of greatest par, or of greatest score."""

from functools import partial
from random import Random
from typing import NamedTuple

from boxsolve.core.annealing import anneal, take_steps
from boxsolve.core.generating import Candidate, Leg, Walk
from boxsolve.core.grading import Rating
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.generate.boards import Board, Boards
from boxsolve.nucleus.generate.kernel import ANY_PAR
from boxsolve.nucleus.generate.maker import load_kernels, proved, rater
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR
from boxsolve.nucleus.shapes import Shape

_WORK_A_LEG, _EFFORT_A_LEG = 5 * 10**8, 0.5
_FEWEST_STEPS, _MOST_STEPS = 4, 30_000
# Two particles have short pars, of which one pulse is a large share, so they climb best hotter.
_MORE_HEAT_FOR_TWO = 0.035
# Score rises with par, so a board that has lost this much of its par is not worth grading.
_SHARE_OF_PAR_KEPT = 0.75


class _Rated(NamedTuple):
    board: Board
    par: int
    rating: Rating


def chamber_walk(shape: Shape, measure: str) -> tuple[Walk, int]:
    """The walk, loaded and compiled, and about as many steps as take half a second."""
    load_kernels(searching=True)
    if measure == "par":
        return partial(_by_par, shape), _steps_by_par(shape)
    rater()
    return partial(_by_score, shape), max(min(_steps_by_par(shape) // 4, 600), _FEWEST_STEPS)


def _steps_by_par(shape: Shape) -> int:
    work = (shape.rows * shape.cols) ** shape.particles * shape.emitters * shape.particles
    steps = min(_WORK_A_LEG // work, _MOST_STEPS)
    if in_python := Boards(shape, Random(0)).step_in_python:
        steps = min(steps, int(_EFFORT_A_LEG / in_python))
    return max(steps, _FEWEST_STEPS)


def _by_par(
    shape: Shape, start: Board | None, heat: float, steps: int, rng: Random, allowance: Allowance
) -> Leg:
    """A step changes one thing, and then finds the best rings or start."""
    boards = Boards(shape, rng)
    heat += _MORE_HEAT_FOR_TWO if shape.particles <= 2 else 0
    climb = boards.climb(
        boards.deal() if start is None else start, allowance, heat=heat, steps=steps
    )
    record = _record(boards, climb.best, climb.par) if climb.par >= LEAST_FAIR_PAR else None
    return Leg(climb.steps, climb.last, climb.best, record)


def _by_score(
    shape: Shape, start: Board | None, heat: float, steps: int, rng: Random, allowance: Allowance
) -> Leg:
    boards, rate = Boards(shape, rng), rater()

    def rated(board: Board, least_par: float) -> tuple[_Rated, float] | None:
        par, _ = boards.par(board)
        if par < max(least_par, LEAST_FAIR_PAR):
            return None
        rating = rate(boards.chamber(board, par), allowance)
        return _Rated(board, par, rating), rating.score

    def step(now: _Rated, _: float) -> tuple[_Rated, float] | None:
        board = boards.nudged(now.board)
        if rng.randrange(3):
            board = boards.with_farthest_rings(board, ANY_PAR)
        return rated(board, now.par * _SHARE_OF_PAR_KEPT)

    if start is None:  # par is far cheaper to climb, and leads most of the way
        start = boards.climb(boards.deal(), allowance, heat=heat, steps=_steps_by_par(shape)).best
        allowance.check()
    if (first := rated(start, 0)) is None:
        return Leg(steps)
    walk = anneal(*first, step, first[1] * heat / 2, rng)
    taken, last, best = take_steps(first, walk, steps, allowance)
    record = _record(boards, best.board, best.par)
    record.facts.update(best.rating._asdict())
    return Leg(taken, last.board, best.board, record)


def _record(boards: Boards, board: Board, par: int) -> Candidate:
    chamber = boards.chamber(board, par)
    # The kernel has just searched these states, so the proof is quick, and worth running over for.
    return Candidate(chamber, chamber.twin_id, proved(chamber, Allowance(None)))
