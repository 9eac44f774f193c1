"""The kernel that finds loose atoms, beside a plain twin on the simulator."""

from random import Random

import pytest

from boxsolve.blackbox.generate.loose_atoms import Inspector
from boxsolve.blackbox.ports import BoxRules
from boxsolve.blackbox.rules import table_of
from boxsolve.blackbox.shapes import Shape, random_layout
from boxsolve.core.cells import all_cells


@pytest.mark.parametrize("rules", [BoxRules(), BoxRules(reflection_first=True)])
@pytest.mark.parametrize("shape", [Shape(5, 6, 7, 7), Shape(6, 4, 4, 9), Shape(3, 4, 0, 12)])
def test_loose_atoms_are_the_simulators(shape, rules):
    rng, inspector, faults = Random(1), Inspector(shape._replace(rules=rules)), 0
    for _ in range(25):
        layout = random_layout(shape, rng)
        atoms, table = set(layout), table_of(shape.rows, shape.cols, layout, rules)
        empty = set(all_cells(shape.rows, shape.cols)) - atoms

        def is_rival(other, table=table):
            counted = shape.least_atoms <= len(other) <= shape.most_atoms
            return counted and table_of(shape.rows, shape.cols, other, rules) == table

        found = inspector.inspect(layout, enough=99)
        assert found.atoms == tuple(
            at
            for at in layout
            if is_rival(atoms - {at}) or any(is_rival(atoms - {at} | {to}) for to in empty)
        )
        assert found.room == any(is_rival(atoms | {to}) for to in empty)
        assert found.hits == list(table.values()).count("H")
        faults += found.faults
    assert faults
