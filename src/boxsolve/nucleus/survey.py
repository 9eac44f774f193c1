"""Compiled searches that make chambers: sifting random ones, and climbing toward a long par.

These only propose. Whatever they find is solved again by an engine and replayed on the simulator.

A board is an array of cell numbers: the walls, the emitters, the particles and the rings, and then
the charges (1 is positive). `Bench` holds the shape and the working space.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxsolve.solvers.compiled import kernel

Array = NDArray[Any]

NO_PLAN, TOO_MANY_STATES, TOO_DEEP = -1, -2, -3
NOTHING = -1

_STEPS_BETWEEN_BACKWARD_SEARCHES = 64


class Bench(NamedTuple):
    """A shape as kernels take it, with the arrays that they work in."""

    rows: int
    cols: int
    walls: int
    emitters: int
    particles: int
    emitters_block: bool
    vacated_cells_free: bool
    dice: Array
    """The state of the random numbers."""
    work: Array
    """Particles' steps simulated so far, which stands in for the clock."""
    aims: Array
    """By emitter, particle and cell: the cell that the particle would reach, were it alone."""
    codes: Array
    """By particle and cell. A state's key is their sum. The last row ignores the order."""
    slots: Array
    """The hash table: one more than a state's place in the queue, or 0."""
    homes: Array
    keys: Array
    places: Array
    depths: Array
    ways: Array
    """Shortest ways to each state of the queue, counted as far as 2."""
    links: Array
    """Room for every reversed pulse, or empty where there are too many."""


