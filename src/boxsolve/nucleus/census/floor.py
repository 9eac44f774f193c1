"""The tables that the census kernels need for one floor, and the searches that run on them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import comb, perm

import numpy as np

from boxsolve.core.cells import Cell, all_cells
from boxsolve.nucleus.census import kernel as compiled
from boxsolve.nucleus.census.kernel import Array
from boxsolve.nucleus.census.space import RING_SETS_A_BLOCK, floor_cells, state_count
from boxsolve.nucleus.puzzle import Chamber, Particle
from boxsolve.nucleus.shapes import Shape

Cells = tuple[Cell, ...]

_STATES_A_CALL = 2**19
_CACHE_LINE_WORDS = 8


def memory_needed(shape: Shape, emitter_cells: int) -> int:
    """The bytes of a `Floor` whose rooms have emitters on so many cells between them."""
    bits, counts, starts = 2 * RING_SETS_A_BLOCK // 8, 8, 1
    return state_count(shape) * (bits + counts + starts + 2 * shape.particles + 4 * emitter_cells)


class Floor:
    """Rooms that bar particles from the same cells, and so share their states and moves.

    A room is a choice of walls and emitters. `barred` is its walls, and its emitters too where
    those block. Each of `rooms` is given by its emitters.
    """

    def __init__(self, shape: Shape, barred: Cells, rooms: Sequence[Cells]) -> None:
        self._shape, self._barred, self._rooms = shape, barred, rooms
        self._cells = sorted(set(all_cells(shape.rows, shape.cols)).difference(barred))
        floor = np.array(self._cells, np.int16)
        place_of = np.full((shape.rows + 2, shape.cols + 2), -1, np.int16)
        place_of[floor[:, 0], floor[:, 1]] = np.arange(len(floor))

        row_of: dict[Cell, int] = {}
        rows = [row_of.setdefault(cell, len(row_of)) for room in rooms for cell in room]
        self._emitters = np.array(rows, np.uint16).reshape(len(rooms), shape.emitters)
        self._aims = np.empty((len(row_of), 2, len(floor)), np.int16)
        for cell, aims in zip(row_of, self._aims, strict=True):
            compiled.list_aims(floor, place_of, *cell, aims)

        is_free = np.ones((len(rooms), len(floor)), bool)
        if not shape.rules.emitters_block:
            places = np.array([place_of[cell] for cell in row_of])
            np.put_along_axis(is_free, places[self._emitters], False, axis=1)
        self._free = is_free.cumsum(axis=1, dtype=np.int16) * is_free - 1

        self._states, self._choose = _numbering(floor_cells(shape), shape.particles)
        self._moves = np.empty((len(row_of), len(self._states)), np.uint32)
        self._starts = np.empty(len(self._states), np.uint8)
        self._won = _aligned_bits(len(self._states))

    def search(self, charges: int, blocks: range, images: Array) -> tuple[Array, Array]:
        """The boards of each par, counting room i `images[i]` times, and each room's longest."""
        self._charge(charges)
        par_counts = np.zeros(len(self._states), np.int64)
        longest = np.zeros(len(self._rooms), np.int64)
        search = compiled.search_rooms
        if len(self._states) > _STATES_A_CALL:
            # Uncompiled, the outer loop comes back to Python, and to Ctrl-C, after every sweep.
            search = search.py_func  # type: ignore[attr-defined]
        tables = (self._states, self._moves, self._emitters, self._free, images, self._choose)
        search(*tables, blocks.start, blocks.stop, self._won, self._starts, par_counts, longest)
        return par_counts[: longest.max() + 1].copy(), longest

    def boards(self, room: int, charges: int, blocks: range, par: int) -> Iterator[Chamber]:
        """The boards of one room that have these charges and exactly this par."""
        self._charge(charges)
        free = [self._cells[place] for place in np.flatnonzero(self._free[room] >= 0)]
        for block in blocks:
            after, before = self._won
            before[:] = 0
            compiled.seed(self._states, self._free[room], self._choose, block, after, self._starts)
            for _ in range(par):
                before, after = after, before
                compiled.sweep(self._moves, self._emitters[room], self._starts, before, after)
            after ^= before
            for state in np.flatnonzero(after.any(axis=1) & self._starts).tolist():
                bits = np.unpackbits(after[state].astype("<u8").view(np.uint8), bitorder="little")
                for number in block * RING_SETS_A_BLOCK + np.flatnonzero(bits):
                    rings = tuple(free[place] for place in self._ring_set(int(number)))
                    yield self._chamber(self._rooms[room], rings, state, charges, par)

    def _charge(self, charges: int) -> None:
        vacated_free = self._shape.rules.vacated_cells_free
        for some in _slices(len(self._states)):
            for aims, moves in zip(self._aims, self._moves[:, some], strict=True):
                compiled.list_moves(self._states[some], aims, charges, vacated_free, moves)

    def _ring_set(self, number: int) -> Iterator[int]:
        for ways in self._choose[:0:-1]:
            place = int(np.searchsorted(ways, number, side="right")) - 1
            number -= ways[place]
            yield place

    def _chamber(
        self, emitters: Cells, rings: Cells, state: int, charges: int, par: int
    ) -> Chamber:
        return Chamber(
            rows=self._shape.rows,
            cols=self._shape.cols,
            walls=tuple(cell for cell in self._barred if cell not in emitters),
            emitters=emitters,
            rings=rings,
            particles=tuple(
                Particle(self._cells[place], "+" if charges >> particle & 1 else "-")
                for particle, place in enumerate(self._states[state])
            ),
            rules=self._shape.rules,
            par=par,
        )


@lru_cache(maxsize=1)
def _numbering(floor: int, particles: int) -> tuple[Array, Array]:
    """Every state, and the binomial coefficients by which sets of rings are numbered."""
    states = np.empty((perm(floor, particles), particles), np.int16)
    for some in _slices(len(states)):
        compiled.list_states(floor, some.start, states[some])
    choose = [[comb(n, k) for n in range(floor)] for k in range(particles + 1)]
    return states, np.array(choose, np.int64)


def _slices(states: int) -> Iterator[slice]:
    return (slice(first, first + _STATES_A_CALL) for first in range(0, states, _STATES_A_CALL))


def _aligned_bits(states: int) -> Array:
    """Two tables of bits, placed so that no row straddles two cache lines."""
    size = 2 * states * compiled.WORDS
    words = np.empty(size + _CACHE_LINE_WORDS, np.uint64)
    skip = -(words.ctypes.data // 8) % _CACHE_LINE_WORDS
    return words[skip : skip + size].reshape(2, states, compiled.WORDS)
