"""Compiled searches that make chambers: sifting random ones, and climbing toward a long par.

These only propose. Whatever they find is solved again by an engine and replayed on the simulator.

A board is an array of cell numbers: the walls, the emitters, the particles and the rings, and then
the charges (1 is positive). `Workspace` holds the shape and the working space.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxsolve.solvers.compiled import kernel

Array = NDArray[Any]

NO_PLAN, TOO_MANY_STATES, TOO_DEEP, OTHER_PLAN = -1, -2, -3, -4
NOTHING, ANY_PAR = -1, 10**9
WALL, EMITTER, RING = 1, 2, 4

STEPS_BETWEEN_BACKWARD_SEARCHES = 64


class Workspace(NamedTuple):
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
    tried: Array
    """Empty, or a variant's aims by the emitter's cell, the charge and the particle's cell.

    Each is a cell, or the complement of a row's number in `questions`.
    """
    questions: Array
    """A cell, a kind of thing, and what takes the aim's place if the cell lacks it or holds it."""
    plan: Array
    """The emitters of the plan that every board is to have, if there is one."""


class Goal(NamedTuple):
    """What a climb is after: a par that is `enough` and never past `deepest`."""

    enough: int = ANY_PAR
    deepest: int = ANY_PAR
    one_plan: bool = False


