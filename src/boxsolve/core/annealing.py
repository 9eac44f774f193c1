"""Annealing on any kind of board, by a measure that is too slow or too varied for a kernel."""

from collections.abc import Callable, Iterator
from math import log
from random import Random
from typing import TypeVar

from boxsolve.core.grading import GRADES, Grading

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
    board: B,
    grading: Grading,
    neighbour: Callable[[B], tuple[B, Grading] | None],
    rng: Random,
) -> Iterator[tuple[B, Grading]]:
    """Raise or lower a board's score until it has a grade. Yields the board after every step."""

    def lacking(grading: Grading) -> int:
        return GRADES.index(wanted) - GRADES.index(grading.grade or wanted)

    upward = 1 if lacking(grading) > 0 else -1

    def step(pair: tuple[B, Grading], least: float) -> tuple[tuple[B, Grading], float] | None:
        after = neighbour(pair[0])
        if after is None or after[1].score is None or lacking(after[1]) * upward < 0:
            return None
        return after, upward * after[1].score

    score = grading.score or 0.0
    for pair, _ in anneal((board, grading), upward * score, step, score / 50, rng):
        yield pair
        if pair[1].grade == wanted:
            return


def nearness(grading: Grading, wanted: str) -> tuple[float, str] | None:
    """How near a climb came to a grade that it missed: a number, lower for nearer, and words."""
    if grading.grade == wanted:
        return None
    score = grading.score or 0.0
    too_easy = GRADES.index(grading.grade or wanted) < GRADES.index(wanted)
    return -score if too_easy else score, f"the nearest was {grading.grade}, with score {score:g}"
