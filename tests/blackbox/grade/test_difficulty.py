import random
from collections import Counter
from dataclasses import replace
from functools import cache
from statistics import median

import pytest

import boxsolve
from boxsolve import Box, LimitReached, Settings
from boxsolve.blackbox.explain.board import Board
from boxsolve.blackbox.explain.proof import Prover
from boxsolve.blackbox.explain.route_kernel import EMPTY
from boxsolve.blackbox.explain.solutions import Oracle
from boxsolve.blackbox.grade.difficulty import grade, rate
from boxsolve.blackbox.grade.ladder import Ladder, Rung
from boxsolve.blackbox.grade.player import MOST_BACKUPS, play
from boxsolve.blackbox.grade.tips import TIPS, tip_records
from boxsolve.blackbox.ports import BoxRules, port_cells
from boxsolve.blackbox.rules import INWARD
from boxsolve.core.cells import SYMMETRIES, all_cells
from boxsolve.core.grading import GRADES
from boxsolve.core.limits import Allowance
from tests.samples import BOX, SHIELDED, random_box


@cache
def sample(side, atoms, count):
    rng = random.Random(7)
    graded = [boxsolve.grade(random_box(rng, side, side, atoms)) for _ in range(count)]
    return [grading for grading in graded if grading.grade]


@cache
def mixed():
    """Unique boxes of every grade and both rules, some with unfired ports or a range of atoms."""
    rng, boxes = random.Random(3), []
    while len(boxes) < 300:
        rows, cols, rules = rng.randint(6, 8), 8, BoxRules(reflection_first=rng.random() < 0.3)
        box = Box.from_atoms(rows, cols, rng.sample(all_cells(rows, cols), 6), rules=rules)
        box = box.with_ports(port for port in box.table if rng.random() < 0.85)
        box = replace(box, atom_count=(4, 6)) if rng.random() < 0.2 else box
        if boxsolve.solve(box).verdict == "unique":
            boxes.append(box)
    return boxes


def test_twins_and_repeats_get_exactly_the_same_grading():
    rng, graded = random.Random(1), 0
    for _ in range(20):
        box = random_box(rng, rng.randint(4, 8), rng.randint(4, 8), rng.randint(3, 6))
        if rng.random() < 0.4:
            box = box.with_ports(port for port in box.table if rng.random() < 0.9)
        first = boxsolve.grade(box)
        graded += first.grade is not None
        for twin in (box.without_key(), *map(box.turned, SYMMETRIES)):
            assert replace(boxsolve.grade(twin), puzzle=box) == first
    assert graded >= 10


def test_the_rating_is_that_of_the_grading_for_every_twin_with_or_without_a_key():
    # Clearing runs along a row of hits, however far and whichever way.
    hits = Box.from_atoms(8, 8, [(2, 2), (3, 3), (4, 4), (5, 5), (7, 6)])
    for box in [hits, *mixed()[:120]]:
        grading = boxsolve.grade(box)
        for twin in (box.without_key(), *map(box.turned, SYMMETRIES)):
            assert rate(twin, Allowance()) == (grading.grade, grading.score)


