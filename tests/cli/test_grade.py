import re
from dataclasses import replace

import pandas as pd
import pytest

import boxsolve
from tests.nucleus.chambers import HUGE, fair_chambers
from tests.samples import BOX, CHAMBER, SHIELDED


def test_json_is_the_grading(cli, pack):
    ran = cli("grade", pack(CHAMBER, BOX), "--json")
    assert ran.status == 0
    assert ran.objects == [boxsolve.grade(puzzle).to_json() for puzzle in (CHAMBER, BOX)]


def test_one_puzzle_gets_the_measures_that_matter_and_the_caveat(cli, pack):
    ran = cli("grade", pack(replace(CHAMBER, name="a\x1b[2J")))
    assert re.search(r"\n  par +5  the fewest pulses", ran.out)
    assert "dead_share" not in ran.out and "\x1b" not in ran.out
    box = cli("grade", pack(BOX)).out
    assert f"\n  {'rung':19}  {boxsolve.grade(BOX).measures['rung']}  " in box
    assert "proof_steps" not in box and "--json" in box
    assert "not validated on people" in ran.err
    assert "not validated on people" in " ".join(cli("grade", "--help").out.split())


@pytest.mark.parametrize(
    ("suffix", "read"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)], ids=["csv", "parquet"]
)
def test_unfit_and_unknown_puzzles_keep_their_rows(cli, pack, tmp_path, suffix, read):
    path = tmp_path / f"grades.{suffix}"
    ran = cli("grade", pack(CHAMBER, SHIELDED, HUGE), "-o", path, "--memory-limit", 0.1, "-j", 1)
    assert ran.status == 3
    table = read(path)
    assert list(table["verdict"]) == ["fair", "ambiguous", "unknown"]
    assert list(table["score"].notna()) == [True, False, False]


def test_an_unfit_puzzle_exits_with_1(cli, pack):
    ran = cli("grade", pack(SHIELDED))
    assert ran.status == 1 and "ambiguous, no grade" in ran.out


def test_a_wrong_key_is_said_in_a_line_and_in_full(cli, pack):
    wrong = replace(BOX, atoms=[(3, 3), (1, 2), (5, 5)])
    for puzzles in ([wrong], [CHAMBER, wrong]):
        ran = cli("grade", pack(*puzzles), "-j", 1)
        assert ran.status == 1 and "key is wrong" in ran.out
    assert "1 mislabelled" in ran.err


def test_an_unnamed_puzzle_is_called_by_its_file(cli, pack):
    unnamed = replace(CHAMBER, name=None)
    for command in ("grade", "explain", "graph"):
        assert cli(command, path := pack(unnamed)).out.startswith(str(path))
    assert f"{path}, line 2" in cli("grade", pack(BOX, unnamed), "-j", 1).out


def test_no_file_is_lost(cli, pack, tmp_path):
    old = tmp_path / "old.csv"
    old.write_text("name,seconds\na,5\n")
    assert cli("grade", tmp_path / "absent.json", "-o", old).status == 2
    assert cli("grade", pack(CHAMBER), "--times", old, "-o", old).status == 2
    assert "did not write it" in cli("grade", pack(CHAMBER), "-o", old).err
    assert old.read_text() == "name,seconds\na,5\n"
    assert ".csv or .parquet" in cli("grade", pack(CHAMBER), "-o", tmp_path / "a.xlsx").err


def test_times(cli, pack, tmp_path):
    chambers, times = fair_chambers()[:6], tmp_path / "times.csv"
    rows = [f"{each.id},{boxsolve.grade(each).score ** 2:.1f}" for each in chambers]
    times.write_text("\n".join(["id,seconds", *rows, "Stray,5"]))
    ran = cli("grade", pack(*chambers), "--times", times, "-j", 1)
    assert ran.status == 0
    assert any(line.split()[:2] == ["score", "+1.00"] for line in ran.out.splitlines())
    assert "line 8: Stray: no such puzzle" in ran.out
    *gradings, report = cli("grade", pack(*chambers), "--times", times, "--json", "-j", 1).objects
    assert len(gradings) == report["rows_used"] == 6
    assert report["correlations"][0]["rho"] == pytest.approx(1)
    assert [row["puzzle"] for row in report["unmatched"]] == ["Stray"]


def test_times_that_match_nothing_or_cannot_be_read(cli, pack, tmp_path):
    times = tmp_path / "times.csv"
    times.write_text("name,seconds\nStray,5\n")
    ran = cli("grade", pack(CHAMBER), "--times", times)
    assert ran.status == 2 and "Stray" in ran.out
    times.write_text("name,seconds\nStray,long\n")
    ran = cli("grade", pack(CHAMBER), "--times", times)
    assert (ran.status, ran.out) == (2, "") and "times.csv, line 2" in ran.err
