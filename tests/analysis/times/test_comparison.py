import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import CensoredData, ecdf, spearmanr

from boxsolve import InputWarning, InvalidInput, grade_table
from boxsolve.analysis.times.comparison import compare_times, interval, median
from tests.nucleus.chambers import CORRIDOR, fair_chambers
from tests.samples import BOX


@pytest.fixture(scope="module")
def table():
    chambers = [replace(each, name=f"Board {n}") for n, each in enumerate(fair_chambers()[:10])]
    twice = [replace(each, name="Twice") for each in fair_chambers()[10:12]]
    unfit = replace(CORRIDOR, walls=[(1, 4)], name="Walled")
    return grade_table([*chambers, *twice, unfit, BOX])


@pytest.fixture
def compare(table, tmp_path):
    def call(*lines):
        (tmp_path / "times.csv").write_text("\n".join(lines))
        return compare_times(table, tmp_path / "times.csv")

    return call


def test_correlations_are_spearmans_on_each_puzzles_median(table, compare):
    rng = random.Random(1)
    seconds = [rng.randrange(20, 26) for _ in range(10)]
    rows = [f"Board {n},{time}" for n, mid in enumerate(seconds) for time in (1, mid, 900 - 50 * n)]
    report = compare("name,seconds", *rows, f"{BOX.id},60")
    assert report.rows_used == 31
    found = report.correlations.set_index(["game", "measure"])
    for measure in ("score", "par", "random_win_chance", "machine_states_searched"):
        puzzles, rho, low, high = found.loc["nucleus", measure]
        assert rho == pytest.approx(spearmanr(table[measure][:10].astype(float), seconds)[0])
        assert puzzles == 10 and -1 < low < rho < high < 1
    assert ("blackbox", "par") not in found.index
    assert ("nucleus", "model") not in found.index
    assert report.to_json()["correlations"][0] == {
        "game": "blackbox",
        "measure": "score",
        "puzzles": 1,
        **dict.fromkeys(("rho", "low", "high")),
    }


def test_every_row_is_accounted_for(table, compare):
    report = compare(
        "id,name,seconds,solved,saw_solution",
        f"{table['id'][0].upper()},Renamed,10,true,false",
        "7,  board  1,10,true,false",
        "nu-0000000000000000,Board 2,10,true,false",
        ",Twice,10,true,false",
        ",Board 3,10,false,false",
        ",Board 4,10,true,true",
        ",Board 5,,true,false",
        ",Walled,10,true,false",
    )
    assert report.rows_used == 3
    assert [(row.line, row.reason) for row in report.unmatched + report.left_out] == [
        (4, "no such puzzle"),
        (5, "it could be any of 2 puzzles"),
        (7, "saw the solution"),
        (8, "no time"),
        (9, "the puzzle has no grade"),
    ]


PAGE = "id,name,game,seconds,moves,outcome,solved,saw_solution"


def attempt(board, seconds, solved, saw=False):
    return f",Board {board},nucleus,{seconds},5,{'solved' if solved else 'lost'},{solved},{saw}"


def test_a_testers_time_runs_over_every_attempt_up_to_the_first_solve(table, compare):
    seconds = (100 * table["score"][:6]).tolist()
    rows = [attempt(n, f"{time - 50 + n:.0f}", False) for n, time in enumerate(seconds)]
    rows += [attempt(n, 50 - n, True) for n in range(6)]
    rows += [attempt(n, 9 - n, True) for n in range(6)]
    rows += [attempt(6, 70, False), attempt(6, 5, True, saw=True), attempt(7, 70, False)]
    report = compare(PAGE, *rows)
    timed = report.puzzles.set_index("name")
    assert timed["seconds"][[f"Board {n}" for n in range(6)]].tolist() == [
        round(s) for s in seconds
    ]
    assert set(timed.index[:2]) == {"Board 6", "Board 7"}
    assert timed[["seconds", "at_least", "solved"]][:2].to_numpy().tolist() == [[70, True, 0]] * 2
    assert report.rows_used == 14
    assert [row.reason for row in report.left_out] == [
        *["a replay"] * 6,
        "saw the solution",
    ]


def test_an_undo_in_a_box_spoils_no_time(compare):
    report = compare("id,seconds,undos", f"{BOX.id},60,4")
    assert (report.puzzles["seconds"].tolist(), report.left_out) == ([60], ())


def test_no_solve_that_followed_a_hint_or_an_undone_pulse_passes_for_unaided(compare):
    report = compare(
        f"{PAGE},hints,undos,classic,points",
        attempt(0, 70, False) + ",2,0,false,",
        attempt(0, 5, True) + ",0,0,false,",
        attempt(1, 5, True) + ",0,1,false,",
        attempt(2, 5, True) + ",0,0,true,12",
        attempt(3, 5, True) + ",0,,false,",
        attempt(3, 5, True) + ",3,3,false,",
    )
    assert report.puzzles["name"].tolist() == ["Board 3"]
    reasons = [row.reason for row in report.left_out]
    assert reasons == ["took a hint", "took a hint", "undid a pulse", "a classic game", "a replay"]


