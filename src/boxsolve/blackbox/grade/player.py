"""A simulated player, who guesses as the players' guides advise and backs up on a contradiction.

The player marks what the entry rules give, and then takes the rays in turn: those that come out
straight across, then the other detours and the reflections, then the hits, each roughly from the
corners inward. For each ray it supposes the simplest route, the one with the fewest new atoms and
then the shortest. That makes an opposite exit a clear lane, a reflection an atom beside the entry
and a hit an atom on the line. Each guess is tested against every port.
"""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from boxsolve.blackbox.explain.board import Board
from boxsolve.blackbox.explain.route_kernel import Grid, first_open
from boxsolve.blackbox.ports import HIT
from boxsolve.core.limits import Allowance

GAMES = 8
"""The tips leave the order loose, and one order may be lucky, so the player has several goes."""
MOST_BACKUPS = 50
"""The wrong guesses that one port may cost, after which the player is shown its route."""
MOST_NEW_ATOMS = 3
"""The most atoms that the player supposes at once, for one ray."""

_WANDER = 3
_STRETCHES = 300


class Play(NamedTuple):
    """How a game went, or the mean of several."""

    guesses: float
    """The routes supposed, right or wrong."""
    backups: float
    """The guesses taken back."""
    misleading_ports: float
    """The rays for which the first guess was wrong, though every mark so far was right."""


def play(board: Board, answer: Grid, allowance: Allowance) -> Play:
    """The mean of `GAMES` games on a box whose one solution is `answer`."""
    start = board.after_entry()
    ranks = [_rank(board, ray) for ray in range(len(board.ports))]
    games = [_Game(board, ranks, seed, allowance).play(start, answer) for seed in range(GAMES)]
    return Play(*map(fmean, zip(*games, strict=True)))


class _Game:
    def __init__(
        self, board: Board, ranks: list[tuple[int, int]], seed: int, allowance: Allowance
    ) -> None:
        self.board, self.rng, self.allowance = board, Random(seed), allowance
        turns = [(kind, place + _WANDER * self.rng.random()) for kind, place in ranks]
        self.order = sorted(range(len(turns)), key=turns.__getitem__)
        self.rays = board.rays[self.order]
        self.backups = 0

    def play(self, grid: Grid, answer: Grid) -> Play:
        """Keep to the right marks, and at each ray count the cost of the wrong guesses.

        On a box with one solution every wrong guess fails in the end, so this is the game that a
        player with no answer would play. The answer only lets one who gives up on a ray carry on.
        """
        right = misled = 0
        while (ray := self._next_ray(grid)) is not None:
            self.allowance.check()
            route = self.board.true_route(grid, ray, answer)
            wanted, before = route.tobytes(), self.backups
            for guess in self._guesses(grid, ray):
                if guess.tobytes() == wanted or self.backups == before + MOST_BACKUPS:
                    break
                self._pursue(guess, before + MOST_BACKUPS)
            else:
                self.backups = before + MOST_BACKUPS
            right, misled, grid = right + 1, misled + (self.backups > before), route
        return Play(right + self.backups, self.backups, misled)

    def _pursue(self, grid: Grid, most_backups: int) -> None:
        """Build on a wrong guess until every way on from it has met a contradiction."""
        self.backups += 1
        if self.backups < most_backups and (ray := self._next_ray(grid)) is not None:
            for guess in self._guesses(grid, ray):
                self._pursue(guess, most_backups)
                if self.backups == most_backups:
                    return

    def _next_ray(self, grid: Grid) -> int | None:
        """The next ray to account for. There is none once all are, or if a port contradicts."""
        turn = first_open(grid, self.rays, self.board.width)
        return self.order[turn] if 0 <= turn < len(self.order) else None

    def _guesses(self, grid: Grid, ray: int) -> Iterator[Grid]:
        board = self.board
        for atoms in range(min(board.spare(grid)[0], MOST_NEW_ATOMS) + 1):
            routes, _ = board.routes(grid, [ray], 2 * MOST_BACKUPS, _STRETCHES, exactly=atoms)
            if len(routes) > 1:
                yield from sorted(routes, key=self._length)
            elif len(routes):
                yield routes[0]

    def _length(self, route: Grid) -> float:
        return int(np.count_nonzero(route)) + self.rng.random()


def _rank(board: Board, ray: int) -> tuple[int, int]:
    """A ray's kind, in the order in which they are taken, and its distance from a corner."""
    port = board.ports[ray]
    length = board.box.cols if port.side in ("top", "bottom") else board.box.rows
    kind = 0 if board.is_across(ray) else 2 if board.table[port] == HIT else 1
    return kind, min(port.number, length + 1 - port.number)
