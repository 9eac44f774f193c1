"""Players who do not look ahead, on the state graph of any puzzle, and the score that they give.

States are numbered, and the start is 0.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxsolve.core.limits import Allowance

Odds = NDArray[np.float64]
"""For each move, the chance that a player who is at its source makes it."""

DEAD = -1
"""The distance to a win of a state that has none."""

_POINTS_A_MOVE = 0.5
# Play still going on is dropped once it could no longer change a float.
_NEGLIGIBLE = Fraction(1, 2**64)
_SLICE = 2**20


class Moves(NamedTuple):
    """Every move from the states short of a win that a winning plan within the budget can cross."""

    source: NDArray[np.integer]
    """The state that each move leaves, in rising order."""
    target: NDArray[np.integer]
    to_win: NDArray[np.integer]
    """For each state, the fewest moves to a win, or `DEAD`."""
    budget: int


def within_budget(
    depth: NDArray[np.integer], to_win: NDArray[np.integer], budget: int
) -> NDArray[np.bool_]:
    """Whether each state is the source of some `Moves`."""
    return np.asarray((to_win > 0) & (depth + to_win <= budget))


def random_odds(moves: Moves) -> Odds:
    """A player who picks any move, each as likely as the next."""
    return np.asarray(1 / np.bincount(moves.source)[moves.source])


def leaning_odds(moves: Moves, looks: NDArray[Any]) -> Odds:
    """A player for whom a move's appeal doubles with each step nearer to a win that it looks.

    This one never makes a move that changes nothing.
    """
    appeal = np.exp2(looks[moves.source] - looks[moves.target], dtype=np.float64)
    appeal[moves.source == moves.target] = 0
    return np.asarray(appeal / np.bincount(moves.source, appeal)[moves.source])


def win_chance(moves: Moves, odds: Odds, allowance: Allowance) -> Fraction:
    """The chance of winning within the budget, summed over every line of play and not sampled.

    It is a fraction because on a long plan it can be too small for a float.
    """
    if moves.to_win[0] in (0, DEAD):
        return Fraction(int(moves.to_win[0] == 0))
    states = np.flatnonzero(np.bincount(moves.source))
    won, lost = len(states), len(states) + 1
    slot = np.where(moves.to_win == 0, won, lost)
    slot[states] = np.arange(len(states))
    kept = slot[moves.target] != lost
    source, target, odds = slot[moves.source[kept]], slot[moves.target[kept]], odds[kept]
    to_win = moves.to_win[states]
    here = np.zeros(len(states))  # the chance of being in each state, in units of `scale`
    here[0], scale, chance = 1.0, Fraction(1), Fraction(0)
    for left in reversed(range(moves.budget)):
        arrived = np.zeros(won + 1)
        for first in range(0, len(source), _SLICE):
            allowance.check()
            part = slice(first, first + _SLICE)
            arrived += np.bincount(target[part], here[source[part]] * odds[part], won + 1)
        chance += scale * Fraction(arrived[won])
        here = arrived[:won] * (to_win <= left)
        playing = float(here.sum())
        if scale * Fraction(playing) <= chance * _NEGLIGIBLE:
            break
        exponent = math.frexp(playing)[1]
        here, scale = np.ldexp(here, -exponent), scale * Fraction(2) ** exponent
    return min(chance, Fraction(1))


def halvings(chance: Fraction) -> float:
    """How many times certainty is halved to reach a chance above 0.

    >>> halvings(Fraction(1, 2**2000))
    2000.0
    """
    return math.log2(chance.denominator) - math.log2(chance.numerator)


def score_of(par: int, leaning_chance: Fraction) -> float:
    """Half a point for each move of par, and one each time that the chance is halved."""
    return round(halvings(leaning_chance) + _POINTS_A_MOVE * par, 2)
