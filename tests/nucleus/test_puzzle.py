from dataclasses import replace

import pytest

from boxsolve import Chamber, InvalidInput, Rules
from boxsolve.core.cells import Symmetry, all_cells
from tests.samples import CHAMBER


def test_the_id_is_frozen_and_depends_on_the_puzzle_alone():
    assert CHAMBER.id == "nu-f364a769eadbdd87"
    same = replace(CHAMBER, name="x", par=9, slack=3, walls=CHAMBER.walls[::-1])
    assert same.id == CHAMBER.id


@pytest.mark.parametrize(
    "change",
    [
        {"slack": 1},
        {"rules": Rules(emitters_block=True)},
        {"rules": Rules(vacated_cells_free=False)},
        {"particles": CHAMBER.particles[::-1]},
        {"emitters": CHAMBER.emitters[::-1]},
        {"walls": CHAMBER.walls[1:], "rings": CHAMBER.rings + CHAMBER.walls[:1]},
    ],
)
def test_whatever_a_player_would_notice_changes_the_id(change):
    assert replace(CHAMBER, **change).id != CHAMBER.id


def test_twins_are_mirror_images_under_any_lettering():
    relettered = replace(CHAMBER, emitters=CHAMBER.emitters[::-1])
    assert {relettered.turned(each).twin_id for each in Chamber.symmetries} == {CHAMBER.twin_id}
    assert replace(CHAMBER, particles=CHAMBER.particles[::-1]).twin_id != CHAMBER.twin_id
    with pytest.raises(InvalidInput, match="transposed"):
        CHAMBER.turned(Symmetry(transpose=True))


def test_the_budget_is_par_plus_the_slack():
    assert CHAMBER.budget(5) == 8
    assert replace(CHAMBER, cols=6).budget(5) == 9
    assert replace(CHAMBER, slack=0).budget(5) == 5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"walls": [(4, 2)]}, "a particle is on the wall at r4c2"),
        ({"walls": [(3, 3)]}, "an emitter is on the wall"),
        ({"walls": [(2, 1)]}, "a ring is on the wall"),
        ({"rings": [(2, 1)]}, "fewer rings than particles"),
        ({"particles": []}, "particles must be at least 1"),
        ({"particles": [((1, 1), "-"), ((1, 1), "+")]}, "r1c1 is listed more than once"),
        ({"particles": [((1, 1), "0")]}, "particle 1: a charge is"),
        ({"particles": [(cell, "-") for cell in all_cells(5, 2)]}, "past the limit of 8"),
        ({"emitters": all_cells(5, 5)[:13]}, "past the limit of 12"),
        ({"emitters": []}, "emitters must be at least 1"),
        ({"cols": 33}, "past the limit of 32"),
        ({"slack": -1}, "slack must be at least 0"),
        ({"rules": {"emitters_block": True}}, "must be a Rules"),
    ],
)
def test_a_bad_chamber_is_refused_with_the_cause(change, message):
    with pytest.raises(InvalidInput, match=message):
        replace(CHAMBER, **change)


def test_a_rule_option_is_a_boolean():
    with pytest.raises(InvalidInput, match="true or false"):
        Rules(emitters_block="no")
