"""Counting the classes of Black Box layouts, on threads and in parts that fit in memory.

A part is a range of hashes, so twins are always in the same part. Each part takes one pass over all
layouts to gather its keys, and then one over those keys, in order, to compare their tables.
"""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from threading import Event
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from boxsolve.blackbox.census import kernel as compiled
from boxsolve.blackbox.census.grid import grid_of, scratch_for
from boxsolve.blackbox.census.kernel import Array
from boxsolve.blackbox.census.space import (
    KEY_BYTES,
    STORE_SHARE,
    BoxCensus,
    key_count,
    keys_at_once,
    layout_counts,
    layout_nanoseconds,
    part_count,
    population,
)
from boxsolve.blackbox.ports import HIT, REFLECTION
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import all_cells
from boxsolve.core.census import CensusOptions, cut
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.limits import GIGABYTE

_KEY_BITS = 63
_CALL_NANOSECONDS = 2 * 10**8
_LEAST_KEYS_A_CALL = 1024
_GATHERING_SHARE = 0.6
"""About how much of a part's time its first pass takes."""

KeyArray = NDArray[Any]

_KEYS_A_RUN = 2**22

T = TypeVar("T")
R = TypeVar("R")

_ITEMS_AHEAD = 4


class KeyStore:
    """Distinct keys from 0 to 2^63 - 1, up to a fixed number of them.

    They are sorted in short runs, since one great sort would use one core and be deaf to Ctrl-C.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._runs: list[KeyArray] = []
        self.size = 0

    def clear(self) -> None:
        """Forget every key, and give back the memory."""
        self._runs, self.size = [], 0

    def add(self, keys: KeyArray) -> bool:
        """Keep the keys, if there is room for them all."""
        if self.size + len(keys) > self._capacity:
            return False
        while len(keys):
            used = self.size % _KEYS_A_RUN
            if not used:
                self._runs.append(np.empty(min(_KEYS_A_RUN, self._capacity - self.size), np.int64))
            fitting, keys = keys[: _KEYS_A_RUN - used], keys[_KEYS_A_RUN - used :]
            self._runs[-1][used : used + len(fitting)] = fitting
            self.size += len(fitting)
        return True

    def sort(self, jobs: int) -> None:
        """Get ready for `between`. No more keys may be added."""
        if used := self.size % _KEYS_A_RUN:
            self._runs[-1] = self._runs[-1][:used]
        list(thread_map(np.ndarray.sort, self._runs, jobs))

    def between(self, first: int, stop: int, most: int) -> Iterator[KeyArray]:
        """The keys from `first` to before `stop`, in order, in blocks of at most `most`."""
        ends = np.array([first - 1, stop - 1], np.int64)  # `stop` itself may be 2^63
        pieces = [run[slice(*run.searchsorted(ends, side="right"))] for run in self._runs]
        size = sum(map(len, pieces))
        if size > most:
            middle = (first + stop) // 2
            yield from self.between(first, middle, most)
            yield from self.between(middle, stop, most)
        elif size:
            block = np.concatenate(pieces)
            block.sort()
            yield block


@dataclass
class _Tally:
    """The classes of each size, and the largest as (minus the size, the first layout's rank)."""

    kept: int
    class_counts: Counter[int] = field(default_factory=Counter)
    largest: list[tuple[int, int]] = field(default_factory=list)

    def add(self, class_counts: Counter[int], largest: list[tuple[int, int]]) -> None:
        self.class_counts += class_counts
        self.largest = sorted(self.largest + largest)[: self.kept]


def count_layouts(shape: Shape, request: CensusOptions) -> BoxCensus:
    """Sort every layout into its class."""
    class_counts, examples = _count_classes(shape, request)
    found = BoxCensus(
        rows=shape.rows,
        cols=shape.cols,
        atom_count=shape.atom_count,
        class_counts=class_counts,
        examples=examples,
    )
    if found.layouts != population(shape):
        raise Disagreement(f"the census found {found.layouts:,} of {population(shape):,} layouts")
    return found


def _count_classes(shape: Shape, request: CensusOptions) -> tuple[dict[int, int], tuple[Box, ...]]:
    """The number of classes of each size, and a box for each of the largest."""
    count = _Count(shape, request)
    tally = count.run()
    # Where every layout is unique, the first will do as well as any.
    largest = tally.largest or [(-1, 0)][: request.examples]
    examples = tuple(count.example(-minus_size, rank) for minus_size, rank in largest)
    return dict(sorted(tally.class_counts.items())), examples


class _Count:
    def __init__(self, shape: Shape, request: CensusOptions) -> None:
        self._shape, self._request = shape, request
        self._grid = grid_of(shape)
        self._layouts, self._keys = population(shape), key_count(shape)
        self._hashes = 1 << _KEY_BITS - self._grid.hash_shift
        self._done = 0

        in_hand = keys_at_once(shape, request.memory)
        self._jobs = max(1, min(request.jobs, in_hand // _LEAST_KEYS_A_CALL))
        self._keys_a_call = min(
            _CALL_NANOSECONDS // layout_nanoseconds(shape), in_hand // self._jobs
        )
        self._capacity = int(min(self._layouts, request.memory * STORE_SHARE / KEY_BYTES))

    def run(self) -> _Tally:
        tally = _Tally(self._request.examples)
        if self._shape.least_atoms == 0:
            # Any atom stops or turns the topmost ray that sees one, so the empty box has no twin.
            tally.class_counts[1] += 1
        store = KeyStore(self._capacity)
        first, width = 0, ceil(self._hashes / part_count(self._shape, self._request.memory))
        while first < self._hashes:
            part = range(first, min(first + width, self._hashes))
            if self._gather(part, store):
                self._compare(part, store, tally)
                first = part.stop
                width *= 2 if store.size < 0.4 * self._capacity else 1
            elif len(part) > 1:
                width = len(part) // 2  # a huge class, most likely
            else:
                raise LimitReached(
                    f"the memory limit of {self._request.memory / GIGABYTE:g} GB is too low for "
                    "the layouts of one class, which must be held together"
                )
        return tally

    def example(self, size: int, rank: int) -> Box:
        """The box of a layout, whose table the simulator must find as the kernel did."""
        shape, work = self._shape, scratch_for(self._grid)
        cells = all_cells(shape.rows, shape.cols)
        atoms = [cells[cell] for cell in work.atoms[: compiled.lay_out(self._grid, work, rank)]]
        name = f"class of {size}"
        box = Box.from_atoms(shape.rows, shape.cols, atoms, atom_count=shape.atom_count, name=name)
        outcomes = [*box.table, HIT]
        traced = [
            REFLECTION if end == port else outcomes[end] for port, end in enumerate(work.table)
        ]
        if traced != list(box.table.values()):
            raise Disagreement(f"the census and the simulator differ on the table of {box}")
        return box

    def _gather(self, part: range, store: KeyStore) -> bool:
        """Fill the store with the keys of a part. Returns False if they do not fit."""
        store.clear()
        work = partial(self._keys_of, part)
        with closing(thread_map(work, self._stretches(), self._jobs)) as results:
            made = 0
            for keys, count in results:
                if not store.add(keys):
                    return False
                made += count
                self._report(part, _GATHERING_SHARE * min(1, made / self._keys))
        return True

    def _stretches(self) -> Iterator[tuple[int, range]]:
        """Atom counts with ranges of ranks, which cover every layout but the empty one."""
        for atoms, layouts in layout_counts(self._shape).items():
            first = int(self._grid.firsts[atoms])
            for ranks in cut(range(first, first + layouts), self._keys_a_call) if atoms else ():
                yield atoms, ranks

    def _keys_of(self, part: range, stretch: tuple[int, range]) -> tuple[Array, int]:
        """The keys of a stretch that belong to the part, and how many it has in all parts."""
        grid, (atoms, ranks) = self._grid, stretch
        keys = np.empty(len(ranks) + len(grid.spots), np.int64)
        count = compiled.list_keys(grid, scratch_for(grid), atoms, ranks.start, ranks.stop, keys)
        keys = keys[:count]
        if len(part) < self._hashes:
            hashes = keys >> grid.hash_shift
            keys = keys[(part.start <= hashes) & (hashes < part.stop)]
        return keys, count

    def _compare(self, part: range, store: KeyStore, tally: _Tally) -> None:
        store.sort(self._jobs)
        width = len(part) * self._keys_a_call // (2 * store.size + 1)
        stopping = Event()
        work = partial(self._classes_of, store, stopping)
        with closing(thread_map(work, cut(part, width), self._jobs)) as results:
            try:
                for hashes, found in zip(cut(part, width), results, strict=True):
                    tally.add(found.class_counts, found.largest)
                    compared = (hashes.stop - part.start) / len(part)
                    self._report(part, 1 - (1 - _GATHERING_SHARE) * (1 - compared))
            finally:
                stopping.set()

    def _classes_of(self, store: KeyStore, stopping: Event, hashes: range) -> _Tally:
        grid, shift = self._grid, self._grid.hash_shift
        tally = _Tally(self._request.examples)
        carried = np.empty((0, 3), np.int64)
        for block in store.between(hashes.start << shift, hashes.stop << shift, self._keys_a_call):
            if stopping.is_set():
                break
            keys = np.concatenate([carried[:, 0], block])
            tables = np.empty((len(keys), len(grid.entries)), np.uint8)
            slots = np.full(2 * len(keys) + 1, -1, np.int32)
            found = np.empty((len(keys), 3), np.int64)
            work = scratch_for(grid)
            rows, lone = compiled.merge_twins(grid, work, keys, carried, tables, slots, found)
            tally.class_counts[1] += lone * len(grid.unturned_ports)
            finished = np.searchsorted(found[:rows, 0], keys[-1] >> shift << shift)
            self._note(found[:finished], tally)
            carried = found[finished:rows].copy()
        self._note(carried, tally)
        return tally

    def _note(self, found: Array, tally: _Tally) -> None:
        """Tally rows of `merge_twins`. Each image of a table has an equal share of the layouts."""
        keys, layouts, images = found.T
        sizes = layouts // images
        distinct, counts = np.unique(sizes.repeat(images), return_counts=True)
        least = max([2, *np.sort(sizes)[::-1][: tally.kept][-1:]])
        ranks = (keys[sizes >= least] & (1 << self._grid.hash_shift) - 1) >> 1
        minus_sizes = -sizes[sizes >= least]
        best = np.lexsort((ranks, minus_sizes))[: tally.kept]
        tally.add(
            Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True))),
            list(zip(minus_sizes[best].tolist(), ranks[best].tolist(), strict=True)),
        )

    def _report(self, part: range, share_of_part: float) -> None:
        share = (part.start + share_of_part * len(part)) / self._hashes
        # A part that did not fit is begun again, and the bar should not run backwards.
        self._done = max(self._done, round(share * self._layouts))
        self._request.progress(self._done, self._layouts)


def thread_map(work: Callable[[T], R], items: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """Like `map`, on `jobs` threads. Items are drawn only a little ahead of the results.

    A thread cannot be killed, so closing the generator waits for the items under way. Each should
    take a fraction of a second, and spend it in code that lets go of the GIL.
    """
    pool = ThreadPoolExecutor(jobs)
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) >= jobs * _ITEMS_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