def test_each_puzzles_time_is_listed_beside_its_grade(table, compare, cli, pack, tmp_path):
    report = compare("name,seconds", "Board 1,10", "Board 1,25", f"{BOX.id},60", "Board 2,7")
    graded = table.set_index("id")
    listed = report.to_json()["puzzles"]
    assert {row["name"]: (row["seconds"], row["testers"]) for row in listed} == {
        None: (60, 1),
        "Board 1": (17.5, 2),
        "Board 2": (7, 1),
    }
    assert listed[1]["score"] <= listed[2]["score"]
    assert [row["grade"] for row in listed] == [graded["grade"][row["id"]] for row in listed]
    ran = cli("grade", pack(BOX), "--times", tmp_path / "times.csv")
    line = [listed[0]["grade"], f"{listed[0]['score']:.2f}", "60.0", "1", "of", "1", BOX.id]
    assert line in [each.split() for each in ran.out.splitlines()]


def test_testers_are_told_apart_by_file_by_header_or_by_name(table, compare, tmp_path):
    lost, won = attempt(0, 70, False), attempt(0, 5, True)
    assert compare(PAGE, lost, won, won).rows_used == 2
    assert compare(PAGE, lost, PAGE, won, PAGE, won, PAGE, won).rows_used == 4
    assert compare(f"{PAGE},player", f"{lost},Ann", f"{won},Bo", f"{won},Cy").rows_used == 3
    named = compare("name,seconds,solved,tester", "Board 0,70,no,Ann", "Board 0,5,yes,ann")
    assert named.rows_used == 2
    assert (
        compare("name,seconds,solved", "Board 0,70,no", "Board 0,5,yes").puzzles["testers"][0] == 2
    )
    compare(PAGE, won)
    assert compare_times(table, *[tmp_path / "times.csv"] * 2).rows_used == 2


def test_an_untimed_attempt_leaves_the_whole_time_unknown(compare):
    report = compare("name,time,solved,tester", "Board 0,DNF,no,Ann", "Board 0,5,yes,Ann")
    assert [row.reason for row in report.left_out] == ["no time"] * 2


def test_the_median_is_kaplan_and_meiers():
    rng = random.Random(2)
    for _ in range(60):
        tries = [(rng.randrange(1, 30), rng.random() < 0.6) for _ in range(rng.randrange(1, 9))]
        times, solved = map(np.array, zip(*tries, strict=True))
        unsolved = ecdf(CensoredData.right_censored(times, ~solved)).sf.evaluate
        seconds, at_least = median(tries)
        assert at_least == (unsolved(99) > 0.4999)
        assert unsolved(seconds - 0.25) > 0.4999 and (at_least or unsolved(seconds) < 0.5001)


def test_giving_up_early_does_not_make_a_puzzle_look_easy(table, compare):
    names = table[:10].sort_values("score")["name"].tolist()
    rows = [f"{name},{10 + n},yes" for n, name in enumerate(names[:9])]

    def rho(last):
        report = compare("name,seconds,solved", *rows, f"{names[9]},{last}")
        return report.correlations.set_index("measure")["rho"]["score"]

    assert rho("1,yes") < rho("1,no") < rho("900,no") == rho("900,yes")


def test_a_books_numbers_never_credit_the_wrong_puzzle(table, cli, pack, tmp_path):
    scores = table.set_index("id")["score"]
    easy, middle, hard = sorted(fair_chambers()[:3], key=lambda each: scores[each.id])
    given = [replace(e, name=f"Nucleus {n}") for n, e in enumerate((hard, middle, easy), 1)]
    path, book, times = pack(*given), tmp_path / "book.pdf", tmp_path / "times.csv"
    assert cli("show", path, "--order", "difficulty", "--no-hints", "-o", book, "-j", 1).status == 0
    times.write_text("puzzle,seconds,solved\n1,10,yes\n#2,20,yes\nNo. 3,30,no\nNucleus 1,40,yes\n")

    def credited(*flags):
        report = cli("grade", path, "--times", times, "--json", "-j", 1, *flags).objects[-1]
        return {row["id"]: row["seconds"] for row in report["puzzles"]}

    assert credited() == {middle.id: 20}
    assert credited("--book", "none") == {hard.id: 40}
    assert credited("--book", book, "-o", tmp_path / "out.csv") == {
        easy.id: 10,
        middle.id: 20,
        hard.id: 30,
    }
    written = pd.read_csv(tmp_path / "out.csv")[["seconds", "at_least", "solved"]]
    assert written.to_numpy().tolist() == [[30, True, 0], [20, False, 1], [10, False, 1]]


def test_assumptions_and_mistakes_reach_the_caller(table, compare):
    with pytest.warns(InputWarning, match="not used"):
        compare("name,seconds,mood", "Board 1,5,good")
    with pytest.raises(InvalidInput, match="grade_table"):
        compare_times([BOX], "times.csv")
    with pytest.raises(InvalidInput, match="no such file"):
        compare_times(table, "absent.csv")


@pytest.mark.parametrize("count", [6, 30])
def test_the_interval_holds_the_truth_about_95_times_in_100(count):
    truth = 6 / np.pi * np.arcsin(0.6 / 2)
    samples = np.random.default_rng(1).multivariate_normal(
        [0, 0], [[1, 0.6], [0.6, 1]], (1000, count)
    )
    ranks = samples.argsort(axis=1).argsort(axis=1)
    ends = [interval(np.corrcoef(each.T)[0, 1], count) for each in ranks]
    assert 0.93 <= np.mean([low <= truth <= high for low, high in ends]) <= 0.99


def test_a_perfect_order_of_four_proves_little():
    low, high = interval(1.0, 4)
    assert low < 0 and high == 1
