"""Compiled backtracking for Black Box. It shares nothing about movement with simulator or model.

Every ray is followed as far as the decided cells allow, and waits there. Where its result leaves it
one way on, it decides cells itself. The waiting rays then vote on the cell to guess at next.

Cells are numbered along the rows of a grid with a margin of two, the inner one holding the ports.
Ports are numbered from 0 in the order top, right, bottom, left.
"""

import numpy as np
from numpy.typing import NDArray

from boxsolve.solvers.compiled import kernel

Ints = NDArray[np.int64]

WANTS_HIT, WANTS_REFLECTION, UNFIRED = -1, -2, -3  # a detour wants the number of its far port
STOPPED, EXHAUSTED, ENOUGH = range(3)
COUNT = 0
"""As the limit, this asks for the solutions to be counted and not listed."""

_EMPTY, _ATOM, _UNKNOWN = range(3)
_AT, _STEP, _LENGTH, _WANT = range(4)  # the columns of `rays`
_ATOMS, _DECIDED = range(2)  # the entries of `tally`
_CELL, _WAITING, _TRAIL = range(3)  # the columns of `guesses`
_WRONG = -1


@kernel(allocates=False)
def _settle(
    grid: Ints,
    port_at: Ints,
    trail: Ints,
    tally: Ints,
    rays: Ints,
    count: int,
    width: int,
    most: int,
    reflection_first: bool,
) -> int:
    """Move the first `count` rays on until none can, and gather those still waiting at the front.

    Returns how many wait, or `_WRONG` if one must end wrongly.
    """
    atoms, decided, decided_before = tally[_ATOMS], tally[_DECIDED], -1
    while decided_before < decided and count > 0:
        decided_before, waiting = decided, 0
        for ray in range(count):
            at, step, length = rays[ray, _AT], rays[ray, _STEP], rays[ray, _LENGTH]
            want, right = rays[ray, _WANT], True
            while True:
                side = width if abs(step) == 1 else 1
                front = at + step
                # Once every atom is placed, an unknown cell reads as an empty one.
                seen = _ATOM if atoms == most else _ATOM | _UNKNOWN
                ahead = grid[front] & seen
                one, other = grid[front - side] & seen, grid[front + side] & seen
                turned_back = ((one | other) if length == 0 else (one & other)) & _ATOM
                if reflection_first and length == 0:
                    if turned_back or (want == WANTS_REFLECTION and one | other):
                        ahead = _EMPTY  # what lies ahead is of no account if the ray is reflected
                    elif one | other:  # and any other ray needs both diagonals clear, even a hit
                        for cell in (front - side, front + side):
                            if grid[cell] == _UNKNOWN:
                                grid[cell], trail[decided] = _EMPTY, cell
                                decided += 1
                        one = other = _EMPTY
                if ahead == _UNKNOWN and (want != WANTS_HIT or turned_back):
                    ahead = grid[front] = _ATOM if want == WANTS_HIT else _EMPTY
                    trail[decided] = front
                    atoms, decided = atoms + ahead, decided + 1
                if ahead == _ATOM or turned_back:
                    right = want == (WANTS_HIT if ahead == _ATOM else WANTS_REFLECTION)
                    break
                if (ahead | one | other) & _UNKNOWN:
                    one_more_reflects = length == 0 or (one | other) & _ATOM
                    if ahead == _UNKNOWN or want == WANTS_REFLECTION or not one_more_reflects:
                        rays[waiting, _AT], rays[waiting, _STEP] = at, step
                        rays[waiting, _LENGTH], rays[waiting, _WANT] = length, want
                        waiting += 1
                        break
                    for cell in (front - side, front + side):
                        if grid[cell] == _UNKNOWN:
                            grid[cell], trail[decided] = _EMPTY, cell
                            decided += 1
                if (one | other) & _ATOM:
                    step = side if one == _ATOM else -side
                at, length = at + step, length + 1
                if port_at[at] >= 0:
                    right = port_at[at] == want
                    break
            if not right:
                waiting = _WRONG
                break
        count = waiting
    tally[_ATOMS], tally[_DECIDED] = atoms, decided
    return count


@kernel(allocates=False)
def _elect(grid: Ints, votes: Ints, rays: Ints, count: int, width: int) -> int:
    """The unknown cell that most waiting rays see, or with none waiting, the first.

    A detour has the fewest ways to end well and a hit the most, so their votes weigh accordingly.
    Short rays weigh more too: near the edge a wrong guess is soon found out.
    """
    best, most_votes = 0, 0
    for ray in range(count):
        want, step = rays[ray, _WANT], rays[ray, _STEP]
        kind = 6 if want >= 0 else 2 if want == WANTS_REFLECTION else 1
        weight = kind * max(64 - rays[ray, _LENGTH], 16)
        front, side = rays[ray, _AT] + step, width if abs(step) == 1 else 1
        for cell in (front - side, front, front + side):
            votes[cell] += weight * (grid[cell] >> 1)
            if votes[cell] > most_votes:
                best, most_votes = cell, votes[cell]
    for ray in range(count):
        step = rays[ray, _STEP]
        front, side = rays[ray, _AT] + step, width if abs(step) == 1 else 1
        votes[front - side] = votes[front] = votes[front + side] = 0
    while grid[best] != _UNKNOWN:
        best += 1
    return best


