"""Every model honours a reflection first, and any variant of the step, as the simulators do."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import pytest

from boxsolve import Box, Settings, register_variant
from boxsolve.blackbox.engines import constraints as boxes
from boxsolve.blackbox.ports import BoxRules
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.engines import constraints as chambers
from boxsolve.nucleus.models.one_pulse import OnePulse
from boxsolve.nucleus.rules import is_won, pulse
from boxsolve.solvers.sat import Sat
from tests.samples import ALL_RULES
from tests.test_engines import any_chamber

MODELS = [("sat", "lean"), ("sat", "textbook"), ("cpsat", "integer")]
FIRST = BoxRules(reflection_first=True)
MOST_PULSES = 4


def leap(chamber, cell, charge, emitter):
    """To any cell at all, on the grid or off it."""
    rng = random.Random(f"{cell} {charge} {emitter}")
    return rng.randint(0, chamber.rows), rng.randint(1, chamber.cols)


register_variant("nucleus", "leap", leap)


@cache
def reflecting_boxes():
    """Partial tables, each with all its layouts under a reflection first."""
    rng, cases = random.Random(3), []
    for _ in range(30):
        rows, cols, count = rng.randint(2, 3), rng.randint(3, 4), rng.randint(2, 4)
        cells = all_cells(rows, cols)
        box = Box.from_atoms(rows, cols, rng.sample(cells, count), rules=FIRST).without_key()
        box = box.with_ports([port for port in box.table if rng.random() < 0.7])
        layouts = {
            rules: {
                atoms
                for atoms in combinations(cells, count)
                if box.table.items() <= table_of(rows, cols, atoms, rules).items()
            }
            for rules in (FIRST, BoxRules())
        }
        if layouts[FIRST] != layouts[BoxRules()]:
            cases.append((box, layouts[FIRST]))
    assert len(cases) > 15
    return cases


@pytest.mark.parametrize(("engine", "encoding"), MODELS)
def test_a_reflection_first(engine, encoding):
    for box, truth in reflecting_boxes()[: 8 if engine == "cpsat" else None]:
        answer = boxes.solve_on(engine, box, Settings(limit=None, encoding=encoding))
        assert answer.complete and set(answer.solutions) == truth, box


@cache
def varied_chambers(variant):
    """Chambers, each with its shortest plans if they are short."""
    cases = []
    for number, rules in product(range(12), ALL_RULES):
        rng = random.Random(f"{number} {rules}")
        chamber = any_chamber(rng, replace(rules, variant=variant))
        states = {"": chamber.start}
        for _ in range(MOST_PULSES + 1 if len(chamber.emitters) < 5 else 0):
            if plans := {plan for plan, state in states.items() if is_won(chamber, state)}:
                cases.append((chamber, plans))
                break
            steps = product(states.items(), chamber.letters)
            states = {plan + by: pulse(chamber, state, by) for (plan, state), by in steps}
    assert sum("" not in plans for _, plans in cases) > 8
    return cases


@pytest.mark.parametrize("variant", ["leap", "rings-hold", "ties-by-column"])
@pytest.mark.parametrize(("engine", "encoding"), MODELS)
def test_a_variant(engine, encoding, variant):
    settings = Settings(count_plans=True, max_pulses=MOST_PULSES, encoding=encoding)
    for chamber, plans in varied_chambers(variant)[: 12 if engine == "cpsat" else None]:
        answer = chambers.solve_on(engine, chamber, settings)
        assert answer.plan in plans and answer.shortest_plans == len(plans), chamber


def test_a_variant_in_the_model_of_one_pulse():
    unlimited = Allowance(None, None)
    for chamber, plans in varied_chambers("leap"):
        encoded = OnePulse(chamber).encode(len(min(plans)), exactly=False, allowance=unlimited)
        with Sat(encoded.formula) as solver:
            fires = [literal for each in encoded.fire for literal in each]
            assert solver.count(fires, unlimited) == len(plans), chamber
