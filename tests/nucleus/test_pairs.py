"""The lean encoding's tables of pairs, against the states that the simulator lists."""

import random
from dataclasses import replace
from itertools import permutations

import pytest

from boxsolve import Chamber, Settings, export, generate
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.engines.constraints import solve_on
from boxsolve.nucleus.models import lean, pairs
from boxsolve.nucleus.rules import is_won, pulse
from boxsolve.solvers.sat import Sat
from tests.samples import ALL_RULES
from tests.solvers.test_other_rules import leap  # noqa: F401  (it is registered there)
from tests.test_engines import any_chamber, compare_chambers, solved_chambers

UNLIMITED = Allowance(None, None)

TRAPPED = Chamber(
    rows=1,
    cols=5,
    emitters=[(1, 1), (1, 5)],
    rings=[(1, 1), (1, 5)],
    particles=[((1, 2), "-"), ((1, 3), "-")],
)
"""Each particle can reach either ring on its own, but the two never part."""


@pytest.fixture
def at_every_horizon(monkeypatch):
    """Pairs even where the particles are too many for them to pay."""
    monkeypatch.setattr(lean, "comb", lambda *_: 0)


def winning_steps(chamber, horizon):
    """For each moment, each state and next pulse of a sequence that ends on the rings."""
    layers = [{chamber.start}]
    for _ in range(horizon):
        layers.append({pulse(chamber, at, by) for at in layers[-1] for by in chamber.letters})
    steps, later = [], {state for state in layers.pop() if is_won(chamber, state)}
    for layer in reversed(layers):
        tried = ((at, n, by) for at in layer for n, by in enumerate(chamber.letters))
        steps.insert(0, [(at, n) for at, n, by in tried if pulse(chamber, at, by) in later])
        later = {at for at, _ in steps[0]}
    return steps


@pytest.mark.parametrize("variant", [None, "leap"])
@pytest.mark.parametrize("rules", ALL_RULES, ids=["default", "held", "blocking", "both"])
def test_no_pair_of_a_winning_plan_is_forbidden(rules, variant):
    sizes = set()
    for seed in range(40):
        chamber = any_chamber(random.Random(seed), replace(rules, variant=variant))
        steps = winning_steps(chamber, 4)
        if len(chamber.particles) == 1 or not steps[0]:
            continue
        encoder = lean.Encoder(chamber)
        ranges = encoder._ranges(4, True, UNLIMITED)
        ranges, tables = encoder._pairs.narrowed(ranges, True, UNLIMITED)
        for cells, table, taken in zip(ranges, tables[:-1], steps, strict=False):
            for state, emitter in taken:
                index = [sorted(own).index(at) for own, at in zip(cells, state, strict=True)]
                for one, other in permutations(range(len(state)), 2):
                    assert table.of(one, other)[emitter, index[one], index[other]], chamber
        assert len(tables) == 5
        sizes.add(min(len(chamber.particles), 4))
    assert sizes == {2, 3, 4}


@pytest.mark.parametrize("rules", ALL_RULES, ids=["default", "held", "blocking", "both"])
def test_many_particles_keep_their_plans(rules, at_every_horizon):
    crowded = [case for case in solved_chambers(rules, 100) if len(case[0].particles) > 3]
    assert len(crowded) > 5
    compare_chambers("sat", "lean", crowded)


@pytest.mark.parametrize("rules", ALL_RULES, ids=["default", "held", "blocking", "both"])
def test_they_lose_no_plan_that_ends_in_rests(rules, at_every_horizon):
    def plans(encoder):
        encoded = encoder.encode(3, exactly=False)
        with Sat(encoded.formula) as solver:
            return solver.count([fires for each in encoded.fire for fires in each], UNLIMITED)

    chambers = [each for each, _ in solved_chambers(rules, 100)[:30] if len(each.emitters) < 5]
    counts = [plans(lean.Encoder(chamber)) for chamber in chambers]
    assert counts == [plans(lean.Encoder(chamber, ["pruning"])) for chamber in chambers]
    assert len(set(counts)) > 5


def test_they_refute_what_lone_particles_cannot():
    assert not lean.Encoder(TRAPPED, ["pairs"]).encode(9, exactly=True).formula.refuted
    answer = solve_on("sat", TRAPPED, Settings(max_pulses=9))
    assert answer.no_plan_within == 9 and "solves" not in answer.statistics
    assert answer.statistics["horizons_refuted_beforehand"] == 10


@pytest.mark.parametrize("most", ["_MOST_STEPS_AND_PAIRS", "_MOST_STEPS_AT_ONCE"])
def test_where_they_are_too_many_the_formula_goes_without(most, monkeypatch):
    monkeypatch.setattr(pairs, most, 3)
    ours, plain = (lean.Encoder(TRAPPED, each).encode(9, exactly=True) for each in ([], ["pairs"]))
    assert ours.formula.clauses == plain.formula.clauses


def test_their_work_is_counted_the_same_on_every_run():
    first, again, none = (
        lean.Encoder(TRAPPED, without).encode(9, exactly=True).effort
        for without in ([], [], ["pairs"])
    )
    assert first == again > none == 0


def test_an_outside_solver_is_left_the_work_of_confirming_par():
    chamber = next(iter(generate("nucleus", preset="medium", par=12, seed=1, jobs=1)))
    assert "nothing to check" in export(chamber, to="dimacs", horizon=11)
    rival = export(chamber, to="dimacs", rival=True)
    assert "nothing to check" not in rival and "\n-1 0\n" not in rival
