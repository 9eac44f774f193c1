"""Rush Hour's rules, and the state graph of a board.

A letter is a car, which slides any distance along its own line as one move. X must reach the right
edge.
"""

from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import numba
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

NO_REASON = 99


@dataclass(frozen=True)
class Graph:
    """The states that a board can reach, numbered from the start. A won state has no moves."""

    source: np.ndarray
    """For each move, in rising order, the state that it leaves."""
    target: np.ndarray
    won: np.ndarray
    looks: np.ndarray
    """For each state, the cars between X and the way out."""
    reasons: np.ndarray
    """For each move, how many cars back from X's way out its purpose lies, or `NO_REASON`."""

    @cached_property
    def first(self):
        """Where each state's moves begin, and after the last state's, where they end."""
        return np.searchsorted(self.source, np.arange(len(self.won) + 1))

    @cached_property
    def depth(self):
        return self._steps(self.source, self.target, [0])

    @cached_property
    def to_win(self):
        return self._steps(self.target, self.source, np.flatnonzero(self.won))

    @property
    def par(self):
        return int(self.to_win[0])

    @cached_property
    def nearer(self):
        """Whether each move brings a win nearer."""
        return self.to_win[self.target] < self.to_win[self.source]

    def as_networkx(self):
        graph = nx.DiGraph()
        facts = zip(self.won.tolist(), self.looks.tolist(), strict=True)
        graph.add_nodes_from(enumerate({"won": won, "looks": looks} for won, looks in facts))
        graph.add_edges_from(zip(self.source.tolist(), self.target.tolist(), strict=True))
        return graph

    def _steps(self, source, target, starts):
        moves = sparse.csr_array((np.ones(len(source)), (source, target)), (len(self.won),) * 2)
        return dijkstra(moves, indices=starts, unweighted=True, min_only=True)


def explore(rows):
    """The graph of a square board, which is given as rows of letters and dots."""
    side = len(rows)
    covers, start = _cars(rows)
    out = len(covers[0]) - 1
    states, numbers, moves = [start], {start: 0}, []
    for number, state in enumerate(states):
        if state[0] == out:
            continue
        taken = sum(cover[at] for cover, at in zip(covers, state, strict=True))
        for car, (cover, at) in enumerate(zip(covers, state, strict=True)):
            others = taken - cover[at]
            for places in (range(at - 1, -1, -1), range(at + 1, len(cover))):
                for to in places:
                    if cover[to] & others:
                        break
                    after = (*state[:car], to, *state[car + 1 :])
                    if numbers.setdefault(after, len(states)) == len(states):
                        states.append(after)
                    moves.append((number, numbers[after], car, to))
    source, target, car, to = np.array(moves, np.int32).T.copy()
    places = np.array(states)
    table = np.array([cover + [0] * (side - len(cover)) for cover in covers])
    purposes = _purposes(table, places, out)
    way_out = np.bitwise_or.accumulate(table[0, ::-1])[::-1][places[:, 0]]
    in_the_way = table[np.arange(len(covers)), places][:, 1:] & way_out[:, None]
    looks = np.count_nonzero(in_the_way, axis=1)
    return Graph(source, target, places[:, 0] == out, looks, purposes[source, car, to])


def _cars(rows):
    """For each car, X first: the cells that it covers at each place, as bits, and its own place."""
    side, cells = len(rows), "".join(rows)
    covers, start = [], []
    for letter in ["X", *sorted(set(cells) - set(".X"))]:
        own = [cell for cell, held in enumerate(cells) if held == letter]
        step = own[1] - own[0]
        at = own[0] % side if step == 1 else own[0] // side
        shifts = range(-at, side - len(own) + 1 - at)
        covers.append([sum(1 << cell + shift * step for cell in own) for shift in shifts])
        start.append(at)
    return covers, tuple(start)


@numba.njit
def _purposes(covers, places, out):
    """[state, car, place]: 0 for X's way out, 1 for a slide that would clear it, 2 for one that
    would clear the way of such a slide, and so on."""
    cars, side = covers.shape
    levels = np.full((len(places), cars, side), NO_REASON, np.int8)
    for state, place in enumerate(places):
        level, wanted = levels[state], [(0, out)]
        level[0, out] = 0
        while wanted:
            car, to = wanted.pop(0)
            way = 0
            for at in range(min(place[car], to), max(place[car], to) + 1):
                way |= covers[car, at]
            for other in range(cars):
                if other == car or not covers[other, place[other]] & way:
                    continue
                for aside in range(side):
                    clears = covers[other, aside] and not covers[other, aside] & way
                    if clears and level[other, aside] == NO_REASON:
                        level[other, aside] = level[car, to] + 1
                        wanted.append((other, aside))
    return levels
