"""Compiled breadth-first search. It shares nothing about movement with simulator or model.

Cells are numbered along the rows from 0. A state packs the particles' cells into the 16-bit lanes
of two words, four to a word, so that one subtraction asks all of them whether a cell is taken.
"""

import numpy as np
from numpy.typing import NDArray

from boxsolve.solvers.compiled import kernel

Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Moves = NDArray[np.int16]

STOPPED, WON, NO_PLAN, OUT_OF_MEMORY = range(4)
TOO_MANY = 2**61
"""Counts of plans stop growing here."""
OFF_GRID = -1
BYTES_A_STATE = 96
"""A row of `states`, with room for the copy made in growing and for the table."""

# `board` holds these six numbers, each particle's charge as a character, and then the row and
# column, from 1, of the walls, emitters, rings and particles. The first `_SOLID` of those block.
_ROWS, _COLS, _WALLS, _SOLID, _EMITTERS, _PARTICLES, _HEADER = range(7)
_NEGATIVE = ord("-")
_LOW, _HIGH, _WAYS, _ORIGIN = range(4)  # the columns of `states`
_PLACE, _HOPE = 2, 3  # in `after`, these take the place of the last two
_AT_ONCE = 128

_LANE = 0x7FFF  # also the value of a lane with no particle
_ONES = 0x0001_0001_0001_0001
_LANES = _LANE * _ONES
_SIGNS = ~_LANES

# A tag has a bit for each ring that can still be reached, one for a cell that is no ring, and above
# those a share of the number.
_OFF_RING = 1 << 8
_MARK_BITS = 9
_NUMBER = 2**40 - 1
_DEAD = -1
_MOST_DIRECT = 2**22
_FEW, _MOST_PLACINGS = 24, 256
"""How far to go back from the wins: in states, and in ways to place the particles for one pulse."""


