import random
from itertools import product

import pytest
from ortools.sat.python import cp_model

import boxsolve
from boxsolve.nucleus.rules import is_won, replay
from tests.samples import ALL_RULES, CHAMBER, SHIELDED
from tests.test_engines import OTHER_ENCODINGS, any_chamber


def test_a_researcher_can_constrain_a_box():
    built, solver = boxsolve.build_model(SHIELDED), cp_model.CpSolver()
    built.model.add(built.atom[4, 4] + built.atom[4, 5] == 0)
    found = []
    while solver.solve(built.model) == cp_model.OPTIMAL:
        found.append(built.layout(solver))
        built.exclude(found[-1])
    assert sorted(layout[2] for layout in found) == [(5, 4), (5, 5)]
    with pytest.raises(boxsolve.InvalidInput, match="INFEASIBLE"):
        built.layout(solver)


def test_a_researcher_can_constrain_a_chamber():
    built, solver = boxsolve.build_model(CHAMBER, horizon=9), cp_model.CpSolver()
    built.model.minimize(sum(built.fire.values()))
    solver.solve(built.model)
    assert built.plan(solver) == "DDDCB"
    assert solver.boolean_value(built.at[1, 1, replay(CHAMBER, "D")[1][0]])
    built.model.add(built.fire[5, "B"] == 0)
    solver.solve(built.model)
    assert built.plan(solver)[4] != "B"
    assert is_won(CHAMBER, replay(CHAMBER, built.plan(solver))[-1])


@pytest.mark.parametrize(
    ("rules", "encoding"), list(product(ALL_RULES, ["lean", *OTHER_ENCODINGS]))
)
def test_a_model_has_a_solution_exactly_when_par_is_within_its_horizon(rules, encoding):
    rng, solver = random.Random(5), cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.cp_model_presolve = False
    for _ in range(12):
        chamber = any_chamber(rng, rules)
        par = boxsolve.solve(chamber, engine="reference").par
        for horizon in (0, 2, 5):
            built = boxsolve.build_model(chamber, horizon=horizon, encoding=encoding)
            found = solver.solve(built.model) == cp_model.OPTIMAL
            assert found == (par is not None and par <= horizon), chamber


def test_only_a_chamber_takes_a_horizon():
    with pytest.raises(boxsolve.InvalidInput, match="needs a horizon"):
        boxsolve.build_model(CHAMBER)
    with pytest.raises(boxsolve.InvalidInput, match="takes no horizon"):
        boxsolve.build_model(SHIELDED, horizon=3)
