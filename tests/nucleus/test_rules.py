import random
from dataclasses import replace

import pytest

from boxsolve import Chamber, Particle, Rules
from boxsolve.nucleus.rules import aim, is_won, pulse, replay
from tests.samples import CHAMBER, random_chamber


@pytest.mark.parametrize(
    ("at", "charge", "wanted"),
    [
        ((2, 7), "-", (3, 7)),
        ((2, 7), "+", (1, 7)),
        ((6, 2), "-", (6, 3)),
        ((3, 3), "-", (3, 4)),
        ((3, 3), "+", (3, 2)),
        ((5, 5), "+", (5, 5)),
    ],
)
def test_the_further_axis_wins_and_a_tie_goes_along_the_row(at, charge, wanted):
    assert aim(at, charge, emitter=(5, 5)) == wanted


def after_a_pulse(*cols, charges="--", **changes):
    """The particles' columns in a row of six, once the emitter in the first has fired."""
    chamber = Chamber(
        rows=1,
        cols=6,
        emitters=[(1, 1)],
        rings=[(1, 5), (1, 6)],
        particles=[Particle((1, col), sign) for col, sign in zip(cols, charges, strict=True)],
        **changes,
    )
    return [col for _, col in pulse(chamber, chamber.start, "A")]


def test_particles_move_in_list_order():
    assert after_a_pulse(3, 4) == [2, 3]
    assert after_a_pulse(4, 3) == [4, 2]
    assert after_a_pulse(4, 2, charges="-+") == [3, 2]
    assert after_a_pulse(2, 4, charges="+-") == [3, 4]


def test_walls_and_the_edge_block():
    assert after_a_pulse(3, 6, charges="-+", walls=[(1, 2)]) == [3, 6]


def test_the_rule_options():
    assert after_a_pulse(2, 5) == [1, 4]
    assert after_a_pulse(2, 5, rules=Rules(emitters_block=True)) == [2, 4]
    assert after_a_pulse(3, 4, rules=Rules(vacated_cells_free=False)) == [2, 4]


def test_a_replay_ends_at_the_win():
    states = replay(CHAMBER, "DDDCBAA")
    assert [is_won(CHAMBER, state) for state in states] == [False] * 5 + [True]
    assert replay(replace(CHAMBER, rings=CHAMBER.start), "AB") == [CHAMBER.start]


def test_mirroring_keeps_every_move():
    rng = random.Random(1)
    for _ in range(50):
        chamber, plan = random_chamber(rng), "".join(rng.choices("ABCD", k=8))
        for mirror in Chamber.symmetries:
            states = [tuple(mirror.cell(c, 5, 5) for c in state) for state in replay(chamber, plan)]
            assert replay(chamber.turned(mirror), plan) == states
