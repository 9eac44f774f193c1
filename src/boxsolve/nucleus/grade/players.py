"""Two models of a player who does not look ahead, and their exact chances of winning."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from boxsolve.nucleus.graph.states import DEAD, Numbers, StateSpace

Odds = NDArray[np.float64]
"""[state, emitter]: the chance that a player fires it there."""

# Play still going on is dropped once it could no longer change a float.
_NEGLIGIBLE = Fraction(1, 2**64)
_SLICE = 2**18


def ring_distances(space: StateSpace) -> Numbers:
    """How far each state looks from a win: each particle's steps to its nearest ring, added up.

    It ignores walls and charges, as a glance does.
    """
    offsets = np.array(space.cells)[:, None] - np.array(space.chamber.rings)
    nearest = np.abs(offsets).sum(axis=2).min(axis=1).astype(np.int32)
    return np.asarray(nearest[space.places].sum(axis=1, dtype=np.int32))


def within_budget(space: StateSpace, budget: int) -> NDArray[np.intp]:
    """The states short of a win that some winning plan within the budget passes through."""
    return np.flatnonzero((space.to_win > 0) & (space.depth + space.to_win <= budget))


def random_odds(space: StateSpace, states: NDArray[np.intp]) -> Odds:
    """A player who picks any emitter, each as likely as the next."""
    emitters = space.after.shape[1]
    return np.full((len(states), emitters), 1 / emitters)


def leaning_odds(space: StateSpace, states: NDArray[np.intp], looks: Numbers) -> Odds:
    """A player for whom each step nearer the rings doubles a pulse's appeal.

    This one never fires an emitter that would move nothing.
    """
    after = space.after[states]
    appeal = np.ldexp(1.0, looks[states, None] - looks[after])
    appeal[after == states[:, None]] = 0
    return np.asarray(appeal / appeal.sum(axis=1, keepdims=True))


def win_chance(space: StateSpace, states: NDArray[np.intp], odds: Odds, budget: int) -> Fraction:
    """The chance of winning within the budget, summed over every line of play and not sampled.

    `states` is `within_budget`, and `odds` has a row for each. The result is a fraction because
    on a long plan it can be too small for a float.
    """
    if space.to_win[0] in (0, DEAD):
        return Fraction(int(space.to_win[0] == 0))
    won, lost = len(states), len(states) + 1
    slot = np.where(space.to_win == 0, won, lost)
    slot[states] = np.arange(len(states))
    after, to_win = slot[space.after[states]], space.to_win[states]
    here = np.zeros(len(states))  # the chance of being in each state, in units of `scale`
    here[0], scale, chance = 1.0, Fraction(1), Fraction(0)
    for left in reversed(range(budget)):
        arrived = np.zeros(len(states) + 2)
        for first in range(0, len(states), _SLICE):
            space.allowance.check()
            part = slice(first, first + _SLICE)
            flow = here[part, None] * odds[part]
            arrived += np.bincount(after[part].ravel(), flow.ravel(), len(arrived))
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
