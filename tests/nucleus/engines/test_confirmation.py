"""CP-SAT's check of a search: it passes right labels, and catches whatever could hide a plan."""

import inspect
import random
import textwrap
from dataclasses import replace
from functools import cache

import pytest

import boxsolve
from boxsolve import Disagreement, Settings
from boxsolve.core.limits import Allowance
from boxsolve.nucleus import rules
from boxsolve.nucleus.engines import confirmation
from boxsolve.nucleus.engines.labels import depth_labels
from boxsolve.nucleus.models import one_pulse
from boxsolve.nucleus.models.one_pulse import NEVER, OnePulse
from boxsolve.nucleus.shapes import Shape
from boxsolve.solvers.sat import Sat
from tests.samples import ALL_RULES, CHAMBER, random_chamber

UNLIMITED = Allowance(None, None)


@cache
def solved():
    """Cramped chambers under all rules, some with a ring to spare, and their shortest plans."""
    rng, found = random.Random(5), []
    for number in range(2400):
        chamber = random_chamber(rng, Shape(4, 4, 2 + number % 3 // 2, 3, 1), ALL_RULES[number % 4])
        if number % 5 == 0:
            chamber = replace(chamber, rings={*chamber.rings, chamber.emitters[0]})
        found.append((chamber, boxsolve.solve(chamber, engine="reference").plan))
    return found


def sample(count, solvable):
    def suits(chamber, plan):
        return len(plan or "") > 3 if solvable else plan is None and len(labels_of(chamber)) > 5

    found = [each for each in solved() if suits(*each)][:count]
    assert len(found) == count
    return found


def labels_of(chamber, par=NEVER):
    return depth_labels(OnePulse(chamber), par, UNLIMITED)


def satisfiable(formula):
    with Sat(formula) as solver:
        return solver.solve(UNLIMITED)


def passes(chamber, labels, par=NEVER):
    return not satisfiable(OnePulse(chamber).encode_labels(labels, par, UNLIMITED).formula)


def test_right_labels_pass_and_right_plans_are_accepted():
    for chamber, plan in solved()[:300]:
        par = NEVER if plan is None else len(plan)
        assert passes(chamber, labels_of(chamber, par), par)
        if plan:
            assert satisfiable(OnePulse(chamber).encode_plan(plan))
            assert not satisfiable(OnePulse(chamber).encode_plan(plan[:-1]))


def test_no_labels_prove_a_par_that_is_too_high():
    rng = random.Random(1)
    winnable = [each for each in solved() if each[1] is not None]
    assert {0, 1, 2} <= {len(plan) for _, plan in winnable}
    for chamber, plan in winnable:
        for par in (len(plan) + 1, NEVER):
            honest = labels_of(chamber, par)
            unwon = {s: label for s, label in honest.items() if not rules.is_won(chamber, s)}
            forged = {s: label and rng.randrange(-1, len(plan) + 2) for s, label in honest.items()}
            for labels in (honest, unwon, forged, dict.fromkeys(honest, 0), {}):
                assert not passes(chamber, labels, par)


@pytest.mark.parametrize("solvable", [True, False])
def test_any_missing_state_is_caught(solvable):
    for chamber, plan in sample(8, solvable):
        par = len(plan) if solvable else NEVER
        labels = labels_of(chamber, par)
        for missing in labels:
            assert not passes(chamber, {s: n for s, n in labels.items() if s != missing}, par)


def test_a_wrong_label_is_caught():
    lowered = 0
    for chamber, plan in sample(12, solvable=True):
        labels = labels_of(chamber, len(plan))
        for state, label in labels.items():
            assert not passes(chamber, labels | {state: label + 1}, len(plan))
            onward = [labels.get(rules.pulse(chamber, state, each)) for each in chamber.letters]
            if label + 1 in onward:
                lowered += 1
                assert not passes(chamber, labels | {state: label - 1}, len(plan))
    assert lowered > 10


def test_verify_names_the_pulse_that_the_labels_miss(monkeypatch):
    chamber, plan = next(
        (c, p) for c, p in sample(12, solvable=True) if len(labels_of(c, len(p))) > 3
    )
    labels = labels_of(chamber, len(plan))
    missing, _ = labels.popitem()
    monkeypatch.setattr(confirmation, "depth_labels", lambda *_: labels)
    result = boxsolve.verify(chamber)
    assert (result.verdict, result.answered, result.independent) == ("disagreement", False, False)
    assert result.notes[0].endswith("to " + " ".join(f"r{row}c{col}" for row, col in missing))


MUTATIONS = {
    "tie, simulator": (rules.aim, "abs(down) > abs", "abs(down) >= abs"),
    "tie, model": (
        one_pulse._target,
        "1 if abs(gaps[1]) ==",
        "0 if abs(gaps[0]) ==",
        "else 0",
        "else 1",
    ),
    "order, simulator": (
        rules.pulse,
        "enumerate(chamber.particles)",
        "reversed([*enumerate(chamber.particles)])",
    ),
    "order, model": (OnePulse._pulse, "after + before[particle + 1 :]", "after[:]"),
    "emitters_block, simulator": (rules.is_open, "chamber.rules.emitters_block", "False"),
    "emitters_block, model": (OnePulse.__init__, "chamber.rules.emitters_block", "False"),
    "vacated, simulator": (rules.pulse, "chamber.rules.vacated_cells_free", "True"),
    "vacated, model": (OnePulse._pulse, "self.chamber.rules.vacated_cells_free", "True"),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_a_mutated_rule_is_caught_and_gives_no_wrong_par(mutation, monkeypatch):
    truths = sample(60, solvable=True) + sample(20, solvable=False)
    function, *edits = MUTATIONS[mutation]
    source, scope = textwrap.dedent(inspect.getsource(function)), dict(function.__globals__)
    for right, wrong in zip(edits[::2], edits[1::2], strict=True):
        assert source.count(right) == 1
        source = source.replace(right, wrong)
    exec(source, scope)
    monkeypatch.setattr(function, "__code__", scope[function.__name__].__code__)
    caught = 0
    for chamber, plan in truths:
        result = boxsolve.verify(chamber)
        caught += result.verdict == "disagreement"
        assert result.verdict == "disagreement" or result.par == (plan and len(plan))
    assert caught


def test_with_many_labels_a_shorter_horizon_is_refuted(monkeypatch):
    monkeypatch.setattr(confirmation, "_labels_for_a_refutation", lambda *_: 0)
    result = boxsolve.verify(CHAMBER)
    run = result.engines[1]
    assert (result.par, result.independent) == (5, True)
    assert (run.name, run.implementation) == ("cpsat", "lean")
    assert run.proved.endswith("horizon of 4, which the encoding's pruning did without the solver")


def test_pulses_in_a_row_allow_a_plan_from_par_on_and_no_sooner():
    for chamber, plan in solved()[:400]:
        model, par = OnePulse(chamber), 9 if plan is None else len(plan)
        if par:
            shorter = model.encode(par - 1, exactly=False, allowance=UNLIMITED)
            assert not satisfiable(shorter.formula)
        for spare in () if plan is None else (0, 2):
            encoded = model.encode(par + spare, exactly=not spare, allowance=UNLIMITED)
            with Sat(encoded.formula) as solver:
                assert solver.solve(UNLIMITED)
                assert rules.is_won(chamber, rules.replay(chamber, encoded.plan(solver.holds))[-1])


@pytest.mark.parametrize(("labels", "refuter"), [(0, "lean"), (0, "one-pulse"), (250, None)])
def test_a_wrong_claim_fails_every_way(monkeypatch, labels, refuter):
    monkeypatch.setattr(confirmation, "_labels_for_a_refutation", lambda *_: labels)
    with pytest.raises(Disagreement, match="does not win"):
        confirmation.confirm("DDDCA", refuter, CHAMBER, Settings())
    longer = next(
        plan
        for plan in ("DDDCB"[:n] + letter + "DDDCB"[n:] for n in range(5) for letter in "ABCD")
        if rules.is_won(CHAMBER, (states := rules.replay(CHAMBER, plan))[-1]) and len(states) == 7
    )
    with pytest.raises(Disagreement, match="cpsat finds"):
        confirmation.confirm(longer, refuter, CHAMBER, Settings())
