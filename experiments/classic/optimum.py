"""The fewest rays that any strategy can take, in all over every layout, by branch and bound.

Cut off after some rays, the same search gives a lower bound for a box that is too large to solve.
"""

import numba
import numpy as np

from boxsolve.blackbox.census.kernel import Array
from boxsolve.blackbox.probe import strategy_kernel
from boxsolve.blackbox.probe.position import Position

_MOST_REMEMBERED = 40_000_000


def least_rays(start: Position, reached: int, depth: int | None = None) -> int:
    """The least total, given one that a strategy has `reached`. With a `depth`, a lower bound.

    The search then chooses that many rays, and `_floor` stands for the rest.
    """
    game = strategy_kernel.prepared(start.tables, by_points=False)
    ports = game.tables.shape[1]
    if ports + len(game.tables).bit_length() > 63 or ports * start.count >= 2**31:
        raise ValueError("the search packs a position into 64 bits, and its cost into 32")
    known = numba.typed.Dict.empty(numba.int64, numba.int64)
    # The box is square, so the ports of half of one side stand for all at the first ray.
    openings = (ports // 4 + 1) // 2
    return int(
        _least(game.tables, game.weights, game.order, known, reached + 1, depth or ports, openings)
    )


@numba.njit
def _floor(count: int, weight: int, reach: Array) -> int:
    """A lower bound for `count` tables, where d + 1 rays can settle at most `reach[d]` of them."""
    total = weight if count > 1 else 0
    for settled in reach:
        if settled >= count:
            break
        total += count - settled
    return total


@numba.njit
def _least(
    tables: Array,
    weights: Array,
    chosen: Array,
    known: dict[int, int],
    limit: int,
    depth: int,
    tried: int,
) -> int:
    """The cost of the chosen tables if that is under `limit`, and otherwise a lower bound."""
    ports, whole, mixed, first = tables.shape[1], 0, 0, chosen[0]
    for table in chosen:
        whole += weights[table]
    if len(chosen) < 3:
        return whole * (len(chosen) - 1)
    for port in range(ports):
        for table in chosen:
            if tables[table, port] != tables[first, port]:
                mixed |= 1 << port
                break
    # A position is all the tables that agree with its first at the ports on which it is unmixed.
    key = first << ports | mixed
    bound, exact = divmod(known[key], 2) if key in known else (0, 0)
    if exact or bound >= limit:
        return bound
    space = np.zeros((2 * ports + 3, ports + 1), np.int32)
    counts, sums = space[:ports], space[ports : 2 * ports]
    branches, floors, parts = space[-3, :ports], space[-2, :ports], space[-1]
    for table in chosen:
        for port in range(ports):
            branches[port] += counts[port, tables[table, port]] == 0
            counts[port, tables[table, port]] += 1
            sums[port, tables[table, port]] += weights[table]
    reach, crowding = np.cumprod(np.sort(branches)[::-1][:6].astype(np.int64)), np.zeros(tried)
    for port in range(tried):
        floors[port] = whole if mixed >> port & 1 else 2**31 - 1
        for outcome in range(ports + 1 if mixed >> port & 1 else 0):
            if counts[port, outcome] > 1:
                floors[port] += _floor(counts[port, outcome], sums[port, outcome], reach)
                crowding[port] += sums[port, outcome] * np.log(counts[port, outcome])
    least = np.int64(floors[:tried].min())
    exact = least == whole
    if depth > 1 and not exact and least < limit:
        least = 2**31 - 1
        for port in np.argsort(crowding):
            total, beat = np.int64(floors[port]), min(limit, least)
            if total < beat:
                outcomes = np.argsort(-counts[port])[: branches[port]]
                for outcome in outcomes:
                    parts[outcome] = _floor(counts[port, outcome], sums[port, outcome], reach)
                column = tables[chosen, port]
                # A glance at every part often spares the full search of any.
                for deeper in (1, depth - 1):
                    for outcome in outcomes:
                        if total < beat and counts[port, outcome] > 2:
                            part, room = chosen[column == outcome], beat - total + parts[outcome]
                            cost = _least(tables, weights, part, known, room, deeper, ports)
                            total += max(0, cost - parts[outcome])
                            parts[outcome] = max(cost, parts[outcome])
            least = min(least, total)
        exact = least < limit
    least = max(least, bound)
    if len(known) < _MOST_REMEMBERED:
        known[key] = 2 * least + exact
    return least