@kernel()
def _lay_out(rows: int, cols: int, wants: Ints, rays: Ints) -> tuple[Ints, Ints, int]:
    """An unknown grid and its ports. A ray for each fired port goes into `rays`."""
    width = cols + 4
    grid = np.zeros((rows + 4) * width, np.int64)
    port_at = np.zeros((rows + 4) * width, np.int64)
    for cell in range(len(grid)):
        port_at[cell] = -1
        if 2 <= cell // width < rows + 2 and 2 <= cell % width < cols + 2:
            grid[cell] = _UNKNOWN
    port = count = 0
    for first, along, length, step in (
        (width + 2, 1, cols, width),
        (2 * width + cols + 2, width, rows, -1),
        ((rows + 2) * width + 2, 1, cols, -width),
        (2 * width + 1, width, rows, 1),
    ):
        for at in range(first, first + along * length, along):
            port_at[at] = port
            if wants[port] != UNFIRED:
                rays[count, _AT], rays[count, _STEP] = at, step
                rays[count, _LENGTH], rays[count, _WANT] = 0, wants[port]
                count += 1
            port += 1
    return grid, port_at, count


@kernel("Tuple((i8, i8, i8[::1]))(i8, i8, i8[::1], b1, i8, i8, i8, i8[::1])")
def search(
    rows: int,
    cols: int,
    wants: Ints,
    reflection_first: bool,
    least: int,
    most: int,
    limit: int,
    fuel: Ints,
) -> tuple[int, int, Ints]:
    """Find up to `limit` layouts within `fuel[0]` guesses. Another thread may empty `fuel`.

    Returns how the search ended, the guesses made, and the layouts one after another: each is its
    number of atoms, and then the row and the column of every atom.

    For a `COUNT` it guesses only until every ray is right, as any filling of the cells left is then
    a solution. In place of the layouts, `[unknown * (most + 1) + atoms]` says how often that left
    so many cells unknown and so many atoms placed.
    """
    width, cells = cols + 4, rows * cols
    rays = np.empty((cells + 1, len(wants), 4), np.int64)  # those still waiting, at each depth
    grid, port_at, count = _lay_out(rows, cols, wants, rays[0])
    votes, trail = np.zeros(len(grid), np.int64), np.zeros(cells, np.int64)
    tally, guesses = np.zeros(2, np.int64), np.empty((cells + 1, 3), np.int64)
    found = np.zeros((cells + 1) * (most + 1) if limit == COUNT else 4 * most + 2, np.int64)
    depth = nodes = solutions = 0
    used = len(found) if limit == COUNT else 0
    while nodes < fuel[0]:
        nodes += 1
        count = _settle(
            grid, port_at, trail, tally, rays[depth], count, width, most, reflection_first
        )
        unknown = cells - tally[_DECIDED]
        alive = count != _WRONG and tally[_ATOMS] + unknown >= least
        if alive and count == 0 and limit == COUNT:
            found[unknown * (most + 1) + tally[_ATOMS]] += 1
            alive = False
        if alive and count == 0 and (tally[_ATOMS] == most or unknown == 0):
            if used + 2 * most + 1 > len(found):
                found = np.concatenate((found, found))
            found[used] = tally[_ATOMS]
            used += 1
            for cell in range(len(grid)):
                if grid[cell] == _ATOM:
                    found[used], found[used + 1] = cell // width - 1, cell % width - 1
                    used += 2
            solutions += 1
            if solutions == limit:
                return ENOUGH, nodes, found[:used]
            alive = False
        if alive:
            # Guess "empty" on a copy of the rays. The originals wait here for the other guess.
            cell, value = _elect(grid, votes, rays[depth], count, width), _EMPTY
            guesses[depth, _CELL], guesses[depth, _WAITING] = cell, count
            guesses[depth, _TRAIL] = tally[_DECIDED]
            for ray in range(count):
                for column in range(4):
                    rays[depth + 1, ray, column] = rays[depth, ray, column]
            depth += 1
        elif depth == 0:
            return EXHAUSTED, nodes, found[:used]
        else:
            depth -= 1
            cell, value, count = guesses[depth, _CELL], _ATOM, guesses[depth, _WAITING]
            while tally[_DECIDED] > guesses[depth, _TRAIL]:
                tally[_DECIDED] -= 1
                tally[_ATOMS] -= grid[trail[tally[_DECIDED]]]
                grid[trail[tally[_DECIDED]]] = _UNKNOWN
        grid[cell], trail[tally[_DECIDED]] = value, cell
        tally[_DECIDED] += 1
        tally[_ATOMS] += value
    return STOPPED, nodes, found[:used]
