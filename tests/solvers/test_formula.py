from itertools import combinations_with_replacement
from math import comb

import pytest

from boxsolve import Settings
from boxsolve.solvers import formula as formulas
from boxsolve.solvers.formula import FALSE, TRUE, Formula
from boxsolve.solvers.run import SolverRun


@pytest.mark.parametrize(("engine", "counter"), [("cpsat", 0), ("sat", 0), ("sat", 1000)])
def test_counts_admit_exactly_the_right_assignments(engine, counter, monkeypatch):
    monkeypatch.setattr(formulas, "_LARGEST_COUNTER", counter)
    for least, most in combinations_with_replacement(range(10), 2):
        formula = Formula()
        free = [formula.variable() for _ in range(7)]
        formula.count_between([TRUE, FALSE, -free[0], *free[1:]], least, most)
        for variable in free:
            formula.add(variable, -variable)
        run = SolverRun(engine, Settings())
        run.load(formula)
        expected = sum(comb(7, true - 1) for true in range(max(least, 1), most + 1))
        assert run.solver.count(free, run.allowance) == expected
