import random
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import InvalidInput
from boxsolve.blackbox.explain.player_marks import read_progress
from boxsolve.core.cells import cell_name, cell_names
from tests.samples import BOX, SHIELDED, random_box


def test_following_the_hints_retraces_the_proof_to_the_answer():
    rng = random.Random(1)
    for box in (BOX, random_box(rng, 8, 8, 5), random_box(rng, 4, 7, 3)):
        marks, steps = "", []
        while (hint := boxsolve.hint(box, marks)).kind == "step":
            steps.append(hint.step)
            marks += f" atoms: {cell_names(hint.step.atoms)} empty: {cell_names(hint.step.empty)}"
        assert hint.kind == "solved"
        assert tuple(steps) == boxsolve.explain(box).steps[: len(steps)]
        assert {cell for step in steps for cell in step.atoms} == set(box.atoms)


def test_a_hint_settles_only_cells_that_are_not_marked():
    first = boxsolve.hint(BOX).step
    second = boxsolve.hint(BOX, " ".join(f"x{cell_name(cell)}" for cell in first.empty)).step
    assert second.empty
    assert set(second.empty).isdisjoint(first.empty)


@pytest.mark.parametrize(
    ("marks", "wrong", "words"),
    [
        ("r1c1 r1c2", [[1, 2]], "the ray from top 2 must come back, but it would hit r1c2"),
        ("xr1c1", [[1, 1]], "r1c1 is wrong: that cell holds an atom"),
        ("r3c3 xr2c4", [[3, 3], [2, 4]], "Another mark is wrong too"),
        ("r1c1 r2c4 r4c2 r5c5", [[5, 5]], "at most 3 atoms"),
        ("xr1c1-r5c5", [[1, 1], [2, 4], [4, 2]], "2 other marks are wrong too"),
    ],
)
def test_a_wrong_mark_is_pointed_at(marks, wrong, words):
    hint = boxsolve.hint(BOX, marks)
    assert (hint.kind, hint.step, hint.findings["wrong"]) == ("mistake", None, wrong)
    assert words in hint.text


def test_on_an_ambiguous_box_a_mark_is_wrong_only_if_no_solution_has_it():
    corners = "r3c3 r3c6 r6c3 r6c6"
    for middle in ("r4c4", "r4c5", "r5c4", "r5c5"):
        assert boxsolve.hint(SHIELDED, middle).kind == "step"
        assert boxsolve.hint(SHIELDED, f"{corners} {middle}").kind == "solved"
    assert boxsolve.hint(SHIELDED, "r4c4 r5c5").findings["wrong"] == [[5, 5]]
    assert boxsolve.hint(SHIELDED, "xr4c4-r5c5").findings["wrong"] == [[5, 5]]


def test_a_player_is_told_when_the_puzzle_is_at_fault():
    steps = boxsolve.explain(SHIELDED).steps
    marks = " ".join(f"atoms {cell_names(s.atoms)} empty {cell_names(s.empty)}" for s in steps)
    hint = boxsolve.hint(SHIELDED, marks)
    assert (hint.kind, len(hint.findings["open"])) == ("stuck", 4)
    assert boxsolve.hint(replace(BOX, atom_count=1), "r1c1").kind == "stuck"


@pytest.mark.parametrize(
    "text",
    [
        "r1c1 xr2c2 xr2c3",
        "R1C1, -r2c2; !R2C3",
        "+r1c1\n×r2c2–r2c3",
        "or1c1 xr2c3-r2c2 xr2c2",
        "Atoms: r1c1 Empty: r2c2 r2c3",
        "empty=r2c2-r2c3 +r1c1",
    ],
)
def test_marks_as_people_type_them(text):
    assert read_progress(BOX, text) == {(1, 1): True, (2, 2): False, (2, 3): False}


def test_atoms_may_be_written_as_an_answer_is():
    assert read_progress(BOX, "(1, 1), (2, 4)") == {(1, 1): True, (2, 4): True}
    assert read_progress(BOX, " ") == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("r1c1 hello", "'hello' is not a mark"),
        ("x r1c1", "'x' is not a mark"),
        ("r1c1xr2c2", "is not a mark"),
        ("r6c1", "outside the 5x5 grid"),
        ("xr1c1-r999999c1", "outside the 5x5 grid"),
        ("r1c1 xr1c1-r1c2", "r1c1 is marked both"),
    ],
)
def test_bad_marks_are_refused(text, words):
    with pytest.raises(InvalidInput, match=words):
        boxsolve.hint(BOX, text)
