"""Sharing out the Nucleus census among processes, and picking its boards of greatest par.

A room is a choice of walls and emitters. Of each room and its mirror images only one is searched.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial
from heapq import nsmallest
from itertools import combinations, islice
from math import comb
from typing import NamedTuple

import numpy as np

from boxsolve.core.cells import MIRRORS, Cell, all_cells
from boxsolve.core.census import CensusOptions, cut
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.limits import GIGABYTE
from boxsolve.core.workers import parallel_map
from boxsolve.nucleus.census.floor import Cells, Floor, memory_needed
from boxsolve.nucleus.census.space import (
    SHAPE_FIELDS,
    ChamberCensus,
    block_count,
    block_nanoseconds,
    boards_a_room,
    floor_cells,
    free_cells,
    population,
    state_count,
)
from boxsolve.nucleus.engines import reference
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.shapes import Shape

_BATCH_NANOSECONDS = 10**8
_MOST_ROOMS_A_BATCH = 2048
_MOST_STATES = 2**32


class _Batch(NamedTuple):
    """About a tenth of a second's work on one floor."""

    barred: Cells
    rooms: list[Cells]
    charges: range
    blocks: range


class _Record(NamedTuple):
    """The greatest par in one room under one choice of charges. The best record sorts first."""

    minus_par: int
    barred: Cells
    emitters: Cells
    charges: int


class _Tally(NamedTuple):
    par_counts: Counter[int]
    records: list[_Record]
    searches: int
    """The blocks searched, with those of the mirror images."""


def count_boards(shape: Shape, request: CensusOptions) -> ChamberCensus:
    """Find the par of every board."""
    par_counts, examples = _count_pars(shape, request)
    # A board is won at the start just when its rings are the cells of its particles.
    won = population(shape) // comb(free_cells(shape), shape.particles)
    if par_counts[0] != won:
        raise Disagreement(f"the census found {par_counts[0]:,} boards of par 0, not {won:,}")
    counts = {name: getattr(shape, name) for name in SHAPE_FIELDS}
    return ChamberCensus(
        **counts, boards=population(shape), par_counts=par_counts, examples=examples
    )


