import random
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import Disagreement, Settings
from boxsolve.blackbox.engines.rivals import accepted, near_rivals
from boxsolve.core.limits import Allowance
from tests.samples import BOX, SHIELDED, random_box


def test_the_near_rivals_are_all_the_solutions_one_step_from_the_key():
    rng, sizes = random.Random(2), set()
    for number in range(150):
        box = random_box(rng, 4, 5, rng.randrange(1, 6))
        key = set(box.atoms)
        if number % 2:
            box = replace(box, atom_count=(len(key) - 1, len(key) + 1))
        if number % 3 == 0:
            box = box.with_ports(rng.sample(list(box.table), 8))
        near = [
            layout
            for layout in boxsolve.solve(box, engine="search", limit=None).solutions
            if max(len(key.difference(layout)), len(set(layout) - key)) == 1
        ]
        assert sorted(near_rivals(box, box.atoms, Allowance())) == near
        sizes |= {len(layout) - len(key) for layout in near}
    assert sizes == {-1, 0, 1}


def test_a_wrong_key_has_no_rivals():
    for key in (SHIELDED.atoms[1:], (*SHIELDED.atoms[:2], *SHIELDED.atoms[3:])):
        assert not list(near_rivals(SHIELDED, key, Allowance()))


def test_the_model_rejects_a_layout_that_does_not_give_the_table():
    layouts = [BOX.atoms, ((1, 1), (2, 4), (4, 3))]
    with pytest.raises(Disagreement, match="r1c1 r2c4 r4c3"):
        accepted(tuple(layouts), BOX, Settings())
