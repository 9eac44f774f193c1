"""The models of a player. Each turns a state graph into an effort, on a logarithmic scale.

The list and its grids were fixed before any model was compared with the times. One that is added
later must say so on the page, since the validation cannot allow for a choice made by hindsight.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numba
import numpy as np

from boxsolve.core import players
from boxsolve.core.limits import Allowance
from experiments.people.rush_hour import NO_REASON

GAMES = 1000
"""Simulated games for each puzzle and setting."""
MOST_MOVES = 2000
"""A simulated game is cut off here."""


class Model(NamedTuple):
    name: str
    effort: Callable[..., float]
    grid: dict[str, tuple[float, ...]]
    portable: bool = True
    """Whether it needs only the graph, `won` and `looks`, and so could score a chamber."""

    @property
    def settings(self):
        return [dict(zip(self.grid, each, strict=True)) for each in product(*self.grid.values())]


def leaning(graph, lean, slack):
    """The halvings of the chance to win within par and a slack. We ship a lean of 2."""
    budget, to_win = graph.par + slack, graph.to_win.astype(int)
    kept = players.within_budget(graph.depth, to_win, budget)[graph.source]
    moves = players.Moves(graph.source[kept], graph.target[kept], to_win, budget)
    odds = players.leaning_odds(moves, graph.looks * np.log2(lean))
    return players.halvings(players.win_chance(moves, odds, Allowance(None, None)))


def guided(graph, bonus):
    """Moves at random, with a fixed bonus for a move that really is nearer to a win."""
    return _wander(graph, 1.0 + bonus * graph.nearer)


def foresight(graph, bonus, fading):
    """Leans, and has a bonus for a right move that fades with the distance to a win."""
    seen = bonus * fading ** graph.to_win[graph.source] * graph.nearer
    return _wander(graph, 2.0 ** (graph.looks[graph.source] - graph.looks[graph.target]) + seen)


def look_ahead(graph, moves, lean):
    """Takes any win within sight, and otherwise leans to the best look that is within sight."""
    best = graph.looks.copy()
    for _ in range(moves - 1):
        np.minimum.at(best, graph.source, best[graph.target])
    appeal = float(lean) ** -best[graph.target]
    return _wander(graph, np.where(graph.to_win[graph.source] <= moves, graph.nearer, appeal))


def best_first(graph, memory, noise):
    """Goes on from the best-looking state that it remembers, and forgets all but the latest."""
    return _best_first(graph.first, graph.target, graph.won, graph.looks, memory, noise)


def both_ends(graph, backward):
    """Meets every state within some share of par from a win, and the rest of par from the start."""
    back = round(backward * graph.par)
    met = (graph.depth <= graph.par - back) | ((graph.to_win <= back) & (back > 0))
    return np.log(np.count_nonzero(met))


def against_instinct(graph, level):
    """The fewest moves of a shortest plan that look worse. One that looks no better is `level`."""
    change = graph.looks[graph.target] - graph.looks[graph.source]
    cost = np.where(graph.won, 0.0, np.inf)
    for left in range(1, graph.par + 1):
        step = graph.nearer & (graph.to_win[graph.source] == left)
        paid = (change[step] > 0) + level * (change[step] == 0)
        np.minimum.at(cost, graph.source[step], cost[graph.target[step]] + paid)
    return np.log1p(cost[0])


def clearing(graph, fading, lapse):
    """Works back from X's way out, to the cars in it, the cars in theirs, and so on."""
    purposeful = np.where(graph.reasons == NO_REASON, 0.0, float(fading) ** graph.reasons)
    total = np.bincount(graph.source, purposeful)[graph.source]
    share = np.divide(purposeful, total, out=np.zeros(len(total)), where=total > 0)
    return _wander(graph, (1 - lapse) * share + lapse / np.bincount(graph.source)[graph.source])


MODELS = (
    Model("Leaning", leaning, {"lean": (1, 2, 4), "slack": (0, 4, 12)}),
    Model("Guided wandering", guided, {"bonus": (1, 3, 10, 30)}),
    Model("Fading foresight", foresight, {"bonus": (15, 60, 240), "fading": (0.45, 0.6, 0.75)}),
    Model("Bounded look-ahead", look_ahead, {"moves": (2, 3, 5), "lean": (2, 8)}),
    Model("Best-first with forgetting", best_first, {"memory": (16, 64, 256), "noise": (0.5, 2)}),
    Model("Search from both ends", both_ends, {"backward": (0, 0.25, 0.5, 1)}),
    Model("Moves against instinct", against_instinct, {"level": (0, 0.5)}),
    Model("Clearing the way", clearing, {"fading": (0.5, 1), "lapse": (0.05, 0.25)}, False),
)


def _wander(graph, appeal):
    """The mean logarithm of the moves to a win, for a player who picks each move by its appeal."""
    odds = appeal / np.bincount(graph.source, appeal)[graph.source]
    return _play(graph.first, graph.target, graph.won, odds)


@numba.njit
def _play(first, target, won, odds):
    np.random.seed(1)
    total = 0.0
    for _ in range(GAMES):
        state = moves = 0
        while not won[state] and moves < MOST_MOVES:
            move, draw = first[state], np.random.random()
            while move < first[state + 1] - 1 and draw >= odds[move]:
                draw -= odds[move]
                move += 1
            state, moves = target[move], moves + 1
        total += np.log(moves)
    return total / GAMES


@numba.njit
def _best_first(first, target, won, looks, memory, noise):
    """The mean logarithm of the states taken up. With nothing left to try, it starts again."""
    np.random.seed(1)
    total, games = 0.0, GAMES // 5
    for _ in range(games):
        met_at = np.full(len(won), -memory - 1)
        held, worth = np.zeros(memory, np.int64), np.full(memory, np.inf)
        state = met = taken = 0
        while not won[state] and taken < MOST_MOVES:
            for after in target[first[state] : first[state + 1]]:
                if met - met_at[after] > memory:
                    held[met % memory], met_at[after] = after, met
                    guess = looks[after] + noise * np.random.standard_normal()
                    worth[met % memory] = -np.inf if won[after] else guess
                    met += 1
            best = worth.argmin()
            if worth[best] == np.inf:
                state, met = 0, met + memory + 1
            else:
                state, worth[best] = held[best], np.inf
            taken += 1
        total += np.log(taken)
    return total / games
