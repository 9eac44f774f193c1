"""Compiled choice of the next ray. It knows tables and their weights, and nothing of movement.

The *greedy* player fires the ray whose result has the greatest entropy, or the greatest for each
point that it is expected to cost. *Looking ahead* tries each of the greedy player's best few rays,
plays every table out greedily from there, and keeps the cheapest, so it is never worse.

A position is a stretch of `order`, and its cost is the sum over its layouts.
"""

from typing import NamedTuple

import numpy as np

from boxsolve.blackbox.census.kernel import Array
from boxsolve.solvers.compiled import kernel

TIE = 1e-9
"""Merits this close are equal but for rounding, and the earlier port is fired."""

_FEWEST_TRIED = 4
_TABLES_TIMES_TRIED = 4000


class Tables(NamedTuple):
    """Different tables, and the space in which to play them out."""

    tables: Array
    weights: Array
    """[table]: the layouts that give it."""
    by_points: bool
    n_log_n: Array
    order: Array
    spare: Array
    counts: Array
    """[outcome], which is left at zero."""
    merits: Array
    stack: Array


def prepared(tables: Array, by_points: bool) -> Tables:
    """The tables of some layouts, with equal ones merged."""
    ports = tables.shape[1]
    different, weights = np.unique(tables.view(f"V{ports}").ravel(), return_counts=True)
    count, n = len(different), np.arange(len(tables) + 1)
    return Tables(
        tables=different.view(np.uint8).reshape(count, ports),
        weights=weights,
        by_points=by_points,
        n_log_n=n * np.log2(np.maximum(n, 1)),
        order=np.arange(count),
        spare=np.empty(count, np.int64),
        counts=np.zeros(ports + 1, np.int64),
        merits=np.empty(ports),
        stack=np.empty((count + 1, 2), np.int64),
    )


@kernel(allocates=False)
def tally(rows: Array, chosen: Array, counts: Array) -> None:
    """Add to `counts[column, value]` for each value of the chosen rows."""
    for row in chosen:
        for column in range(rows.shape[1]):
            counts[column, rows[np.uint32(row), column]] += 1


@kernel(allocates=False)
def _greediest(game: Tables, first: int, stop: int) -> int:
    """Fill in every port's merit, and return the best port."""
    tables, weights, order, counts = game.tables, game.weights, game.order, game.counts
    hit, whole, best = tables.shape[1], 0, 0
    for place in range(first, stop):
        whole += weights[order[place]]
    for port in range(hit):
        for place in range(first, stop):
            table = np.uint64(order[np.uint64(place)])
            counts[tables[table, port]] += weights[table]
        cost = 2 * whole - counts[hit] - counts[port] if game.by_points else whole
        told = game.n_log_n[whole]
        for place in range(min(stop - first, hit + 1)):
            outcome = place if stop - first > hit else tables[order[first + place], port]
            told -= game.n_log_n[np.uint64(counts[np.uint64(outcome)])]
            counts[np.uint64(outcome)] = 0
        game.merits[port] = told / cost
        if game.merits[port] > game.merits[best] + TIE:
            best = port
    return best


@kernel(allocates=False)
def _fire(
    game: Tables, first: int, stop: int, port: int, stack: Array, height: int
) -> tuple[int, int]:
    """Sort a position by a port's outcomes, and stack those parts that are not yet settled.

    Returns the ray's cost, and the stack's new height.
    """
    tables, order, counts = game.tables, game.order, game.counts
    hit, cost, start = tables.shape[1], 0, first
    for place in range(first, stop):
        table = game.spare[place] = order[place]
        outcome = tables[table, port]
        counts[outcome] += 1
        cost += game.weights[table] * (1 + (game.by_points and outcome != hit and outcome != port))
    for outcome in range(hit + 1):
        size, counts[outcome] = counts[outcome], start
        if size > 1:
            stack[height, 0], stack[height, 1] = start, start + size
            height += 1
        start += size
    for place in range(first, stop):
        outcome = tables[game.spare[place], port]
        order[counts[outcome]] = game.spare[place]
        counts[outcome] += 1
    counts[:] = 0
    return cost, height


@kernel(allocates=False)
def _played_out(game: Tables, first: int, stop: int, port: int) -> int:
    """The cost of firing a port and then playing greedily."""
    total, height = _fire(game, first, stop, port, game.stack, first - first)
    while height:
        first, stop = game.stack[height - 1, 0], game.stack[height - 1, 1]
        cost, height = _fire(
            game, first, stop, _greediest(game, first, stop), game.stack, height - 1
        )
        total += cost
    return total


@kernel()
def look_ahead(game: Tables, first: int, stop: int, costs: Array) -> int:
    """The port to fire. `costs` gets the cost of each port that was tried, and 0 for the rest."""
    port = best = _greediest(game, first, stop)
    merits = game.merits.copy()
    costs[:] = 0
    # Small positions are cheap to play out, and are where entropy misleads most.
    for _ in range(max(_FEWEST_TRIED, _TABLES_TIMES_TRIED // (stop - first))):
        if merits[port] <= TIE:
            break
        costs[port], merits[port] = _played_out(game, first, stop, port), 0
        if costs[port] < costs[best]:
            best = port
        for other in range(len(merits)):
            if merits[other] > merits[port] + TIE:
                port = other
    return best


@kernel()
def play_all(game: Tables, looking_ahead: bool) -> tuple[Array, Array]:
    """The rays and the points that it takes to settle each table."""
    count, hit = game.tables.shape
    rays, points = np.zeros(count, np.int64), np.zeros(count, np.int64)
    stack, costs = np.empty_like(game.stack), np.empty(hit, np.int64)
    stack[0, 0], stack[0, 1], height = 0, count, int(count > 1)
    while height:
        first, stop = stack[height - 1, 0], stack[height - 1, 1]
        port = _greediest(game, first, stop)
        if looking_ahead and stop - first > 2:  # of two tables, the greedy ray is the best
            port = look_ahead(game, first, stop, costs)
        _, height = _fire(game, first, stop, port, stack, height - 1)
        for table in game.order[first:stop]:
            outcome = game.tables[table, port]
            rays[table] += 1
            points[table] += 1 + (outcome != hit and outcome != port)
    return rays, points