@kernel()
def _below(dice: Array, bound: int) -> int:
    """SplitMix64, so that a seed means the same whatever numpy's generators become."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (dice[0] ^ (dice[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)) % bound)


@kernel()
def deal(bench: Bench, board: Array) -> None:
    """Fill `board` at random, every board being as likely as the next."""
    cells, fixed = bench.rows * bench.cols, bench.walls + bench.emitters
    count, deck = bench.particles, np.arange(cells)
    for place in range(fixed + 2 * count):
        # The rings are dealt from the same cells as the particles were.
        top = place if place < fixed + count else place - count
        pick = top + _below(bench.dice, cells - top)
        deck[top], deck[pick] = deck[pick], deck[top]
        board[place] = deck[top]
    for place in range(fixed + 2 * count, len(board)):
        board[place] = _below(bench.dice, 2)


@kernel()
def nudge(bench: Bench, board: Array, keep_rings: bool) -> None:
    """Flip a charge, swap two particles in the list, or move one thing."""
    dice, count, fixed = bench.dice, bench.particles, bench.walls + bench.emitters
    rings, charges = fixed + count, fixed + 2 * count
    one, other, kind = _below(dice, count), _below(dice, count), _below(dice, 24)
    if kind == 0 and one != other:
        for first in (fixed, charges):
            board[first + one], board[first + other] = board[first + other], board[first + one]
    elif kind <= 1:
        board[charges + one] ^= 1
    else:
        things = charges if keep_rings else rings
        moved = _below(dice, things)
        old, new = board[moved], _below(dice, bench.rows * bench.cols)
        if kind % 2:
            row = min(max(old // bench.cols + _below(dice, 3) - 1, 0), bench.rows - 1)
            col = min(max(old % bench.cols + _below(dice, 3) - 1, 0), bench.cols - 1)
            new = row * bench.cols + col
        for thing in range(things):  # the two cells change places, with all that is on them
            if board[thing] == old or board[thing] == new:
                board[thing] = old + new - board[thing]


@kernel()
def _take_aim(bench: Bench, board: Array, gone: int) -> None:
    """Fill `bench.aims`, as if the wall or emitter at place `gone` were not there."""
    rows, cols, aims = bench.rows, bench.cols, bench.aims
    shut = np.zeros(rows * cols, np.bool_)
    for place in range(bench.walls + (bench.emitters if bench.emitters_block else 0)):
        shut[board[place]] = place != gone
    for emitter in range(bench.emitters):
        its_row, its_col = divmod(board[bench.walls + emitter], cols)
        for particle in range(bench.particles):
            pull = 1 - 2 * board[len(board) - bench.particles + particle]
            if bench.walls + emitter == gone:
                pull = 0
            for row in range(rows):
                for col in range(cols):
                    to_row, to_col = row, col
                    if abs(its_row - row) > abs(its_col - col):
                        to_row += pull if its_row > row else -pull
                    elif its_col != col:
                        to_col += pull if its_col > col else -pull
                    cell, to = row * cols + col, to_row * cols + to_col
                    free = 0 <= to_row < rows and 0 <= to_col < cols and not shut[to]
                    aims[emitter, particle, cell] = to if free else cell
    bench.work[0] += aims.size


@kernel()
def _rings_in_reach(bench: Bench, board: Array) -> bool:
    """Whether, ignoring each other, every particle can reach a ring and every ring be reached."""
    count, aims, first = bench.particles, bench.aims, bench.walls + bench.emitters
    visitors, queue = np.zeros(aims.shape[2], np.int64), np.zeros(aims.shape[2], np.int64)
    for particle in range(count):
        queue[0], done, end = board[first + particle], 0, 1
        visitors[queue[0]] |= 1 << particle
        while done < end:
            for emitter in range(bench.emitters):
                to = aims[emitter, particle, queue[done]]
                if not visitors[to] >> particle & 1:
                    visitors[to] |= 1 << particle
                    queue[end], end = to, end + 1
            done += 1
    arrived = 0
    for ring in range(first + count, first + 2 * count):
        if not visitors[board[ring]]:
            return False
        arrived |= visitors[board[ring]]
    return bool(arrived == (1 << count) - 1)


@kernel(inline=True)
def _pulse(
    aims: Array, codes: Array, places: Array, at: int, to: int, emitter: int, count: int, free: bool
) -> int:
    """Put in row `to` of `places` what a pulse makes of row `at`, and return its key."""
    key = 0
    for particle in range(count):
        here = places[at, particle]
        wanted = aims[emitter, particle, here]
        taken = False
        for other in range(count):
            if other < particle:
                taken |= wanted == places[to, other]
            taken |= (wanted == places[at, other]) & ((other > particle) | (not free))
        places[to, particle] = here if taken else wanted
        key += codes[particle, places[to, particle]]
    return key


@kernel(inline=True)
def _slot(slots: Array, keys: Array, key: int) -> int:
    slot = key & (len(slots) - 1)
    while slots[slot] and keys[slots[slot] - 1] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel()
def _flood(bench: Bench, board: Array, deepest: int, goal: int) -> tuple[int, int]:
    """Queue the states in order of depth. Stop at the set of cells whose key is `goal`.

    Returns the place of the first such state, or why there is none, and how many states are in
    the layers that are whole.
    """
    aims, codes, slots, keys = bench.aims, bench.codes, bench.slots, bench.keys
    places, depths, ways, homes = bench.places, bench.depths, bench.ways, bench.homes
    count, emitters, free = bench.particles, bench.emitters, bench.vacated_cells_free
    keys[0], depths[0], ways[0] = 0, 0, 1
    for particle in range(count):
        places[0, particle] = board[bench.walls + emitters + particle]
        keys[0] += codes[particle, places[0, particle]]
    homes[0] = _slot(slots, keys, keys[0])
    slots[homes[0]] = 1
    found, at, whole, end = NO_PLAN, 0, 1, 1
    while at < end:
        if at == whole:
            whole = end
        if _cells_key(codes, places, at) == goal:
            found = at
            break
        if depths[at] == deepest:
            found = TOO_DEEP
        elif end + emitters >= len(keys):
            found = TOO_MANY_STATES
            break
        else:
            for emitter in range(emitters):
                if count == 3:  # the usual count, which the compiler can then unroll
                    key = _pulse(aims, codes, places, at, end, emitter, 3, free)
                else:
                    key = _pulse(aims, codes, places, at, end, emitter, count, free)
                slot = _slot(slots, keys, key)
                if not slots[slot]:
                    keys[end], homes[end], slots[slot] = key, slot, end + 1
                    depths[end], ways[end] = depths[at] + 1, ways[at]
                    end += 1
                elif slots[slot] > whole:
                    ways[slots[slot] - 1] = 2
        at += 1
    for state in range(end):
        slots[homes[state]] = 0
    bench.work[0] += at * emitters * count
    return found, whole


@kernel(inline=True)
def _cells_key(codes: Array, places: Array, state: int) -> int:
    """The key of the cells that a state covers, in any order. It is never negative."""
    key = 0
    for particle in range(places.shape[1]):
        key += codes[-1, places[state, particle]]
    return key


@kernel()
def par_of(bench: Bench, board: Array, deepest: int, gone: int) -> tuple[int, bool]:
    """Par, or why there is none, and whether only one plan is that short."""
    _take_aim(bench, board, gone)
    if not _rings_in_reach(bench, board):
        return NO_PLAN, False
    goal = 0
    for ring in range(len(board) - 2 * bench.particles, len(board) - bench.particles):
        goal += bench.codes[-1, board[ring]]
    found, whole = _flood(bench, board, deepest, goal)
    if found < 0:
        return found, False
    plans = 0
    for state in range(found, whole):
        if _cells_key(bench.codes, bench.places, state) == goal:
            plans += bench.ways[state]
    return int(bench.depths[found]), plans == 1


@kernel()
def sift(bench: Bench, boards: Array, findings: Array, deepest: int, until: int) -> int:
    """Deal boards and note `par_of` each, until the work reaches `until`. Returns how many."""
    for number in range(len(boards)):
        deal(bench, boards[number])
        findings[number, 0], findings[number, 1] = par_of(bench, boards[number], deepest, NOTHING)
        if bench.work[0] >= until:
            return number + 1
    return len(boards)


@kernel()
def farthest_rings(bench: Bench, board: Array, deepest: int, one_plan: bool) -> int:
    """Move the rings to where par is longest, up to `deepest`, and return it.

    One forward search serves every set of rings: its par is the depth at which it is first covered.
    """
    _take_aim(bench, board, NOTHING)
    _, whole = _flood(bench, board, deepest, NOTHING)
    slots, keys, homes, ways = bench.slots, bench.keys, bench.homes, bench.ways
    codes, places, depths, count = bench.codes, bench.places, bench.depths, bench.particles
    for state in range(whole):
        keys[state] = _cells_key(codes, places, state)
        homes[state] = slot = _slot(slots, keys, keys[state])
        if not slots[slot]:
            slots[slot] = state + 1
        elif depths[slots[slot] - 1] == depths[state]:
            ways[slots[slot] - 1] = 2
    best, ties = 0, 0
    for state in range(whole - 1, 0, -1):
        if depths[state] < depths[best]:
            break
        first = slots[homes[state]] == state + 1
        if first and (ways[state] == 1 or not one_plan) and _off_emitters(bench, board, state):
            ties += 1
            if _below(bench.dice, ties) == 0:
                best = state
    for state in range(whole):
        slots[homes[state]] = 0
    for ring in range(count):
        board[len(board) - 2 * count + ring] = places[best, ring]
    return int(depths[best])


@kernel(inline=True)
def _off_emitters(bench: Bench, board: Array, state: int) -> bool:
    clear = True
    for emitter in range(bench.walls, bench.walls + bench.emitters):
        for particle in range(bench.particles):
            clear &= bench.places[state, particle] != board[emitter]
    return clear


@kernel()
def farthest_start(bench: Bench, board: Array) -> int:
    """Move the particles to where par is longest, by one search back from the rings.

    This needs `bench.links`, and with it every state's key is its place in a table of them all.
    """
    _take_aim(bench, board, NOTHING)
    aims, codes, places, queue = bench.aims, bench.codes, bench.places, bench.homes
    count, emitters, links = bench.particles, bench.emitters, bench.links
    cells, fixed, free = aims.shape[2], bench.walls + bench.emitters, bench.vacated_cells_free
    states = len(links) // emitters
    last_link, depths = np.full(states, -1, np.int32), np.full(states, -1, np.int32)
    may_start = np.zeros(states, np.bool_)
    holds = np.zeros(cells, np.int64)  # 1 for a wall, 2 for an emitter, 4 for a ring
    for place in range(fixed + 2 * count):
        if not fixed <= place < fixed + count:
            holds[board[place]] = 1 if place < bench.walls else 2 if place < fixed else 4
    end = 0
    places[0] = 0
    for state in range(states):
        any_holds, all_hold = 0, 4
        for particle in range(count):
            any_holds |= holds[places[0, particle]]
            all_hold &= holds[places[0, particle]]
            for other in range(particle):
                any_holds |= places[0, other] == places[0, particle]
        may_start[state] = not any_holds & 3
        if all_hold and may_start[state]:
            queue[end], depths[state], end = state, 0, end + 1
        elif not any_holds & 1:
            for emitter in range(emitters):
                after = _pulse(aims, codes, places, 0, 1, emitter, count, free)
                link = state * emitters + emitter
                links[link], last_link[after] = last_link[after], link
        for particle in range(count):  # count up, with the first particle as the lowest digit
            places[0, particle] += 1
            if places[0, particle] < cells:
                break
            places[0, particle] = 0
    best, done = queue[0], 0
    while done < end:
        state, done = queue[done], done + 1
        best = state if may_start[state] else best
        link = last_link[state]
        while link >= 0:
            before, link = link // emitters, links[link]
            if depths[before] < 0:
                queue[end], depths[before], end = before, depths[state] + 1, end + 1
    for particle in range(count):
        board[fixed + particle] = best // codes[particle, 1] % cells
    bench.work[0] += len(links) * count
    return int(depths[best])


@kernel()
def climb(
    bench: Bench,
    boards: Array,
    tally: Array,
    heat: float,
    enough: int,
    deepest: int,
    one_plan: bool,
    steps: int,
    until: int,
) -> None:
    """Anneal until par is `enough`, `steps` are taken or the work is `until`.

    `boards` holds the present board and the best, and `tally` their pars and the steps so far.
    """
    while tally[2] < steps and tally[1] < enough and bench.work[0] < until:
        board = boards[0].copy()
        tally[2] += 1
        if len(bench.links) and tally[2] % _STEPS_BETWEEN_BACKWARD_SEARCHES == 0:
            farthest_start(bench, board)
        else:
            nudge(bench, board, False)
        par = farthest_rings(bench, board, deepest, one_plan)
        luck = (_below(bench.dice, 2**30) + 1) / 2**30
        if par >= tally[0] * (1 + heat * math.log(luck)):
            for kept in range(2 if par > tally[1] else 1):
                tally[kept] = par
                for place in range(len(board)):
                    boards[kept, place] = board[place]
