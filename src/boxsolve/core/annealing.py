"""Annealing on any kind of board, by a measure that is too slow or too varied for a kernel."""

from collections.abc import Callable, Iterator
from math import log
from random import Random
from typing import TypeVar

from boxsolve.core.errors import LimitReached
from boxsolve.core.grading import GRADES, Rating
from boxsolve.core.limits import Allowance

B = TypeVar("B")


def anneal(
    board: B,
    value: float,
    step: Callable[[B, float], tuple[B, float] | None],
    heat: float,
    rng: Random,
) -> Iterator[tuple[B, float]]:
    """The board in hand and its value, after each of an endless run of steps.

    `step(board, least)` makes a neighbour and values it. It may return None for one that is unfit
    or cannot be worth `least`. `heat` is the value that a step may typically lose.
    """
    while True:
        least = value + heat * log(1 - rng.random())
        neighbour = step(board, least)
        if neighbour is not None and neighbour[1] >= least:
            board, value = neighbour
        yield board, value


def toward_grade(
    wanted: str,
    first: tuple[B, Rating],
    neighbour: Callable[[B], tuple[B, Rating] | None],
    heat: float,
    rng: Random,
    may_go_on: Callable[[], bool],
) -> tuple[B, Rating]:
    """Raise or lower a board's score until it has a grade, and never past that grade."""

    def lacking(rating: Rating) -> int:
        return GRADES.index(wanted) - GRADES.index(rating.grade)

    def step(now: tuple[B, Rating], least: float) -> tuple[tuple[B, Rating], float] | None:
        after = neighbour(now[0])
        if after is None or lacking(after[1]) * upward < 0:
            return None
        return after, upward * after[1].score

    now, upward = first, 1 if lacking(first[1]) > 0 else -1
    steps = anneal(first, upward * first[1].score, step, heat, rng)
    while lacking(now[1]) and may_go_on():
        now, _ = next(steps)
    return now


def nearness(rating: Rating, wanted: str) -> tuple[float, str] | None:
    """How near a climb came to a grade that it missed: a number, lower for nearer, and words."""
    if rating.grade == wanted:
        return None
    score = rating.score
    too_easy = GRADES.index(rating.grade) < GRADES.index(wanted)
    return -score if too_easy else score, f"the nearest was {rating.grade}, with score {score:g}"


def take_steps(
    first: tuple[B, float], walk: Iterator[tuple[B, float]], steps: int, allowance: Allowance
) -> tuple[int, B, B]:
    """Follow a walk while there are steps and time. Returns the steps, last board and best."""
    taken, last, best = 0, first, first
    try:
        while taken < steps:
            allowance.check()
            last = next(walk)
            taken, best = taken + 1, last if last[1] > best[1] else best
    except LimitReached:
        if allowance.seconds_left > 0:
            raise
    return taken, last[0], best[0]
