from dataclasses import replace

import pytest

from boxsolve import Box, Rules
from tests.nucleus.chambers import CORRIDOR
from tests.samples import BOX, CHAMBER, SHIELDED


def test_a_chamber_pulse_by_pulse(cli, pack):
    ran = cli("explain", pack(CHAMBER))
    assert ran.status == 0 and "5. Fire B." in ran.out and "DDDCB wins in 5" in ran.out
    [told] = cli("explain", pack(CHAMBER), "--json").objects
    assert "".join(step["letter"] for step in told["steps"]) == told["plan"] == "DDDCB"


def test_a_box_step_by_step(cli, pack):
    [told] = cli("explain", pack(BOX), "--json").objects
    atoms = sorted(cell for step in told["steps"] for cell in step["atoms"])
    assert atoms == [[1, 1], [2, 4], [4, 2]]
    assert told["steps"][0]["text"] in cli("explain", pack(BOX)).out


@pytest.mark.parametrize(
    ("line", "pulses"),
    [
        ("INPUT --json --next", 0),
        ("INPUT --next --json", 0),
        ("--next INPUT --json", 0),
        ("--time-limit 50 --next INPUT --json", 0),
        ("INPUT --next DDD --json", 3),
        ("--next ddd INPUT --json", 3),
        ("--next=DDD INPUT --json", 3),
    ],
)
def test_next_with_and_without_the_play_so_far(cli, pack, line, pulses):
    path = pack(CHAMBER)
    [hint] = cli("explain", *[path if word == "INPUT" else word for word in line.split()]).objects
    assert (hint["pulses"], hint["steps"][0]["letter"]) == (pulses, "DDDCB"[pulses])


def test_next_in_a_box(cli, pack):
    assert cli("explain", pack(BOX), "--json", "--next").objects[0]["kind"] == "step"
    ran = cli("explain", pack(BOX), "--next", "r1c1 r3c3")
    assert ran.status == 0 and "r3c3" in ran.out


def test_unfit_puzzles_exit_with_1(cli, pack):
    walled = pack(replace(CORRIDOR, walls=[(1, 4)]))
    assert cli("explain", walled).status == cli("explain", walled, "--next", "A").status == 1
    assert cli("explain", pack(SHIELDED)).status == 1


def test_the_page(cli, pack, tmp_path):
    page = tmp_path / "walk.html"
    assert cli("explain", pack(CHAMBER), "-o", page, "--next", "D").status == 2
    assert cli("explain", pack(CHAMBER), "-o", tmp_path / "walk.txt").status == 2
    ran = cli("explain", pack(CHAMBER), "-o", tmp_path / "absent" / "walk.html")
    assert (ran.status, ran.out) == (2, "")
    assert cli("explain", pack(CHAMBER), "-o", page).status == 0
    assert "Fire B." in page.read_text()


def test_a_pack_gets_one_object_a_line_and_a_bad_puzzle_does_not_stop_it(cli, pack, tmp_path):
    path = pack(BOX, SHIELDED, CHAMBER)
    ran = cli("explain", path, "--json", "--jobs", "1")
    assert [told["verdict"] for told in ran.objects] == ["unique", "ambiguous", "fair"]
    assert ran.status == 1
    assert ran.objects[2] == cli("explain", pack(CHAMBER), "--json").objects[0]
    bad = tmp_path / "bad.json"
    bad.write_text('{"game": "blackbox"}')
    ran = cli("explain", bad, pack(BOX), "--json", "--jobs", "1")
    assert (ran.status, [told["verdict"] for told in ran.objects]) == (2, ["invalid", "unique"])


def test_a_pack_gets_first_hints_but_no_page_and_no_play_so_far(cli, pack, tmp_path):
    path = pack(BOX, CHAMBER)
    hints = cli("explain", path, "--next", "--json", "--jobs", "1").objects
    assert [(hint["kind"], len(set(hint["nudges"]))) for hint in hints] == [("step", 3)] * 2
    for flags in (("--next", "D"), ("-o", tmp_path / "walk.html")):
        ran = cli("explain", path, *flags)
        assert (ran.status, ran.out) == (2, "")


def test_a_puzzle_that_cannot_be_read_leaves_an_earlier_page_alone(cli, tmp_path):
    bad, page = tmp_path / "bad.json", tmp_path / "walk.html"
    bad.write_text('{"game": "blackbox"}')
    page.write_text("earlier")
    assert (cli("explain", bad, "-o", page).status, page.read_text()) == (2, "earlier")


def test_the_grid_names_its_rows_and_columns(cli, pack):
    assert (
        """
      c1 c2 c3
       H  R  1
r1  H  .  .  .  H
r2  R  .  .  .  2
       H  2  1
"""
        in cli("explain", pack(Box.from_atoms(2, 3, [(1, 1)]))).out
    )
    lines = cli("explain", pack(replace(CORRIDOR, rules=Rules(emitters_block=True)))).out.split(
        "\n"
    )
    assert [line.split()[0] for line in lines[2:5]] == ["c1", "r1", "emitters_block:"]