def _count_pars(shape: Shape, request: CensusOptions) -> tuple[dict[int, int], tuple[Chamber, ...]]:
    """The number of boards with each par, and the boards of greatest par."""
    rooms_a_batch, jobs = _fit(shape, request)
    par_counts: Counter[int] = Counter()
    records: list[_Record] = []
    searches, searches_a_room = 0, block_count(shape) << shape.particles
    work = partial(_search, shape, request.examples)
    with closing(parallel_map(work, _batches(shape, rooms_a_batch), jobs)) as tallies:
        for tally in tallies:
            par_counts.update(tally.par_counts)
            records = _best(records + tally.records, request.examples)
            searches += tally.searches
            request.progress(searches * boards_a_room(shape) // searches_a_room, population(shape))
    examples = tuple(map(_confirmed, islice(_longest_boards(shape, records), request.examples)))
    return dict(sorted((+par_counts).items())), examples


def _fit(shape: Shape, request: CensusOptions) -> tuple[int, int]:
    """The rooms in a batch and the processes that keep within the memory allowance."""
    if state_count(shape) > _MOST_STATES:
        raise LimitReached(f"a room has {state_count(shape):,} states, past the limit of 2^32")

    def needed(rooms: int) -> int:
        return memory_needed(shape, min(rooms * shape.emitters, shape.rows * shape.cols))

    if needed(1) > request.memory:
        raise LimitReached(
            f"the memory limit of {request.memory / GIGABYTE:g} GB is too low: the "
            f"{state_count(shape):,} states of one room take {needed(1) / GIGABYTE:.2g} GB"
        )
    rooms = _BATCH_NANOSECONDS // (block_nanoseconds(shape) * block_count(shape))
    rooms = max(1, min(rooms, _MOST_ROOMS_A_BATCH))
    while rooms > 1 and needed(rooms) * request.jobs > request.memory:
        rooms //= 2
    return rooms, int(min(request.jobs, request.memory / needed(rooms)))


def _batches(shape: Shape, rooms_a_batch: int) -> Iterator[_Batch]:
    cells = all_cells(shape.rows, shape.cols)
    blocks_a_batch = max(1, _BATCH_NANOSECONDS // block_nanoseconds(shape))
    all_blocks, all_charges = range(block_count(shape)), range(1 << shape.particles)
    for barred in combinations(cells, len(cells) - floor_cells(shape)):
        if barred > min(_image(barred, mirror) for mirror in _mirrors(shape)):
            continue
        sites = barred if shape.rules.emitters_block else sorted(set(cells).difference(barred))
        all_rooms = combinations(sites, shape.emitters)
        size = min(rooms_a_batch, comb(len(sites), shape.emitters))
        charges_a_batch = blocks_a_batch // (size * len(all_blocks))
        while rooms := list(islice(all_rooms, size)):
            for charges in cut(all_charges, charges_a_batch):
                for blocks in cut(all_blocks, blocks_a_batch):
                    yield _Batch(barred, rooms, charges, blocks)


@cache
def _mirrors(shape: Shape) -> list[dict[Cell, Cell]]:
    cells = all_cells(shape.rows, shape.cols)
    return [{at: mirror.cell(at, shape.rows, shape.cols) for at in cells} for mirror in MIRRORS]


def _image(cells: Cells, mirror: dict[Cell, Cell]) -> Cells:
    return tuple(sorted(map(mirror.__getitem__, cells)))


def _distinct_rooms(shape: Shape, batch: _Batch) -> dict[Cells, int]:
    """The rooms that come first among their mirror images, each with the number of those."""
    keeping = [one for one in _mirrors(shape)[1:] if _image(batch.barred, one) == batch.barred]
    if not keeping:
        return dict.fromkeys(batch.rooms, len(MIRRORS))
    rooms = {}
    for room in batch.rooms:
        images = [_image(room, mirror) for mirror in keeping]
        if room <= min(images):
            rooms[room] = len(MIRRORS) // (1 + images.count(room))
    return rooms


def _search(shape: Shape, examples: int, batch: _Batch) -> _Tally:
    distinct = _distinct_rooms(shape, batch)
    par_counts: Counter[int] = Counter()
    records: list[_Record] = []
    if distinct:
        rooms, images = list(distinct), np.array(list(distinct.values()), np.int64)
        floor = Floor(shape, batch.barred, rooms)
        for charges in batch.charges:
            counts, longest = floor.search(charges, batch.blocks, images)
            par_counts.update(dict(enumerate(counts.tolist())))
            for room in np.argsort(-longest, kind="stable")[:examples]:
                records.append(_Record(-int(longest[room]), batch.barred, rooms[room], charges))
    searches = sum(distinct.values()) * len(batch.charges) * len(batch.blocks)
    return _Tally(par_counts, nsmallest(examples, records), searches)


def _best(records: list[_Record], count: int) -> list[_Record]:
    """The best records. A room whose blocks went to several batches keeps only its greatest."""
    best: dict[object, _Record] = {}
    for record in sorted(records):
        best.setdefault(record[1:], record)
    return list(islice(best.values(), count))


def _longest_boards(shape: Shape, records: list[_Record]) -> Iterator[Chamber]:
    """The boards of the record rooms by falling par, one of each set of mirror images."""
    seen = set()
    for par in range(-records[0].minus_par if records else -1, -1, -1):
        for minus_par, barred, emitters, charges in records:
            if -minus_par < par:
                break
            floor = Floor(shape, barred, [emitters])
            for board in floor.boards(0, charges, range(block_count(shape)), par):
                if board.twin_id not in seen:
                    seen.add(board.twin_id)
                    yield board


def _confirmed(board: Chamber) -> Chamber:
    plan = reference.solve(board.without_key(), Settings(time_limit=None, memory_limit=None)).plan
    if plan is None or len(plan) != board.par:
        raise Disagreement(f"the census and the simulator differ on the par of {board}")
    return board
