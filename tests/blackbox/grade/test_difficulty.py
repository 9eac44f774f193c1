import random
from collections import Counter
from dataclasses import replace
from functools import cache
from statistics import fmean, median

import pytest

import boxsolve
from boxsolve import Box, LimitReached, Settings
from boxsolve.blackbox.explain.marked_grid import MarkedGrid
from boxsolve.blackbox.explain.route_kernel import EMPTY
from boxsolve.blackbox.grade.difficulty import grade, score_alone, score_of
from boxsolve.blackbox.grade.player import PATIENCE, play
from boxsolve.blackbox.grade.tips import TIPS, tip_records
from boxsolve.core.cells import SYMMETRIES
from boxsolve.core.grading import GRADES
from boxsolve.core.limits import Allowance
from experiments.difficulty.task import glance
from tests.samples import BOX, SHIELDED, random_box


@cache
def sample(side, atoms, count):
    rng = random.Random(7)
    graded = [boxsolve.grade(random_box(rng, side, side, atoms)) for _ in range(count)]
    return [grading for grading in graded if grading.grade]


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


def test_the_score_alone_is_that_of_the_grading_for_every_twin():
    # Clearing runs along a row of hits, however far and whichever way.
    hits = boxsolve.grade(Box.from_atoms(8, 8, [(2, 2), (3, 3), (4, 4), (5, 5), (7, 6)]))
    for grading in [hits, *sample(8, 5, 200)]:
        for twin in map(grading.puzzle.turned, SYMMETRIES):
            assert score_alone(twin, twin.atoms, Allowance()) == grading.score


def test_no_measure_of_the_proof_enters_the_score():
    grading = boxsolve.grade(BOX)
    ladder = ("rung", "rounds", "narrowest", "decoys", "failed_suppositions", "finding_work")
    assert score_of({name: grading.measures[name] for name in ladder}) == grading.score
    assert grading.model == grading.to_json()["model"] == 2


@pytest.mark.parametrize(
    ("atoms", "rung", "words"),
    [
        ([(1, 3), (4, 8), (8, 5), (5, 1)], 1, "Patterns on the ring show all 4 atoms"),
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


def test_each_rung_is_met_and_scores_more_than_the_one_below():
    by_rung = {rung: [] for rung in (1, 2, 3, 4)}
    for grading in sample(8, 5, 200):
        by_rung[grading.measures["rung"]].append(grading.score)
        assert ("not there" in " ".join(grading.reasons)) == (grading.measures["decoys"] > 0)
    assert all(max(by_rung[rung]) < min(by_rung[rung + 1]) for rung in (1, 2, 3))


def test_a_box_that_a_glance_solves_is_seldom_called_hard():
    solved = {name: [] for name in GRADES}
    for grading in sample(8, 5, 200):
        solved[grading.grade].append(glance(grading.puzzle) == set(grading.puzzle.atoms))
    assert fmean(solved["easy"]) >= 0.8
    assert fmean(solved["hard"]) <= 0.1
    assert fmean(solved["expert"]) <= 0.02


def test_only_the_glance_that_counts_a_corner_sees_an_atom_there():
    box = Box.from_atoms(8, 8, [(1, 1), (8, 2)])
    assert glance(box, corner="R") == {(1, 1), (8, 2)}
    assert glance(box, corner=None) == {(8, 2)}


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


def test_each_grade_is_a_useful_share_of_a_fresh_classic_sample():
    graded = sample(8, 5, 200)
    counts = Counter(grading.grade for grading in graded)
    assert all(0.08 < counts[name] / len(graded) < 0.42 for name in GRADES)
    in_order = [GRADES.index(each.grade) for each in sorted(graded, key=lambda each: each.score)]
    assert in_order == sorted(in_order)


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
    sheet = MarkedGrid(box)
    return play(sheet, sheet.grid(box.atoms, EMPTY), Allowance())


def test_the_player_never_backs_up_where_every_tip_holds():
    games = played(Box.from_atoms(8, 8, [(4, 5)]))
    assert games.guesses > 0
    assert games.backups == games.misleading_ports == 0


def test_a_bent_ray_that_comes_out_opposite_misleads_the_player():
    games = played(Box.from_atoms(8, 8, [(2, 2), (4, 5), (6, 2)]))
    assert games.misleading_ports >= 1
    assert games.misleading_ports <= games.backups <= PATIENCE * games.misleading_ports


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
