"""`verify`, `solve` and `check`, as a user sees them."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from boxsolve import Box, ChamberAnswer
from boxsolve.games import game_named
from tests.samples import BOX, CHAMBER, SHIELDED, crowded_box

EXAMPLES = Path(__file__).parents[2] / "examples"
SLIPPED = replace(BOX, top=["H", "R", "R", "H", 1], atoms=None)


@pytest.mark.parametrize(
    ("puzzle", "verdict", "verify_status", "solve_status"),
    [
        (BOX, "unique", 0, 0),
        (CHAMBER, "fair", 0, 0),
        (SHIELDED, "ambiguous", 1, 0),
        (replace(CHAMBER, par=6), "mislabelled", 1, 0),
        (replace(CHAMBER, rings=CHAMBER.start), "trivial", 1, 0),
        (SLIPPED, "impossible", 1, 1),
        (crowded_box(), "unknown", 3, 3),
    ],
)
def test_exit_statuses(cli, pack, puzzle, verdict, verify_status, solve_status):
    limit = 0.1 if verdict == "unknown" else 60
    for command, status in (("verify", verify_status), ("solve", solve_status)):
        ran = cli(command, pack(puzzle), "--json", "--time-limit", limit)
        assert (ran.status, ran.objects[0]["verdict"]) == (status, verdict)
        assert verdict in cli(command, pack(puzzle), "--time-limit", limit).out


def test_json_has_the_fixed_keys(cli, pack):
    box, chamber = cli("verify", pack(replace(BOX, name="Ann's"), CHAMBER), "--json").objects
    assert (box["game"], box["name"], box["id"]) == ("blackbox", "Ann's", BOX.id)
    assert box["solutions"] == [[[1, 1], [2, 4], [4, 2]]]
    assert all(engine["name"] and engine["seconds"] > 0 for engine in box["engines"])
    keys = ("name", "par", "plan", "budget", "shortest_plans")
    assert [chamber[key] for key in keys] == [None, 5, "DDDCB", 8, 1]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_line_is_reported_and_the_rest_are_done(cli, pack, jobs):
    path = pack(BOX, SHIELDED, CHAMBER)
    first, *rest = path.read_text().splitlines()
    path.write_text("\n".join([first, first[:40], *rest]))
    ran = cli("verify", path, "--json", "--jobs", jobs)
    assert [each["verdict"] for each in ran.objects] == ["unique", "invalid", "ambiguous", "fair"]
    assert ran.status == 2
    assert "line 2" in ran.err
    assert "4 puzzles: 1 unique, 1 invalid, 1 ambiguous, 1 fair" in ran.err


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_long_pack_keeps_its_order_and_its_bad_lines(cli, pack, jobs):
    path = pack(*(replace([BOX, CHAMBER][n % 2], name=str(n)) for n in range(2050)))
    lines = path.read_text().splitlines()
    lines[1000] = lines[1000][:30]
    path.write_text("\n".join(lines))
    ran = cli("solve", path, "--json", "--jobs", jobs)
    assert [each["name"] for each in ran.objects] == [
        None if n == 1000 else str(n) for n in range(2050)
    ]
    assert "line 1001" in ran.err


def test_an_ambiguous_box_shows_both_layouts_with_the_difference_marked(cli, pack):
    out = cli("verify", pack(SHIELDED)).out
    drawn = "".join(line for line in out.splitlines() if " . " in line)
    assert (drawn.count("O"), drawn.count("*"), drawn.count("x")) == (8, 2, 2)
    assert "\x1b" not in out


def test_an_impossible_box_names_the_ports(cli, pack):
    assert "top 3: a reflection" in cli("verify", pack(SLIPPED)).out


def test_twins_are_pointed_out(cli, pack):
    twin = replace(BOX.turned(Box.symmetries[5]), name="again")
    ran = cli("verify", pack(BOX, CHAMBER, twin, CHAMBER), "--json", "--jobs", 1)
    assert [each["twin_of"] and each["twin_of"]["number"] for each in ran.objects] == [
        *(None, None, 1, 2)
    ]
    assert "puzzle 3 (again) is a symmetric twin of puzzle 1" in ran.err
    assert ran.status == 0


def test_solve_lists_every_solution(cli, pack):
    [result] = cli("solve", pack(SHIELDED), "--all", "--json").objects
    assert (len(result["solutions"]), result["complete"]) == (4, True)
    [result] = cli("solve", pack(SHIELDED), "--all", "--limit", 3, "--json").objects
    assert (len(result["solutions"]), result["complete"]) == (3, False)
    assert "4. r3c3 r3c6 r5c5 r6c3 r6c6" in cli("solve", pack(SHIELDED), "--all").out


def test_cpsat_parameters_log_and_statistics(cli, pack):
    flags = ["--engine", "cpsat", "--param", "random_seed=5", "--log", "--stats"]
    ran = cli("solve", pack(BOX), *flags)
    assert "random_seed: 5" in ran.err
    assert "build_seconds" in ran.out


def test_a_plugins_engine_is_cross_checked(cli, pack, tmp_path, monkeypatch):
    monkeypatch.setattr(game_named("blackbox").engines, "registered", {})
    plugin = tmp_path / "mine.py"
    plugin.write_text(
        "import boxsolve as b\n"
        "b.register_engine('blackbox', 'mine', lambda *_: b.BoxAnswer((), complete=True))\n"
    )
    flags = ["--plugin", plugin, "--engine", "mine", "--engine", "sat", "--jobs", 2]
    ran = cli("verify", pack(BOX.without_key(), SLIPPED), *flags, "--json")
    assert [each["verdict"] for each in ran.objects] == ["disagreement", "impossible"]
    assert ran.status == 4


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--engine", "serach"], "did you mean 'search'"),
        (["--time-limit", "0"], "above 0"),
        (["--param", "seed"], "NAME=VALUE"),
        (["--plugin", "nowhere.py"], "no such Python file"),
    ],
)
def test_bad_usage(cli, pack, flags, message):
    ran = cli("solve", pack(BOX), *flags)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_check(cli, pack):
    assert cli("check", pack(BOX), "--answer", "r1c1 r2c4 r4c2").status == 0
    ran = cli("check", pack(BOX), "--answer", "r1c1 r2c4 r4c3")
    assert ran.status == 1
    assert "bottom 3 shows a detour to right 5, but these atoms give a hit: r5c3 r4c3" in ran.out
    [wrong] = cli("check", pack(BOX), "--answer", "r1c1 r2c4 r4c3", "--json").objects
    assert ["bottom", 3] in wrong["wrong_ports"]
    [won] = cli("check", pack(CHAMBER), "--answer", "DDDCB", "--json").objects
    assert (won["solved"], won["pulses"]) == (True, 5)
    assert "Not won after 2 pulses" in cli("check", pack(CHAMBER), "--answer", "DD").out
    assert cli("check", pack(CHAMBER), "--answer", "DDE").status == 2
    assert cli("check", pack(CHAMBER, BOX), "--answer", "DD").status == 2


def test_a_name_cannot_drive_the_terminal(cli, pack):
    out = cli("solve", pack(replace(BOX, name="\x1b[2J[red]\n"))).out
    assert out.startswith(r"\x1b[2J[red]\n (Black Box 5x5, 3 atoms)")


def test_the_examples_hold_one_ambiguous_box(cli):
    verdicts = [each["verdict"] for each in cli("verify", EXAMPLES, "--json", "-j", 1).objects]
    assert sorted(verdicts) == ["ambiguous", *["fair"] * 3, *["unique"] * 3]


def test_the_output_says_what_cpsat_proved(cli, pack):
    assert "cpsat proved that the plan wins and none is shorter" in cli("verify", pack(CHAMBER)).out
    out = cli("verify", pack(replace(CHAMBER, rings=[(1, 5), (5, 5)]))).out
    assert "cpsat proved that no plan wins, by checking" in out
    assert "gave up" not in out


def test_a_folders_other_files_are_named(cli, pack, tmp_path):
    pack(BOX)
    assert "passed over" not in cli("verify", tmp_path).err
    (tmp_path / "level.docx").touch()
    ran = cli("verify", tmp_path)
    assert ran.status == 0
    assert f"passed over 1 file not named like puzzles: {tmp_path / 'level.docx'}" in ran.err


@pytest.mark.parametrize("name", ["box.txt", "ambiguous.txt", "chamber.txt"])
@pytest.mark.parametrize("flags", [[], ["--json", "--stats"]])
def test_one_small_puzzle_is_solved_without_compiled_code(name, flags):
    command = [sys.executable, "-X", "importtime", "-m", "boxsolve", "solve", EXAMPLES / name]
    ran = subprocess.run([*command, *flags], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "ortools"}


def test_one_puzzle_too_large_for_the_plain_search_goes_on_to_the_compiled_one(
    cli, pack, monkeypatch
):
    tired = ChamberAnswer(stopped="tired")
    monkeypatch.setitem(game_named("nucleus").engines.loaded, "reference", lambda *_: tired)
    printed = cli("solve", pack(CHAMBER)).out
    assert "DDDCB" in printed
    assert "By search" in printed
