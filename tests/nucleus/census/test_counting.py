"""The Nucleus census against the reference search of every board."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product
from math import comb

import numpy as np
import pytest

import boxsolve
from boxsolve import Chamber, Disagreement, LimitReached, Particle, Rules, Settings
from boxsolve.core.cells import all_cells
from boxsolve.nucleus.census import counting as census_count
from boxsolve.nucleus.census import floor as census_floor
from boxsolve.nucleus.census import kernel as census_kernel
from boxsolve.nucleus.census.space import RING_SETS_A_BLOCK
from boxsolve.nucleus.engines import reference
from boxsolve.nucleus.rules import pulse
from boxsolve.nucleus.shapes import Shape

ALL_RULES = [
    Rules(emitters_block=block, vacated_cells_free=free)
    for block, free in product((False, True), repeat=2)
]
UNLIMITED = Settings(time_limit=None, memory_limit=None)


def census_of(shape, **options):
    counts = {name: getattr(shape, name) for name in ("particles", "emitters", "walls")}
    size = (shape.rows, shape.cols)
    return boxsolve.census("nucleus", size=size, **counts, **vars(shape.rules), **options)


def rooms(shape):
    cells = all_cells(shape.rows, shape.cols)
    for walls in combinations(cells, shape.walls):
        for emitters in combinations([cell for cell in cells if cell not in walls], shape.emitters):
            yield walls, emitters, [cell for cell in cells if cell not in walls + emitters]


def board(shape, walls, emitters, rings, start, charges):
    return Chamber(
        rows=shape.rows,
        cols=shape.cols,
        walls=walls,
        emitters=emitters,
        rings=rings,
        particles=tuple(map(Particle, start, charges)),
        rules=shape.rules,
    )


def par_of(chamber):
    plan = reference.solve(chamber, UNLIMITED).plan
    return None if plan is None else len(plan)


@cache
def every_par(shape):
    count = shape.particles
    boards = [
        board(shape, walls, emitters, *rest)
        for walls, emitters, free in rooms(shape)
        for rest in product(
            combinations(free, count), permutations(free, count), product("-+", repeat=count)
        )
    ]
    return {chamber: par_of(chamber) for chamber in boards}


def pars_from_each_start(shape, walls, emitters, free):
    """One search on the simulator serves every set of rings, which larger shapes need."""
    pars = Counter()
    for charges in product("-+", repeat=shape.particles):
        chamber = board(shape, walls, emitters, free, free[: shape.particles], charges)
        moves = cache(lambda state, c=chamber: [pulse(c, state, letter) for letter in c.letters])
        for start in permutations(free, shape.particles):
            depths, queue, first_reached = {start: 0}, [start], {}
            for state in queue:
                first_reached.setdefault(frozenset(state), depths[state])
                for after in moves(state):
                    if after not in depths:
                        depths[after] = depths[state] + 1
                        queue.append(after)
            pars.update(par for rings, par in first_reached.items() if rings.isdisjoint(emitters))
    return pars


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
@pytest.mark.parametrize(
    "counts",
    [(2, 3, 2, 2, 0), (3, 2, 2, 1, 1), (3, 3, 1, 1, 1), (1, 5, 3, 1, 0), (1, 2, 1, 1, 0)],
    ids=str,
)
def test_every_board_has_the_par_that_the_reference_finds(counts, rules):
    shape = Shape(*counts, rules)
    pars = Counter(every_par(shape).values())
    found = census_of(shape, jobs=1)
    assert found.boards == pars.total()
    del pars[None]
    assert found.par_counts == pars
    assert (found.solvable, found.max_par) == (pars.total(), max(pars))
    assert found.fair == pars.total() - pars[0] - pars[1] - pars[2]


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
@pytest.mark.parametrize(
    "counts",
    [
        (3, 3, 1, 5, 1),
        (2, 3, 3, 2, 0),
        pytest.param((3, 3, 2, 3, 1), marks=pytest.mark.slow),
        pytest.param((4, 3, 1, 9, 0), marks=pytest.mark.slow),
        pytest.param((3, 2, 4, 2, 0), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_more_emitters_and_particles(counts, rules):
    shape = Shape(*counts, rules)
    pars = sum((pars_from_each_start(shape, *room) for room in rooms(shape)), Counter())
    assert census_of(shape, jobs=1).par_counts == pars


def test_sets_of_rings_that_fill_several_blocks():
    shape, emitters = Shape(4, 7, 2, 2, 0), ((1, 3), (3, 6))
    assert comb(26, 2) > RING_SETS_A_BLOCK == 64 * census_kernel.WORDS
    free = [cell for cell in all_cells(4, 7) if cell not in emitters]
    floor, pars = census_floor.Floor(shape, (), [emitters]), Counter()
    for charges in range(4):
        counts, _ = floor.search(charges, range(2), np.ones(1, "int64"))
        pars.update(dict(enumerate(counts.tolist())))
    assert pars == pars_from_each_start(shape, (), emitters, free)
    boards = list(floor.boards(0, 3, range(1, 2), 3))
    assert boards
    assert {par_of(chamber) for chamber in boards} == {3}


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_the_examples_are_the_longest_boards_without_mirror_images(rules):
    shape = Shape(2, 3, 2, 2, 0, rules)
    pars = {chamber.twin_id: par for chamber, par in every_par(shape).items() if par}
    examples = census_of(shape, jobs=1, examples=25).examples
    assert [example.par for example in examples] == sorted(pars.values(), reverse=True)[:25]
    assert all(pars.pop(example.twin_id) == example.par for example in examples)


def test_no_way_of_sharing_the_work_changes_the_result(monkeypatch):
    shape = Shape(3, 5, 3, 1, 0)  # two blocks of rings
    whole = census_of(shape, jobs=1)
    assert census_of(shape, jobs=3) == whole
    assert census_of(shape, jobs=2, memory_limit=0.0003) == whole
    monkeypatch.setattr(census_count, "_BATCH_NANOSECONDS", 1)
    monkeypatch.setattr(census_floor, "_STATES_A_CALL", 1000)
    census_floor._numbering.cache_clear()
    assert census_of(shape, jobs=1) == whole


def test_too_little_memory_for_one_room_is_unknown():
    with pytest.raises(LimitReached, match="600 states of one room"):
        boxsolve.census("nucleus", walls=0, memory_limit=1e-5)


def test_an_example_with_the_wrong_par_is_never_shown(monkeypatch):
    monkeypatch.setattr(census_kernel, "sweep", lambda *tables: None)
    with pytest.raises(Disagreement, match="differ on the par"):
        census_of(Shape(2, 3, 2, 2, 0), jobs=1)
