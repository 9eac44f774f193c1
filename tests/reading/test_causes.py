"""Texts that could pass for another puzzle, and the cause that each refusal names."""

import pytest

from tests.reading.reading import read_all

RAYS = "size: 4x4\natoms: 2\ntop 1 hit\n"
SHEET = "A,,,#,\n,+2o,,,\no,,-1,,\n"


def refusal(text):
    puzzles, _, (fault,) = read_all(text)
    assert not puzzles
    return fault


@pytest.mark.parametrize(
    "text",
    [
        "A . . #   top row\n. +2o . .   the proton\no . -1 .\n. B . .\n",
        "A . . #\n. +2o . .  <- starts on a ring\no . -1 .\n. B . .\n",
        "A,.,.,#,,remarks\n.,+2o,.,.,,check this\no,.,-1,.,,\n.,B,.,.,,\n",
        SHEET + ",B,,,this emitter was moved\n",
        (SHEET + ",B,,,this emitter was moved\n").replace(",", "\t"),
        ",,#,,the wall is new\n" + SHEET,
        "A . . #\n. +2o . .\no . -1 .\n# B # #  this row was added for the second edition\n",
        "#,,,,The wall is new\n" + SHEET,
    ],
)
def test_a_remark_beside_a_row_is_named_and_the_row_is_not_dropped(text):
    fault = refusal(text)
    assert "beside the grid" in fault and "game:" not in fault


def test_an_empty_row_with_a_remark_is_not_dropped():
    assert "may be a note or a damaged row" in refusal(SHEET + ",,,,left empty on purpose\n")


def test_a_remark_beside_a_box_suggests_no_second_puzzle():
    ring = "atoms: 1\n  H R 1\nH . . . H\nR . . . 2  check this\n3 . . . 3\n  H 2 1\n"
    assert "game:" not in refusal(ring)


def test_a_chamber_with_numbered_rows_is_told_so():
    assert "labels" in refusal(",A,B,C\n1,A,.,#\n2,.,+2o,.\n3,o,.,-1\n")


@pytest.mark.parametrize("between", ["\nPuzzle 2\n\n", "Box B:\n", "\nsize: 4x4\n", "atoms: 2\n"])
def test_two_lists_of_rays_are_not_joined(between):
    assert "`game:`" in refusal(RAYS + between + "left 3 hit\n")


def test_rays_under_another_heading_are_joined_with_a_warning():
    (box,), warnings, _ = read_all(RAYS + "\nTuesday\nleft 3 hit\n")
    assert box.left[2] == "H" and "read as one box" in warnings[0]


@pytest.mark.parametrize("ray", ["~~top 2 hit~~", "top 2 hit?", "top 2 != hit", "top 2 ≠ left 2"])
def test_a_ray_that_is_withdrawn_is_no_clue(ray):
    assert "cannot read" in refusal(RAYS + ray + "\n")


def test_a_note_off_to_the_side_is_no_row_where_empty_cells_are_dots():
    (chamber,), _, _ = read_all(",,,,drawn last week\nA,.,.,#,\n.,+2o,.,.,\no,.,-1,.,\n")
    assert (chamber.rows, chamber.cols) == (3, 4)
