import pickle
import random
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest

from boxsolve import Box, InvalidInput, Port
from tests.samples import BOX, random_box


def test_a_layout_implies_its_table_and_count():
    assert (BOX.top, BOX.right) == (("H", "R", "H", "H", 1), (1, "H", 2, "H", 3))
    assert (BOX.bottom, BOX.left) == ((4, "H", 3, "H", 2), ("H", "R", "H", "H", 4))
    assert BOX.atom_count == 3
    assert BOX.table[Port("right", 3)] == Port("bottom", 5)


def test_a_box_is_immutable_hashable_and_pickles():
    with pytest.raises(FrozenInstanceError):
        BOX.rows = 6
    BOX.table.clear()
    assert len(BOX.table) == 20
    assert pickle.loads(pickle.dumps(BOX)) in {BOX}
    assert BOX.without_key() == replace(BOX, atoms=None)


def test_the_id_is_frozen_and_depends_on_the_puzzle_alone():
    assert BOX.id == "bb-c57ade9c93c59ef8"
    renumbered = replace(BOX, top=["H", "R", "H", "H", 0], right=[0, "H", 2, "H", 3])
    assert replace(renumbered, name="x", atoms=None, atom_count=(3, 3)).id == BOX.id
    assert replace(BOX, atom_count=(3, 4)).id != BOX.id
    assert BOX.with_ports([Port("top", 1)]).id != BOX.with_ports([Port("top", 3)]).id


def test_turning_a_table_is_turning_its_atoms():
    box = random_box(random.Random(3), 4, 7, 4)
    twins = [box.turned(symmetry) for symmetry in Box.symmetries]
    assert all(twin == Box.from_atoms(twin.rows, twin.cols, twin.atoms) for twin in twins)
    assert len({twin.id for twin in twins}) == 8
    assert {twin.twin_id for twin in twins} == {box.twin_id} != {BOX.twin_id}


def test_numpys_integers_are_welcome():
    assert Box.from_atoms(np.int64(5), 5, np.array(BOX.atoms)) == BOX
    assert replace(BOX, top=["H", "R", "H", "H", np.int64(1)]).id == BOX.id


def test_ports_are_kept_by_name():
    assert BOX.with_ports([["top", 5]]).table == {
        ("top", 5): ("right", 1),
        ("right", 1): ("top", 5),
    }
    with pytest.raises(InvalidInput, match="no port of a 5x5 box"):
        BOX.with_ports([("top", 99)])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"top": ["H", "R", "H", "H", 7]}, r"detour 7 is used once \(top 5\); detour 1 is used"),
        ({"top": ["H", "R", "H", 1, 1]}, "detour 1 is used 3 times"),
        ({"left": ["H"]}, "left: it has 1 results, but the box has 5 rows"),
        ({"top": ["H", "X", "H", "H", 1]}, "top 2: a result is H, R"),
        ({"top": ["H", True, "H", "H", 1]}, "top 2"),
        ({"top": "HRHH1"}, "must be a list"),
        ({"rows": 51}, "past the limit of 50"),
        ({"rows": 5.0}, "whole number"),
        ({"atom_count": 26}, "26 atoms do not fit"),
        ({"atom_count": (4, 3)}, "backwards"),
        ({"atom_count": -1}, "at least 0"),
        ({"atoms": [(0, 1)]}, "outside the 5x5 grid"),
        ({"atoms": [(1, 1), (1, 1)]}, "r1c1 is listed more than once"),
        ({"atoms": [3]}, r"a cell is \[row, column\]"),
        ({"name": "\ud800"}, "half of a Unicode character"),
    ],
)
def test_a_bad_box_is_refused_with_the_cause(change, message):
    with pytest.raises(InvalidInput, match=message):
        replace(BOX, **change)


def test_a_table_cannot_give_one_port_two_results():
    with pytest.raises(InvalidInput, match="two results"):
        Box.from_table(2, 2, 1, {Port("top", 1): Port("top", 2), Port("top", 2): "H"})
