"""The `fix` command."""

import json

import pytest

import boxsolve
from boxsolve import Box, Chamber
from tests.samples import CHAMBER

BOX = Box.from_atoms(3, 3, [(1, 1)])
CRAMPED = Chamber(rows=1, cols=2, emitters=[(1, 2)], rings=[(1, 2)], particles=[((1, 1), "-")])


@pytest.fixture
def draft(tmp_path):
    box = json.loads(boxsolve.dumps(BOX.without_key()))
    box["top"][0] = 7
    (tmp_path / "draft.json").write_text(json.dumps(box | {"name": "\x1b[2JSlip"}))
    return tmp_path / "draft.json"


def test_a_table_that_cannot_be_loaded_is_fixed_drawn_and_written(cli, draft, tmp_path):
    ran = cli("fix", draft, "-o", tmp_path / "fixed.jsonl")
    assert ran.status == 0
    assert "1 edit, which is proved the fewest" in ran.out
    assert "1. change top 1 from 7 to H (easy)" in ran.out
    assert "!H" in ran.out
    assert "\x1b" not in ran.out
    assert boxsolve.load(tmp_path / "fixed.jsonl").id == BOX.id
    assert cli("fix", draft, "-o", "-").out == (tmp_path / "fixed.jsonl").read_text()


@pytest.mark.parametrize(
    ("top", "right", "bottom", "left", "edit"),
    [
        ("H R H x", "H x H y", "H z H x", "H R H z", "change bottom 4 from x to y"),
        ("H R H x", "H x H y", "H z R y", "H R H z", "change bottom 3 from R to H"),
        ("H R H x", "H x H H", "H z H H", "H R H z", "bottom 4 from H to a"),
        ("H R H X", "H X H H", "H Z H H", "H R H Z", "right 4 from H to A"),
        ("? ? ? x", "? x ? ?", "? ? ? ?", "? ? ? ?", "show a at"),
    ],
)
def test_a_lettered_table_is_edited_and_drawn_in_letters(
    cli, tmp_path, top, right, bottom, left, edit
):
    sides = f"top: {top}\nright: {right}\nbottom: {bottom}\nleft: {left}\n"
    (tmp_path / "draft.txt").write_text(f"atoms: 2\n{sides}")
    listed, drawn = cli("fix", tmp_path / "draft.txt", "-n", 99).out.split("After fix 1:")
    assert edit in listed
    assert not any(map(str.isdigit, drawn))


def test_json_is_what_the_function_returns(cli, draft):
    [found] = cli("fix", draft, "--json").objects
    assert found == json.loads(json.dumps(boxsolve.fix(draft).to_json()))
    [edit] = found["fixes"][0]["edits"]
    assert (edit["at"], edit["to"], found["verdict"]) == (["top", 1], "H", "invalid")
    assert boxsolve.loads(json.dumps(found["fixes"][0]["puzzle"])).atoms == BOX.atoms


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_draft_does_not_stop_the_rest(cli, draft, pack, tmp_path, jobs):
    (tmp_path / "bad.json").write_text('{"game": "blackbox"}')
    ran = cli("fix", tmp_path / "bad.json", draft, pack(CHAMBER), "--json", "-j", jobs)
    bad, slip, fit = ran.objects
    assert (ran.status, bad["verdict"], len(slip["fixes"])) == (2, "invalid", 1)
    assert (fit["needed"], fit["fixes"]) == (False, [])


def test_no_fix_is_told_apart_from_no_time(cli, pack):
    ran = cli("fix", pack(CRAMPED), "--par", 50)
    assert (ran.status, "none has fewer than 5 edits" in ran.out) == (1, True)
    ran = cli("fix", pack(CHAMBER), "--par", 500, "--time-limit", 0.3)
    assert (ran.status, "No fix was found (the " in ran.out) == (3, True)


@pytest.mark.parametrize("flags", ["--grade tough", "--par x", "--par 5", "-n 0", "-o book.pdf"])
def test_bad_flags_are_refused(cli, draft, flags):
    ran = cli("fix", draft, *flags.split())
    assert (ran.status, "error:" in ran.err) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("mistyped-port.txt", "change left 5 from R to H"),
        ("mistyped-with-key.json", "change left 5 from R to H"),
        ("mistyped-number.txt", "change left 6 from 6 to 2"),
        ("ambiguous.txt", "move the atom"),
        ("unsolvable.txt", "move "),
    ],
)
def test_the_outside_drafts(cli, shared, name, edit):
    [found] = cli("fix", shared / "inputs" / "drafts" / name, "--json", "-n", 1).objects
    [only] = found["fixes"][0]["edits"]
    assert only["text"].startswith(edit)
