"""The compiled part of the Nucleus census: a backward search for 256 sets of rings at once.

The floor is the cells that a particle may enter, numbered from 0. A state stands the particles on
it, and is numbered by its place in the dictionary order of all states. `won[state]` has a bit for
each set of rings, which is set once the state is known to win with those rings. A sweep lets every
state inherit the bits of the states that one pulse leads to, so a bit's sweep is its par.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from boxsolve.solvers.compiled import kernel

Array = NDArray[Any]

WORDS = 4
_BITS = 64 * WORDS


@intrinsic  # type: ignore[untyped-decorator]
def _bit_count(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _or_row(typing_context: Any, words: Any, table: Any, row: Any) -> Any:
    """A tuple of words ORed with a row of a table, as one vector. Numba would do them singly."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result, array, place = arguments
        vector_type = ir.VectorType(ir.IntType(64), WORDS)
        data = context.make_array(signature.args[1])(context, builder, array).data
        rows = builder.bitcast(data, vector_type.as_pointer())
        address = builder.gep(rows, [place], source_etype=vector_type)
        vector = ir.Constant(vector_type, None)
        lanes = [ir.Constant(ir.IntType(32), lane) for lane in range(WORDS)]
        for word, lane in enumerate(lanes):
            vector = builder.insert_element(vector, builder.extract_value(result, word), lane)
        vector = builder.or_(vector, builder.load(address, align=8, typ=vector_type))
        for word, lane in enumerate(lanes):
            result = builder.insert_value(result, builder.extract_element(vector, lane), word)
        return result

    return words(words, table, types.int64), generate


@kernel("void(i8, i8, i2[:, ::1])", allocates=False)
def list_states(floor: int, first: int, states: Array) -> None:
    """Fill `states` with the states from number `first` on."""
    particles = states.shape[1]
    for row in range(len(states)):
        number = first + row
        for particle in range(particles - 1, -1, -1):
            number, place = divmod(number, floor - particle)
            states[row, particle] = place
            for later in range(particle + 1, particles):
                states[row, later] += states[row, later] >= place


@kernel("void(i2[:, ::1], i2[:, ::1], i8, i8, i2[:, ::1])", allocates=False)
def list_aims(floor: Array, place_of: Array, row: int, col: int, aims: Array) -> None:
    """Where a lone particle goes from each place: `aims[0]` if negative, `aims[1]` if positive."""
    for place in range(len(floor)):
        here_row, here_col = floor[place, 0], floor[place, 1]
        down, across = row - here_row, col - here_col
        if abs(across) >= abs(down):
            down, across = 0, np.sign(across)
        else:
            down, across = np.sign(down), 0
        toward = place_of[here_row + down, here_col + across]
        away = place_of[here_row - down, here_col - across]
        aims[0, place] = place if toward < 0 else toward
        aims[1, place] = place if away < 0 else away


@kernel("void(i2[:, ::1], i2[:, ::1], i8, b1, u4[::1])")
def list_moves(states: Array, aims: Array, charges: int, vacated_free: bool, moves: Array) -> None:
    """The state that one emitter's pulse leads to from each. Bit i of `charges` is particle i's."""
    particles = states.shape[1]
    after = np.empty(particles, np.int64)
    for state in range(len(states)):
        number = 0
        for particle in range(particles):
            here = states[state, particle]
            aim = aims[charges >> particle & 1, here]
            blocked = False
            for other in range(particle):
                blocked |= after[other] == aim
            for other in range(particle + 1 if vacated_free else 0, particles):
                blocked |= states[state, other] == aim
            after[particle] = place = here if blocked else aim
            for other in range(particle):
                place -= after[other] < after[particle]
            number = number * (aims.shape[1] - particle) + place
        moves[state] = number


@kernel("i8(i2[:, ::1], i2[::1], i8[:, ::1], i8, u8[:, ::1], u1[::1])", allocates=False)
def seed(states: Array, free: Array, choose: Array, block: int, won: Array, starts: Array) -> int:
    """Give each state the bit of the rings that it stands on, and count the bits given.

    `free` numbers the places that hold no emitter, and is -1 on the rest. `starts` is filled with
    1 for the states on which a board may start. Sets of rings are in colexicographic order.
    """
    particles = states.shape[1]
    given = 0
    for state in range(len(states)):
        rings, start = 0, 1
        for particle in range(particles):
            place = states[state, particle]
            rank = 0
            for other in range(particles):
                rank += states[state, other] <= place
            start &= free[place] >= 0
            rings += choose[rank, max(free[place], 0)]
        starts[state] = start
        for word in range(WORDS):
            won[state, word] = 0
        bit = rings - block * _BITS
        if start and 0 <= bit < _BITS:
            won[state, bit >> 6] = np.uint64(1) << np.uint64(bit & 63)
            given += 1
    return given


@kernel("UniTuple(i8, 2)(u4[:, ::1], u2[::1], u1[::1], u8[:, ::1], u8[:, ::1])", allocates=False)
def sweep(
    moves: Array, emitters: Array, starts: Array, before: Array, after: Array
) -> tuple[int, int]:
    """Allow one more pulse. Returns the bits now set in all states, and in starting states."""
    none = np.uint64(0)
    everywhere = on_starts = 0
    inherited = before
    # Four emitters at a time, as a loop over so few costs more than its body. Repeats do no harm.
    for first in range(0, len(emitters), 4):
        some = emitters[first:]
        a, b = moves[some[0]], moves[some[1 % len(some)]]
        c, d = moves[some[2 % len(some)]], moves[some[3 % len(some)]]
        everywhere = on_starts = 0
        for state in range(len(starts)):
            bits = _or_row((none, none, none, none), inherited, state)
            bits = _or_row(_or_row(bits, before, a[state]), before, b[state])
            bits = _or_row(_or_row(bits, before, c[state]), before, d[state])
            after[state, 0], after[state, 1], after[state, 2], after[state, 3] = bits
            count = _bit_count(bits[0]) + _bit_count(bits[1])
            count += _bit_count(bits[2]) + _bit_count(bits[3])
            everywhere += count
            on_starts += count * starts[state]
        inherited = after
    return everywhere, on_starts


@kernel(
    "void(i2[:, ::1], u4[:, ::1], u2[:, ::1], i2[:, ::1], i8[::1], i8[:, ::1], i8, i8,"
    " u8[:, :, ::1], u1[::1], i8[::1], i8[::1])",
    allocates=False,
)
def search_rooms(
    states: Array,
    moves: Array,
    emitters: Array,
    free: Array,
    images: Array,
    choose: Array,
    first_block: int,
    stop_block: int,
    won: Array,
    starts: Array,
    par_counts: Array,
    longest: Array,
) -> None:
    """Add the boards of each room to `par_counts`, and note the room's greatest par in `longest`.

    A room has a row in `emitters`, which lists rows of `moves`, and one in `free`. It stands for as
    many rooms as it has mirror `images`.
    """
    for room in range(len(emitters)):
        for block in range(first_block, stop_block):
            known = boards = seed(states, free[room], choose, block, won[0], starts)
            par_counts[0] += boards * images[room]
            for par in range(1, len(states)):
                before, after = won[~par & 1], won[par & 1]
                now_known, now_boards = sweep(moves, emitters[room], starts, before, after)
                # A sweep may reach only states with a particle on an emitter, which start no board.
                if now_known == known:
                    break
                if now_boards > boards:
                    par_counts[par] += (now_boards - boards) * images[room]
                    longest[room] = max(longest[room], par)
                known, boards = now_known, now_boards
