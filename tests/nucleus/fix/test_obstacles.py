"""Why no plan wins, compared with the simulator's own states."""

import re
from itertools import combinations

import pytest

import boxsolve
from boxsolve import Chamber
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.fix import obstacles
from boxsolve.nucleus.rules import is_won, pulse
from tests.samples import ALL_RULES

# Both are drawn to the right, and the one in front cannot be passed or left behind.
QUEUE = Chamber(
    rows=1,
    cols=7,
    emitters=[(1, 7)],
    rings=[(1, 3), (1, 6)],
    particles=[((1, 2), "-"), ((1, 1), "-")],
)


def reachable(chamber):
    states = [chamber.start]
    seen = set(states)
    for state in states:
        new = {pulse(chamber, state, letter) for letter in chamber.letters} - seen
        seen |= new
        states += new
    return seen


@pytest.mark.parametrize("rules", ALL_RULES)
def test_the_set_named_is_never_seated_and_no_smaller_one_is_such(rules):
    shape = {"size": 4, "particles": 3, "emitters": 4, "walls": 1, **vars(rules)}
    sizes = set()
    for chamber in boxsolve.generate("nucleus", unchecked=True, count=120, seed=1, **shape):
        states = reachable(chamber)
        assert {state for state, _ in obstacles.states_by_depth(chamber, Allowance())} == states
        if any(is_won(chamber, state) for state in states):
            continue
        never = [
            ("particle", {chamber.start[n] for n in some})
            for size in (1, 2, 3)
            for some in combinations(range(3), size)
            if not any(all(state[n] in chamber.rings for n in some) for state in states)
        ] + [
            ("ring", set(some))
            for size in (1, 2, 3)
            for some in combinations(chamber.rings, size)
            if not any(set(some) <= set(state) for state in states)
        ]
        cause = obstacles.why_no_plan(chamber, Allowance())
        cells = {(int(row), int(col)) for row, col in re.findall(r"r(\d)c(\d)", cause)}
        assert ("particle" if cause.startswith("particle") else "ring", cells) in never
        assert len(cells) == min(len(some) for _, some in never)
        sizes.add(len(cells))
    assert sizes >= {1, 2}


def test_verify_and_explain_give_the_cause():
    cause = "particles 1 (from r1c2) and 2 (from r1c1) can never be on rings at the same time"
    assert any(note.startswith(cause) for note in boxsolve.verify(QUEUE).notes)
    assert boxsolve.explain(QUEUE).summary.startswith(f"No plan wins: {cause}")


def test_too_many_states_leave_the_verdict_without_a_cause(monkeypatch):
    monkeypatch.setattr(obstacles, "_MOST_PULSES", 2)
    result = boxsolve.verify(QUEUE)
    assert result.verdict == "impossible"
    assert not any("never" in note for note in result.notes)
