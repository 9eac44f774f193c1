import random
from itertools import combinations

import pytest

from boxsolve import BoxRules, Port
from boxsolve.blackbox.ports import port_cells
from boxsolve.blackbox.rules import fire, table_of
from boxsolve.core.cells import all_cells
from tests.samples import random_box


@pytest.mark.parametrize(
    ("atoms", "port", "outcome", "path"),
    [
        ([], ("left", 2), Port("right", 2), [(2, col) for col in range(6)]),
        ([(3, 2)], ("top", 2), "H", [(0, 2), (1, 2), (2, 2), (3, 2)]),
        ([(1, 3)], ("top", 2), "R", [(0, 2)]),
        ([(1, 2), (1, 3)], ("top", 2), "H", [(0, 2), (1, 2)]),
        ([(2, 2), (2, 3)], ("top", 2), "H", [(0, 2), (1, 2), (2, 2)]),
        ([(2, 3)], ("left", 1), Port("top", 2), [(1, 0), (1, 1), (1, 2), (0, 2)]),
        ([(3, 1), (3, 3)], ("top", 2), "R", [(0, 2), (1, 2), (2, 2), (1, 2), (0, 2)]),
    ],
    ids=["straight", "hit", "beside", "hit at the port first", "hit first", "away", "round"],
)
def test_each_line_of_the_rules(atoms, port, outcome, path):
    assert fire(4, 4, atoms, Port(*port)) == (outcome, tuple(path))


def test_a_ray_can_bend_four_times_and_come_out_opposite():
    ray = fire(8, 8, [(1, 1), (3, 4), (5, 1)], Port("top", 3))
    assert ray.outcome == Port("bottom", 3)
    assert (3, 2) in ray.path


def test_a_table_is_what_firing_every_port_gives():
    rng = random.Random(1)
    for _ in range(200):
        box = random_box(rng, rng.randint(3, 9), rng.randint(3, 9), rng.randint(0, 9))
        shape = box.rows, box.cols
        fired = {port: fire(*shape, box.atoms, port).outcome for port in port_cells(*shape)}
        assert list(table_of(*shape, box.atoms).items()) == list(fired.items())


def test_a_reflection_first_changes_only_hits_at_the_port_with_an_atom_beside():
    rules, changed = BoxRules(reflection_first=True), 0
    for atoms in combinations(all_cells(4, 5), 3):
        usual, first = table_of(4, 5, atoms), table_of(4, 5, atoms, rules)
        for port in usual:
            entry = fire(4, 5, [], port).path[1]
            along = (0, 1) if port.side in ("top", "bottom") else (1, 0)
            beside = {(entry[0] + way * along[0], entry[1] + way * along[1]) for way in (-1, 1)}
            outranked = entry in atoms and not beside.isdisjoint(atoms)
            assert first[port] == ("R" if outranked else usual[port])
            changed += first[port] != usual[port]
    assert changed
