"""The Black Box census against the simulator's table for every layout."""

import tracemalloc
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import boxsolve
from boxsolve import Box, Disagreement, LimitReached
from boxsolve.blackbox.census import counting as census_count
from boxsolve.blackbox.census import grid as census_grid
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import all_cells
from boxsolve.core.limits import GIGABYTE

LEAST_MEMORY = 2**16 / GIGABYTE

SHAPES = [
    *[(3, 3, atoms, atoms) for atoms in range(10)],
    (1, 1, 0, 1),
    (1, 7, 0, 7),
    (6, 1, 2, 3),
    (2, 2, 0, 4),
    (2, 5, 0, 10),
    (4, 3, 0, 12),
    (4, 4, 4, 4),
    (4, 4, 12, 16),
    (5, 5, 1, 3),
    (3, 22, 1, 2),  # more cells than a word has bits
    (50, 1, 2, 2),
    (50, 2, 1, 1),
    (9, 9, 80, 81),
    pytest.param(9, 9, 2, 2, marks=pytest.mark.slow),
    pytest.param(4, 4, 0, 16, marks=pytest.mark.slow),
    pytest.param(50, 50, 2500, 2500, marks=pytest.mark.slow),
]


def census_of(rows, cols, least, most, **options):
    return boxsolve.census("blackbox", size=(rows, cols), atoms=(least, most), **options)


@cache
def classes_of(rows, cols, least, most):
    classes = defaultdict(list)
    for count in range(least, most + 1):
        for atoms in combinations(all_cells(rows, cols), count):
            classes[tuple(table_of(rows, cols, atoms).values())].append(atoms)
    return classes


@pytest.mark.parametrize(("rows", "cols", "least", "most"), SHAPES)
def test_the_classes_are_those_of_plain_enumeration(rows, cols, least, most):
    classes = classes_of(rows, cols, least, most)
    sizes = [len(layouts) for layouts in classes.values()]
    found = census_of(rows, cols, least, most, jobs=1)
    assert list(found.class_counts.items()) == sorted(Counter(sizes).items())
    assert (found.layouts, found.tables) == (sum(sizes), len(sizes))
    assert (found.unique, found.largest_class) == (sizes.count(1), max(sizes))
    assert found.examples[0].name == f"class of {max(sizes)}"
    for box in found.examples:
        assert box.name == f"class of {len(classes[tuple(box.table.values())])}"
        assert (box.least_atoms, box.most_atoms) == (least, most)


@pytest.mark.parametrize("shape", [(4, 4, 4, 4), (4, 3, 0, 12)], ids=str)
def test_the_examples_are_the_largest_classes_without_turned_copies(shape):
    sizes = {
        Box.from_atoms(*shape[:2], layouts[0], atom_count=shape[2:]).twin_id: len(layouts)
        for layouts in classes_of(*shape).values()
        if len(layouts) > 2
    }
    count = min(len(sizes), 12)
    examples = census_of(*shape, examples=count).examples
    largest = sorted(sizes.values(), reverse=True)[:count]
    assert [sizes.pop(box.twin_id) for box in examples] == largest != []


@pytest.mark.parametrize("shape", [(5, 5, 4, 4), (4, 3, 0, 12), (1, 7, 0, 7)], ids=str)
@pytest.mark.parametrize("values", [1, 2])
def test_equal_hashes_make_no_twins(monkeypatch, shape, values):
    right = census_of(*shape)
    words = census_grid.random_words
    monkeypatch.setattr(census_grid, "random_words", lambda count: words(count) % np.uint64(values))
    assert census_of(*shape) == right
    assert census_of(*shape, memory_limit=LEAST_MEMORY) == right


@pytest.fixture
def passes(monkeypatch):
    """Whether each pass over the layouts fitted in memory."""
    fitted, gather = [], census_count._Count._gather

    def noting(*arguments):
        fitted.append(gather(*arguments))
        return fitted[-1]

    monkeypatch.setattr(census_count._Count, "_gather", noting)
    return fitted


def test_neither_jobs_nor_parts_change_the_result(monkeypatch, passes):
    whole = census_of(5, 5, 4, 6, jobs=1)
    assert passes == [True]
    assert census_of(5, 5, 4, 6, jobs=3) == whole
    passes.clear()
    monkeypatch.setattr("boxsolve.blackbox.census.counting._KEYS_A_RUN", 3000)
    monkeypatch.setattr(census_count, "_LEAST_KEYS_A_CALL", 1)
    assert census_of(5, 5, 4, 6, jobs=2, memory_limit=2 * LEAST_MEMORY) == whole
    assert len(passes) >= 3


def test_a_part_that_overflows_is_split(monkeypatch, passes):
    whole = census_of(5, 5, 5, 5)
    monkeypatch.setattr(census_count, "part_count", lambda shape, memory: 1)
    monkeypatch.setattr(census_count, "STORE_SHARE", 0.01)
    reports = []
    watch = {"progress": lambda done, total: reports.append(done)}
    assert census_of(5, 5, 5, 5, memory_limit=2**21 / GIGABYTE, **watch) == whole
    assert False in passes
    assert reports == sorted(reports)
    assert reports[-1] == whole.layouts


@pytest.mark.slow
def test_the_arrays_keep_within_the_allowance():
    def peak(memory):
        tracemalloc.start()
        try:
            census_of(7, 7, 5, 5, jobs=2, memory_limit=memory / GIGABYTE)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    census_of(2, 2, 1, 1)
    look_up_tables = 2**19
    assert peak(2**20) < 2**20 + look_up_tables < peak(2**30) / 2


def test_a_class_that_cannot_fit_is_unknown(monkeypatch):
    monkeypatch.setattr(census_count, "STORE_SHARE", 1e-8)  # room for five keys
    with pytest.raises(LimitReached, match="one class"):
        census_of(4, 4, 12, 12, jobs=1)


def test_an_absurd_allowance_is_unknown():
    with pytest.raises(LimitReached, match="needs at least"):
        census_of(4, 4, 3, 3, memory_limit=1e-9)


def test_an_example_with_the_wrong_table_is_never_shown(monkeypatch):
    monkeypatch.setattr(census_count, "all_cells", lambda rows, cols: all_cells(rows, cols)[::-1])
    with pytest.raises(Disagreement, match="differ on the table"):
        census_of(4, 4, 1, 1)