def test_the_grade_is_the_rung_and_the_score_stays_within_its_hundred():
    for grading in sample(8, 7, 150):
        above = grading.measures["rung"] - 1
        assert (grading.grade, grading.score // 100) == (GRADES[above], above)
        assert ("not there" in " ".join(grading.reasons)) == (grading.measures["decoys"] > 0)
        assert grading.model == grading.to_json()["model"] == 3


def test_the_lower_players_find_the_solution_without_being_given_it():
    met = Counter()
    for box in mixed():
        board = Board(box.without_key())
        ladder = Ladder(board, Allowance())
        climb = ladder.climb() or ladder.suppose(box.atoms)
        found = [board.cell(place) for each in climb.rounds for place in each.supports]
        assert sorted(found) == list(box.atoms)
        assert all(each.rung <= climb.rung for each in climb.rounds)
        met[climb.rung, box.rules.reflection_first] += 1
    assert len(met) == 8


def test_a_box_that_a_walkthroughs_plainest_steps_finish_is_not_hard():
    finished = 0
    for box in mixed():
        board, found = Board(box), set()
        with Oracle(board, Allowance()) as oracle:
            prover = Prover(oracle, board.grid(box.atoms, EMPTY), board.grid(), board.distinct)
            for step in prover.steps(plain_only=True):
                if step.technique not in ("entry", "follow"):
                    break
                found.update(map(board.cell, step.places))
        if found.issuperset(box.atoms):
            finished += 1
            assert Ladder(board, Allowance()).climb().rung <= Rung.FOLLOW
    assert finished > 30


def test_a_box_that_single_rays_and_the_count_finish_is_not_expert():
    finished = 0
    for box in [*mixed(), Box.from_atoms(8, 8, [(3, 8), (4, 2), (5, 4), (5, 7), (7, 1), (7, 7)])]:
        board = Board(box)
        with Oracle(board, Allowance()) as oracle:
            prover = Prover(oracle, board.grid(box.atoms, EMPTY), board.grid(), board.distinct)
            found = {board.cell(at) for step in prover.steps(plain_only=True) for at in step.places}
        if found.issuperset(box.atoms):
            finished += 1
            assert rate(box, Allowance()).grade != "expert", box.atoms
    assert finished > 100


@pytest.mark.parametrize(
    ("atoms", "rung", "words"),
    [
        ([(1, 3), (4, 8), (8, 5), (5, 1)], 1, "Simple patterns show all 4 atoms"),
        ([(2, 2), (7, 7)], 1, "both atoms"),
        # R-H-H-R, and the same round a corner.
        ([(1, 4), (1, 5)], 1, "both atoms"),
        ([(1, 1), (1, 2), (2, 1)], 1, "all 3 atoms"),
        # The middle atom turns only rays that the others turn too.
        ([(2, 4), (4, 4), (6, 4)], 2, "following rays"),
    ],
)
def test_the_rung_is_that_of_the_weakest_player_who_finishes(atoms, rung, words):
    grading = boxsolve.grade(Box.from_atoms(8, 8, atoms))
    assert grading.measures["rung"] == rung
    assert words in grading.reasons[0]


def glance(box):
    """The atoms that single bends and R-H-R show, outside the cells that the ring clears."""
    table, cleared, shown = box.table, set(), set()
    for port, outcome in table.items():
        (row, col), (down, across) = port_cells(8, 8)[port], INWARD[port.side]
        first = row + down, col + across
        if outcome == "H":
            if all(table.get((port.side, port.number + by), "R") == "R" for by in (-1, 1)):
                shown.add(first)
        elif outcome == "R":
            cleared.add(first)
        else:
            far_down, far_across = INWARD[outcome.side]
            facing = (far_down, far_across) == (-down, -across) and port.number == outcome.number
            cleared |= {
                (row + far * down + by * across, col + far * across + by * down)
                for far in range(1, 9 if facing else 2)
                for by in (-1, 0, 1)
            }
            if down and far_across:
                shown.add((outcome.number + down, col + far_across))
    return shown.intersection(all_cells(8, 8)) - cleared


def test_a_box_that_a_glance_solves_is_easy():
    solved = [each for each in sample(8, 5, 200) if glance(each.puzzle) == set(each.puzzle.atoms)]
    assert len(solved) > 50
    assert {each.grade for each in solved} == {"easy"}


def test_unfired_ports_make_a_box_harder():
    box = Box.from_atoms(8, 8, [(2, 3), (4, 7), (7, 4)])
    fewer = box
    for port in box.table:
        thinner = fewer.with_ports(set(fewer.table) - {port, box.table[port]})
        fewer = thinner if boxsolve.solve(thinner).verdict == "unique" else fewer
    assert boxsolve.grade(fewer).score > boxsolve.grade(box).score


def test_a_row_of_atoms_on_the_edge_does_not_make_a_box_hard():
    box = Box.from_atoms(8, 8, [(1, 2), (1, 3), (1, 4), (4, 4), (7, 1)])
    assert boxsolve.grade(box).grade in ("easy", "medium")


def test_the_draft_with_its_atoms_on_the_edge_is_easy(shared):
    box = boxsolve.load(shared / "inputs" / "drafts" / "all-on-the-edge.json")
    assert boxsolve.grade(box).grade == "easy"


def test_each_grade_is_met_among_crowded_boxes():
    assert {grading.grade for grading in sample(8, 7, 150)} == set(GRADES)


def test_scores_rise_with_the_atoms():
    shapes = [(8, 2), (8, 3), (8, 5), (8, 7)]
    medians = [median(grading.score for grading in sample(*shape, 25)) for shape in shapes]
    assert medians == sorted(set(medians))


def test_an_unfit_box_has_no_grade():
    for box, verdict in ((SHIELDED, "ambiguous"), (replace(BOX, atom_count=1), "impossible")):
        grading = boxsolve.grade(box)
        assert (grading.verdict, grading.grade, grading.score) == (verdict, None, None)
        assert grading.reasons


def test_a_wrong_key_changes_only_the_verdict():
    grading = boxsolve.grade(replace(BOX, atoms=[(3, 3)]))
    assert (grading.verdict, grading.score) == ("mislabelled", boxsolve.grade(BOX).score)


@pytest.mark.parametrize("atoms", [[], [(1, 1)]])
def test_the_smallest_boxes_are_easy(atoms):
    assert boxsolve.grade(Box.from_atoms(1, 1, atoms)).grade == "easy"


def test_the_machines_effort_is_kept_apart():
    grading = boxsolve.grade(BOX)
    assert grading.machine["nodes"] > 0
    assert grading.machine.keys().isdisjoint(grading.measures)


def test_the_allowance_is_respected():
    with pytest.raises(LimitReached):
        grade(BOX, Settings(time_limit=1e-9))


def played(box):
    board = Board(box)
    return play(board, board.grid(box.atoms, EMPTY), Allowance())


def test_the_player_never_backs_up_where_every_tip_holds():
    games = played(Box.from_atoms(8, 8, [(4, 5)]))
    assert games.guesses > 0
    assert games.backups == games.misleading_ports == 0


def test_a_bent_ray_that_comes_out_opposite_misleads_the_player():
    games = played(Box.from_atoms(8, 8, [(2, 2), (4, 5), (6, 2)]))
    assert games.misleading_ports >= 1
    assert games.misleading_ports <= games.backups <= MOST_BACKUPS * games.misleading_ports


def test_one_atom_in_the_open_misleads_no_tip():
    records = tip_records(8, 8, [(4, 5)])
    assert records.keys() == TIPS.keys()
    assert {tip: tuple(record) for tip, record in records.items() if record.applies} == {
        "opposite": (10, 0),
        "one_turn": (4, 0),
        "hit_on_line": (4, 0),
        "hit_straight": (4, 0),
    }


@pytest.mark.parametrize(
    ("atoms", "tip", "record"),
    [
        ([(1, 4)], "reflection", (2, 0)),
        ([(4, 3), (4, 5)], "reflection", (2, 2)),
        ([(4, 4), (5, 6)], "knight", (1, 1)),
        ([(4, 4), (5, 6)], "hit_straight", (6, 0)),
        # r4c2 turns the ray from top 3 into r3c6, and r3c6 turns that from bottom 5 into r4c2.
        ([(4, 2), (3, 6)], "hit_on_line", (8, 2)),
    ],
)
def test_tips_on_layouts_worked_by_the_rules(atoms, tip, record):
    assert tip_records(8, 8, atoms)[tip] == record
