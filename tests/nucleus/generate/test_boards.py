"""The generator's kernels, each beside a plain twin on the simulator."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations
from random import Random

import pytest
from scipy.stats import chisquare

from boxsolve import Particle, solve
from boxsolve.core.cells import all_cells
from boxsolve.nucleus.generate import boards as module
from boxsolve.nucleus.generate import kernel as survey
from boxsolve.nucleus.generate.boards import ANY_PAR, Boards
from boxsolve.nucleus.shapes import Shape
from tests.samples import ALL_RULES


def reference(chamber):
    return solve(chamber.without_key(), engine="reference")


def free_cells(chamber):
    taken = {*chamber.walls, *chamber.emitters}
    return [cell for cell in all_cells(chamber.rows, chamber.cols) if cell not in taken]


@pytest.mark.parametrize("rules", ALL_RULES)
@pytest.mark.parametrize(
    "shape",
    [Shape(4, 5, 2, 4, 2), Shape(3, 4, 3, 4, 1), Shape(5, 3, 1, 3, 2), Shape(3, 3, 7, 2, 0)],
)
def test_par_and_plans_are_the_simulators(shape, rules):
    maker = Boards(shape._replace(rules=rules), Random(1))
    boards, findings = maker.sift(ANY_PAR)
    for board, (par, one_plan) in zip(boards[:120], findings, strict=False):
        truth = reference(maker.chamber(board, 0))
        assert par == (survey.NO_PLAN if truth.par is None else truth.par)
        assert one_plan == (truth.shortest_plans == 1)
    assert any(par >= 0 for par, _ in findings[:120])


def test_every_board_is_dealt_as_often_as_the_next():
    maker = Boards(Shape(2, 2, particles=2, emitters=1, walls=0), Random(1))
    boards = 4 * 3 * 6 * 4  # the emitter, the rings, the particles in order, their charges
    seen = Counter(maker.chamber(maker.deal(), 0) for _ in range(20 * boards))
    assert len(seen) == boards
    assert chisquare(list(seen.values())).pvalue > 0.001


@pytest.mark.parametrize("rules", ALL_RULES)
@pytest.mark.parametrize("one_plan", [False, True])
def test_one_forward_search_finds_the_farthest_rings(rules, one_plan):
    maker = Boards(Shape(4, 4, 2, 3, 1, rules), Random(2))
    for deepest in (4, ANY_PAR, ANY_PAR):
        board = maker.with_farthest_rings(maker.deal(), deepest, one_plan)
        chamber = maker.chamber(board, 0)
        others = [
            reference(replace(chamber, rings=rings))
            for rings in combinations(free_cells(chamber), 2)
        ]
        allowed = [r for r in others if r.answered and (r.shortest_plans == 1 or not one_plan)]
        assert reference(chamber).par == max(r.par for r in allowed if r.par <= deepest)
        assert reference(chamber).shortest_plans == 1 or not one_plan


@pytest.mark.parametrize("rules", ALL_RULES)
def test_one_backward_search_finds_the_farthest_start(rules):
    maker = Boards(Shape(4, 4, 2, 4, 1, rules), Random(3))
    for _ in range(3):
        board = maker.with_farthest_rings(maker.deal(), ANY_PAR)
        par = survey.farthest_start(maker._workspace, board)
        chamber = maker.chamber(board, 0)
        charges = [particle.charge for particle in chamber.particles]
        pars = [
            reference(replace(chamber, particles=list(map(Particle, start, charges)))).par or 0
            for start in permutations(free_cells(chamber), 2)
        ]
        assert par == reference(chamber).par == max(pars)


def test_a_nudged_board_is_still_of_its_shape():
    maker = Boards(Shape(3, 4, 3, 3, 3), Random(4))
    board, seen = maker.deal(), set()
    for _ in range(500):
        board = maker.nudged(board)
        chamber = maker.chamber(board, 0)
        assert {*chamber.start, *chamber.rings} <= set(free_cells(chamber))
        seen.add(chamber)
    assert len(seen) > 300


def test_a_search_that_runs_out_of_room_says_so_and_not_that_there_is_no_plan(monkeypatch):
    shape = Shape(5, 6, 2, 4, 1)
    _, truth = Boards(shape, Random(5)).sift(ANY_PAR)
    monkeypatch.setattr(module, "_MOST_STATES", 100)
    monkeypatch.setattr(module, "_workspace", module._workspace.__wrapped__)
    _, cramped = Boards(shape, Random(5)).sift(ANY_PAR)
    differing = {found[0] for found, true in zip(cramped, truth, strict=True) if found != true}
    assert differing == {survey.TOO_MANY_STATES}
