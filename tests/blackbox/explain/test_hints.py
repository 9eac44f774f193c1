import random
import re
from collections import Counter
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import Box, InvalidInput, Settings
from boxsolve.blackbox.explain.hints import read_marks
from boxsolve.blackbox.models.lean import encode_switched
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import all_cells, cell_name, cell_names
from boxsolve.core.limits import Allowance
from boxsolve.jobs.explain import printed_hints
from boxsolve.solvers.sat import Sat
from tests.samples import BOX, SHIELDED, random_box


def follows(box, marks, step):
    """Whether a solver finds that the step's cells follow from its ports and the marks."""
    encoding = encode_switched(box)
    given = [encoding.atom[at] * (1 if is_atom else -1) for at, is_atom in marks.items()]
    given += map(encoding.switch.get, step.ports)
    denials = [-encoding.atom[at] for at in step.atoms] + [encoding.atom[at] for at in step.empty]
    with Sat(encoding.formula) as solver:
        return not any(solver.solve(Allowance(None, None), [*given, each]) for each in denials)


def unique_boxes(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        box = random_box(rng, rng.randint(5, 8), 8, rng.randint(3, 6))
        if rng.random() < 0.3:
            box = box.with_ports(port for port in box.table if rng.random() < 0.8)
        if rng.random() < 0.2:
            box = replace(box, atom_count=(2, 6))
        if boxsolve.solve(box).verdict == "unique":
            yield rng, box


def test_every_hint_is_sound_finds_an_atom_and_cites_a_ray_that_is_not_yet_explained():
    hints = 0
    for rng, box in unique_boxes(1, 40):
        marks = dict.fromkeys(rng.sample(box.atoms, rng.randrange(len(box.atoms))), True)
        while True:
            typed = " ".join(f"{'+' if marks[at] else 'x'}{cell_name(at)}" for at in marks)
            if (hint := boxsolve.hint(box, typed)).kind != "step":
                break
            step, hints = hint.step, hints + 1
            assert step.atoms
            assert marks.keys().isdisjoint(step.atoms + step.empty)
            assert follows(box, marks, step)
            theirs = table_of(box.rows, box.cols, [at for at in marks if marks[at]])
            unexplained = {port for port in box.table if theirs[port] != box.table[port]}
            assert unexplained.intersection(step.ports) or not unexplained
            look, shows, move = hint.nudges
            for name in map(cell_name, step.atoms):
                assert name in move
                assert name not in look + shows
            marks |= dict.fromkeys(step.atoms, True) | dict.fromkeys(step.empty, False)
        assert hint.kind == "solved"
    assert hints > 60


def is_affected(box, atoms, nudge):
    """Whether each port that a nudge names would show something else without these atoms."""
    without = table_of(box.rows, box.cols, set(box.atoms) - set(atoms))
    named = [
        (side, number)
        for side, first, last in re.findall(r"(top|bottom|left|right) [rc](\d+)-?[rc]?(\d*)", nudge)
        for number in range(int(first), int(last or first) + 1)
    ]
    return all(without[port] != box.table[port] for port in named)


@pytest.fixture(scope="module")
def sparse():
    rng = random.Random(6)
    boxes = (random_box(rng, 7, 7, 5) for _ in range(200))
    boxes = (box.with_ports(port for port in box.table if rng.random() < 0.55) for box in boxes)
    return [box for box in boxes if boxsolve.solve(box).verdict == "unique"]


def test_a_nudge_names_only_rays_that_its_atom_affects_and_owns_up_to_the_answer(sparse):
    owned = Counter()
    for box in sparse[:40]:
        atoms = []
        while (hint := boxsolve.hint(box, cell_names(atoms))).kind == "step":
            assert is_affected(box, hint.step.atoms, hint.nudges[0]), hint.nudges
            unargued = "too long to print" in hint.step.text
            assert hint.text == (" ".join(hint.nudges) if unargued else hint.step.text)
            assert ("taken from the answer" in hint.nudges[1]) == unargued
            owned[unargued] += 1
            atoms += hint.step.atoms
    assert owned[True] and owned[False] > 100


def test_printed_hints_lead_to_an_atom_by_the_reasoning_of_the_grade(sparse):
    grades = Counter()
    for box in sparse:
        look, shows, move = printed_hints(box.without_key(), Settings())
        (atom,) = [atom for atom in box.atoms if cell_name(atom) in move]
        assert cell_name(atom) not in look + shows
        assert f"row {atom[0]}" in shows or f"column {atom[1]}" in shows
        assert is_affected(box, [atom], look)
        for false in re.findall(r"suggest (.*?), but th", shows):
            grades["decoys"] += 1
            assert not any(cell_name(each) in false for each in box.atoms)
        grades[grade := boxsolve.grade(box).grade] += 1
        assert ("taken from the answer" in shows) == (grade == "expert")
        assert "show every atom" in look or grade != "easy"
    assert grades.keys() == {"easy", "medium", "hard", "expert", "decoys"}


def test_printed_hints_skip_the_atoms_that_patterns_show():
    box = Box.from_atoms(8, 8, [(1, 5), (5, 5), (7, 3), (8, 6), (8, 8)])
    assert printed_hints(box, Settings()) == (
        "Once you have the 4 atoms that simple patterns show, look at the detour from right "
        "r2 to right r4.",
        "The ray from right r2 must come out at right r4, but if it were turned only by r1c5, it "
        "would hit r8c6. One atom in column 5 puts that right.",
        "Put an atom at r5c5.",
    )
    for nothing_to_find in (SHIELDED, Box.from_atoms(3, 3, [])):
        assert printed_hints(nothing_to_find, Settings()) == ()


def test_the_last_atom_is_one_hint_away():
    box = Box.from_atoms(8, 8, [(1, 1), (1, 6), (5, 3), (6, 1), (7, 4)])
    for last in box.atoms:
        assert boxsolve.hint(box, cell_names(set(box.atoms) - {last})).step.atoms == (last,)
    assert boxsolve.hint(box, "r1c1 r1c6 r6c1 r7c4").nudges == (
        "Look at the detour from top c4 to right r4.",
        "The ray from top c4 must come out at right r4, but with only the atoms so far it would "
        "hit r7c4. The last atom lies in row 5.",
        "Put an atom at r5c3.",
    )


def test_an_atom_that_changes_no_ray_is_found_by_the_count():
    box = Box.from_atoms(3, 3, all_cells(3, 3))
    hint = boxsolve.hint(box, "r1c1-r1c3 r3c1-r3c3 r2c1 r2c3 +r1c1")
    assert (hint.step.atoms, hint.nudges[0]) == (((2, 2),), "Count your atoms.")


def test_every_wrong_mark_gets_a_reason_that_names_its_rays():
    for rng, box in unique_boxes(2, 12):
        for cell in rng.sample(all_cells(box.rows, box.cols), 6) + list(box.atoms):
            hint = boxsolve.hint(box, f"{'x' if cell in box.atoms else '+'}{cell_name(cell)}")
            assert re.search(r"Suppose|Take|The ray", hint.text), hint.text
            assert re.search(r"(top|bottom) c\d|(left|right) r\d", hint.nudges[0])
            assert cell_name(cell) not in hint.nudges[0] + hint.nudges[1]
            assert hint.nudges[2] == hint.text


def test_the_draft_with_one_atom_missing(shared):
    box = boxsolve.load(shared / "inputs" / "drafts" / "last-atom.json")
    assert boxsolve.hint(box, "r7c3 r2c5 r4c7 r5c8").step.atoms == ((8, 6),)


@pytest.mark.parametrize(
    ("marks", "wrong", "words"),
    [
        ("r1c1 r1c2", [[1, 2]], "the ray from top c2 must come back, but it would hit r1c2"),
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
    assert read_marks(BOX, text) == {(1, 1): True, (2, 2): False, (2, 3): False}


def test_atoms_may_be_written_as_an_answer_is():
    assert read_marks(BOX, "(1, 1), (2, 4)") == {(1, 1): True, (2, 4): True}
    assert read_marks(BOX, " ") == {}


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
