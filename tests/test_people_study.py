"""The study of people, on boards and times that are made up here."""

import json
import math
import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import spearmanr

from experiments import pages
from experiments.people import models
from experiments.people.rush_hour import NO_REASON, explore
from experiments.people.validation import agreement, tournaments

# A blocks X and can only go down, where B is in its way.
BOARD = ["...A", "XX.A", "....", "..BB"]
PAR = np.repeat([4, 6, 9], 10)


def test_a_board_worked_out_on_paper():
    graph = explore(BOARD)
    assert (graph.par, graph.looks[0], set(graph.looks[graph.won])) == (3, 1, {0})
    # X one right, A one down, and B one or two left, which lets A go two down.
    assert graph.reasons[graph.source == 0].tolist() == [NO_REASON, NO_REASON, 2, 2]
    assert models.look_ahead(graph, moves=3, lean=2) == pytest.approx(math.log(3))
    assert models.against_instinct(graph, level=0) == 0


def test_a_simulated_player_takes_the_moves_that_the_chain_says():
    graph = explore(["....", "XX..", "....", "...."])  # from either place, half the moves win
    exact = sum(math.log(moves) / 2**moves for moves in range(1, 60))
    assert models.guided(graph, bonus=0) == pytest.approx(exact, abs=0.05)


def test_the_validation_finds_a_planted_effect_and_none_in_noise():
    rng = np.random.default_rng(1)
    efforts = rng.normal(size=(20, len(PAR)))
    noise = np.log(PAR)[:, None] + 0.1 * rng.normal(size=(len(PAR), 60))
    times = np.column_stack([noise[:, 0] + 0.2 * efforts[7], noise])
    [harder], [picked] = tournaments(PAR, efforts, times, [list(range(20))])
    planted, *in_noise = agreement(harder.T, times.T, PAR)[1]
    assert (picked.argmax(), planted > 0.7) == (7, True)
    by_hindsight = np.mean([agreement(efforts, each, PAR)[1].max() for each in noise.T])
    assert abs(np.mean(in_noise)) < 0.1 < 0.25 < by_hindsight


def test_agreement_is_spearmans_and_par_has_none_at_equal_par():
    times = PAR + np.random.default_rng(1).normal(size=len(PAR))
    assert agreement(PAR, times, PAR) == pytest.approx([spearmanr(PAR, times)[0], 0])


@pytest.mark.slow
def test_the_study_writes_its_page_and_no_puzzle_into_it(tmp_path):
    boards = [
        [*top, f"XX{way}", *bottom]
        for top in (["....A"], ["CC..A"], [".CC.A"], ["CCC.A"])
        for way in ["..A"]
        for bottom in ([".....", ".....", "....."], [".....", "...BB", "....."])
    ]
    with (data := tmp_path / "times.jsonl").open("w") as file:
        for number, board in enumerate(boards):
            times = {"log_time": number % 3, "log_time_halves": [number % 3, number % 4]}
            puzzle = {"id": f"own{number}", "board": board, "par": explore(board).par, **times}
            print(json.dumps(puzzle), file=file)
    page = shutil.copy(pages.REPORTS / "people.md", tmp_path / "people.md")
    before = page.read_text("utf-8")
    command = [sys.executable, "-m", "experiments.people", data, "--page", page]
    subprocess.run(command, cwd=pages.ROOT, check=True)
    after = page.read_text("utf-8")
    assert after != before and len(after.splitlines()) == len(before.splitlines())
    assert "own0" not in after and "nan" not in after.split()