@kernel()
def _lay_out(board: Bytes, aims: Moves) -> tuple[Moves, Ints, Ints]:
    """Where each emitter sends each lone particle from each cell; the start; the rings."""
    rows, cols, walls = np.int64(board[_ROWS]), np.int64(board[_COLS]), np.int64(board[_WALLS])
    emitters, particles = np.int64(board[_EMITTERS]), np.int64(board[_PARTICLES])
    first = _HEADER + particles
    cells = np.empty((len(board) - first) // 2, np.int64)
    rings = len(cells) - walls - emitters - particles
    ring, solid = np.zeros(rows * cols, np.int64), np.zeros(rows * cols, np.int64)
    for item in range(len(cells)):
        cells[item] = cell = (board[first + 2 * item] - 1) * cols + board[first + 2 * item + 1] - 1
        number = item - walls - emitters
        if item < board[_SOLID]:
            solid[cell] = 1
        elif 0 <= number < rings:
            # Where there are rings to spare none must be reached, and all count as every one.
            ring[cell] = 2**particles - 1 if rings > particles else 1 << number
    moves = np.empty((particles, rows * cols, emitters), np.int16)
    pulled = np.empty((rows * cols, emitters), np.int16)
    pushed = np.empty((rows * cols, emitters), np.int16)
    for emitter in range(emitters):
        emitter_row, emitter_col = divmod(cells[walls + emitter], cols)
        for row in range(rows):
            for col in range(cols):
                down, right = emitter_row - row, emitter_col - col
                vertical = np.int64(down * down > right * right)
                down, right = np.sign(down) * vertical, np.sign(right) * (1 - vertical)
                cell, step = row * cols + col, down * cols + right
                # A step toward the emitter cannot leave the grid. Walls lie at random, so they
                # are multiplied in, which is quicker than a branch that cannot be predicted.
                at = np.uint64(cell), np.uint64(emitter)
                pulled[at] = cell + step * (1 - solid[np.uint64(cell + step)])
                step *= (row >= down) & (row - down < rows) & (col >= right) & (col - right < cols)
                pushed[at] = cell - step * (1 - solid[np.uint64(cell - step)])
    for cell in range(len(aims)):  # a variant replaces the step, and not what blocks it
        for emitter in range(emitters):
            for side, table in enumerate((pulled, pushed)):
                to = aims[cell, side, emitter]
                table[cell, emitter] = cell if to == OFF_GRID or solid[to] else to
    for particle in range(particles):
        its = (pulled if board[_HEADER + particle] == _NEGATIVE else pushed).ravel()
        copy = moves[particle].ravel()
        for item in range(len(its)):
            copy[item] = its[item]
    return moves, cells[-particles:], ring


@kernel()
def _number_live_cells(moves: Moves, start: Ints, ring: Ints) -> tuple[Ints, float]:
    """What each particle in each cell adds to a state's tag, and how many states can be numbered.

    A cell is `_DEAD` to a particle that can never go on from it to a ring. No state is numbered if
    a particle starts on one.
    """
    particles, cells, emitters = moves.shape
    tags = np.full((particles, cells), _DEAD, np.int64)
    order, hope = np.empty(cells + 1, np.int64), np.empty(cells, np.int64)
    radix, numbers = 1, 1.0
    for particle in range(particles):
        hope[:] = -1  # for each cell that it can come to, the rings that it can go on to
        order[0], hope[start[particle]], head, count = start[particle], ring[start[particle]], 0, 1
        while head < count:
            for emitter in range(emitters):
                to = np.uint64(moves[particle, np.uint64(order[head]), emitter])
                order[np.uint64(count)] = to
                count += int(hope[to] < 0)
                hope[to] = ring[to]
            head += 1
        growth = 1
        while growth:
            growth = 0
            for item in range(count - 1, -1, -1):
                cell = np.uint64(order[item])
                rings = hope[cell]
                for emitter in range(emitters):
                    rings |= hope[np.uint64(moves[particle, cell, emitter])]
                growth, hope[cell] = growth | rings ^ hope[cell], rings
        if not hope[start[particle]]:
            return tags, 0.0
        rank = 0
        for place in order[:count]:
            if hope[place]:
                marks = hope[place] | (0 if ring[place] else _OFF_RING)
                tags[particle, place] = (rank * radix & _NUMBER) << _MARK_BITS | marks
                rank += 1
        radix, numbers = radix * rank, numbers * rank
    return tags, numbers


@kernel()
def _wins_are_cut_off(moves: Moves, tags: Ints, start: Ints, ring: Ints) -> bool:
    """Whether the states that might lead to a win are few, and the start is not among them.

    That is often why no plan wins, and is far quicker to see than all that the start leads to.
    A particle might stay put if the cell that it wants is held before or after the pulse.
    """
    particles, cells, emitters = moves.shape
    found = np.empty((_FEW + 2, particles), np.int64)  # the start, the wins, and what leads to them
    options, sizes = np.empty((particles, cells + 1), np.int64), np.empty(particles, np.int64)
    for particle in range(particles):
        found[0, particle] = start[particle]
    head, count = 0, 1
    while head < count:
        for emitter in range(emitters if head else 1):
            placings = 1.0
            for particle in range(particles):
                size, to = 0, found[head, particle]
                for cell in range(cells):
                    comes = (cell == to) | (moves[particle, cell, emitter] == to)
                    if (comes if head else ring[cell] != 0) and tags[particle, cell] != _DEAD:
                        options[particle, size], size = cell, size + 1
                sizes[particle], placings = size, placings * size
            if placings > _MOST_PLACINGS:
                return False
            for placing in range(int(placings)):
                for particle in range(particles):
                    placing, option = divmod(placing, sizes[particle])
                    found[count, particle] = options[particle, option]
                possible = True
                for particle in range(particles):
                    cell = found[count, particle]
                    wanted = moves[particle, cell, emitter]
                    excused = head == 0 or cell != found[head, particle]
                    for other in range(particles):
                        possible &= other == particle or found[count, other] != cell
                        excused |= (wanted == found[count, other]) | (wanted == found[head, other])
                    possible &= excused
                if possible:
                    same = _first_equal(found, count)
                    if same == 0 or count > _FEW:
                        return False
                    count += same == count
        head += 1
    return True


@kernel(allocates=False)
def _first_equal(rows: Ints, last: int) -> int:
    """The first row that equals row `last`, which may be that one itself."""
    for row in range(last):
        differs = 0
        for column in range(rows.shape[1]):
            differs |= rows[row, column] ^ rows[last, column]
        if not differs:
            return row
    return last


@kernel(inline=True)
def _holds(particles: int, low: int, high: int, cell: int) -> bool:
    """Whether some lane equals `cell`. Only a zero lane borrows."""
    lanes = cell * _ONES
    borrows = (low ^ lanes) - _ONES
    if particles > 4:
        borrows |= (high ^ lanes) - _ONES
    return borrows & _SIGNS != 0


@kernel(inline=True)
def _slot(low: int, high: int, mask: int) -> int:
    mixed = (low ^ high * 0x2545F4914F6CDD1D) * 0x1E3779B97F4A7C15
    return (mixed ^ mixed >> 32) * 0x1E3779B97F4A7C15 >> 28 & mask


@kernel(allocates=False, template=True)
def _fire(
    particles: int, vacated_free: bool, moves: Moves, tags: Ints, parents: Ints, after: Ints
) -> None:
    """Fire every emitter in each of `parents`, and write down in `after` what follows.

    No pulse waits here for the look-up of another's state, so the processor overlaps them.
    """
    emitters = moves.shape[2]
    for parent in range(len(parents)):
        was_low = parents[parent, _LOW]
        was_high = parents[parent, _HIGH] if particles > 4 else _LANES
        for emitter in range(emitters):
            low, high, number, hope = was_low, was_high, 0, 0
            for particle in range(particles):
                shift = 16 * (particle & 3)
                cell = (was_low if particle < 4 else was_high) >> shift & _LANE
                to = moves[particle, np.uint64(cell), emitter]
                taken = _holds(particles, low, high, to)
                if not vacated_free:
                    taken |= _holds(particles, was_low, was_high, to)
                to ^= (cell ^ to) & -np.int64(taken)
                low ^= (cell ^ to) << shift if particle < 4 else 0
                high ^= 0 if particle < 4 else (cell ^ to) << shift
                tag = tags[particle, np.uint64(to)]
                number, hope = number + (tag >> _MARK_BITS), hope | tag
            row = np.uint64(parent * emitters + emitter)
            after[row, _LOW], after[row, _HIGH] = low, high
            after[row, _PLACE], after[row, _HOPE] = number, hope


@kernel(allocates=False)
def _expand(
    moves: Moves,
    tags: Ints,
    after: Ints,
    vacated_free: bool,
    states: Ints,
    table: NDArray[np.int32],
    direct: bool,
    head: int,
    stop: int,
    next_depth: int,
    count: int,
) -> tuple[int, int, int]:
    """Fire every emitter in `states[head:stop]`. Those from `next_depth` on are one pulse deeper.

    Returns the new count of states, the first that is won, and the number of ways to a win.
    """
    particles, _, emitters = moves.shape
    # The largest preset gets a copy with its loop unrolled. Smaller ones have few states.
    if particles == 3 and vacated_free:
        _fire(np.int64(3), np.bool_(True), moves, tags, states[head:stop], after)  # type: ignore[arg-type]
    else:
        _fire(particles, vacated_free, moves, tags, states[head:stop], after)
    mask, every_ring, winner, wins = len(table) - 1, (1 << particles) - 1, 0, 0
    for parent in range(head, stop):
        ways = states[np.uint64(parent), _WAYS]
        for emitter in range(emitters):
            row = np.uint64((parent - head) * emitters + emitter)
            low, high, hope = after[row, _LOW], after[row, _HIGH], after[row, _HOPE]
            if hope < 0 or hope & every_ring != every_ring:
                continue
            slot = after[row, _PLACE] if direct else _slot(low, high, mask)
            known = table[np.uint64(slot)]
            while (
                not direct
                and known
                and (states[known, _LOW] != low or states[known, _HIGH] != high)
            ):
                slot = slot + 1 & mask
                known = table[slot]
            # Whether a state is new cannot be predicted, so it is written down in any case.
            row = np.uint64(count)
            states[row, _LOW], states[row, _HIGH], states[row, _WAYS] = low, high, 0
            states[row, _ORIGIN] = parent << 4 | emitter
            new = int(known == 0)
            known = table[np.uint64(slot)] = known | count & -new
            count += new
            row = np.uint64(known)
            more = ways & -np.int64(known >= next_depth)
            states[row, _WAYS] = min(states[row, _WAYS] + more, TOO_MANY)
            if not hope & _OFF_RING:
                winner, wins = winner or known, min(wins + ways, TOO_MANY)
    return count, winner, wins


@kernel()
def _grown(states: Ints, count: int, rows: int) -> Ints:
    larger = np.empty((rows, 4), np.int64)
    for state in range(count):
        for column in range(4):
            larger[state, column] = states[state, column]
    return larger


@kernel()
def _hashed(states: Ints, count: int, fuel: Ints) -> NDArray[np.int32]:
    """A table at most half full, however many rows of `states` come to be used."""
    size = 2
    while size < 2 * len(states):
        size *= 2
    table = np.zeros(size, np.int32)
    for state in range(1, count):
        slot = _slot(states[state, _LOW], states[state, _HIGH], size - 1)
        while table[slot] and fuel[0]:
            slot = slot + 1 & size - 1
        table[slot] = state
    return table


@kernel("Tuple((i8, i8, i8, i8, optional(i8[::1])))(u1[::1], i2[:, :, ::1], b1, i8, i8[::1])")
def search(
    board: Bytes, aims: Moves, vacated_free: bool, most_states: int, fuel: Ints
) -> tuple[int, int, int, int, Ints | None]:
    """Search for a shortest plan, expanding `fuel[0]` states. Another thread may empty `fuel`.

    Under a variant, `aims[cell, 0, emitter]` is the cell that a negative particle tries, and
    `aims[cell, 1, emitter]` a positive one. Under the standard rules it is empty.

    Returns how the search ended, the depth searched in full, the states seen, the number of
    shortest plans, and the emitters of the one that comes first in the alphabet, if it has any.
    """
    moves, start, ring = _lay_out(board, aims)
    tags, numbers = _number_live_cells(moves, start, ring)
    if numbers == 0:
        return NO_PLAN, 0, 1, 0, None
    states = np.empty((2048, 4), np.int64)  # row 0 is unused, so that 0 in the table means "new"
    states[1, _LOW], states[1, _HIGH], states[1, _WAYS] = _LANES, _LANES, 1
    number, hope, won = 0, 0, True
    for particle in range(len(start)):
        states[1, particle >> 2] ^= (_LANE ^ start[particle]) << 16 * (particle & 3)
        number += tags[particle, start[particle]] >> _MARK_BITS
        hope |= tags[particle, start[particle]]
        won &= ring[start[particle]] != 0
    if won:
        return WON, 0, 1, 1, None
    if ~hope & (1 << len(start)) - 1 or _wins_are_cut_off(moves, tags, start, ring):
        return NO_PLAN, 0, 1, 0, None
    direct = numbers <= min(_MOST_DIRECT, 16 * most_states)
    table = np.zeros(int(numbers), np.int32) if direct else _hashed(states, 2, fuel)
    if direct:
        table[number] = 1
    after = np.empty((_AT_ONCE * moves.shape[2], 4), np.int64)
    head, count, depth, winner, wins = 1, 2, 0, 0, 0
    while head < count and not winner:
        next_depth = count
        while head < next_depth:
            stop = min(next_depth, head + _AT_ONCE)
            if count + len(after) > len(states):
                if len(states) >= most_states:
                    return OUT_OF_MEMORY, depth, count - 1, 0, None
                states = _grown(states, count, min(2 * len(states), most_states + 2048))
                table = table if direct else _hashed(states, count, fuel)
            if head > fuel[0]:
                return STOPPED, depth, count - 1, 0, None
            count, found, ways = _expand(
                moves,
                tags,
                after,
                vacated_free,
                states,
                table,
                direct,
                head,
                stop,
                next_depth,
                count,
            )
            head, winner, wins = stop, winner or found, min(wins + ways, TOO_MANY)
        depth += 1
    if not winner:
        return NO_PLAN, depth, count - 1, 0, None
    plan = np.zeros(depth, np.int64)
    for pulse in range(depth - 1, -1, -1):
        winner, plan[pulse] = states[winner, _ORIGIN] >> 4, states[winner, _ORIGIN] & 15
    return WON, depth, count - 1, wins, plan