@kernel()
def _below(dice: Array, bound: int) -> int:
    """SplitMix64, so that a seed means the same whatever numpy's generators become."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (dice[0] ^ (dice[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)) % bound)


@kernel()
def deal(workspace: Workspace, board: Array) -> None:
    """Fill `board` at random, every board being as likely as the next."""
    cells, fixed = workspace.rows * workspace.cols, workspace.walls + workspace.emitters
    count, deck = workspace.particles, np.arange(cells)
    for place in range(fixed + 2 * count):
        # The rings are dealt from the same cells as the particles were.
        top = place if place < fixed + count else place - count
        pick = top + _below(workspace.dice, cells - top)
        deck[top], deck[pick] = deck[pick], deck[top]
        board[place] = deck[top]
    for place in range(fixed + 2 * count, len(board)):
        board[place] = _below(workspace.dice, 2)


@kernel()
def nudge(workspace: Workspace, board: Array, keep_rings: bool) -> None:
    """Flip a charge, swap two particles in the list, or move one thing."""
    dice, count, fixed = workspace.dice, workspace.particles, workspace.walls + workspace.emitters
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
        old, new = board[moved], _below(dice, workspace.rows * workspace.cols)
        if kind % 2:
            row = min(max(old // workspace.cols + _below(dice, 3) - 1, 0), workspace.rows - 1)
            col = min(max(old % workspace.cols + _below(dice, 3) - 1, 0), workspace.cols - 1)
            new = row * workspace.cols + col
        for thing in range(things):  # the two cells change places, with all that is on them
            if board[thing] == old or board[thing] == new:
                board[thing] = old + new - board[thing]


@kernel()
def _contents(workspace: Workspace, board: Array, gone: int) -> Array:
    """For each cell, the sum of the kinds of thing on it, but for that at place `gone`."""
    count, fixed = workspace.particles, workspace.walls + workspace.emitters
    holds = np.zeros(workspace.rows * workspace.cols, np.int64)
    for place in range(fixed + 2 * count):
        if place != gone and not fixed <= place < fixed + count:
            kind = WALL if place < workspace.walls else EMITTER if place < fixed else RING
            holds[board[place]] |= kind
    return holds


@kernel()
def _aim_by_variant(workspace: Workspace, board: Array, gone: int) -> None:
    aims, tried, questions = workspace.aims, workspace.tried, workspace.questions
    holds = _contents(workspace, board, gone)
    shut = WALL | EMITTER if workspace.emitters_block else WALL
    for emitter in range(workspace.emitters):
        place = workspace.walls + emitter
        for particle in range(workspace.particles):
            charge = board[len(board) - workspace.particles + particle]
            for cell in range(len(holds)):
                to = cell if place == gone else tried[board[place], charge, cell]
                while to < 0:
                    to = questions[~to, 3 if holds[questions[~to, 0]] & questions[~to, 1] else 2]
                aims[emitter, particle, cell] = cell if holds[to] & shut else to


@kernel()
def _take_aim(workspace: Workspace, board: Array, gone: int) -> None:
    """Fill `workspace.aims`, as if the wall or emitter at place `gone` were not there."""
    rows, cols, aims = workspace.rows, workspace.cols, workspace.aims
    workspace.work[0] += aims.size
    if len(workspace.tried):
        _aim_by_variant(workspace, board, gone)
        return
    shut = np.zeros(rows * cols, np.bool_)
    for place in range(workspace.walls + (workspace.emitters if workspace.emitters_block else 0)):
        shut[board[place]] = place != gone
    for emitter in range(workspace.emitters):
        its_row, its_col = divmod(board[workspace.walls + emitter], cols)
        for particle in range(workspace.particles):
            pull = 1 - 2 * board[len(board) - workspace.particles + particle]
            if workspace.walls + emitter == gone:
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


@kernel()
def _rings_in_reach(workspace: Workspace, board: Array) -> bool:
    """Whether, ignoring each other, every particle can reach a ring and every ring be reached."""
    count, aims, first = workspace.particles, workspace.aims, workspace.walls + workspace.emitters
    visitors, queue = np.zeros(aims.shape[2], np.int64), np.zeros(aims.shape[2], np.int64)
    for particle in range(count):
        queue[0], done, end = board[first + particle], 0, 1
        visitors[queue[0]] |= 1 << particle
        while done < end:
            for emitter in range(workspace.emitters):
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
def _flood(workspace: Workspace, board: Array, deepest: int, goal: int) -> tuple[int, int]:
    """Queue the states in order of depth. Stop at the set of cells whose key is `goal`.

    Returns the place of the first such state, or why there is none, and how many states are in
    the layers that are whole.
    """
    aims, codes, slots, keys = workspace.aims, workspace.codes, workspace.slots, workspace.keys
    places, depths, ways = workspace.places, workspace.depths, workspace.ways
    homes = workspace.homes
    count, emitters, free = workspace.particles, workspace.emitters, workspace.vacated_cells_free
    keys[0], depths[0], ways[0] = 0, 0, 1
    for particle in range(count):
        places[0, particle] = board[workspace.walls + emitters + particle]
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
    workspace.work[0] += at * emitters * count
    return found, whole


@kernel(inline=True)
def _cells_key(codes: Array, places: Array, state: int) -> int:
    """The key of the cells that a state covers, in any order. It is never negative."""
    key = 0
    for particle in range(places.shape[1]):
        key += codes[-1, places[state, particle]]
    return key


@kernel()
def par_of(workspace: Workspace, board: Array, deepest: int, gone: int) -> tuple[int, bool]:
    """Par, or why there is none, and whether only one plan is that short."""
    _take_aim(workspace, board, gone)
    if not _rings_in_reach(workspace, board):
        return NO_PLAN, False
    goal = 0
    for ring in range(len(board) - 2 * workspace.particles, len(board) - workspace.particles):
        goal += workspace.codes[-1, board[ring]]
    found, whole = _flood(workspace, board, deepest, goal)
    if found < 0:
        return found, False
    plans = 0
    for state in range(found, whole):
        if _cells_key(workspace.codes, workspace.places, state) == goal:
            plans += workspace.ways[state]
    return int(workspace.depths[found]), plans == 1


@kernel()
def follow_plan(workspace: Workspace, board: Array) -> bool:
    """Move the rings to where the plan leaves the particles. Returns whether they were there."""
    _take_aim(workspace, board, NOTHING)
    places, count, free = workspace.places, workspace.particles, workspace.vacated_cells_free
    first = workspace.walls + workspace.emitters
    for particle in range(count):
        places[0, particle] = board[first + particle]
    row = 0
    for emitter in workspace.plan:
        _pulse(workspace.aims, workspace.codes, places, row, 1 - row, emitter, count, free)
        row = 1 - row
    if not _off_emitters(workspace, board, row):
        return False
    unmoved = True
    for ring in range(count):
        unmoved &= board[first + count + ring] == places[row, ring]
        board[first + count + ring] = places[row, ring]
    return unmoved


@kernel()
def measure(workspace: Workspace, board: Array, deepest: int) -> tuple[int, bool]:
    """`par_of` a board, if its plan wins it: a variant may aim otherwise once the rings move."""
    if len(workspace.plan) and not follow_plan(workspace, board):
        return OTHER_PLAN, False
    return par_of(workspace, board, deepest, NOTHING)


@kernel()
def sift(workspace: Workspace, boards: Array, findings: Array, deepest: int, until: int) -> int:
    """Deal boards and note each `measure`, until the work reaches `until`. Returns how many."""
    for number in range(len(boards)):
        deal(workspace, boards[number])
        if len(workspace.plan):
            follow_plan(workspace, boards[number])
        findings[number, 0], findings[number, 1] = measure(workspace, boards[number], deepest)
        if workspace.work[0] >= until:
            return number + 1
    return len(boards)


@kernel()
def farthest_rings(workspace: Workspace, board: Array, deepest: int, one_plan: bool) -> int:
    """Move the rings to where par is longest, up to `deepest`, and return it.

    One forward search serves every set of rings: its par is the depth at which it is first covered.
    """
    _take_aim(workspace, board, NOTHING)
    _, whole = _flood(workspace, board, deepest, NOTHING)
    slots, keys, homes, ways = workspace.slots, workspace.keys, workspace.homes, workspace.ways
    codes, places, depths = workspace.codes, workspace.places, workspace.depths
    count = workspace.particles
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
        if first and (ways[state] == 1 or not one_plan) and _off_emitters(workspace, board, state):
            ties += 1
            if _below(workspace.dice, ties) == 0:
                best = state
    for state in range(whole):
        slots[homes[state]] = 0
    for ring in range(count):
        board[len(board) - 2 * count + ring] = places[best, ring]
    return int(depths[best])


@kernel(inline=True)
def _off_emitters(workspace: Workspace, board: Array, state: int) -> bool:
    clear = True
    for emitter in range(workspace.walls, workspace.walls + workspace.emitters):
        for particle in range(workspace.particles):
            clear &= workspace.places[state, particle] != board[emitter]
    return clear


@kernel()
def farthest_start(workspace: Workspace, board: Array) -> int:
    """Move the particles to where par is longest, by one search back from the rings.

    This needs `workspace.links`, and with it every state's key is its place in a table of them all.
    """
    _take_aim(workspace, board, NOTHING)
    aims, codes, places, queue = workspace.aims, workspace.codes, workspace.places, workspace.homes
    count, emitters, links = workspace.particles, workspace.emitters, workspace.links
    cells, fixed, free = aims.shape[2], workspace.walls + emitters, workspace.vacated_cells_free
    states = len(links) // emitters
    last_link, depths = np.full(states, -1, np.int32), np.full(states, -1, np.int32)
    may_start = np.zeros(states, np.bool_)
    holds = _contents(workspace, board, NOTHING)
    end = 0
    places[0] = 0
    for state in range(states):
        any_holds, all_hold = 0, RING
        for particle in range(count):
            any_holds |= holds[places[0, particle]]
            all_hold &= holds[places[0, particle]]
            for other in range(particle):
                any_holds |= places[0, other] == places[0, particle]
        may_start[state] = not any_holds & (WALL | EMITTER)
        if all_hold and may_start[state]:
            queue[end], depths[state], end = state, 0, end + 1
        elif not any_holds & WALL:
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
    workspace.work[0] += len(links) * count
    return int(depths[best])


@kernel()
def climb(
    workspace: Workspace, boards: Array, tally: Array, heat: float, goal: Goal, steps: int, end: int
) -> None:
    """Anneal until the goal is reached, `steps` are taken or the work is `end`.

    `boards` holds the present board and the best, and `tally` their pars and the steps so far.
    """
    while tally[2] < steps and tally[1] < goal.enough and workspace.work[0] < end:
        board = boards[0].copy()
        tally[2] += 1
        if len(workspace.links) and tally[2] % STEPS_BETWEEN_BACKWARD_SEARCHES == 0:
            farthest_start(workspace, board)
        else:
            nudge(workspace, board, False)
        par = farthest_rings(workspace, board, goal.deepest, goal.one_plan)
        luck = (_below(workspace.dice, 2**30) + 1) / 2**30
        if par >= tally[0] * (1 + heat * math.log(luck)):
            for kept in range(2 if par > tally[1] else 1):
                tally[kept] = par
                for place in range(len(board)):
                    boards[kept, place] = board[place]
