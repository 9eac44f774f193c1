import random
from dataclasses import replace

import pytest

import boxsolve
from boxsolve.nucleus.judge import wins
from boxsolve.nucleus.shapes import PRESETS
from tests import planner
from tests.extras import absent
from tests.samples import ALL_RULES, CHAMBER, random_chamber
from tests.solvers.test_other_rules import varied_chambers


@pytest.fixture(autouse=True)
def _planner():
    if planner.driver() is None:
        absent(planner.MISSING)


def par(chamber):
    return boxsolve.solve(chamber, engine="reference").par


def telling_board(preset, rules):
    """A fair board whose par changes if either option is read the other way."""
    rng = random.Random(f"{preset} {rules}")
    options = ("emitters_block", "vacated_cells_free")
    others = [replace(rules, **{option: not getattr(rules, option)}) for option in options]
    while True:
        chamber = random_chamber(rng, PRESETS[preset], rules)
        found = boxsolve.solve(chamber).par
        if (found or 0) >= 3 and all(
            boxsolve.solve(replace(chamber, rules=other)).par != found for other in others
        ):
            return chamber


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
@pytest.mark.parametrize(
    "preset", ["small", *(pytest.param(p, marks=pytest.mark.slow) for p in ("medium", "large"))]
)
def test_fast_downward_finds_our_par(preset, rules):
    chamber = telling_board(preset, rules)
    cost, pulses = planner.optimal_plan(chamber)
    assert cost == len(pulses) == par(chamber)
    assert wins(chamber, pulses)


@pytest.mark.parametrize(
    ("chamber", "cost"),
    [
        (CHAMBER, 5),
        (boxsolve.loads("A -1 # o"), None),
        (boxsolve.loads("A -1o ."), 0),
        (boxsolve.loads("Ao o -1 -2\nvacated_cells_free: no"), 3),
    ],
)
def test_known_costs(chamber, cost):
    assert planner.optimal_cost(chamber) == cost == par(chamber)


@pytest.mark.parametrize("variant", ["leap", "rings-hold", "ties-by-column"])
def test_it_honours_a_variant(variant):
    chamber, plans = next(
        (chamber, plans)
        for chamber, plans in varied_chambers(variant)
        if len(min(plans)) != par(replace(chamber, rules=replace(chamber.rules, variant=None)))
    )
    assert planner.optimal_plan(chamber)[1] in plans
